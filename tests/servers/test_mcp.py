"""`workarena-pp mcp` in a process of its own, with the official client."""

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
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.common.calls import read_call
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import TaskInfo

DESK = "L3-desk-1"
MANUAL = (Path(__file__).parents[2] / "docs/adapters.md").read_text(encoding="utf-8")


@pytest.fixture
def connect(tmp_path, command_line):
    """Starts the server as a client does. Its process id is then in the file `pid`."""

    @contextlib.asynccontextmanager
    async def start(*arguments, mode="auto"):
        before = f"import os, pathlib; pathlib.Path({str(tmp_path / 'pid')!r}).write_text(str(os.getpid()))"
        (program, *rest), env = command_line("mcp", "--out", tmp_path / "run", *arguments, before=before)
        async with Client(StdioServerParameters(command=program, args=rest, env=env), mode=mode) as client:
            yield client

    return start


async def get_task(client):
    while "still being set up" in (text := (await client.call_tool("get_task", {})).content[0].text):
        pass
    return text


async def send(client, actions, is_error=False):
    """Names each action's arguments from the server's schemas, last first, and gives the texts that come back."""
    schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    texts = []
    for call in map(read_call, actions):
        named = dict(zip(schemas[call.name]["properties"], call.args, strict=False)) | call.kwargs
        result = await client.call_tool(call.name, dict(reversed(named.items())))
        assert result.is_error == is_error, result
        texts.append(result.content[0].text)
    return texts


def verdicts(folder):
    return [(each.reward, each.task_info) for each in Run(folder).results()]


def expected(*episodes):
    return [(each.reward, TaskInfo.model_validate(each.verdict)) for each in episodes]


def invoke(*arguments):
    result = CliRunner().invoke(cli.build(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_by_tools_the_oracle_wins_and_a_wrong_episode_loses(tmp_path, connect, played):
    right, wrong, run = played(DESK, 0), played(DESK, 1, stop_after=3), tmp_path / "run"

    async def play():
        arguments = "--task", DESK, "--seeds", "0-1", "--interface", "tools", "--model", "mine"
        async with connect(*arguments) as client:
            for episode in (right, wrong):
                await send(client, ["send_msg_to_user('done')"], is_error=True)
                task = await get_task(client)
                assert episode.goal in task
                assert episode.shown[0] in task
                assert "used 0 of" in task
                *results, last = await send(client, episode.actions)
                assert results == episode.shown[1:]
                assert last.startswith("The task has ended. It is recorded.")
            assert "no more tasks" in await get_task(client)

    asyncio.run(play())
    assert (right.reward, wrong.reward) == (1, 0)
    assert verdicts(run) == expected(right, wrong)
    assert not any((run / "open").iterdir())
    assert "mine (tools)" in invoke("report", run)
    invoke("export", run, "--format", "trl", "--out", tmp_path / "rows.jsonl")
    assert "ticket" in (tmp_path / "rows.jsonl").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_killed_server_resumes_for_a_client_of_the_older_protocol(tmp_path, connect, played):
    episode, run = played(DESK, 0), tmp_path / "run"
    arguments = "--task", DESK, "--interface", "tools"

    async def play():
        async with connect(*arguments, mode="legacy") as client:
            await get_task(client)
            await send(client, episode.actions[:4])
            psutil.Process(int((tmp_path / "pid").read_text())).kill()
        assert [(each.status, each.task_info) for each in Run(run).results()] == [("failure", None)]
        async with connect(*arguments, mode="legacy") as client:
            await send(client, episode.actions[4:6])
        assert [(each.status, each.steps) for each in Run(run).results()] == [("failure", 6)]
        async with connect(*arguments) as client:
            task = await get_task(client)
            assert "used 6 of" in task
            assert episode.shown[6] in task
            await send(client, episode.actions[6:])

    asyncio.run(play())
    assert verdicts(run) == expected(episode)
    assert Run(run).results()[0].steps == len(episode.actions)
    assert "1 the same" in invoke("replay", run)


@pytest.mark.slow
def test_calls_that_come_together_each_cost_a_step_and_none_reaches_the_next_task(tmp_path, connect):
    async def play():
        async with connect("--task", DESK, "--seeds", "0-1", "--interface", "tools") as client:
            budget = int(re.search(r"of its (\d+) steps", await get_task(client))[1])
            calls = [("knowledge_search", {"words": "a"}), ("no such tool", {}), ("knowledge_get", {"x": 1})]
            answers = await asyncio.gather(*(client.call_tool(*calls[at % 3]) for at in range(budget + 5)))
            texts = [each.content[0].text for each in answers]
            counted = sorted(json.loads(text)["calls_made"] for text in texts if text.startswith("{"))
            assert counted == list(range(1, budget))
            assert sum("not made" in text for text in texts) == 5
            assert "Task 2 of 2. You have used 0 of" in await get_task(client)
            return budget

    budget = asyncio.run(play())
    first, second = Run(tmp_path / "run").results()
    assert (first.ending, first.steps) == ("out_of_steps", budget)
    assert first.action_errors >= budget // 2
    assert (second.status, second.steps) == ("failure", 0)


@pytest.mark.slow
def test_in_a_browser_a_win_outlives_its_client_and_its_browser(tmp_path, connect, played):
    task, run = "L1-create-problem", tmp_path / "run"
    right, wrong = played(task, 0, "browser"), played(task, 1, "browser", stop_after=1)
    arguments = "--task", task, "--seeds", "0-1", "--observation", "axtree+screenshot"

    async def play():
        async with connect(*arguments) as client:
            assert right.shown[0] in await get_task(client)
            await send(client, right.actions[:2])
        async with connect(*arguments) as client:
            assert right.shown[2] in await get_task(client)
            for process in psutil.Process(int((tmp_path / "pid").read_text())).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    if "chrom" in process.name():
                        process.kill()
            assert "not yours" in (await send(client, right.actions[2:3], is_error=True))[0]
            assert Run(run).results()[0].status == "error"
            assert right.shown[3] in await get_task(client)
            await send(client, right.actions[3:])

            await get_task(client)
            bad = await client.call_tool("click", {"bid": "1", "force": True})
            assert bad.is_error
            assert "unexpected keyword argument 'force'" in bad.content[0].text
            assert Image.open(io.BytesIO(base64.b64decode(bad.content[1].data))).size == (1280, 720)
            await send(client, wrong.actions)

    asyncio.run(play())
    assert (right.reward, wrong.reward) == (1, 0)
    assert verdicts(run) == expected(right, wrong)
    counts = [(each.steps, each.action_errors) for each in Run(run).results()]
    assert counts == [(len(right.actions), 0), (3, 1)]
    assert "2 the same" in invoke("replay", run)


@pytest.mark.slow
def test_by_computer_use_the_client_sees_only_screenshots_and_wins(tmp_path, connect, played):
    episode = played("L1-open-module", 0, "browser", kind="grid")

    async def play():
        async with connect("--task", "L1-open-module", "--actions", "grid") as client:
            assert "RootWebArea" not in await get_task(client)
            assert (await client.call_tool("get_task", {})).content[1].mime_type == "image/png"
            await send(client, episode.actions)

    asyncio.run(play())
    assert episode.reward == 1
    assert verdicts(tmp_path / "run") == expected(episode)
    assert Run(tmp_path / "run").manifest.settings.agent.actions == "grid"


@pytest.mark.slow
def test_standard_output_holds_nothing_but_the_protocol_and_ctrl_c_ends_it(tmp_path, command_line):
    noisy = (
        "import workarena_pp.tools.environment as tools; reset = tools.ToolEnv.reset; "
        "tools.ToolEnv.reset = lambda *a, **k: print('noise', flush=True) or reset(*a, **k)"
    )
    line, env = command_line("mcp", "--task", DESK, "--interface", "tools", "--out", tmp_path, before=noisy)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, env=env, text=True, bufsize=1, **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "get_task"}},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT
        assert server.communicate() == ("", "noise\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--task L2-onboard --task L3-onboard --interface tools", "the same case"),
        ("--task L3-onboard --skin legacy --skin modern", "the same case"),
        ("--task L3-onboard --task L3-desk-1 --interface tools", "different tools"),
        ("--task L3-onboard --interface tools --observation som", "about pages"),
        ("--task L3-onboard --observation som --no-screenshots", "needs screenshots"),
        ("--task L3-onboard --actions coord", "need a screenshot"),
        ("--task L1-open-module --interface tools", "needs a browser"),
    ],
)
def test_a_wrong_command_is_refused_before_it_writes(tmp_path, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        invoke("mcp", "--out", tmp_path / "run", *arguments.split())
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "package"), [("mcp --task L3-onboard --out run", "mcp"), ("serve", "openenv")]
)
def test_a_missing_extra_is_named(tmp_path, command_line, command, package):
    line, env = command_line(*command.split(), before=f"import sys; sys.modules[{package!r}] = None")
    done = subprocess.run(line, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith(f"pip install '.[{command.split()[0]}]'\n")


def test_the_manuals_commands_are_accepted(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr("workarena_pp.servers.mcp_server.serve", lambda scoring, _: served.append(scoring))
    (settings,) = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
    commands = [
        *(shlex.split(line) for line in re.findall(r"^workarena-pp (mcp .*)", MANUAL, re.MULTILINE)),
        json.loads(settings)["mcpServers"]["portal"]["args"],
    ]
    for number, command in enumerate(commands):
        command[command.index("--out") + 1] = os.fspath(tmp_path / str(number))
        invoke(*command)
    assert len(served) == len(commands) > 1
