import io
import json
from datetime import datetime, timezone

import gymnasium as gym
import pytest
from PIL import Image
from typer.testing import CliRunner

from workarena_pp import SUITE_VERSION, cli, curriculum
from workarena_pp.agents.base import action_set
from workarena_pp.export.coordinates import by_coordinates
from workarena_pp.export.examples import examples
from workarena_pp.export.overlap import in_curriculum
from workarena_pp.oracle import Oracle
from workarena_pp.registry import build_episode, find_task
from workarena_pp.runs.folder import write_run
from workarena_pp.runs.format import AgentSettings, Manifest, Observation, Result, RunSettings, Step, Trace
from workarena_pp.runs.observing import observe, target_box

NOW = datetime(2025, 1, 1, tzinfo=timezone.utc)
PAGE = Observation(axtree="[a1] button 'Save'", screenshot="0.png", marks={"a1": (10, 20, 40, 10)})
STEPS = (
    Step(observation=PAGE, thought="Below the fold.", action="click('a2')", target=(10, 900, 40, 10)),
    Step(observation=PAGE, thought="I save.", action="click('a1')", target=(10, 20, 40, 10)),
    Step(observation=PAGE, action='send_msg_to_user("done")'),
)


def result(id, seed, status="success"):
    fields = dict(vars(find_task(id)))
    return Result(task=fields.pop("id"), seed=seed, status=status, ending="finished", started=NOW, **fields)


@pytest.fixture
def export(tmp_path):
    """Exports a run of a success, a failure, an error, and a success on a seed of the curriculum."""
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
            trace = Trace(goal=build_episode("L1-impersonate", seed).goal, steps=STEPS)
            run.add(result("L1-impersonate", seed, status), trace, {"0.png": png.getvalue()})

    def export(format, *options):
        out = tmp_path / "out"
        words = ["export", str(tmp_path / "run"), "--format", format, "--out", str(out), *options]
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
    assert "2 episodes: they did not succeed" in said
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
    assert "Left out 1 steps" in said


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("trl --observation som", "Use trl-vision"),
        ("trl-vision --observation axtree", "Use trl"),
        ("trl --actions coord", "need a screenshot"),
        ("trl --observation html", "records the HTML"),
    ],
)
def test_what_a_run_or_format_cannot_give_is_refused_and_leaves_nothing(export, tmp_path, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        export(*options.split())
    assert [each.name for each in tmp_path.iterdir()] == ["run"]


def test_a_failed_export_leaves_the_last_one_in_place(export, tmp_path):
    export("trl")
    before = (tmp_path / "out").read_bytes()
    next(tmp_path.glob("run/traces/*_s1000000_*/trace.json.gz")).write_bytes(b"damaged")
    with pytest.raises(ValueError, match="damaged"):
        export("openai", "--include-curriculum")
    with pytest.raises(ValueError, match="new or empty folder"):
        export("trl-vision")
    assert (tmp_path / "out").read_bytes() == before


def test_at_l3_the_ticket_is_compared_and_not_the_goal():
    id, seed = next(each for each in curriculum(3) if each[0].endswith("L3-onboard"))
    with gym.make(id, screenshot=False) as env:
        held_out, other = (observe(env.reset(seed=each)[0]) for each in (seed, 0))
    goal = build_episode(id, seed).goal
    for page, overlaps in ((held_out, True), (other, False)):
        trace = Trace(goal=goal, steps=[Step(observation=page, action="noop()")])
        assert in_curriculum(result(id, 0), trace) == overlaps


def test_the_oracles_steps_also_solve_a_task_as_coordinates():
    used = set()
    mapping = action_set("coord").to_python_code
    with gym.make("workarena_pp.L1-create-incident", screenshot=False, action_mapping=mapping) as env:
        obs, _ = env.reset(seed=1)
        oracle, terminated = Oracle(env), False
        while not terminated:
            action = oracle.act(obs)
            step = Step(
                observation=observe(obs, screenshot="x"), action=action, target=target_box(obs, action)
            )
            step, same = by_coordinates(step)
            assert same
            used.add(step.action.partition("(")[0])
            obs, reward, terminated, _, _ = env.step(step.action)
    assert reward == 1
    assert used == {"mouse_click", "mouse_fill", "mouse_select_option"}


def rows(steps, observation="axtree", goal="Set Name to Ada."):
    settings = AgentSettings(name="oracle", observation=observation)
    return list(examples(None, result("L1-impersonate", 0), Trace(goal=goal, steps=steps), settings))


def test_a_slip_is_history_but_never_a_target():
    slip = Step(observation=PAGE, action="fill('a1', 'Aad')", slip=True)
    left_out, repair = rows([slip, Step(observation=PAGE, action="fill('a1', 'Ada')")])
    assert left_out == "the action is a deliberate mistake"
    assert repair.reply == "Action: fill('a1', 'Ada')"
    assert slip.action in repair.prompt.user


@pytest.mark.parametrize(
    ("action", "is_kept"),
    [
        ("fill('a1', 'Ada')", True),
        ("fill('a1', 'Grace')", False),
        ("click('a')", False),
        ("send_msg_to_user('Answer: Ada')", True),
        ("send_msg_to_user('Answer: Ada; 42')", False),
    ],
)
def test_a_compact_row_never_teaches_what_its_prompt_lacks(action, is_kept):
    (row,) = rows([Step(observation=PAGE, action=action)], "compact")
    assert isinstance(row, str) != is_kept
