"""A run folder holds the work of one version of one agent, and only the settings that it used."""

import contextlib
import json

import pytest
from typer.testing import CliRunner

from workarena_pp import cli as commands
from workarena_pp.agents.fingerprint import fingerprint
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
            {"model", "observation", "actions", "token_budget", "conversation"},
        ),
        ({"name": "openai", "model": "m"}, "tools", {"model", "token_budget"}),
        ({"name": "openai", "observation": "compact"}, "browser", {"observation", "actions", "conversation"}),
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
    ],
)
def test_an_option_that_would_be_ignored_is_refused(options, tmp_path):
    words = ["run", "--agent", *options.split(), "--task", "L2-compose-mail", "--out", str(tmp_path / "run")]
    with pytest.raises(ValueError, match=options.split()[1]):
        CliRunner().invoke(commands.build(), words, catch_exceptions=False)
    assert not list(tmp_path.iterdir())
