"""Every command in the manual is accepted, and those in a page's shell blocks work in the order given."""

import contextlib
import json
import os
import re
import shlex
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from tests.agents.conftest import server  # noqa: F401
from tests.manual.pages import PAGES, ROOT, files, inline_code, shell_lines
from workarena_pp import cli
from workarena_pp.cli import run as run_command
from workarena_pp.runs.local import LocalBackend
from workarena_pp.suites.registry import find_task

APP = cli.build()
COMMANDS = typer.main.get_command(APP).commands
NEEDS_A_PLUGIN = re.compile("acme|retirement")
WAITS_FOR_OTHERS = re.compile(r"^(play|mcp|serve) |--open|--backend ray")
# tests/report/test_comparison.py runs the commands of this page, on runs that it makes up.
NEEDS_RUNS = "docs/reports.md"
RECIPE_OPTIONS = re.findall(r'"(--[\w-]+)"', (ROOT / "examples/fine_tune/recipe.py").read_text("utf-8"))
OTHER_PROGRAMS_OPTIONS = {"--help", "--max-old-space-size", *RECIPE_OPTIONS}
DONE = "Action: send_msg_to_user('done')"


def commands_in(lines):
    return [line.removeprefix("workarena-pp ") for line in lines if line.startswith("workarena-pp ")]


def runnable(page):
    given = commands_in(shell_lines(page))
    return [each for each in given if not (NEEDS_A_PLUGIN.search(each) or WAITS_FOR_OTHERS.search(each))]


def words_of(command):
    return shlex.split(command, comments=True)


@pytest.mark.parametrize("page", PAGES)
def test_commands_are_parsed(page):
    for name, *words in map(words_of, commands_in([*shell_lines(page), *inline_code(page)])):
        command = COMMANDS[name]
        if words:
            assert command.make_context(name, words).args == []


@pytest.mark.parametrize("page", PAGES)
def test_options_named_in_prose_exist(page):
    options = [each for command in COMMANDS.values() for each in command.params]
    known = {name for each in options for name in (*each.opts, *each.secondary_opts)}
    spans = " ".join(span for span in inline_code(page) if span.startswith("--"))
    assert set(re.findall(r"--[\w-]+", spans)) <= known | OTHER_PROGRAMS_OPTIONS


class LastingBackend(LocalBackend):
    """Keeps its worker and browser from one command to the next."""

    def close(self):
        pass


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    (folder / "mine.py").write_text(files("docs/agents.md")["mine.py"])
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as stack:
        patch.syspath_prepend(folder)
        backend = LastingBackend(1)
        stack.callback(LocalBackend.close, backend)
        yield backend


def give_up(request):
    """Answers on either API, with a count of tokens that suits the prompt."""
    size = len(json.dumps(request)) // 3
    if "messages" in request:
        choice = {"message": {"role": "assistant", "content": DONE}, "finish_reason": "stop"}
        return 200, {"choices": [choice], "usage": {"prompt_tokens": size, "completion_tokens": 9}}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": DONE}]}
    return 200, {"status": "completed", "output": [message]}


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page) and page != NEEDS_RUNS])
def test_a_pages_commands_work_in_order(page, backend, server, tmp_path, monkeypatch):  # noqa: F811
    whole_run, server.script = run_command.run_and_report, [give_up]

    def shortest_episode(out, planned, settings, _, **options):
        planned[:] = [min(planned, key=lambda key: find_task(key.task).max_steps)]
        (result,) = whole_run(out, planned, settings, backend, **options)
        assert (result.ending, result.action_errors) == ("finished", 0)
        assert result.reward == (settings.agent.name == "oracle")
        return [result]

    monkeypatch.setattr(run_command, "run_and_report", shortest_episode)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "benchmarks").symlink_to(ROOT / "benchmarks")
    for command in runnable(page):
        words = words_of(re.sub(r"--base-url \S+", "", command))
        words += ["--base-url", server.url] * ("--agent openai" in command)
        done = CliRunner().invoke(APP, words, catch_exceptions=False)
        assert done.exit_code == 0, f"{command}\n{done.output}"
    assert all(path.stat().st_size for path in tmp_path.glob("*.jsonl"))


@pytest.mark.slow
def test_the_part_and_theme_install_and_pass_the_audit(tmp_path):
    for name, text in files("docs/desk.md").items():
        (tmp_path / name).write_text(text)
    offline = ["--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, tmp_path], check=True)
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])
    shown, played, audited = (
        subprocess.check_output(
            [sys.executable, "-m", "workarena_pp", *words_of(command)],
            env=os.environ | {"PYTHONPATH": path},
            cwd=tmp_path,
            text=True,
        )
        for command in filter(NEEDS_A_PLUGIN.search, commands_in(shell_lines("docs/desk.md")))
    )
    assert 'the number of days from the "Purchased" date of the device to today' in shown
    assert "100.0%" in played
    assert "Clean." in audited
