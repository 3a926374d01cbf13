import io
from datetime import datetime, timezone

import pytest
from PIL import Image
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.traces.folder import write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, Manifest, Result, RunSettings

NOW = datetime(2025, 1, 1, tzinfo=timezone.utc)


@pytest.fixture
def make_run(tmp_path):
    """Writes a run folder. An episode is a task, a seed, a status and maybe a dict of other fields."""
    png = io.BytesIO()
    Image.new("RGB", (400, 200), "white").save(png, "PNG")

    def make_run(
        episodes,
        name="run",
        agent="mine:Agent",
        model=None,
        version=1,
        waiting=(),
        trace=None,
        interface="browser",
        mistakes=0,
        actions="bid",
        effort=None,
        **settings,
    ):
        manifest = Manifest(
            created=NOW,
            suite_version=version,
            suite_checksum="0" * 64,
            settings=RunSettings(
                agent=AgentSettings(
                    name=agent, model=model, mistakes=mistakes, actions=actions, reasoning_effort=effort
                ),
                interface=interface,
                **settings,
            ),
            episodes=[EpisodeKey(f"workarena_pp.{task}", seed) for task, seed in waiting],
        )
        with write_run(tmp_path / name, manifest) as run:
            for task, seed, status, *more in episodes:
                usual = {
                    "level": int(task[1]),
                    "suite": "core",
                    "skill": "memory",
                    "family": task[3:],
                    "steps": 10,
                }
                usual |= {
                    "max_steps": 50,
                    "ending": "error" if status == "error" else "finished",
                    "started": NOW,
                }
                result = Result(task=f"workarena_pp.{task}", seed=seed, status=status, **usual | dict(*more))
                run.add(result, trace, {"0.png": png.getvalue()} if trace else {})
        return run.path

    return make_run


@pytest.fixture
def report():
    def report(*words):
        return CliRunner().invoke(cli.build(), ["report", *map(str, words)], catch_exceptions=False).stdout

    return report
