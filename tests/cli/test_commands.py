import json
import sys

import pytest

from workarena_pp import list_tasks
from workarena_pp.cli import demo, main
from workarena_pp.runs.folder import Run


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(arguments):
        monkeypatch.setattr(sys, "argv", ["workarena-pp", *arguments.split()])
        with pytest.raises(SystemExit) as exit:
            main()
        return int(exit.value.code or 0), *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --agent oracle", "Say what to run"),
        ("run --agent oracle --task L3-onbord", "L3-onboard"),
        ("run --agent oracle --level 4", "no level 4"),
        ("run --agent oracle --level 1 --seeds 9-0", "backwards"),
        ("run --agent oracle --episodes nowhere.csv", "Cannot read nowhere.csv"),
        ("run --agent oracle --episodes list.csv --level 1", "leave out"),
        ("run --agent oracle --level 1 --deadline nan", "--deadline"),
        ("run --agent oracle --level 1 --ray-address auto", "--backend ray"),
        ("run --agent openai --level 1 --observation som --no-screenshots", "needs screenshots"),
        ("run --agent openai --level 1 --base-url http://me:word@127.0.0.1:1/v1", "OPENAI_API_KEY"),
        ("replay nowhere", "not a run folder"),
        ("list --skill juggling", "no skill"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, arguments, message):
    status, out, err = cli(arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_list(cli):
    ids = [task.id for task in list_tasks(1)]
    assert [line.split()[0] for line in cli("list --level 1")[1].splitlines()] == ["id", *ids]
    (task,) = json.loads(cli("list --task L3-onboard --json")[1])
    assert (task["id"], task["level"], task["skill"]) == ("workarena_pp.L3-onboard", 3, "memory")


def test_the_demo_covers_every_level():
    levels = {task.id.partition(".")[2]: task.level for task in list_tasks()}
    assert [levels[name] for name in demo.TASKS] == [1, 2, 3]


def test_the_demo_runs_twice_and_replays(cli, monkeypatch):
    monkeypatch.setattr(demo, "TASKS", ("L1-report-value",))
    starts = []
    for _ in range(2):
        status, out, _ = cli("demo")
        assert status == 0
        assert "100" in out
        assert "runs/demo/traces" in out
        starts += [result.started for result in Run("runs/demo").results()]
    assert starts[0] < starts[1]
    assert cli("replay runs/demo")[:2] == (0, "Replayed 1: 1 the same, 0 different.\n")


def test_doctor(cli):
    status, out, _ = cli("doctor")
    assert status == 0
    assert "the oracle solved" in out


def test_doctor_names_a_missing_browser(cli, monkeypatch):
    monkeypatch.setenv("WORKARENA_PP_BROWSER", "/no/such/browser")
    status, out, _ = cli("doctor")
    assert status == 1
    assert "FAILED  Browser" in out
    assert "WORKARENA_PP_BROWSER" in out
