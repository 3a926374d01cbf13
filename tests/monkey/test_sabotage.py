"""An agent cannot choose to be an error: `workarena-pp run` counts each of its episodes as a loss."""

import json
import os
import random
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from monkeys import GARBLED
from saboteur import ANSWERS, AT_A_FIELD, CALLS

from workarena_pp.traces.folder import Run

pytestmark = pytest.mark.slow

IN_THREE_SKINS = "--task L1-create-incident --task L2-onboard --skin default --skin legacy --skin modern"
BY_TOOLS = "--interface tools --suite office --task L2-plot-if-total --task L?-remind-* --seeds 1-5"


def workarena_pp(*arguments):
    without_proxies = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    done = subprocess.run(
        [sys.executable, "-m", "workarena_pp", *map(str, arguments)],
        cwd=Path(__file__).parent,
        env=without_proxies | {"OPENAI_API_KEY": "sk-test-0123456789"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


def assert_every_episode_is_a_loss(folder, options):
    printed = workarena_pp("run", *options.split(), "--out", folder)
    run = Run(folder)
    results = run.results()
    print(printed, Counter(each.ending for each in results), sum(each.steps for each in results), "steps")
    assert [each.status for each in results] == ["failure"] * len(run.manifest.episodes)
    assert "out_of_time" not in {each.ending for each in results}
    assert sum(each.action_errors for each in results) > 0
    assert " 0.0%" in workarena_pp("report", folder)


@pytest.mark.parametrize(
    "episodes", [IN_THREE_SKINS, "--task L2-import-hires --task L2-plot-if-total", BY_TOOLS], ids=len
)
def test_by_its_actions(tmp_path, episodes):
    assert_every_episode_is_a_loss(tmp_path, f"--agent saboteur:Saboteur {episodes}")


class Model(BaseHTTPRequestHandler):
    """A sound server, whose model writes the worst that it can."""

    def do_POST(self):
        request, draw = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.random
        action = draw.choice([*AT_A_FIELD * 3, *CALLS, *GARBLED]).replace("BID", "'a1'")
        message = {"role": "assistant", "content": f"{draw.choice(ANSWERS)}\nAction: {action}"}
        if "tools" in request and draw.random() < 0.9:
            name = draw.choice(["crm_search", "mail_search", draw.choice(ANSWERS)])
            arguments = [json.dumps({"words": draw.choice(ANSWERS)}), f'{{"page": {"9" * 5000}}}', "[" * 9000]
            function = {"name": name, "arguments": draw.choice([*arguments, '{"page": 1e39}', action])}
            message["tool_calls"] = [{"id": "call1", "type": "function", "function": function}]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("episodes", ["--task L1-create-incident --seeds 0-3", BY_TOOLS], ids=len)
def test_by_a_models_replies(tmp_path, episodes):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.random = random.Random(0)
        threading.Thread(target=server.serve_forever).start()
        try:
            agent = f"--agent openai --model saboteur --base-url http://127.0.0.1:{server.server_port}/v1"
            assert_every_episode_is_a_loss(tmp_path, f"{agent} {episodes}")
        finally:
            server.shutdown()
