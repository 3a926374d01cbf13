import json
import subprocess
import sys
import warnings

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from workarena_pp import list_tasks
from workarena_pp.common.calls import parse_call
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.suites.registry import offers

TASKS = [task for task in list_tasks(suite="office") if offers(task, "tools")]


def start(name, seed=0, **arguments):
    env = gymnasium.make(f"workarena_pp.{name}", interface="tools", **arguments)
    return env, env.reset(seed=seed)[0]


def call(env, tool, /, **arguments):
    obs, *_ = env.step({"name": tool, "arguments": arguments})
    assert not obs["last_action_error"]
    return json.loads(obs["result"])


@pytest.mark.parametrize("seed", [0, 1])
def test_the_oracle_wins_every_task_with_values_that_it_has_seen(seed):
    for task in TASKS:
        env, obs = start(task.id.removeprefix("workarena_pp."), seed)
        oracle, known, over = Oracle(env), obs["goal"], False
        while not over:
            action = oracle.act(obs)
            known += f"{obs['result']} {oracle.thought}".replace('\\"', '"')
            for name, value in parse_call(action).kwargs.items():
                if name == "text":
                    value = value.removeprefix("Answer: ").split(", ")[0]
                assert name in ("page", "folder") or str(value).lower() in known.lower(), (task.id, action)
            obs, reward, over, truncated, info = env.step(action)
            assert not truncated
        assert reward == 1, (task.id, info)
        env.close()


def test_both_interfaces_get_the_same_instance_and_verdict():
    env, obs = start("L3-remind-if-late", 3)
    episode = build_episode("L3-remind-if-late", 3)
    assert obs["goal"] == episode.instance.goal
    env.step("directory_search()")
    assert env.unwrapped.verdict() == episode.grader.grade(None).as_info() | {
        "policy_opened": False,
        "partial_credit": 0,
    }


def test_there_are_26_application_tools_as_function_schemas():
    env, obs = start("L2-compose-mail")
    assert json.loads(obs["tools"]) == env.unwrapped.tools
    names = [each["function"]["name"].split("_")[0] for each in env.unwrapped.tools]
    counts = {name: names.count(name) for name in ("calendar", "mail", "analytics", "projects", "crm")}
    assert counts == {"calendar": 5, "mail": 6, "analytics": 6, "projects": 5, "crm": 4}
    for each in env.unwrapped.tools:
        parameters = each["function"]["parameters"]
        assert set(parameters["required"]) <= set(parameters["properties"])


def test_gymnasium_accepts_it():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(start("L2-book-meeting")[0].unwrapped, skip_render_check=True)


@pytest.mark.parametrize(
    ("action", "explanation"),
    [
        (None, "one call"),
        ("crm_search(", "one call"),
        ("crm_search(); crm_search()", "one call"),
        ("crm_find()", "nearest are crm_"),
        ({"name": "crm_search", "arguments": "{"}, "not valid JSON"),
        ({"name": "crm_search", "arguments": "[1]"}, "one call"),
        ("crm_search(colour='red')", "no argument colour"),
        ("crm_search(status='Warm')", "one of: Lead"),
        ("crm_search(owner=7)", "owner: Input should be a valid string"),
        ("crm_search(owner='\\ud83d')", "unicode"),
        ("crm_search(owner='a\\x00')", "control character"),
        ("crm_search(page=99)", "between 1 and 20"),
        ("crm_search(page=True)", "whole number"),
        ("crm_search(page=1e999)", "too large"),
        ("crm_search(contact_from='0001-01-01')", "years"),
        ("crm_delete('CUS1')", "no customer"),
        ("crm_delete('CUS1', 'CUS2')", "too many"),
        ("crm_create(name='A B')", "owner: Field required"),
        ("crm_create(name='A B', owner='Chiara')", "no colleague"),
        ("calendar_create('T', 'Chiara Voss', 'tomorrow', 30)", "YYYY-MM-DD HH:MM"),
        ("mail_send('Chiara', 'S', 'B')", "neither an address nor a full name"),
        ("mail_send('Chiara Voss, chiara@norvale.example', 'S', 'B')", "Nobody at Norvale"),
        ("mail_send('Chiara Voss', '', 'B')", "Subject is mandatory"),
        ("analytics_visits('2025-03-02', '2025-03-01')", "cannot be before"),
        ("analytics_save_plot('Visits', 'Line', '1990-01-01', '2025-03-01')", "366 days"),
        ("knowledge_get('KB1')", "no article"),
        ("directory_search('a\\x00' * 2)", "one call"),
        ("send_msg_to_user()", "text: Field required"),
    ],
)
def test_an_invalid_call_is_explained_and_changes_nothing(action, explanation):
    env, _ = start("L2-compose-mail")
    obs, reward, terminated, _, info = env.step(action)
    assert explanation in obs["last_action_error"]
    assert json.loads(obs["result"]) == {"error": obs["last_action_error"]}
    assert (reward, terminated, info["task_info"]["side_effects"]) == (0, False, [])


def test_searches_page_and_every_record_can_be_fetched():
    env, _ = start("L2-compose-mail")
    for application in ("calendar", "mail", "projects"):
        first, second = (call(env, f"{application}_search", page=page) for page in (1, "2"))
        assert len(first["results"]) == 10
        assert first["results"][0] not in second["results"]
        found = first["results"][0]
        assert call(env, f"{application}_get", number=found["number"]).items() >= found.items()
    visit = env.unwrapped.episode.portal.store.select("visit", limit=1)[0]
    assert call(env, "analytics_get_visit", number=visit.name)["source"] == visit["source"]
    assert (
        call(env, "analytics_mean_duration", first_day="2025-03-01", last_day="2025-03-03")["whole_period"]
        > 0
    )


def test_a_mistake_can_be_undone_but_a_mail_cannot():
    env, _ = start("L2-compose-mail")
    task = call(
        env,
        "projects_create",
        name="X",
        board="website",
        assignee="kenji.marlowe@norvale.example",
        due_date="2025-04-01",
    )
    assert (task["board"], task["stage"], task["assignee"]) == ("Website", "Backlog", "Kenji Marlowe")
    assert env.step(f"projects_delete({task['number']!r})")[-1]["task_info"]["side_effects"] == []
    (sent,) = call(env, "mail_send", to="Kenji Marlowe", subject="Oops", body="")["sent"]
    obs, *_, info = env.step(f"mail_delete({sent['number']!r})")
    assert "cannot be deleted" in obs["last_action_error"]
    assert info["task_info"]["side_effects"]


def test_the_episode_rules_hold():
    env, _ = start("L2-compose-mail", max_episode_steps=2)
    assert [env.step("directory_search()")[2:4] for _ in range(2)] == [(False, False), (False, True)]
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step("report_infeasible('No.')")
    assert (reward, terminated, info["task_info"]["failure"]) == (0, True, "false_infeasible")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("directory_search()")
    assert env.reset()[1]["task_info"]["seed"] not in CURRICULUM_SEEDS


def test_dense_rewards_add_up_to_one():
    env, obs = start("L2-delete-customers", reward="dense")
    oracle, rewards, over = Oracle(env), [], False
    while not over:
        obs, reward, over, _, _ = env.step(oracle.act(obs))
        rewards.append(reward)
    assert sum(rewards) == pytest.approx(1)
    assert max(rewards) < 1


@pytest.mark.parametrize("name", ["L1-create-user", "L3-import-hires"])
def test_tasks_that_need_a_browser_say_so(name):
    with pytest.raises(ValueError, match="needs a browser"):
        start(name)


def test_no_browser_library_is_imported():
    program = """
import sys, gymnasium, workarena_pp
from workarena_pp.oracle import Oracle
env = gymnasium.make("workarena_pp.L3-remind-if-late", interface="tools")
env.step(Oracle(env).act(obs)) if (obs := env.reset(seed=0)[0]) else None
assert not {"playwright", "browsergym"} & {name.split(".")[0] for name in sys.modules}
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_reading_a_forward_gives_the_text_that_it_passes_on():
    env, _ = start("L2-plot-if-total")
    original = call(env, "mail_search", folder="Inbox")["results"][0]
    colleague = call(env, "directory_search")["results"][0]
    for _ in range(2):
        result = call(env, "mail_forward", number=original["number"], to=colleague["name"], note="See")
    message = call(env, "mail_get", number=result["sent"][0]["number"])
    assert (message["body"], message["forwarded_message"]) == ("See", original)
    assert message["correspondent_name"] == colleague["name"]
    assert call(env, "mail_get", number=message["also_in_conversation"][0])["body"] == "See"
    assert "forwarded_message" not in call(env, "mail_get", number=original["number"])
