"""Whose fault each way of ending is, with a real worker and browser."""

import io

import pytest
from PIL import Image

from workarena_pp.agents.base import AgentMisconfigured
from workarena_pp.runs.jobs import Job
from workarena_pp.runs.runner import run
from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings, Usage

KEY = EpisodeKey("workarena_pp.L1-open-module", 0)


def settings(agent, screenshots=False, observation="axtree", **others):
    name = f"trial_agents:{agent}" if agent[0].isupper() else agent
    return RunSettings(
        agent=AgentSettings(name=name, observation=observation), screenshots=screenshots, **others
    )


@pytest.fixture
def play(backend):
    return lambda agent, **options: backend.submit(Job(KEY, settings(agent, **options))).result()


def test_the_oracle_leaves_a_whole_trace(play):
    outcome = play("oracle", screenshots=True, observation="html")
    result, trace = outcome.result, outcome.trace
    assert (result.status, result.ending, result.reward, result.action_errors) == (
        "success",
        "finished",
        1,
        0,
    )
    assert [step.reward for step in trace.steps] == [0] * (result.steps - 1) + [1]
    assert result.usage is None
    assert trace.goal
    for step in trace.steps:
        seen, bid = step.observation, step.action.split("'")[1]
        assert step.thought
        assert f"[{bid}]" in seen.axtree
        assert "InlineTextBox" not in seen.axtree
        assert f'bid="{bid}"' in seen.html
        assert step.target == seen.marks[bid]
        assert seen.tabs[seen.active_tab].url == seen.url
        assert Image.open(io.BytesIO(outcome.screenshots[seen.screenshot])).size == (1280, 720)
    assert trace.final.url != trace.steps[0].observation.url
    assert len(outcome.screenshots) == result.steps + 1


def test_noop_scores_nothing(play):
    outcome = play("noop")
    assert (outcome.result.status, outcome.result.ending, outcome.result.steps) == ("failure", "finished", 1)
    assert not outcome.screenshots
    assert outcome.trace.steps[0].observation.html is None


def test_bad_actions_cost_a_step_each_and_are_stored(backend, tmp_path):
    (result,) = run(tmp_path, [KEY], settings("Babbles"), backend)
    steps = Run(tmp_path).trace(result).steps
    assert (result.ending, result.steps, result.action_errors) == ("finished", 5, 3)
    assert steps[0].thought == "half an emoji: ?"
    assert "multi-action" in steps[1].error
    assert steps[3].target == (30, 40, 0, 0)


def test_running_out_of_steps(play):
    result = play("Wanders").result
    assert (result.status, result.ending, result.steps) == ("failure", "out_of_steps", result.max_steps)


def test_an_exception_keeps_the_steps_and_tokens_before_it(play):
    result = play("Raises").result
    assert (result.ending, result.error_summary) == ("agent_failed", "KeyError: 'oops'")
    assert 'trial_agents.py", line' in result.traceback
    assert "raise answer" in result.traceback
    assert (result.steps, result.usage) == (1, Usage(input_tokens=7, output_tokens=2))


@pytest.mark.parametrize(
    ("agent", "status", "error"),
    [
        ("Exits", "failure", "SystemExit"),
        ("IsCancelled", "failure", "CancelledError"),
        ("Interrupts", "failure", "KeyboardInterrupt"),
        ("RaisesNonsense", "failure", "Unprintable"),
        pytest.param("Quits", "failure", "status 0", marks=pytest.mark.slow),
        pytest.param("Crashes", "failure", "status -11", marks=pytest.mark.slow),
        pytest.param("ForksAndQuits", "failure", "status 4", marks=pytest.mark.slow),
        ("GivesUp", "failure", "no action"),
        ("ReturnsANumber", "failure", "not int"),
        ("Leaks", "failure", "Bad key $TRIAL_API_KEY"),
        ("Refused", "error", "the server is down"),
        ("Throttled", "error", "slow down"),
    ],
)
def test_only_outages_are_errors(play, agent, status, error):
    result = play(agent).result
    assert result.status == status
    assert error in result.error


def test_no_key_is_kept_from_a_thought_or_an_action(play):
    (step,) = play("Echoes").trace.steps
    assert (step.thought, step.action) == ("$TRIAL_API_KEY <key>", "send_msg_to_user('$TRIAL_API_KEY')")


def test_agent_arguments_and_preprocessors(play):
    trace = play("Arguments").trace
    assert trace.steps[0].thought == trace.goal.split()[0]


@pytest.mark.parametrize(
    ("agent", "message"),
    [("orcale", "Choose from oracle"), ("Missing", "cannot be imported"), ("Inventive", "teleport")],
)
def test_an_unusable_agent_stops_the_run(backend, tmp_path, agent, message):
    with pytest.raises(AgentMisconfigured, match=message):
        run(tmp_path, [KEY], settings(agent), backend)
    assert not (tmp_path / "results.jsonl").exists()


@pytest.mark.parametrize("agent", ["Stalls", "Waits"])
def test_stalling_is_the_agents_failure(play, agent):
    outcome = play(agent, deadline=1)
    assert (outcome.result.status, outcome.result.ending) == ("failure", "out_of_time")
    assert outcome.trace.final.axtree
