"""The core workflows by function calls: the same instances, rules and verdicts as in the browser."""

import json

import gymnasium as gym
import pytest

from workarena_pp import list_tasks
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.step import branches


class Agent:
    def __init__(self, task, seed=0):
        self.env = gym.make(f"workarena_pp.{task}", interface="tools")
        self.obs, _ = self.env.reset(seed=seed)
        self.episode = self.env.unwrapped.episode
        self.work = next(branches(self.episode.instance.steps))

    def call(self, tool, /, **arguments):
        self.obs, self.reward, _, _, self.info = self.env.step({"name": tool, "arguments": arguments})
        return json.loads(self.obs["result"])

    def is_refused(self, why, tool, /, **arguments):
        writes, lists = self.episode.portal.store.writes, dict(self.episode.portal.session.lists)
        error = self.call(tool, **arguments).get("error", "")
        assert (self.episode.portal.store.writes, self.episode.portal.session.lists) == (writes, lists)
        return why in error


def test_a_person_who_reads_the_goal_offboards_by_labels_and_names():
    agent = Agent("L2-offboard")
    leaver = agent.work[-2].record.name
    assert leaver in agent.obs["goal"]
    found = agent.call(
        "list_show",
        table="hardware",
        conditions=[{"field": "Assigned to", "operator": "is", "value": leaver}],
    )
    (laptop,) = (each for each in found["results"] if each["id"] == str(agent.work[1].record.id))
    values = {field.label: str(wanted or "").lower() for field, wanted in agent.work[1].entries()}
    agent.call("record_update", table="hardware", record=int(laptop["id"]), values=values)
    agent.call("record_delete", table="user", record=leaver)
    agent.call("send_msg_to_user", text="done")
    assert agent.reward == 1


@pytest.mark.parametrize("task", ["L2-navigate-filter-incident-list", "L2-navigate-sort-user-list"])
def test_a_list_is_graded_as_it_was_last_asked_for(task):
    agent = Agent(task)
    oracle = Oracle(agent.env)
    while not (action := oracle.act(agent.obs)).startswith("send_msg"):
        agent.obs, *_, info = agent.env.step(action)
    assert info["task_info"]["progress"] == 0.5
    agent.call("list_show", table=agent.work[0].table)
    assert agent.info["task_info"]["progress"] == 0


@pytest.mark.parametrize(
    "task", [each.id.removeprefix("workarena_pp.") for each in list_tasks(2, "infeasible")][::3]
)
def test_what_the_page_lacks_or_bars_is_shown_so_and_cannot_be_used(task):
    agent = Agent(task)
    attempt, blocker = agent.work[-1].attempt, agent.work[-1].blocker
    if "-order-" in task:
        form, use = agent.call("catalog_get", item=attempt.item), ("catalog_order", {"item": attempt.item})
    else:
        tool = "record_create" if "-create-" in task else "list_show"
        form, use = agent.call("table_describe", table=attempt.table), (tool, {"table": attempt.table})
    shown = [field.get("unusable") for field in form["fields"] if field["label"] == blocker]
    assert (shown == []) if task.endswith("absent") else shown[0]
    term = {"field": blocker}
    if "-filter-" in task or "-sort-" in task:
        operator = (
            "is" if TABLES[attempt.table][blocker.lower().replace(" ", "_")].kind == "boolean" else "is empty"
        )
        needed = (
            {"sort": [term]}
            if "-sort-" in task
            else {"conditions": [term | {"operator": operator, "value": "Yes"}]}
        )
    else:
        needed = {"values": {blocker: ""}}
    assert agent.is_refused(shown[0] if shown else "no field", use[0], **use[1], **needed)


def test_an_absent_field_is_in_no_result():
    agent = Agent("L2-infeasible-filter-incident-list-absent")
    absent = {name for _, name in agent.episode.portal.restrictions}
    row = agent.call("menu_open", module="incidents>all")["results"][0]
    assert not absent & {*row, *agent.call("record_get", table="incident", record=row["number"])}


def test_the_portals_rules_bind_tools_too():
    agent = Agent("L3-onboard")
    me, ticket = agent.episode.portal.user_name, agent.work[0].record.name
    problem, other = agent.call("list_show", table="problem")["results"][:2]
    for why, tool, arguments in [
        ("account that you are using", "record_delete", {"table": "user", "record": me}),
        ("cannot be deleted", "record_delete", {"table": "ticket", "record": ticket}),
        ("cannot be created", "record_create", {"table": "request", "values": {"requested_for": me}}),
        (
            "cannot be set",
            "record_update",
            {"table": "ticket", "record": ticket, "values": {"description": "Nothing"}},
        ),
        (
            "cannot be set",
            "record_update",
            {"table": "user", "record": me, "values": {"created": "2020-01-01 10:00"}},
        ),
        (
            "on a new record",
            "record_create",
            {"table": "problem", "values": {"duplicate_of": other["number"]}},
        ),
        (
            "is mandatory",
            "record_update",
            {"table": "problem", "record": problem["id"], "values": {"problem_statement": None}},
        ),
        ("no field", "catalog_order", {"item": "Footrest", "values": {"state": "Delivered"}}),
        ("must be one of", "list_show", {"table": "email"}),
        ("between 1 and", "list_show", {"table": "user", "search": me, "page": 2}),
        (
            "which has: is, is not",
            "list_show",
            {"table": "user", "conditions": [{"field": "email", "operator": "is on"}]},
        ),
        ("at most", "list_show", {"table": "user", "sort": [{"field": "email"}] * 21}),
        ("No user", "user_impersonate", {"user": "Nobody Here"}),
        ("nearest are: Incidents > All", "menu_open", {"module": "Incident > All"}),
    ]:
        assert agent.is_refused(why, tool, **arguments), agent.obs["result"]


def test_namesakes_are_told_apart_by_id_and_an_order_can_be_canceled():
    agent = Agent("L2-onboard")
    values = {"first_name": "Ada", "last_name": "Twice"}
    twins = [
        agent.call("record_create", table="user", values=values | {"user_id": f"ada{n}"}) for n in (1, 2)
    ]
    assert agent.is_refused(twins[1]["id"], "record_delete", table="user", record="Ada Twice")
    request = agent.call("catalog_order", item="slate pro tablet", values={"Color": "silver", "quantity": 2})
    assert (request["options"].splitlines()[0], request["quantity"]) == ("Color: Silver", "2")
    agent.call("record_update", table="request", record=request["number"], values={"state": "Canceled"})
    for twin in twins:
        agent.call("record_delete", table="user", record=twin["id"])
    assert agent.info["task_info"]["side_effects"] == []


def test_every_module_opens_and_an_impersonation_ends():
    agent = Agent("L2-onboard")
    env = agent.env = agent.env.unwrapped
    opened = [agent.call("menu_open", module=module.path) for module in env.episode.portal.site.modules]
    assert not [each for each in opened if "error" in each]
    assert len(agent.call("menu_open", module="Incidents > Overview")["charts"]) == 4
    name = agent.call("list_show", table="user")["results"][0]["name"]
    assert agent.call("user_impersonate", user=name) == {"acting_as": name}
    assert agent.info["task_info"]["side_effects"]
    agent.call("user_impersonate")
    assert agent.info["task_info"]["side_effects"] == []


def test_both_interfaces_draw_the_same_instances_after_a_seeded_reset():
    drawn = []
    for interface in ("browser", "tools"):
        with gym.make("workarena_pp.L3-offboard", interface=interface, screenshot=False) as env:
            env.reset(seed=0)
            obs, info = env.reset()
            drawn.append((obs["goal"], info["task_info"]))
    assert drawn[0] == drawn[1]
    assert drawn[0][0] == build_episode("L3-offboard", drawn[0][1]["seed"]).instance.goal


def test_a_list_says_what_is_applied_to_it_as_its_page_does():
    conditions = [
        {"field": "Category", "operator": "is", "value": "network"},
        {"field": "vendor", "operator": "is empty", "value": None},
    ]
    sort = [{"field": "state", "direction": None}]
    found = Agent("L2-onboard").call(
        "list_show", table="incident", conditions=conditions, match="any", sort=sort
    )
    assert found["applied"] == ['Category is "Network" or Vendor is empty', "Sorted by State (ascending)"]
