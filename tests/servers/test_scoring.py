"""What an MCP client is told and what is on disk meanwhile, without the protocol."""

import contextlib
import gzip
import json
import re
from typing import get_args

import pytest

from workarena_pp.agents.prompt import WITH_IMAGE
from workarena_pp.common.calls import LONGEST_ACTION, read_call
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.planning import plan
from workarena_pp.servers import scoring as module
from workarena_pp.servers.functions import function_schemas, write_call
from workarena_pp.servers.scoring import Scoring
from workarena_pp.tools.environment import ToolEnv
from workarena_pp.traces.folder import Run, write_run
from workarena_pp.traces.format import AgentSettings, ObservationKind, RunSettings

TASK = "L3-onboard"
BY_TOOLS = RunSettings(agent=AgentSettings(name="mcp"), interface="tools", screenshots=False)
IN_BROWSER = RunSettings(agent=AgentSettings(name="mcp"))


@pytest.fixture
def sitting(tmp_path):
    @contextlib.contextmanager
    def start(seeds="0", settings=BY_TOOLS):
        keys = plan([TASK], seeds=seeds, interface="tools")
        with write_run(tmp_path, new_manifest(settings).model_copy(update={"episodes": keys})) as folder:
            scoring = Scoring(folder, keys, settings)
            yield scoring
            scoring.leave()

    return start


def send(scoring, actions):
    schemas = {each["function"]["name"]: each["function"] for each in function_schemas(BY_TOOLS, TASK)}
    for call in map(read_call, actions):
        named = dict(zip(schemas[call.name]["parameters"]["properties"], call.args, strict=False))
        answer = scoring.call(call.name, named | call.kwargs)
    return answer


def on_disk(folder):
    files = [each for each in folder.rglob("*") if each.is_file()]
    contents = ((gzip.decompress if each.suffix == ".gz" else bytes)(each.read_bytes()) for each in files)
    return b"".join(contents).decode()


def test_no_file_or_answer_has_the_verdict_or_a_label_until_the_episode_ends(tmp_path, sitting, played):
    checks = [check["name"] for check in played(TASK, 0).verdict["checks"]]
    with sitting() as scoring:
        told = [scoring.get_task(), scoring.call("list_show", {"table": "incident"})]
        number = re.search(r"INC\d+", told[-1].text)[0]
        told.append(scoring.call("record_delete", {"table": "incident", "record": number}))
        assert not told[-1].is_error
        meanwhile = on_disk(tmp_path)
    left = on_disk(tmp_path)
    with sitting() as scoring:
        told += [scoring.get_task(), scoring.call("send_msg_to_user", {"text": "done"})]
    run = Run(tmp_path)
    harmful = run.trace(run.results()[0]).steps[1]
    for secret in (*checks, harmful.harm, harmful.label.action):
        secret = json.dumps(secret, ensure_ascii=False)[1:-1]
        assert secret in on_disk(tmp_path)
        assert secret not in meanwhile + left + json.dumps([each.text for each in told], ensure_ascii=False)


def test_an_abandoned_episode_is_a_failure_and_comes_first_when_resumed(tmp_path, sitting, played):
    with sitting("1") as scoring:
        scoring.get_task()
        send(scoring, played(TASK, 1).actions[:2])
    assert [(each.status, each.steps) for each in Run(tmp_path).results()] == [("failure", 2)]
    with sitting("0-1") as scoring:
        assert "used 2 of" in scoring.get_task().text
        send(scoring, played(TASK, 1).actions[2:])
    assert [(each.seed, each.status) for each in Run(tmp_path).results()] == [(1, "success")]


def test_deleting_the_journal_gives_no_second_try(tmp_path, sitting):
    with sitting() as scoring:
        scoring.get_task()
    next(tmp_path.glob("open/*")).unlink()
    with sitting() as scoring:
        assert scoring.get_task().text == module.ALL_DONE
    assert Run(tmp_path).results()[0].status == "failure"


def test_an_action_that_was_half_written_was_not_taken(tmp_path, sitting, played):
    actions = played(TASK, 0).actions
    with sitting() as scoring:
        scoring.get_task()
        send(scoring, actions[:1])
    with next(tmp_path.glob("open/*")).open("a") as journal:
        journal.write('"send_msg')
    with sitting() as scoring:
        send(scoring, actions[1:2])
    with sitting() as scoring:
        send(scoring, actions[2:])
    assert [(each.status, each.steps) for each in Run(tmp_path).results()] == [("success", len(actions))]


def test_a_last_action_that_was_written_but_not_answered_still_ends_the_episode(tmp_path, sitting):
    with sitting("0-1") as scoring:
        scoring.get_task()
    next(tmp_path.glob("open/*")).write_text(json.dumps("send_msg_to_user('done')") + "\n")
    with sitting("0-1") as scoring:
        assert scoring.call("knowledge_search", {"words": "a"}).text.startswith("This call was not made.")
    assert [(each.ending, each.steps) for each in Run(tmp_path).results()] == [("finished", 1)]


def test_a_slow_start_costs_no_step(sitting, monkeypatch):
    with sitting() as scoring, monkeypatch.context() as patch:
        patch.setattr(module, "PATIENCE_SECONDS", 0)
        patch.setattr(module.RemoteEpisode, "_play", lambda episode: None)
        assert "still being set up" in scoring.get_task().text
        assert "not made" in scoring.call("knowledge_search", {"words": "a"}).text
    with sitting() as scoring:
        assert "used 0 of" in scoring.get_task().text


def test_a_lasting_fault_is_an_error_whose_steps_are_kept(tmp_path, sitting, played, monkeypatch):
    def fail(*_):
        raise InfrastructureError("A secret.")

    actions = played(TASK, 0).actions
    with sitting() as scoring, monkeypatch.context() as patch:
        scoring.get_task()
        send(scoring, actions[:2])
        patch.setattr(ToolEnv, "step", fail)
        told = [send(scoring, actions[2:3]), scoring.get_task(), scoring.get_task()]
    assert ["set aside" in each.text for each in told] == [False, False, True]
    assert [(each.status, each.task_info) for each in Run(tmp_path).results()] == [("error", None)]
    assert "secret" not in on_disk(tmp_path)
    with sitting() as scoring:
        assert "used 3 of" in scoring.get_task().text
        send(scoring, actions[3:])
    assert Run(tmp_path).results()[0].status == "success"


def test_steps_before_a_fault_are_neither_dropped_nor_handed_to_another_model(tmp_path, sitting, monkeypatch):
    with sitting() as scoring, monkeypatch.context() as patch:
        scoring.get_task()
        patch.setattr(ToolEnv, "step", None)
        assert "not yours" in scoring.call("knowledge_search", {"words": "a"}).text
    other = BY_TOOLS.model_copy(update={"agent": AgentSettings(name="mcp", model="other")})
    with pytest.raises(ValueError, match="other settings"), sitting(settings=other):
        pass
    with sitting("1"):
        assert [(each.seed, each.status) for each in Run(tmp_path).results()] == [(0, "error")]


def test_a_huge_call_costs_a_step_and_is_not_stored_whole(tmp_path, sitting):
    with sitting() as scoring:
        scoring.get_task()
        answer = scoring.call("knowledge_search", {"words": "x" * 20 * LONGEST_ACTION})
    assert "characters long at most" in answer.text
    assert len(on_disk(tmp_path)) < 3 * LONGEST_ACTION
    with sitting() as scoring:
        assert "used 1 of" in scoring.get_task().text


@pytest.mark.slow
@pytest.mark.parametrize("observation", get_args(ObservationKind))
def test_every_kind_of_observation_is_shown(tmp_path, observation):
    settings, keys = RunSettings(agent=AgentSettings(name="mcp", observation=observation)), plan([TASK])
    with write_run(tmp_path, new_manifest(settings)) as folder:
        scoring = Scoring(folder, keys, settings)
        scoring.get_task()
        answer = scoring.call("click", {"bid": "none"})
        scoring.leave()
    assert answer.is_error
    assert answer.text.startswith("Error: ")
    assert bool(answer.png) == (observation in WITH_IMAGE)
    assert (len(answer.text) > 400) == (observation != "screenshot")


def test_a_key_reaches_no_journal(tmp_path, sitting, monkeypatch):
    monkeypatch.setenv("TRIAL_API_KEY", "secret-0123456789")
    with sitting() as scoring:
        scoring.get_task()
        scoring.call("knowledge_search", {"words": "secret-0123456789"})
    assert "$TRIAL_API_KEY" in next(tmp_path.glob("open/*")).read_text()
    assert "secret-0123456789" not in on_disk(tmp_path)


@pytest.mark.parametrize(
    ("name", "arguments", "action"),
    [
        ("fill", {"value": "x", "bid": "a1"}, "fill('a1', 'x')"),
        ("click", {"modifiers": ["Shift"], "bid": "a1", "button": None}, "click('a1', 'left', ['Shift'])"),
        ("go_back", {}, "go_back()"),
        ("click", {}, None),
        ("click", {"bid": "a1", "x\nclick('a2')": 1}, None),
        ("\nclick", {"bid": "a1"}, None),
    ],
)
def test_a_browser_call_is_put_in_order_or_does_nothing(name, arguments, action):
    call = write_call(IN_BROWSER, TASK, name, arguments)
    assert bool(call.complaint) == (action is None)
    assert call.action == action if action else call.action.startswith("#") and call.action.isprintable()
