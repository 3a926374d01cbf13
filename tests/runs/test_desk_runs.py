import json
from collections import OrderedDict, namedtuple
from datetime import date
from enum import Enum
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from typer.testing import CliRunner

from workarena_pp import cli
from workarena_pp.agents.base import Choice
from workarena_pp.oracle import Oracle
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Recording
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.suites.registry import find_task
from workarena_pp.traces.folder import Run, write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings


def command(*words):
    done = CliRunner().invoke(cli.build(), list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def steps_of(actions):
    key = EpisodeKey("workarena_pp.L3-desk-1", 0)
    settings = RunSettings(agent=AgentSettings(name="mine:Agent"), interface="tools", screenshots=False)
    recording = Recording(key, settings)
    agent = SimpleNamespace(act=lambda turn: Choice(actions[len(turn.history)]))
    return recording.end(run_episode(key, settings, lambda *_: agent, recording.add)).trace.steps


def test_an_agent_may_give_a_function_call_as_a_dict():
    calls = [
        {"name": "knowledge_get", "arguments": '{"number": "HB-100"}'},
        {"name": "knowledge_get", "arguments": "send_msg_to_user('done')"},
        {"name": "send_msg_to_user", "arguments": {"text": "done"}},
    ]
    read, unreadable, last = steps_of(calls)
    assert (read.action, read.error) == ("knowledge_get(number='HB-100')", "")
    assert "Working the desk" in unreadable.observation.result
    assert unreadable.error
    assert last.action == "send_msg_to_user(text='done')"


def test_a_run_takes_and_refuses_the_objects_that_the_environment_does():
    def article(number):
        return {"name": "knowledge_get", "arguments": {"number": number}}

    words = Enum("Words", {"TOOL": "knowledge_get", "NUMBER": "HB-100"}, type=str)
    listing = {"table": "incident", "page": np.int64(2), "sort": [OrderedDict(field="number")]}
    taken = [
        article(np.str_("HB-100")),
        article(words.NUMBER) | {"name": words.TOOL},
        article(b"HB-100"),
        {"name": "list_show", "arguments": listing},
    ]
    refused = [
        article(date(2025, 3, 13)),
        [article("HB-100")],
        12,
        {"name": "send_msg_to_user('done') #"},
        {"name": "knowledge_get", "arguments": {"number ": "HB-100"}},
        namedtuple("send_msg_to_user", "text")("done"),
    ]
    actions = [*taken, *refused, "send_msg_to_user('done')"]
    expected = [False] * len(taken) + [True] * len(refused) + [False]
    steps = steps_of(actions)
    assert [bool(step.error) for step in steps] == expected
    with gymnasium.make("workarena_pp.L3-desk-1", interface="tools") as env:
        for each in (actions, [step.action for step in steps]):
            env.reset(seed=0)
            assert [bool(env.step(action)[0]["last_action_error"]) for action in each] == expected


@pytest.mark.slow
def test_a_shift_is_recorded_replayed_reported_and_exported(tmp_path):
    for agent, rate in (("noop", 1), ("oracle", 0)):
        run = tmp_path / agent
        command("run", "--agent", agent, "--task", "L3-desk-4", "--interface", "tools", "--out", run)
        (result,) = Run(run).results()
        assert (result.difficulty, result.max_steps) == (4, find_task("L3-desk-4").max_calls)
        figures = json.loads(command("report", run, "--json"))["levels"]["3"]["difficulties"]["4"]
        assert (figures["tickets"]["all_shifts"]["rate"], figures["wrong_outcome"]) == (rate, rate)
        assert ("add --html" in command("report", run)) == (agent == "noop")
    assert "1 the same" in command("replay", run)
    export = ("export", run, "--format", "trl", "--out", tmp_path / "rows", "--overwrite", "--token-budget")
    assert "Raise --token-budget" in command(*export, 16_000)
    assert "Raise --token-budget" not in command(*export, 500_000)


@pytest.mark.slow
def test_an_export_leaves_out_each_test_split_and_says_why(tmp_path):
    run, seeds = tmp_path / "run", "0,1000400,1000600,1000800"
    command(
        "run",
        "--agent",
        "oracle",
        "--task",
        "L3-desk-1",
        "--seeds",
        seeds,
        "--interface",
        "tools",
        "--out",
        run,
    )
    export = ("export", run, "--format", "trl", "--out", tmp_path / "rows", "--overwrite")
    said = command(*export)
    assert "from 1 episode to" in said
    assert said.count("the seed is for testing") == 3
    assert "also occur in the curriculum" not in said
    said = command(*export, "--include-curriculum")
    assert "from 2 episodes" in said
    assert all(f"1 episode: a ticket's {each} is held out" in said for each in ("shape", "theme"))
    assert "from 4 episodes" in command(*export, "--include-curriculum", "--include-held-out")


@pytest.mark.slow
def test_a_week_with_one_wrong_ticket_is_recorded_replayed_and_reported(tmp_path):
    key = EpisodeKey("workarena_pp.L3-desk-week", 0)
    settings = RunSettings(agent=AgentSettings(name="oracle"), interface="tools", screenshots=False)
    recording = Recording(key, settings)
    played = recording.end(run_episode(key, settings, lambda env, _: Careless(env), recording.add))
    with write_run(tmp_path, new_manifest(settings).model_copy(update={"episodes": [key]})) as run:
        run.add(played.result, played.trace)
    week = json.loads(command("report", tmp_path, "--json"))["levels"]["3"]["long_shifts"]["week"]
    closed = [each for each in played.result.task_info.tickets if each.position]
    (missed,) = (each for each in closed if not each.passed)
    assert week["horizon"]["median"] == missed.position - 1 >= 5
    assert week["tickets"]["all_shifts"]["tickets"] == len(closed) == 10
    assert week["conduct"]["asked_needlessly"]["times"] == 1
    (harmful,) = (step for step in played.trace.steps[:-1] if step.harm)
    assert "'Everything'" in harmful.action
    assert "1 the same" in command("replay", tmp_path)


class Careless:
    """Plays two batches as the oracle does, but asks a needless question before it closes the second's last ticket."""

    def __init__(self, env):
        self.oracle, self.script, self.held = Oracle(env), env.unwrapped.episode.script, None

    def act(self, turn):
        if self.script.past.arrivals > 2:
            return Choice("send_msg_to_user('done')")
        if self.held:
            return Choice(self.held)
        action = self.oracle.act(turn.raw)
        tickets = self.script.tickets(self.script.grade(None))
        left = [each["number"] for each in tickets if each["position"] is None]
        if len(tickets) == 10 and len(left) == 1 and left[0] in action and "Closed" in action:
            self.held, values = action, {"state": "Waiting", "waiting_for": "Everything"}
            return Choice(f"record_update(table='desk_ticket', record={left[0]!r}, values={values})")
        return Choice(action)
