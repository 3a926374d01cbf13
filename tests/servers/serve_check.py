"""`workarena-pp serve` in a process of its own, with OpenEnv's client. `make test-serve` runs this."""

import asyncio
import base64
import contextlib
import io
import json
import os
import re
import shlex
import signal
import subprocess
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from openenv import GenericEnvClient
from PIL import Image

from workarena_pp.common.calls import read_call
from workarena_pp.env.contexts import MOST_SPARES

DESK = "L3-desk-1"
FORM = "L1-create-problem"
LIMIT = 6
MANUAL = (Path(__file__).parents[2] / "docs/adapters.md").read_text(encoding="utf-8")
# A shell's background job hands down an ignored SIGINT. And nothing but loopback may be reached.
WATCHED = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def stay_home(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("Reached out:", arguments, flush=True)
        raise PermissionError
sys.addaudithook(stay_home)
"""
DOOMED = f"""
import asyncio, sys, openenv
async def play(is_open):
    env = openenv.GenericEnvClient(sys.argv[1])
    await env.reset()
    is_open.set()
    while True:
        await env.step({{"action": "noop(3000)"}})
async def main():
    playing = []
    for _ in range({MOST_SPARES + 1}):
        playing.append(asyncio.create_task(play(is_open := asyncio.Event())))
        await is_open.wait()
    print("ready", flush=True)
    await asyncio.gather(*playing)
asyncio.run(main())
"""


@dataclass
class Server:
    process: subprocess.Popen
    url: str

    def client(self, **options):
        return GenericEnvClient(self.url, message_timeout_s=300, **options)

    def get(self, path, **options):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            urllib.request.Request(self.url + path, **options)
        ) as response:
            return json.load(response)

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def descendants(self, word=""):
        found = []
        for each in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [each] * (word in " ".join(each.cmdline()))
        return found


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def start(command_line):
    @contextlib.contextmanager
    def serving(*arguments):
        line, env = command_line(*arguments, "--port", 0, before=WATCHED)
        for name in ("GRADIO_ANALYTICS_ENABLED", "FASTMCP_CHECK_FOR_UPDATES", "HF_HUB_DISABLE_TELEMETRY"):
            env.pop(name, None)
        with subprocess.Popen(line, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Server(process, re.fullmatch(r"Serving .* at (\S+)\n", process.stdout.readline())[1])
            finally:
                process.kill()
            assert process.stdout.read() == ""

    return serving


@pytest.fixture(scope="module")
def running(start):
    (documented,) = re.findall(r"^workarena-pp (serve.*)", MANUAL, re.MULTILINE)
    with start(*shlex.split(documented), "--max-sessions", LIMIT) as server:
        yield server


@pytest.fixture
def server(running, eventually):
    eventually(lambda: running.get("/sessions") == {"open": 0, "limit": LIMIT})
    return running


async def play(server, episode, **options):
    """Sends an episode's actions, and requires what Gymnasium gave."""
    async with server.client() as env:
        result = await env.reset(**options)
        assert (result.observation["goal"], result.reward) == (episode.goal, None)
        schemas = {each["function"]["name"]: each["function"] for each in result.observation["tools"]}
        for at, (action, shown) in enumerate(zip(episode.actions, episode.shown, strict=True)):
            assert (result.observation["result"] or result.observation["axtree"]) == shown
            assert (result.done, result.metadata, result.observation["metadata"]) == (False, None, {})
            call = read_call(action)
            named = dict(zip(schemas[call.name]["parameters"]["properties"], call.args, strict=False))
            by_name = {"name": call.name, "arguments": json.dumps(named | call.kwargs, sort_keys=True)}
            result = await env.step({"action": by_name if at % 2 else action})
        assert (result.done, result.reward) == (True, episode.reward)
        assert result.metadata == {"task_info": json.loads(json.dumps(episode.verdict)), "truncated": False}
        assert (await env.state())["step_count"] == len(episode.actions)
        with pytest.raises(RuntimeError, match="has ended"):
            await env.step({"action": action})
        return result.reward


@pytest.mark.parametrize(("interface", "task"), [("tools", DESK), ("browser", FORM)])
def test_sessions_side_by_side_on_one_seed_get_the_verdicts_of_gymnasium(server, played, interface, task):
    episodes = [played(task, 0, interface)] * 2 + [played(task, 0, interface, stop_after=2)] * 2

    async def together():
        return await asyncio.gather(
            *(play(server, each, task=task, seed=0, interface=interface) for each in episodes)
        )

    assert asyncio.run(together()) == [1, 1, 0, 0]


def test_by_computer_use_a_batch_costs_a_step_for_each_action(server, played):
    episode = played("L1-open-module", 0, "browser", kind="pixels")
    moves = [{"action": "mouse_move", "coordinate": [at, 9]} for at in (7, 8)]
    with server.client().sync() as env:
        first = env.reset(task="L1-open-module", seed=0, actions="pixels").observation
        assert first["tools"][0]["function"]["name"] == "computer"
        assert first["screenshot"]
        assert env.step({"action": moves}).observation["cursor_position"] == [8, 9]
        assert [env.step({"action": each}).reward for each in episode.actions][-1] == 1
        assert env.state()["step_count"] == len(episode.actions) + 2


def test_what_one_session_copies_no_other_can_paste(server):
    def field(result):
        return re.search(r"\[(\w+)\] (?:text|search)box", result.observation["axtree"])[1]

    with contextlib.ExitStack() as stack:
        first, *others = (stack.enter_context(server.client().sync()) for _ in range(3))
        bid = field(first.reset(task=FORM, seed=0))
        for action in (
            f"fill({bid!r}, 'zebrafish')",
            f"press({bid!r}, 'ctrl+a')",
            f"press({bid!r}, 'ctrl+x')",
        ):
            assert not first.step({"action": action}).observation["last_action_error"]
        paste = {"action": f"press({bid!r}, 'ctrl+v')"}
        for other in others:  # With two workers, the last shares the first one's browser.
            other.reset(task=FORM, seed=0)
            assert "zebrafish" not in other.step(paste).observation["axtree"]
        assert "zebrafish" in first.step(paste).observation["axtree"]


def test_the_manuals_example_runs_on_loopback(server, capsys):
    assert server.url.startswith("http://127.0.0.1:")
    (example,) = re.findall(r"```python\n(from openenv.*?)```", MANUAL, re.DOTALL)
    exec(example.replace("http://127.0.0.1:8000", server.url), {})
    assert capsys.readouterr().out.startswith("True 0.0 [{'name'")


def test_wrong_actions_cost_steps_until_none_is_left(server):
    with server.client().sync() as env:
        env.reset(task=DESK, seed=0, interface="tools", episode_id="mine")
        odd = [None, 7, "", "x" * 200_000, {"name": "\ud83d"}, "knowledge_get('\ud83d')", [[]], {"name": 1}]
        budget = env.state()["max_steps"]
        results = [env.step({"action": odd[at % len(odd)]}) for at in range(budget)]
        assert all(each.observation["last_action_error"] and each.reward == 0 for each in results)
        assert [each.done for each in results] == [False] * (budget - 1) + [True]
        assert results[-1].metadata["truncated"]
        assert env.state()["episode_id"] == "mine"
        with pytest.raises(RuntimeError, match="has ended"):
            env.step({"action": "send_msg_to_user('done')"})


def test_a_dense_reward_adds_up_to_one(server, played):
    with server.client().sync() as env:
        env.reset(task="L2-onboard", seed=0, interface="tools", reward="dense")
        rewards = [env.step({"action": each}).reward for each in played("L2-onboard", 0).actions]
    assert sum(rewards) == pytest.approx(1)
    assert max(rewards) < 1


def test_a_wrong_reset_names_its_cause_and_leaves_the_episode_open(server):
    wrong = [
        ({"action_mapping": "x"}, "action_mapping"),
        ({"snapshot": {}}, "snapshot"),
        ({"pw_chromium_kwargs": {}}, "pw_chromium_kwargs"),
        ({"seed": -1}, "seed"),
        ({"seed": True}, "seed"),
        ({"seed": 10**30}, "seed"),
        ({"task": "os:getcwd"}, "There is no task"),
        ({"task": "x" * 10**6}, "255 characters"),
        ({"task": "\ud83d"}, "task"),
        ({"task": None}, "Name a task"),
        ({"task": FORM}, "needs a browser"),
        ({"skin": "../x"}, "skin"),
        ({"reward": "big"}, "reward must be"),
        ({"interface": "shell"}, "interface must be"),
        ({"actions": "python"}, "actions"),
    ]
    with server.client().sync() as env:
        env.reset(task=DESK, interface="tools")
        for options, cause in wrong:
            with pytest.raises(RuntimeError, match=cause):
                env.reset(**{"task": DESK, "interface": "tools"} | options)
        assert env.step({"action": "send_msg_to_user('done')"}).done


def test_a_browser_session_reaches_no_file_and_runs_no_code(server, tmp_path):
    secret, made = tmp_path / "secret.txt", tmp_path / "made"
    secret.write_text("top secret")
    with server.client().sync() as env:
        first = env.reset(task=FORM, seed=0, screenshot=True, skin="modern").observation
        assert Image.open(io.BytesIO(base64.b64decode(first["screenshot"]))).size == (1280, 720)
        for action in (
            f"open({str(made)!r}, 'w')",
            f"click(open({str(made)!r}, 'w'))",
            f"goto({secret.as_uri()!r})",
            {"name": "open", "arguments": {"file": str(made), "mode": "w"}},
            ["send_msg_to_user('done')"],
            {"name": "click", "arguments": "{"},
            {"name": "click", "arguments": {"bid": "a" * 200_000}},
            "\ud83d",
        ):
            shown = env.step({"action": action}).observation
            assert shown["last_action_error"]
            assert shown["axtree"] == first["axtree"]
    assert not made.exists()


def test_only_the_sessions_route_makes_an_environment(server):
    assert server.get("/health") == {"status": "healthy"}
    assert server.get("/metadata")["name"] == "workarena_pp"
    assert "axtree" in server.get("/schema")["observation"]["properties"]
    for path in ("/reset", "/step", "/mcp"):
        with pytest.raises(urllib.error.HTTPError, match="404"):
            server.get(path, data=b"{}")
    with pytest.raises(ConnectionError, match="403"):
        server.client(headers={"Origin": "http://127.0.0.1:1"}).sync().connect()


def test_one_session_too_many_is_refused_until_another_leaves(server, eventually):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(server.client().sync()) for _ in range(LIMIT)]
        assert all(each.state()["step_count"] == 0 for each in held)
        with server.client().sync() as env, pytest.raises(RuntimeError, match="CAPACITY_REACHED"):
            env.reset(task=DESK, interface="tools")
        held[0].close()
        eventually(lambda: server.get("/sessions")["open"] == LIMIT - 1)
        with server.client().sync() as env:
            assert env.reset(task=DESK, interface="tools").observation["goal"]


@pytest.mark.parametrize("victim", ["--type=renderer", "servers.worker_main"])
def test_a_fault_raises_and_the_next_reset_recovers(server, played, victim):
    episode = played(FORM, 0, "browser")
    with server.client().sync() as env:
        env.reset(task=FORM, seed=0)
        for process in server.descendants(victim):
            process.kill()
        for _ in range(2):
            with pytest.raises(RuntimeError, match="InfrastructureError"):
                env.step({"action": episode.actions[0]})
        env.reset(task=FORM, seed=0)
        assert [env.step({"action": each}).reward for each in episode.actions][-1] == 1


def test_killed_and_silent_clients_are_reclaimed_and_a_killed_server_leaves_nothing(
    start, command_line, eventually, capfd
):
    with start("serve", "--task", FORM, "--idle-timeout", 5) as server:

        def renderers():
            return len(server.descendants("--type=renderer"))

        def is_reclaimed():
            return server.get("/sessions")["open"] == 0 and renderers() <= MOST_SPARES

        (python, *_), env = command_line()
        with subprocess.Popen([python, "-c", DOOMED, server.url], env=env, stdout=subprocess.PIPE) as doomed:
            assert doomed.stdout.readline() == b"ready\n"
            assert renderers() > MOST_SPARES
            time.sleep(1)
            doomed.kill()
        eventually(is_reclaimed)
        assert "Traceback" not in capfd.readouterr().err

        with server.client().sync() as silent:
            silent.reset()
            assert not silent.step({"action": "noop(6000)"}).observation["last_action_error"]
            eventually(is_reclaimed)
            with pytest.raises(RuntimeError, match="idle for 5 seconds"):
                silent.step({"action": "noop()"})
            assert silent.reset().observation["axtree"]
            started = server.descendants()
            server.process.kill()
            eventually(lambda: all(map(is_gone, started)))


def test_ctrl_c_ends_the_workers(start):
    with start("serve", "--interface", "tools", "--task", DESK) as server, server.client().sync() as env:
        assert env.reset().observation["result"]
        (worker,) = server.workers()
        assert worker.environ()["GRADIO_ANALYTICS_ENABLED"] == "False"
        assert worker.environ()["FASTMCP_CHECK_FOR_UPDATES"] == "off"
        os.kill(server.process.pid, signal.SIGINT)
        assert server.process.wait(60) == 130
        assert is_gone(worker)
