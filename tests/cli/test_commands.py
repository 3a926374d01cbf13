import io
import json
import shutil
import sys
from pathlib import Path

import pytest

from workarena_pp import list_tasks
from workarena_pp.cli import demo, main
from workarena_pp.traces.folder import Run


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
        ("run --agent openai --level 2 --interface tools --conversation", "--conversation is about pages"),
        ("run --agent openai --level 2 --interface tools --observation html", "--observation is about pages"),
        ("replay nowhere", "not a run folder"),
        ("list --skill juggling", "no skill"),
        ("report a --against b --against=c", "--against takes one value"),
        ("report a --oracle b --oracle c", "--oracle takes one value"),
        ("run --agent oracle --level 1 --seeds 0 --seeds 1", "--seeds takes one value"),
        ("list --level 1 --level 2", "--level takes one value"),
        ("run --agent oracle --level 2 --seeds 0-99999", "34,100,000 episodes"),
        ("run --agent oracle --split train --seeds 0-999", "1,254,000 episodes"),
        ("run --agent oracle --level 1 --repeats 99999999999", "at most 1,000,000"),
        ("run --agent oracle --episodes /dev/zero", "at most 100 MB"),
        ("play --level 2 --seeds 0-99999", "at most 1,000,000"),
        ("audit --seeds 0-99999", "at most 1,000,000"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, arguments, message):
    status, out, err = cli(arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["run --agent noop", "play --no-open"])
def test_no_run_is_started_among_the_files_of_another(cli, tmp_path, command):
    (tmp_path / "run/traces").mkdir(parents=True)
    (tmp_path / "run/results.jsonl").touch()
    status, _, err = cli(f"{command} --task L1-open-module --out run/traces/new")
    assert (status, "belongs to the run" in err) == (2, True)
    assert not (tmp_path / "run/traces/new").exists()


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
        assert "Nothing was left" not in out
        assert "runs/demo/traces" in out
        starts += [result.started for result in Run("runs/demo").results()]
    assert starts[0] < starts[1]
    assert cli("replay runs/demo")[:2] == (0, "Replayed 1: 1 the same, 0 different.\n")


def test_run_prints_the_episodes_that_it_named_and_says_when_none_was_left(cli):
    command = "run --agent oracle --interface tools --task L2-plot-if-total"
    assert "run before" not in cli(f"{command} --seeds 0-1")[1]
    first, again = (cli(f"{command} --seeds 1000000")[1] for _ in range(2))
    for out in (first, again):
        assert [line.split()[:2] for line in out.splitlines() if line.startswith("L2")] == [["L2", "1"]]
        assert "seed 1000000 of the curriculum" in out
        assert "leaves out 2 more" in out
    assert ["Nothing was left to run" in out for out in (first, again)] == [False, True]


@pytest.mark.parametrize("encoding", ["latin-1", "ascii"])
def test_a_terminal_without_unicode_gets_the_whole_table(cli, monkeypatch, encoding):
    shutil.copytree(Path(__file__).parents[1] / "runs" / "sample_v1", "試験")
    terminal = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", terminal)
    for arguments in (
        "report 試験 --against 試験",
        "export 試験 --format trl --out 行",
        "run --help",
    ):
        assert cli(arguments)[0] == 0
    assert b"34.2-100.0" in terminal.buffer.getvalue()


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
