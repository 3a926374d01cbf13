"""Labels, the oracle's takeover, and harm, in whole episodes."""

import csv
import json

import pytest
from typer.testing import CliRunner

from workarena_pp import Unrecoverable, cli
from workarena_pp.agents.baselines import OracleAgent, ScriptedAgent
from workarena_pp.common.calls import parse_call
from workarena_pp.oracle import Oracle
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Recording
from workarena_pp.runs.planning import plan
from workarena_pp.runs.replay import replay
from workarena_pp.runs.runner import run
from workarena_pp.runs.teaching import Teacher
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

LOOK, DONE = "directory_search()", "send_msg_to_user('done')"


def settings_of(agent="mine:Agent", interface="tools", **more):
    return RunSettings(agent=AgentSettings(name=agent), interface=interface, screenshots=False, **more)


def play(actions=None, task="L2-onboard", seed=0, **more):
    """The result and the steps of a script, or without one of the oracle."""
    key, settings = EpisodeKey(f"workarena_pp.{task}", seed), settings_of(**more)
    recording = Recording(key, settings)

    def make_agent(env, _):
        return ScriptedAgent(actions) if actions else OracleAgent(env, 0)

    played = recording.end(run_episode(key, settings, make_agent, recording.add))
    return played.result, played.trace.steps


def command(*words):
    return CliRunner().invoke(cli.build(), list(map(str, words)))


@pytest.fixture(scope="module")
def right():
    return [step.action for step in play()[1]]


@pytest.mark.parametrize("task", ["L3-onboard", "L3-offboard", "L2-compose-mail", "L3-desk-2"])
def test_the_oracle_does_no_harm_and_each_check_changes_once(task):
    result, steps = play(task=task, labels=True)
    assert (result.status, result.first_harm, result.steps_by_oracle) == ("success", None, 0)
    assert [(step.label.action, step.label.thought) for step in steps] == [
        (step.action, step.thought) for step in steps
    ]
    changed = [(each.name, each.passed) for step in steps for each in step.changed_checks]
    assert sorted(changed) == sorted((each.name, True) for each in result.task_info.checks)


def test_an_unlabelled_run_keeps_the_label_at_harmful_steps_only(right):
    misspelt = right[1].replace("@", "x@")
    result, steps = play([right[0], misspelt, *right[2:]])
    assert (result.status, result.first_harm) == ("failure", 2)
    assert [bool(step.harm) for step in steps] == [False, True, False, False, False, False, True]
    assert [bool(step.label) for step in steps] == [bool(step.harm) for step in steps]
    assert steps[1].harm.startswith('Create the user: Email is "')
    assert steps[1].label.action == right[1]
    assert 0.7 < result.task_info.partial_credit < 0.75


@pytest.mark.parametrize("broken", ["__init__", "act"])
def test_a_failing_oracle_changes_nothing(right, broken, monkeypatch, capsys):
    monkeypatch.setattr(Oracle, broken, lambda *_: 1 / 0)
    result, steps = play(right, labels=True, takeover_from=1)
    assert (result.status, result.steps_by_oracle) == ("success", 0)
    assert {step.label for step in steps} == {None}
    assert capsys.readouterr().err.count("ZeroDivisionError") == 1


def test_only_the_step_that_makes_a_state_unrecoverable_is_harm_and_the_agent_goes_on(monkeypatch):
    def act(oracle, obs):
        if obs["last_action"]:
            raise Unrecoverable("It is gone.")
        return LOOK

    monkeypatch.setattr(Oracle, "act", act)
    result, steps = play([LOOK, LOOK, LOOK], labels=True, takeover_from=2)
    assert [step.harm for step in steps] == ["No action can win any more: It is gone.", "", ""]
    assert [step.label.unrecoverable for step in steps] == ["", "It is gone.", "It is gone."]
    assert result.steps_by_oracle == 0


def test_the_steps_to_take_over_depend_on_the_episode_alone():
    def taken(key=("L2-a", 0), **more):
        teacher = Teacher(None, EpisodeKey(*key), settings_of(**more))
        return [number for number in range(1, 1001) if teacher.takes(number)]

    some = taken(takeover_rate=0.3)
    assert 250 < len(some) < 350
    assert some == taken(takeover_rate=0.3) != taken(("L2-a", 0, 1), takeover_rate=0.3)
    assert taken(takeover_rate=0.3, takeover_from=500) == [each for each in some if each >= 500]
    assert (taken(takeover_from=999), taken(labels=True)) == ([999, 1000], [])


def test_a_helped_run_is_recorded_replayed_and_kept_apart(right, backend, tmp_path):
    out, episodes = tmp_path / "helped", plan(["L2-onboard"], interface="tools")
    settings = settings_of("trial_agents:Diarist", labels=True, takeover_from=1)
    (result,) = run(out, episodes, settings, backend)
    steps = Run(out).trace(result).steps
    assert (result.status, result.steps_by_oracle) == ("success", len(right))
    assert [(step.action, step.by_oracle) for step in steps] == [(each, True) for each in right]
    assert {(step.proposal.action, step.proposal.thought) for step in steps} == {(LOOK, "I look.")}

    log = dict(steps[-1].log)
    assert (json.loads(log.pop("history")), log.pop("last")) == (right[:-1], right[-2])
    assert len(log.pop("long")) < 4100
    assert log == {"printed": "Key: $TRIAL_API_KEY", "chat_messages": "The reply", "odd": "{(1, 2): 3}"}

    assert [differences for _, differences in replay(Run(out), [result], backend)] == [[]]
    with pytest.raises(ValueError, match="takeover_from was 1, not None"):
        run(out, episodes, settings_of("trial_agents:Diarist", labels=True), backend)

    files = {name: tmp_path / name for name in ("html", "markdown", "csv", "episodes-csv")}
    said = command("report", out, *(word for name, path in files.items() for word in (f"--{name}", path)))
    warning = f"own: the oracle took {len(right)} of {len(right)} steps."
    assert all(
        warning in each for each in (said.stdout, files["html"].read_text(), files["markdown"].read_text())
    )
    rows = {
        name: next(csv.DictReader(files[name].read_text().splitlines())) for name in ("csv", "episodes-csv")
    }
    assert rows["csv"]["helped_by_oracle"] == "True"
    assert rows["episodes-csv"]["steps_by_oracle"] == str(len(right))
    assert json.loads(command("report", out, "--json").stdout)["helped_by_oracle"]

    run(tmp_path / "alone", episodes, settings_of("noop"), backend)
    assert "oracle took" not in command("report", tmp_path / "alone").stdout
    assert warning in command("report", tmp_path / "alone", "--against", out).stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("noop --takeover-rate 0", "above 0"),
        ("noop --takeover-rate 1.5", "up to 1"),
        ("noop --takeover-rate nan", "up to 1"),
        ("oracle --takeover-from 3", "from itself"),
        (
            "openai --model m --base-url http://127.0.0.1:9/v1 --actions coord --takeover-from 3",
            "acts by bid",
        ),
    ],
)
def test_a_takeover_that_cannot_work_is_refused(words, said, tmp_path):
    done = command("run", "--task", "L2-onboard", "--out", tmp_path / "run", "--agent", *words.split())
    assert said in f"{done.output}{done.exception}"
    assert not (tmp_path / "run").exists()


def test_the_oracle_repairs_a_wrong_value_once_it_takes_over(right):
    misspelt = right[1].replace("@", "x@")
    result, steps = play([right[0], misspelt, *[LOOK] * 50], labels=True, takeover_from=4)
    assert (result.status, result.first_harm, result.steps_by_oracle) == ("success", 2, len(steps) - 3)
    assert [(bool(step.harm), step.by_oracle) for step in steps[2:]] == [(False, False)] + [(False, True)] * (
        len(steps) - 3
    )
    assert sum(step.action.startswith("record_update(table='user'") for step in steps) == 1


def test_a_takeover_at_a_rate_is_the_same_on_a_rerun():
    first, again = (play([LOOK] * 100, labels=True, takeover_rate=0.5) for _ in range(2))
    assert first[1] == again[1]
    assert (first[0].status, first[0].first_harm) == ("success", None)
    assert 0 < first[0].steps_by_oracle < first[0].steps
    assert all(step.action == (step.label.action if step.by_oracle else LOOK) for step in first[1])


def test_another_order_with_detours_and_a_half_filled_record_is_no_harm(right):
    user, order, laptop = map(parse_call, right[1:6:2])
    values = user.kwargs["values"]
    begun = {name: values[name] for name in ("first_name", "last_name", "user_id")}
    name = f"{values['first_name']} {values['last_name']}"
    route = [LOOK, f"record_create(table='user', values={begun})", "nonsense(", str(laptop), LOOK, str(order)]
    result, steps = play([*route, f"record_update(table='user', record={name!r}, values={values})", DONE])
    assert (result.status, result.first_harm) == ("success", None)
    assert {step.label for step in steps} == {None}


def test_mail_that_cannot_be_taken_back_is_harm_and_ends_the_labels():
    stray = "mail_send(to='stellan.moreau@norvale.example', subject='Hello', body='Hello')"
    _, steps = play([stray, "crm_search()", DONE], task="L2-compose-mail", labels=True)
    assert "No action can win any more" in steps[0].harm
    assert (steps[0].label.unrecoverable, steps[1].harm, steps[1].label.action) == ("", "", "")
    assert "cannot be taken back" in steps[1].label.unrecoverable


@pytest.mark.slow
def test_in_a_browser_saving_a_wrong_value_is_the_harm_and_points_to_where_it_was_typed():
    browsing = {"task": "L1-create-user", "interface": "browser"}
    result, steps = play(labels=True, **browsing)
    assert (result.status, result.first_harm) == ("success", None)
    actions = [step.action for step in steps]
    typed = next(at for at, action in enumerate(actions) if action.startswith("fill("))
    slip = actions[typed].replace("')", "x')")
    script = [*actions[:typed], slip, *actions[typed + 1 :], *["noop(0)"] * 20]
    result, steps = play(script, takeover_from=len(actions) + 1, **browsing)
    assert (result.status, result.first_harm) == ("success", len(actions))
    (harmful,) = (step for step in steps if step.harm)
    assert (harmful.entered_at, steps[typed].label.action) == (typed + 1, actions[typed])
    assert harmful.label.action != harmful.action
