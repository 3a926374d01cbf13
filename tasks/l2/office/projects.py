"""Project requests: move, reassign and create tasks."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.office import BOARDS, STAGES
from workarena_pp.steps import Create, Dictated, Update
from workarena_pp.steps.office import Search
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office.staging import choice_among, clear, first, people, search
from workarena_pp.tasks.l2.office.template import Domain, Request
from workarena_pp.tasks.l2.office.terms import OVERDUE, UNFINISHED, YESTERDAY, days_ahead, spoken
from workarena_pp.tasks.world import World

OPEN_STAGES = STAGES[:-1]
NEXT_WEEK = days_ahead(7 - TODAY.weekday()), days_ahead(13 - TODAY.weekday())
NEW_TASKS = (
    "Draft the release notes",
    "Collect beta feedback",
    "Update the license list",
    "Measure start-up time",
    "Plan the accessibility check",
    "Archive old screenshots",
)
PAST_DUE = f"Overdue tasks were due by {YESTERDAY}."


def _add(world: World, earliest: int, latest: int, **given: Any) -> Record:
    return world.add("project_task", due_date=world.dice.day(TODAY, earliest, latest), **given)


def _moving(what: str, to: str, found: Search, stray: Record, terms: Sequence[str] = ()) -> Request:
    steps = [Update(task, {"stage": to}) for task in found.records]
    return Request(
        (
            f'Move {what} to "{to}".',
            f'Find {what}, and set their stage to "{to}".',
            f'Please update the boards: {what} now belong in "{to}".',
        ),
        [found, *steps],
        terms=terms,
        wrong={"one too many": [*steps, Update(stray, {"stage": to})]},
    )


def move_stage(stage: str, world: World, *, on_one_board: bool) -> Request:
    dice, (person, other) = world.dice, people(world, 2, "Product")
    board, elsewhere = dice.sample(BOARDS, 2)
    scope = {"stage": stage} | ({"board": board} if on_one_board else {})
    clear(world, "project_task", assignee=person, **scope)
    for _ in range(dice.between(2, 7)):
        _add(world, -8, 45, assignee=person, **scope)
    stray = _add(world, -8, 45, stage=stage, board=elsewhere, assignee=person if on_one_board else other)
    what = f'all of {first(person)}\'s tasks in the stage "{stage}"'
    return _moving(
        f"{what} on the {board} board" if on_one_board else what,
        STAGES[STAGES.index(stage) + 1],
        search(world.store, "project_task", assignee=first(person), **scope),
        stray,
    )


def _overdue_backlog(world: World, person: str) -> tuple[str, Search, Record]:
    """Adds overdue tasks, and returns what a request calls them, their search, and one that is only due today."""
    clear(world, "project_task", assignee=person, stage="Backlog", due_until=YESTERDAY)
    for _ in range(world.dice.between(2, 5)):
        _add(world, -20, -1, assignee=person, stage="Backlog")
    found = search(
        world.store, "project_task", PAST_DUE, assignee=first(person), stage="Backlog", due_until=YESTERDAY
    )
    called = f'all of {first(person)}\'s overdue tasks that are still in "Backlog"'
    return called, found, _add(world, 0, 0, assignee=person, stage="Backlog")


def start_overdue(world: World) -> Request:
    what, found, due_today = _overdue_backlog(world, people(world, 1, "Product")[0])
    return _moving(what, "In progress", found, due_today, [OVERDUE])


def start_next_week(world: World) -> Request:
    dice, (monday, sunday) = world.dice, NEXT_WEEK
    scope = {"board": dice.pick(BOARDS), "stage": "Backlog"}
    clear(world, "project_task", due_from=monday, due_until=sunday, **scope)
    for _ in range(dice.between(2, 7)):
        world.add("project_task", due_date=dice.day(monday, 0, 6), **scope)
    stray = world.add("project_task", due_date=dice.day(sunday, 1, 1), **scope)
    why = f"Next week runs from {spoken(monday)} to {spoken(sunday)}."
    return _moving(
        f'all tasks in "Backlog" on the {scope["board"]} board that are due next week',
        "In progress",
        search(world.store, "project_task", why, due_from=monday, due_until=sunday, **scope),
        stray,
        ["Next week runs from the coming Monday to the Sunday after it, both included."],
    )


def _handing_over(what: str, heir: str) -> tuple[str, str, str]:
    return (
        f"Reassign {what} to {first(heir)}.",
        f"{first(heir)} is taking over {what}. Please update the boards.",
        f"Make {first(heir)} the assignee of {what}.",
    )


def reassign_unfinished(world: World) -> Request:
    dice, (person, heir) = world.dice, people(world, 2, "Product")
    scope = {"board": dice.pick(BOARDS)}
    clear(world, "project_task", assignee=person, **scope)
    tasks = [
        _add(world, -8, 45, assignee=person, stage=dice.pick(OPEN_STAGES), **scope)
        for _ in range(dice.between(2, 5))
    ]
    done = [_add(world, -40, 5, assignee=person, stage="Done", **scope) for _ in range(dice.between(1, 4))]
    steps = [Update(task, {"assignee": heir}, why=f"{task.name} is not done.") for task in tasks]
    return Request(
        _handing_over(f"all of {first(person)}'s unfinished tasks on the {scope['board']} board", heir),
        [search(world.store, "project_task", assignee=first(person), **scope), *steps],
        terms=[UNFINISHED],
        wrong={"a finished one too": [*steps, Update(done[0], {"assignee": heir})]},
    )


def reassign_overdue(world: World) -> Request:
    person, heir = people(world, 2, "Product")
    what, found, due_today = _overdue_backlog(world, person)
    steps = [Update(task, {"assignee": heir}) for task in found.records]
    return Request(
        _handing_over(what, heir),
        [found, *steps],
        terms=[OVERDUE],
        wrong={"one due today too": [*steps, Update(due_today, {"assignee": heir})]},
    )


def reassign_most_urgent(world: World) -> Request:
    dice, (person, heir) = world.dice, people(world, 2, "Product")
    clear(world, "project_task", assignee=person, due_until=days_ahead(3))
    for stage in (*dice.sample(OPEN_STAGES * 2, 4), "Done", "Done"):
        _add(world, -25, 3, assignee=person, stage=stage)
    found = search(world.store, "project_task", assignee=first(person))
    unfinished = [task for task in found.records if task["stage"] != "Done"]
    task, second = unfinished[:2]
    if task["due_date"] == second["due_date"]:
        raise Redraw("Two tasks are the most urgent.")
    why = f"Of the unfinished ones, {task.name} is due first, on {task['due_date']}."
    return Request(
        _handing_over(f"{first(person)}'s most urgent task", heir),
        [found, Update(task, {"assignee": heir}, why=why)],
        terms=[
            f"The most urgent task is the unfinished one with the earliest due date, past or not. {UNFINISHED}"
        ],
        wrong={"the second most urgent": [Update(second, {"assignee": heir})]},
        decisions=[choice_among("task", unfinished[:4], [task])],
    )


def backlog_task(name: str, board: str, assignee: str, due: date, why: str = "") -> Create:
    values = {
        "name": Dictated(name),
        "board": board,
        "stage": "Backlog",
        "assignee": assignee,
        "due_date": due,
    }
    return Create("project_task", values, why=why)


def create(world: World) -> Request:
    dice, (person,) = world.dice, people(world, 1, "Product")
    name, board, due = dice.pick(NEW_TASKS), dice.pick(BOARDS), dice.day(TODAY, 3, 40)
    who, when = first(person), spoken(due)
    return Request(
        (
            f'Add a task named "{name}" to the backlog of the {board} board, assigned to {who} and due on {when}.',
            f'{who} needs a new task, "{name}", due on {when}. Put it in "Backlog" on the {board} board.',
            f'Create the task "{name}" for {who} on the {board} board, in the stage "Backlog". It is due on {when}.',
        ),
        [backlog_task(name, board, person, due)],
    )


PROJECTS = Domain("projects")
PROJECTS.add("move-tasks", "move-tasks-to-review", partial(move_stage, "In progress", on_one_board=False))
PROJECTS.add("move-tasks", "finish-reviewed-tasks", partial(move_stage, "In review", on_one_board=True))
PROJECTS.add("move-tasks", "start-overdue-tasks", start_overdue)
PROJECTS.add("move-tasks", "start-next-weeks-tasks", start_next_week)
PROJECTS.add("assign-tasks", "reassign-unfinished-tasks", reassign_unfinished)
PROJECTS.add("assign-tasks", "reassign-overdue-tasks", reassign_overdue)
PROJECTS.add("assign-tasks", "reassign-most-urgent-task", reassign_most_urgent)
PROJECTS.add("assign-tasks", "create-project-task", create)
WORKFLOWS = PROJECTS.workflows
