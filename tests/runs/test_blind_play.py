import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.oracle import Oracle
from workarena_pp.traces.folder import Run

pytestmark = pytest.mark.slow
SCRIPT = Path(__file__).parents[2] / "benchmarks" / "blind_play.py"
TASK = "workarena_pp.L3-onboard"


def harness(*words):
    return subprocess.run([sys.executable, SCRIPT, *map(str, words)], capture_output=True, text=True)


def desk(folder, *words, calls=()):
    done = subprocess.run([folder / "desk", *words], input="\n".join(calls), capture_output=True, text=True)
    assert len(done.stdout) < 30_000
    return done.stdout + done.stderr


def solution(seed):
    with gymnasium.make(TASK, interface="tools") as env:
        obs, _ = env.reset(seed=seed)
        oracle, calls, over = Oracle(env), [], False
        while not over:
            calls.append(oracle.act(obs))
            obs, _, over, _, _ = env.step(calls[-1])
    return obs["goal"], calls


def test_players_at_once_fill_one_run_that_replays(tmp_path):
    out, folders = tmp_path / "run", [tmp_path / f"player{seed}" for seed in range(3)]

    def start(seed, folder):
        return harness(
            "start", "--task", TASK, "--seed", seed, "--out", out, "--player", folder, "--name", "m"
        )

    with ThreadPoolExecutor() as pool:
        assert [each.returncode for each in pool.map(start, range(3), folders)] == [0, 0, 0]
    try:
        goal, calls = solution(0)
        assert goal in desk(folders[0], "start")
        assert "There is no tool 'fly'" in desk(folders[0], calls=["fly()", ""])
        last = desk(folders[0], calls=[*calls, "fly()"])
        assert last.endswith('{"sent": true}\n\nThe episode has ended.\n')
        assert desk(folders[0], calls=["fly()"]) == "The episode has ended.\n"

        search = "knowledge_search(words='laptop')"
        full = desk(folders[1], calls=[search] * 40) + desk(folders[1], "more")
        made = full.count(f"] {search}\n")
        assert f"the last {40 - made} of your calls were NOT run" in full
        assert desk(folders[2], calls=["fly()"] * 1000).count("[1] fly()") == 1
    finally:
        for folder in folders:
            harness("stop", "--player", folder)
    won, left, spent = Run(out).results()
    assert (won.status, won.steps) == ("success", len(calls) + 1)
    assert (left.ending, left.steps) == ("agent_failed", made)
    assert (spent.ending, spent.steps) == ("out_of_steps", spent.max_steps)
    assert "already" in start(0, tmp_path / "again").stderr
    assert "3 the same" in CliRunner().invoke(cli.build(), ["replay", str(out)]).stdout
    assert "m (tools)" in CliRunner().invoke(cli.build(), ["report", str(out)]).stdout


def test_the_recorded_shifts_replay_as_they_were_played():
    """docs/results.md reports on them. Once the generator changes, they must be played again."""
    done = CliRunner().invoke(cli.build(), ["replay", str(SCRIPT.with_name("blind-play"))])
    assert done.exit_code == 0, done.output
    assert "28 the same, 0 different" in done.output
