"""The oracle in the desk's office applications, in every skin."""

from datetime import date
from decimal import Decimal

import pytest

from workarena_pp.env.environment import PortalEnv
from workarena_pp.oracle import Oracle
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.skins import SKINS
from workarena_pp.steps import Create, Delete, Update
from workarena_pp.steps.desk import PostTransfer, send_mail
from workarena_pp.steps.intents import Find
from workarena_pp.steps.reading import Read
from workarena_pp.suites import registry
from workarena_pp.suites.suite import Suite
from workarena_pp.tasks.l1.atomic import Atom, AtomicTask

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("skin", SKINS)]


class SearchBoards(Read):
    def __init__(self, criteria, record):
        self.search = Find("project_task", criteria, [record])

    def wording(self, style=0):
        return "Search the boards."

    def intents(self):
        return [self.search]


def mail_and_ledger(world):
    [user], [group] = world.colleagues(1), world.pick("group", 1)
    moved = {"debit": "Expenses:Sales:Travel", "credit": "Assets:Bank:Main", "amount": Decimal("1204.5")}
    return [
        send_mail(user["email"], "Your laptop", "It is ready.\nPlease collect it."),
        PostTransfer(day=date(2025, 3, 12), memo="Refund of EXP001", payee=user.name, **moved),
        send_mail(group["email"], "Outage, again", "Please have a look."),
    ]


def records(world):
    one, other = (each.name for each in world.pick("colleague", 2))
    meeting, old_meeting = world.pick("event", 2)
    task, old_task = world.pick("project_task", 2, stage="Backlog")
    customer, old_customer = world.pick("customer", 2, status="Lead")
    return [
        Create(
            "event", {"title": "Handover", "participant": one, "start": "2025-03-20 10:00", "minutes": 45}
        ),
        Update(meeting, {"participant": other, "start": "2025-03-21 11:30"}),
        Delete(old_meeting),
        Create(
            "project_task", {"name": "Swap", "board": "Firmware", "assignee": one, "due_date": "2025-04-01"}
        ),
        SearchBoards({"stage": "Backlog", "words": old_task.name}, old_task),
        SearchBoards({"words": task.name}, task),
        Update(task, {"stage": "In progress"}),
        Delete(old_task),
        Create("customer", {"name": "Ida Moss", "owner": other, "product_interest": "Cloud plan"}),
        Update(customer, {"status": "Won", "follow_up_date": "2025-04-02", "product_interest": None}),
        Delete(old_customer),
    ]


@pytest.mark.parametrize("draw", [mail_and_ledger, records])
def test_it_carries_the_steps_out(monkeypatch, skin, draw):
    def atom(world):
        *first, last = draw(world)
        return Atom("list/desk_ticket", last, first)

    suite = Suite(
        name="trial",
        site=DESK_SITE,
        atomic_tasks=[AtomicTask("trial", "form", atom)],
        workflows=[],
        policies=[],
    )
    [(task, generator)] = suite.tasks()
    monkeypatch.setitem(registry._SUITES, suite.name, suite)
    monkeypatch.setitem(registry._TASKS, task.id, task)
    monkeypatch.setitem(registry._GENERATORS, task.id, generator)
    with PortalEnv(task.id, skin=skin, screenshot=False) as env:
        obs, _ = env.reset(seed=0)
        oracle, over = Oracle(env), False
        while not over:
            obs, reward, over, _, info = env.step(oracle.act(obs))
    assert reward == 1, info["task_info"]
