import io
import json
from collections import Counter
from datetime import datetime, timezone

import gymnasium as gym
import pytest
from PIL import Image
from typer.testing import CliRunner

from workarena_pp import SUITE_VERSION, cli, curriculum
from workarena_pp.agents.base import action_set
from workarena_pp.episodes.episode import build_episode
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.export.overlap import asked_for, in_curriculum
from workarena_pp.oracle import Oracle
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.folder import RunWriter, write_run
from workarena_pp.traces.format import (
    AgentSettings,
    Manifest,
    Observation,
    Result,
    RunSettings,
    Trace,
    TraceStep,
)
from workarena_pp.traces.observing import observe, target_box

NOW = datetime(2025, 1, 1, tzinfo=timezone.utc)
PAGE = Observation(
    axtree="[a1] button 'Save'\n[a2] button 'Send'", screenshot="0.png", marks={"a1": (10, 20, 40, 10)}
)
STEPS = (
    TraceStep(observation=PAGE, thought="Below the fold.", action="click('a2')", target=(10, 900, 40, 10)),
    TraceStep(observation=PAGE, thought="I save.", action="click('a1')", target=(10, 20, 40, 10)),
    TraceStep(observation=PAGE, action='send_msg_to_user("done")'),
)


def result(id, seed, status="success"):
    fields = dict(vars(find_task(id)))
    return Result(task=fields.pop("id"), seed=seed, status=status, ending="finished", started=NOW, **fields)


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports a run of a success, a failure, an error, and a success on a seed of the curriculum."""
    monkeypatch.chdir(tmp_path)
    png = io.BytesIO()
    Image.new("RGB", (64, 48), "white").save(png, "PNG")
    settings = RunSettings(agent=AgentSettings(name="oracle"))
    manifest = Manifest(created=NOW, suite_version=SUITE_VERSION, suite_checksum="", settings=settings)
    with write_run(tmp_path / "run", manifest) as run:
        for seed, status in [
            (1_000_000, "success"),
            (0, "error"),
            (1, "failure"),
            (2, "error"),
            (0, "success"),
        ]:
            trace = Trace(goal=build_episode("L1-impersonate", seed).instance.goal, steps=STEPS)
            run.add(result("L1-impersonate", seed, status), trace, {"0.png": png.getvalue()})

    def export(format, *options, out="out"):
        words, out = ["export", "run", "--format", format, "--out", out, *options], tmp_path / out
        said = CliRunner().invoke(cli.build(), words, catch_exceptions=False).output
        lines = (out / "train.jsonl" if out.is_dir() else out).read_text().splitlines()
        return [json.loads(line) for line in lines], said

    return export


def test_only_successes_outside_the_curriculum_are_exported(export):
    rows, said = export("trl")
    assert [row["completion"][0]["content"] for row in rows] == [
        "Thought: Below the fold.\nAction: click('a2')",
        "Thought: I save.\nAction: click('a1')",
        "Action: send_msg_to_user('done')",
    ]
    assert "2 episodes: the task was not solved" in said
    assert "--include-curriculum" in said
    assert "0 of the 1 goals also occur" in said


def test_curriculum_seeds_need_a_flag_and_are_counted(export):
    rows, said = export("openai", "--include-curriculum")
    assert len(rows) == 6
    assert "1 of the 2 goals also occur" in said


def test_coordinates_are_learnt_only_for_targets_in_view(export):
    rows, said = export("trl-vision", "--observation", "screenshot")
    assert rows[0]["completion"][0]["content"][0]["text"].endswith("Action: mouse_click(30, 25)")
    assert "'a2'" not in json.dumps(rows)
    assert Image.open(*rows[0]["images"]).size == (64, 48)
    assert len(rows) == 2
    assert "Left out 1 step:" in said


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("trl --observation som", "Use trl-vision"),
        ("trl-vision --observation axtree", "Use trl"),
        ("trl --actions coord", "need a screenshot"),
        ("trl --observation html", "records the HTML"),
        ("trl-vision --rows episodes", "cannot hold episodes"),
        ("openai --rows episodes --observation som", "holds no images"),
        ("trl --rows episodes --token-budget 10", "over --token-budget"),
        ("openai --rows pairs", "cannot hold pairs"),
        ("trl --rows pairs", "did harm"),
        ("trl --rows labels", "a run with --labels"),
    ],
)
def test_what_a_run_or_format_cannot_give_is_refused_and_leaves_nothing(export, tmp_path, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        export(*options.split())
    assert [each.name for each in tmp_path.iterdir()] == ["run"]


def test_an_export_replaces_a_file_only_when_asked_and_when_whole(export, tmp_path):
    export("trl")
    before = (tmp_path / "out").read_bytes()
    for options, cause in (
        ("openai", "add --overwrite"),
        ("trl --overwrite --observation html", "records the HTML"),
        ("trl-vision --overwrite", "new or empty folder"),
    ):
        with pytest.raises(ValueError, match=cause):
            export(*options.split())
    assert (tmp_path / "out").read_bytes() == before
    assert "messages" in export("openai", "--overwrite")[0][0]


def test_only_a_folder_that_holds_nothing_but_an_export_is_replaced(export, tmp_path):
    export("trl-vision", "--include-curriculum")
    with pytest.raises(ValueError, match="add --overwrite"):
        export("trl-vision")
    assert len(export("trl-vision", "--overwrite")[0]) == len(list(tmp_path.glob("out/images/*"))) == 3
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="new or empty folder"):
        export("trl-vision", "--overwrite")


@pytest.mark.parametrize(
    ("format", "out"), [("trl", "results.jsonl"), ("openai", "manifest.json"), ("trl-vision", "traces/new")]
)
def test_an_export_never_writes_among_a_runs_own_files(export, format, out):
    with pytest.raises(ValueError, match="belongs to the run"):
        export(format, "--overwrite", out=f"run/{out}")


@pytest.mark.parametrize("name", ["trace.json.gz", "0.png"])
def test_a_damaged_file_is_named_and_the_rest_is_exported(export, tmp_path, name):
    file = next(tmp_path.glob(f"run/traces/*_s1000000_*/{name}"))
    file.write_bytes(file.read_bytes()[:-20])
    rows, said = export("trl-vision", "--include-curriculum")
    assert len(rows) == 3
    assert f"{file.relative_to(tmp_path)} is missing or damaged" in said


def test_images_open_from_any_directory_and_the_setting_that_keeps_rows_is_printed(export, monkeypatch):
    rows, said = export("trl-vision")
    monkeypatch.chdir("run")
    assert Image.open(*rows[0]["images"]).size == (64, 48)
    assert "max_length=None" in said


@pytest.mark.parametrize(
    ("id", "skin", "why"),
    [
        ("L2-workload-balancing-small", "default", "family workload-balancing"),
        ("L2-onboard", "modern", "skin modern"),
    ],
)
def test_held_out_families_and_skins_need_a_flag(export, tmp_path, id, skin, why):
    RunWriter(tmp_path / "run").add(result(id, 0).model_copy(update={"skin": skin}), Trace(steps=STEPS))
    rows, said = export("trl")
    assert len(rows) == 3
    assert f"1 episode: the {why} is held out" in said
    assert len(export("trl", "--include-held-out", "--overwrite")[0]) == 6


def test_a_held_out_skin_that_was_drawn_needs_the_flag_too(export, tmp_path):
    drawn = {"skin": "shuffled", "drawn_skin": "shuffled-1000007"}
    RunWriter(tmp_path / "run").add(
        result("L2-onboard", 1_000_000).model_copy(update=drawn), Trace(steps=STEPS)
    )
    rows, said = export("trl", "--include-curriculum")
    assert len(rows) == 6
    assert "1 episode: the skin shuffled-1000007 is held out" in said


def test_overlap_is_counted_across_wordings_and_levels():
    assert in_curriculum(result("L1-open-module", 32))
    id, seed = next(each for each in curriculum(3) if each[0].endswith("L3-onboard"))
    assert [in_curriculum(result(id, each)) for each in (seed, 0)] == [True, False]


@pytest.mark.parametrize(
    ("id", "first", "reworded", "different"),
    [
        ("L1-open-module", 32, 1000009, 33),
        ("L1-knowledge-search", 3, 21, 22),
        ("L1-report-value", 1, 16, 17),
        ("L1-report-extreme", 2, 4, 5),
        ("L2-warranty-lookup", 94, 179, 180),
        ("L2-navigate-sort-asset-list", 0, 2, 1),
    ],
)
def test_a_request_is_the_same_in_other_words(id, first, reworded, different):
    assert len({build_episode(id, seed).instance.goal.partition("\n")[0] for seed in (first, reworded)}) == 2
    assert asked_for(id, first) == asked_for(id, reworded) != asked_for(id, different)


def test_the_oracles_steps_also_solve_a_task_as_coordinates():
    used = set()
    mapping = action_set("coord").to_python_code
    with gym.make("workarena_pp.L1-create-incident", screenshot=False, action_mapping=mapping) as env:
        obs, _ = env.reset(seed=1)
        oracle, terminated = Oracle(env), False
        while not terminated:
            action = oracle.act(obs)
            step = TraceStep(
                observation=observe(obs, screenshot="x"), action=action, target=target_box(obs, action)
            )
            step, same = by_coordinates(step)
            assert same
            used.add(step.action.partition("(")[0])
            obs, reward, terminated, _, _ = env.step(step.action)
    assert reward == 1
    assert used == {"mouse_click", "mouse_fill", "mouse_select_option"}


def test_each_row_is_traced_in_a_way_that_its_reader_accepts(export, tmp_path):
    episode = {
        "task": "workarena_pp.L1-impersonate",
        "seed": 0,
        "repeat": 0,
        "family": "menu",
        "skin": "default",
    }
    wanted = [episode | {"steps": [number]} for number in (1, 2, 3)]
    assert [row["source"] for row in export("trl")[0]] == wanted
    assert [row["source"] for row in export("trl-vision", out="vision")[0]] == wanted
    rows, _ = export("openai", "--sources", "sources", out="chats")
    assert all(list(row) == ["messages"] for row in rows)
    assert list(map(json.loads, (tmp_path / "sources").read_text().splitlines())) == wanted
    for sources, cause in (("sources", "sources exists"), ("new", "both"), ("run/results.jsonl", "belongs")):
        with pytest.raises(ValueError, match=cause):
            export("openai", "--sources", sources, out="new")


def test_a_balanced_export_takes_as_many_of_each_family_and_spreads_them_over_its_tasks(export, tmp_path):
    sorts = ["L1-sort-user-list", "L1-sort-asset-list", "L1-sort-incident-list"]
    for id, seeds in zip([*sorts, "L1-report-value"], (20, 2, 2, 3), strict=True):
        for seed in range(seeds):
            RunWriter(tmp_path / "run").add(result(id, seed), Trace(steps=STEPS[1:2]))
    rows, said = export("trl", "--per-family", "3")
    episodes = {(row["source"]["task"].removeprefix("workarena_pp."), row["source"]["seed"]) for row in rows}
    assert Counter(id for id, _ in episodes) == dict.fromkeys([*sorts, "L1-impersonate"], 1) | {
        "L1-report-value": 3
    }
    assert "21 episodes: the family has enough" in said
    assert export("trl", "--per-family", "3", "--overwrite")[0] == rows
