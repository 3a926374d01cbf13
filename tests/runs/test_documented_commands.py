"""Each `run` command in the manual is accepted, and names some episodes."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from workarena_pp import cli

ROOT = Path(__file__).parents[2]
# The commands on that page need its plugins, with which other tests run them.
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/adding-a-task.md"})]
COMMANDS = [
    command
    for page in PAGES
    for command in re.findall(r"^workarena-pp (run .*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    if "--backend ray" not in command
]


class Planned(BaseException):
    """Stops the command before its first episode."""


@pytest.mark.parametrize("command", COMMANDS)
def test_it_plans_episodes(command, monkeypatch):
    def stop(out, planned, *_, **__):
        raise Planned(len(planned))

    monkeypatch.setattr("workarena_pp.cli.run.run_and_report", stop)
    with pytest.raises(Planned) as stopped:
        pytest.fail(CliRunner().invoke(cli.build(), shlex.split(command, comments=True)).output)
    assert stopped.value.args[0] > 0
