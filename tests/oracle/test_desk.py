"""The oracle's routes through the desk's pages, in every skin."""

import pytest

from workarena_pp.env.environment import PortalEnv
from workarena_pp.oracle import Oracle
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.entries import stored_entries, subject_of
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.query import Condition, Query, SortKey, where
from workarena_pp.portal.skins import SKINS
from workarena_pp.steps import Create, Delete, Order, ReadChart, ReadRecord, Update
from workarena_pp.steps.desk import Browse, ReadActivity, ReadAttachment
from workarena_pp.suites import registry
from workarena_pp.suites.suite import Suite
from workarena_pp.tasks.desk.actions import browser_actions
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask


def every_route(world):
    store, [person, other] = world.store, world.colleagues(2)
    twin = world.add("user", first_name=other["first_name"], last_name=other["last_name"], user_id="twin")
    laptop = world.add("hardware", assigned_to=person, state="In use", device_type="Laptop")
    ticket = world.add(
        "desk_ticket",
        state="New",
        resolution=None,
        requested_by=person,
        assigned_to=world.agent,
        description=f"I lost my laptop ({laptop}).\nPlease help.",
    )
    about = {"subject": subject_of(ticket)}
    for day in range(10, 22):
        entry = {"time": f"2025-02-{day} 09:00", "author": person.name, "kind": "Comment"}
        store.insert("activity", about | entry | {"text": f"Still no {laptop}, day {day}."}, by="")
    files = {"costs.csv": "Item,Cost\n" + "".join(f"Taxi {n},{n}\n" for n in range(60)), "note.txt": "A\n  b"}
    for name, content in files.items():
        store.insert("attachment", about | {"name": name, "content": content}, by="")

    def browse(table, query, *columns):
        return Browse(DESK_SITE.tables[table], query, store.select(table, query), columns)

    dear = (Condition("currency", "is", "USD"), Condition("annual_cost", "is more than", "10"))
    either = Query(where(owner=person).conditions + where(seats=None).conditions, "any", (SortKey("ends"),))
    [mail], [report], [grant] = (world.pick(table, 1) for table in ("email", "report", "role_grant"))
    return [
        browse("desk_ticket", BY_PATH["Service desk > My queue"].query_for(world.agent.name)),
        ReadRecord(ticket, ["description", "requested_by"]),
        ReadActivity(ticket, stored_entries(store, subject_of(ticket))),
        *(ReadAttachment(ticket, name, content) for name, content in files.items()),
        ReadRecord(ticket, ["subject"]),
        ReadRecord(person, ["manager", "start_date", "access_profile"]),
        browse("hardware", where(state="In use", assigned_to=person), "vendor", "state"),
        Update(laptop, {"state": "Retired", "vendor": world.pick("vendor", 1)[0].name}),
        ReadRecord(twin, ["user_id"]),
        ReadRecord(other, ["user_id"]),
        browse("contract", Query(dear), "annual_cost"),
        browse("contract", either),
        browse("email", Query(search=mail.name)),
        ReadRecord(mail, ["body"]),
        ReadActivity(mail),
        ReadChart(chart_of(store, report)),
        Create("approval", {"approval_for": ticket.name, "approver": person.name}),
        Create("role_grant", {"user": person.name, "role": grant["role"], "expires": "2025-06-01"}),
        Delete(grant),
        Order("Slate Pro Tablet", {"requested_for": person.name}, {"Color": "Silver"}),
        Update(ticket, {"state": "Closed", "resolution": "Fulfilled"}),
    ]


def play(task, skin, seed):
    """The actions that it takes to win, as a share of those that were reckoned with."""
    with PortalEnv(task, skin=skin, screenshot=False) as env:
        obs, _ = env.reset(seed=seed)
        oracle, over, episode = Oracle(env), False, env.episode
        while not over:
            obs, reward, over, _, info = env.step(oracle.act(obs))
        assert reward == 1, info["task_info"]
        return episode.steps_taken / browser_actions(episode.instance.steps, episode.portal.user_name)


@pytest.mark.slow
@pytest.mark.parametrize(("task", "seed"), [("L2-desk-1", 2), ("L3-desk-2", 1)])
def test_a_shift_in_the_costliest_skin_takes_nearly_the_actions_reckoned_with(task, seed):
    assert 0.8 <= play(task, "modern", seed) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("skin", SKINS)
def test_no_route_takes_more_actions_than_reckoned_with(monkeypatch, skin):
    def atom(world):
        *first, last = every_route(world)
        return Atom("home", last, first)

    tasks = [AtomicTask("trial", "form", atom)]
    suite = Suite(name="trial", site=DESK_SITE, atomic_tasks=tasks, workflows=[], policies=[])
    [(task, generator)] = suite.tasks()
    monkeypatch.setitem(registry._SUITES, suite.name, suite)
    monkeypatch.setitem(registry._TASKS, task.id, task)
    monkeypatch.setitem(registry._GENERATORS, task.id, generator)
    assert play(task.id, skin, 0) <= 1
