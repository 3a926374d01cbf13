"""Conversations, the oracle's labels, and pairs."""

import json

import pytest
from typer.testing import CliRunner

from workarena_pp import SUITE_VERSION, cli
from workarena_pp.traces.folder import Run, write_run
from workarena_pp.traces.format import (
    AgentSettings,
    Label,
    Manifest,
    Observation,
    Result,
    RunSettings,
    Trace,
    TraceStep,
)

WHEN = "2025-01-01T00:00:00Z"
PAGE = Observation(axtree="[a1] textbox 'Name'\n[a2] button 'Save'\n[a3] button 'Delete'")
SAVE = Label(action="click('a2')", thought="It is complete, so I save.")


def command(*words):
    return CliRunner().invoke(cli.build(), list(map(str, words)), catch_exceptions=False).output


def step(action, **more):
    return TraceStep(**{"observation": PAGE, "action": action, **more})


@pytest.fixture
def export(tmp_path):
    """Exports one episode with these steps."""

    def export(kind, *steps, format="trl", status="success", interface="browser"):
        settings = RunSettings(agent=AgentSettings(name="random"), interface=interface)
        manifest = Manifest(created=WHEN, suite_version=SUITE_VERSION, suite_checksum="", settings=settings)
        task = {
            "task": "L1-impersonate",
            "level": 1,
            "suite": "core",
            "skill": "",
            "family": "menu",
            "max_steps": 9,
        }
        with write_run(tmp_path / "run", manifest) as run:
            result = Result(**task, seed=0, status=status, ending="finished", started=WHEN)
            run.add(result, Trace(goal="Set Name to Ada, and Title to Dr.", steps=steps))
        out = tmp_path / "rows"
        said = command("export", run.path, "--rows", kind, "--format", format, "--out", out, "--overwrite")
        return list(map(json.loads, out.read_text().splitlines())), said

    return export


def texts(messages):
    return [each["content"] for each in messages if each["role"] == "assistant"]


@pytest.mark.parametrize(
    "bad",
    [
        step("fill('a1', 'Aad')", slip=True),
        step("click('a3')", error="It is covered."),
        step("click('a3')", harm="Deleted the record."),
        step("fill('a1', 'Dr')", label=Label(action="fill('a1', 'Dr')", guessed=True)),
        step("fill('a1', 'Grace')"),
    ],
)
def test_a_step_that_must_not_be_learnt_is_history_and_every_other_is_learnt_once(export, bad):
    steps = step("click('a1')"), bad, step("fill('a1', 'Ada')"), step("click('a2')")
    said = [f"Action: {each.action}" for each in steps]
    singles, _ = export("steps", *steps)
    assert [row["source"]["steps"] for row in singles] == [[1], [3], [4]]
    assert bad.action in singles[1]["prompt"][1]["content"]
    (before, after), _ = export("episodes", *steps)
    assert (texts(before["prompt"]), texts(before["completion"])) == ([], said[:1])
    assert (texts(after["prompt"]), texts(after["completion"])) == (said[:2], said[2:])
    assert after["source"]["steps"] == [3, 4]
    (whole,), _ = export("episodes", *steps, format="openai")
    assert [each.pop("weight", 1) for each in whole["messages"][2::2]] == [1, 0, 1, 1]
    assert whole["messages"] == after["prompt"] + after["completion"]


def test_no_wrong_entry_is_learnt_once_saving_them_has_done_harm(export):
    entries = step("fill('a1', 'Dr')"), step("fill('a1', 'Title')")
    saving = step("click('a2')", harm="A wrong name and title.", entered_at=2)
    rows, said = export("steps", step("click('a1')"), *entries, saving, step("fill('a1', 'Ada')"))
    assert [row["source"]["steps"] for row in rows] == [[1], [5]]
    assert "2 steps: the form held a wrong value" in said


@pytest.mark.parametrize("kind", ["steps", "episodes"])
def test_of_an_episode_that_the_oracle_took_over_only_its_own_steps_are_learnt(export, kind):
    repair = step("fill('a1', 'Ada')", by_oracle=True)
    guess = step("fill('a1', 'Dr')", by_oracle=True, label=Label(action="fill('a1', 'Dr')", guessed=True))
    rows, said = export(kind, step("fill('a1', 'Dr')"), repair, guess)
    assert [row["source"]["steps"] for row in rows] == [[2]]
    assert "Wrote 1 row from 1 episode to" in said
    assert "1 step: the agent took the step" in said


@pytest.mark.parametrize("outcome", [{"error": "It is covered."}, {"harm": "A wrong name."}])
def test_a_label_that_was_tried_and_went_wrong_is_not_learnt(export, outcome):
    steps = step('click("a2")', label=SAVE, **outcome), step("click('a3')", label=SAVE, **outcome)
    rows, _ = export("labels", *steps)
    assert [row["source"]["steps"] for row in rows] == [[2]]


def test_an_episode_by_tools_is_one_row_whose_results_answer_its_calls(tmp_path):
    run, out = tmp_path / "run", tmp_path / "rows"
    command("run", "--agent", "oracle", "--interface", "tools", "--task", "L3-onboard", "--out", run)
    said = command("export", run, "--rows", "episodes", "--format", "trl", "--out", out)
    row = json.loads(out.read_text())
    ids = [each["tool_calls"][0]["id"] for each in row["completion"][::2]]
    assert len(set(ids)) == Run(run).results()[0].steps
    assert [each["tool_call_id"] for each in row["completion"][1::2]] == ids[:-1]
    budget = said.split("--token-budget ")[-1].rstrip(".\n")
    command("export", run, "--format", "trl", "--out", out, "--overwrite", "--token-budget", budget)
    last = json.loads(out.read_text().splitlines()[-1])
    assert last["prompt"] + last["completion"] == row["prompt"] + row["completion"]


def test_a_label_answers_the_learners_own_history_even_in_a_failed_episode(export):
    rows, said = export(
        "labels",
        step("click('a1')", thought="My own idea.", label=SAVE),
        step("click('a9')", error="No such element.", label=SAVE),
        step("noop()", label=SAVE.model_copy(update={"guessed": True})),
        step("noop()", label=Label(action="fill('a1', 'Grace')")),
        step("noop()", label=Label(unrecoverable="It is deleted.")),
        step("noop()"),
        status="failure",
    )
    assert [texts(row["completion"]) for row in rows] == [
        [f"Thought: {SAVE.thought}\nAction: click('a2')"]
    ] * 2
    assert "My own idea." in rows[1]["prompt"][1]["content"]
    assert SAVE.thought not in rows[1]["prompt"][1]["content"]
    assert all(why in said for why in ("never showed", "lacks the value", "could still win", "has no label"))


def test_a_pair_is_made_only_of_harm_and_its_sides_differ_only_in_the_action(export):
    (row,), _ = export(
        "pairs",
        step("click('a1')", label=SAVE),
        step('click( bid="a3" )', thought="Away with it!", label=SAVE, harm="Deleted it."),
        step("delete()", label=SAVE, harm="Deleted it."),
        step('click("a2")', label=SAVE, harm="Saved it."),
        step("click('a3')", label=SAVE.model_copy(update={"guessed": True}), harm="Deleted it."),
        step("click('a3')", label=Label(unrecoverable="It is deleted."), harm="Deleted it."),
        status="failure",
    )
    assert texts(row["chosen"] + row["rejected"]) == ["Action: click('a2')", "Action: click('a3')"]
    assert row["source"]["steps"] == [2]
    assert "Deleted it" not in json.dumps(row)


def test_the_calls_of_a_pair_have_one_id_and_one_order_of_arguments(export):
    label = Label(
        action="record_create(table='user', values={'title': 'Dr', 'name': 'Ada'})", thought="I add."
    )
    harmful = step(
        "record_create(values={'name': 'Ida', 'title': 'Dr'}, table='user')",
        observation=Observation(result="{}"),
        echo={"tool_call": {"id": "its_own"}, "reasoning_content": "Hm."},
        label=label,
        harm="A wrong name.",
    )
    (row,), _ = export("pairs", harmful, interface="tools")
    assert (
        json.dumps(row["chosen"]).replace("Ada", "Ida")
        == json.dumps(row["rejected"])
        != json.dumps(row["chosen"])
    )
