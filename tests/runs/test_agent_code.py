"""A run folder holds the work of one version of one agent, and only the settings that it used."""

import contextlib
import json

import pytest
from typer.testing import CliRunner

from workarena_pp import cli as commands
from workarena_pp.agents.fingerprint import fingerprint
from workarena_pp.cli._agent_options import agent_arguments
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.local import LocalBackend
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

AGENT = """
import json, numpy, workarena_pp
from . import prompts

class Agent:
    def get_action(self, obs):
        from my_helper import WORD
        return f"send_msg_to_user({WORD!r})"
"""
TOOLS = ["--interface", "tools", "--task", "L2-compose-mail"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    files = {
        "my_lab/__init__.py": "",
        "my_lab/agent.py": AGENT,
        "my_lab/prompts.py": "import my_lab.deep.words\ndef unused(): import nowhere, broken",
        "my_lab/deep/words.py": "def unused():\n from ..agent import Agent\n from .... import too_far",
        "my_lab/plots.py": "",
        "my_helper.py": "WORD = 'done'",
        "broken.py": "(",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_the_code_is_the_module_and_the_local_ones_that_it_imports(project):
    before = fingerprint("my_lab.agent")
    assert list(before) == [
        "broken",
        "my_helper",
        "my_lab",
        "my_lab.agent",
        "my_lab.deep.words",
        "my_lab.prompts",
    ]
    (project / "my_lab/plots.py").write_text("EDITED = 1")
    assert fingerprint("my_lab.agent") == before
    (project / "my_helper.py").write_text("WORD = 'other'")
    assert {name for name, _ in fingerprint("my_lab.agent").items() - before.items()} == {"my_helper"}


@pytest.mark.slow
def test_an_edited_agent_is_not_mixed_with_its_earlier_self(project, cli):
    def run():
        process = cli("run", "--agent", "my_lab.agent:Agent", *TOOLS, "--out", "run")
        return process.communicate()[0], process.returncode

    assert run()[1] == run()[1] == 0
    (project / "my_helper.py").write_text("WORD = 'another'")
    output, status = run()
    assert status == 2
    assert "my_helper changed" in output
    assert "start afresh" in output
    manifest = Run(project / "run").manifest
    job = Job(
        EpisodeKey("workarena_pp.L2-compose-mail", 1), manifest.settings, agent_code=manifest.agent_code
    )
    with (
        contextlib.closing(LocalBackend(1)) as late,
        pytest.raises(ValueError, match=r"other code.*my_helper"),
    ):
        late.submit(job).result()


@pytest.mark.parametrize(
    ("agent", "interface", "recorded"),
    [
        ({"name": "noop"}, "browser", set()),
        ({"name": "mine:Agent", "observation": "html"}, "browser", {"observation"}),
        ({"name": "oracle"}, "browser", {"mistakes"}),
        ({"name": "oracle"}, "tools", set()),
        (
            {"name": "openai", "model": "m"},
            "browser",
            {"model", "api", "observation", "actions", "token_budget", "conversation"},
        ),
        ({"name": "openai", "model": "m"}, "tools", {"model", "api", "token_budget"}),
        (
            {"name": "openai", "observation": "compact"},
            "browser",
            {"api", "observation", "actions", "conversation"},
        ),
    ],
)
def test_only_settings_that_are_used_are_recorded(agent, interface, recorded):
    settings = RunSettings(agent=AgentSettings(**agent), interface=interface)
    written = json.loads(settings.model_dump_json())
    assert {name for name, value in written["agent"].items() if value is not None} == {"name", *recorded}
    assert RunSettings.model_validate(written) == settings


@pytest.mark.parametrize(
    "options",
    [
        "oracle --model gpt-x",
        "mine:Agent --model gpt-x",
        "noop --base-url http://127.0.0.1:1/v1",
        "random --temperature 0",
        "oracle --observation som",
        "oracle --actions coord",
        "oracle --token-budget 900",
        "mine:Agent --max-output-tokens 9",
        "mine:Agent --loop-limit 2",
        "openai --mistakes 0.5",
        "oracle --mistakes 0.5 --interface tools",
        "openai --observation html --interface tools",
        "openai --temperature inf",
        "oracle --api responses",
        "mine:Agent --reasoning-effort low",
        'mine:Agent --extra-body {"a":1}',
        "openai --extra-body [1]",
        "openai --extra-body {a:1}",
        'openai --extra-body {"a":NaN}',
        'openai --extra-body {"stream":true}',
        'openai --extra-body {"reasoning":"high"}',
        'openai --extra-body {"user":"sk-0123456789abcdefghijkl"}',
        pytest.param('openai --extra-body {"a":' + "[" * 300 + "]" * 300 + "}", id="deep"),
        "openai --agent-arg a=1",
        "mine:Agent --agent-arg a",
        "mine:Agent --agent-arg a=1 --agent-arg a=2",
        "mine:Agent --agent-arg key=sk-0123456789abcdefghijkl",
        "mine:Agent --agent-arg api_key=AIza0123456789",
        'mine:Agent --agent-arg headers={"Authorization":"Basic:0123456789"}',
        "mine:Agent --agent-arg proxy=http://me:hunter2@127.0.0.1",
        'openai --extra-body {"provider":[{"apiKey":"gsk_0123456789"}]}',
        "openai --input-price 1",
        "openai --input-price nan --output-price 1",
        "openai --cached-price -1",
        "openai --max-cost 0 --input-price 1 --output-price 1",
        "oracle --max-cost 1 --input-price 1 --output-price 1",
    ],
)
def test_an_option_that_would_be_ignored_is_refused(options, tmp_path):
    words = ["run", "--agent", *options.split(), "--task", "L2-compose-mail", "--out", str(tmp_path / "run")]
    with pytest.raises(ValueError, match=options.split()[1]):
        CliRunner().invoke(commands.build(), words, catch_exceptions=False)
    assert not list(tmp_path.iterdir())


def test_what_only_sounds_like_a_key_is_taken():
    given = {"api_key": "EMPTY", "prompt_cache_key": "my-long-run-of-tasks", "eos_token": "<|endoftext|>"}
    assert agent_arguments([f"{name}={value}" for name, value in given.items()]) == given


@pytest.mark.slow
def test_an_agent_takes_arguments_and_is_told_its_budget(cli, tmp_path):
    (tmp_path / "told.py").write_text(
        "class Agent:\n"
        "    def __init__(self, words, tries=1, stops=None):\n"
        "        self.given = [words, tries, stops]\n"
        "    def get_action(self, obs):\n"
        "        self.given[2].append(obs['steps_left'])\n"
        "        return 'crm_search()', {'think': repr([*self.given, obs['max_steps']])}\n"
    )
    run = "run", "--agent", "told:Agent", "--interface", "tools", "--task", "L2-compose-mail", "--out", "run"
    given = "--agent-arg", "words=a=b, c", "--agent-arg", "stops=[]"
    assert "without arguments (--agent-arg)" in cli(*run).communicate()[0]
    assert cli(*run, *given, "--agent-arg", "tries=3", "--seeds", "0-1").wait() == 0
    folder = Run(tmp_path / "run")
    assert folder.manifest.settings.agent.arguments == {"words": "a=b, c", "stops": [], "tries": 3}
    assert len(folder.results()) == 2
    for result in folder.results():
        assert (result.ending, result.steps) == ("out_of_steps", result.max_steps)
        left = list(range(result.max_steps, 0, -1))
        assert folder.trace(result).steps[-1].thought == repr(["a=b, c", 3, left, result.max_steps])
    assert "arguments was" in cli(*run, *given).communicate()[0]
