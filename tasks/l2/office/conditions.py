"""What a routine's branch turns on: how many records of a kind there are, or the web traffic."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar

from workarena_pp.answers import Codes, Number
from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.office import STAGES
from workarena_pp.steps import Answer, Step
from workarena_pp.steps.office import Conclude
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office import thresholds
from workarena_pp.tasks.l2.office.routine import BranchCondition, Case, PolicyRun, Rules
from workarena_pp.tasks.l2.office.staging import (
    add_meeting,
    add_message,
    clear,
    first,
    search,
    some_days,
)
from workarena_pp.tasks.l2.office.terms import YESTERDAY, days_ago, days_ahead, last_days
from workarena_pp.tasks.world import World

DAYS = "{{ days }}"


@dataclass(frozen=True)
class RecordCount(BranchCondition):
    """The colleague's records in a period. Both branches report their numbers, so there is always one."""

    table: str
    listing: str
    many: bool
    """Whether it holds at the limit and above, or below it."""
    criteria: Callable[[str, int], dict[str, object]]
    """Gives the search's criteria from the colleague's first name and the policy's days."""
    widest: int
    """The days under which the criteria find the most."""
    periods: Callable[[int], tuple[tuple[int, int], tuple[int, int]]]
    """Days from today that count, and some just outside."""
    plant: Callable[[World, str, date, bool], object]
    """Adds a record on that day: one that counts, or else one that only looks as if it did, if any can."""
    actions: ClassVar[int] = 7

    @property
    def rule(self) -> str:
        return self.listing

    @property
    def test(self) -> str:
        return (
            "there are {{ limit }} or more of them"
            if self.many
            else "there are fewer than {{ limit }} of them"
        )

    @property
    def question(self) -> str:
        table = TABLES[self.table]
        return (
            f"Either way, your answer is the record numbers (they start with {table.prefix}) of all the "
            f"{table.singular}s that you found in the first step, before you changed anything."
        )

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        dice, (inside, outside) = world.dice, self.periods(rules.days)
        clear(world, self.table, **self.criteria(first(case.colleague), self.widest))
        low, high = (rules.limit, rules.limit + 1) if case.holds == self.many else (1, rules.limit - 1)
        planned = [(inside, True)] * dice.between(low, high) + [(outside, True)] * dice.between(1, 3)
        for period, counts in [*planned, (inside, False)]:
            self.plant(world, case.colleague, some_days(world, 1, *period)[0], counts)

    def steps(self, run: PolicyRun) -> list[Step]:
        criteria = self.criteria(first(run.case.colleague), run.rules.days)
        ends = " to ".join(str(value) for value in criteria.values() if isinstance(value, date))
        found = search(run.store, self.table, f"Counting {run.rules.days} days gives {ends}.", **criteria)
        run.records = [record for record in found.records if record.get("stage") != "Done"]
        if not run.records:
            raise Redraw("There is nothing to report.")
        reached = len(run.records) >= run.rules.limit
        run.holds = reached == self.many
        numbers = [record.name for record in run.records]
        why = f"I found {', '.join(numbers)}: {'at least' if reached else 'fewer than'} {run.rules.limit}."
        table = TABLES[self.table]
        codes = Codes(f"{table.prefix}#######", [numbers], noun=f"{table.singular} numbers")
        run.answer = Answer(self.question, [codes], why=why)
        return [replace(found, records=run.records), Conclude(why=why)]


def _plant_task(world: World, person: str, day: date, counts: bool) -> object:
    stage = world.dice.pick(STAGES[:-1]) if counts else "Done"
    return world.add("project_task", assignee=person, due_date=day, stage=stage)


def _plant_lead(world: World, person: str, day: date, counts: bool) -> object:
    return world.add("customer", owner=person, last_contact=day, status="Lead" if counts else "Qualified")


def _plant_meeting(world: World, person: str, day: date, counts: bool) -> object:
    return counts and add_meeting(world, day, participant=person)


def _plant_message(world: World, person: str, day: date, counts: bool) -> object:
    return add_message(world, day, "Inbox" if counts else "Sent", correspondent=address_of(person))


def _old(days: int) -> tuple[tuple[int, int], tuple[int, int]]:
    return (-days - 8, -days), (1 - days, -1)


def _recent(days: int) -> tuple[tuple[int, int], tuple[int, int]]:
    return (-days, -1), (-days - 6, -days - 1)


LATE_TASKS = RecordCount(
    "project_task",
    f'Find the colleague\'s tasks, on any board, that are not "Done" and were due {DAYS} or more days before today.',
    True,
    lambda name, days: {"assignee": name, "due_until": days_ago(days)},
    1,
    _old,
    _plant_task,
)
QUIET_LEADS = RecordCount(
    "customer",
    f'Find the customers in the status "Lead" whom the colleague owns and whose last contact was {DAYS} or more '
    "days before today.",
    True,
    lambda name, days: {"owner": name, "status": "Lead", "contact_until": days_ago(days)},
    1,
    _old,
    _plant_lead,
)
FEW_MEETINGS = RecordCount(
    "event",
    f"Find the meetings with the colleague in the last {DAYS} days. {last_days(DAYS)}",
    False,
    lambda name, days: {"participant": name, "first_day": days_ago(days), "last_day": YESTERDAY},
    24,
    _recent,
    _plant_meeting,
)
FEW_COMING_MEETINGS = RecordCount(
    "event",
    f"Find the meetings with the colleague from today up to and including the day that is {DAYS} days after today.",
    False,
    lambda name, days: {"participant": name, "first_day": TODAY, "last_day": days_ahead(days)},
    24,
    lambda days: ((2, days), (days + 1, days + 6)),
    _plant_meeting,
)
FEW_MESSAGES = RecordCount(
    "email",
    f"Find the messages in the inbox that came from the colleague in the last {DAYS} days. {last_days(DAYS)}",
    False,
    lambda name, days: {"correspondent": name, "folder": "Inbox", "first_day": days_ago(days)},
    24,
    _recent,
    _plant_message,
)


@dataclass(frozen=True)
class Traffic(BranchCondition):
    """A metric's total over the last days, against a level or against the days before."""

    metric: str
    falling: bool = False
    relative: bool = False
    actions: ClassVar[int] = 8

    @property
    def rule(self) -> str:
        also = f", and its earlier total over the {DAYS} days before those" if self.relative else ""
        return f'In web analytics, find the total of "{self.metric}" over the last {DAYS} days{also}. {last_days(DAYS)}'

    @property
    def test(self) -> str:
        if self.relative:
            direction = "lower" if self.falling else "higher"
            return f"the recent total is more than {{{{ percent }}}}% {direction} than the earlier one"
        return f"that total is {'less' if self.falling else 'more'} than {{{{ level }}}}"

    @property
    def question(self) -> str:
        return f'Either way, your answer is the total of "{self.metric}" over the last {DAYS} days.'

    def prepare(self, world: World, case: Case, rules: Rules) -> None:
        stage = thresholds.stage_change if self.relative else thresholds.stage_level
        stage(world, self.metric, rules.days, self._bound(rules), self.falling, case.holds)

    def steps(self, run: PolicyRun) -> list[Step]:
        read = thresholds.read_change if self.relative else thresholds.read_level
        measured = read(run.store, self.metric, run.rules.days, self._bound(run.rules), self.falling)
        question = self.question.replace(DAYS, str(run.rules.days))
        run.holds, run.answer = measured.holds, Answer(question, [Number(measured.figure)], why=measured.why)
        return [*measured.reads, Conclude(why=measured.why)]

    def _bound(self, rules: Rules) -> int:
        return rules.percent if self.relative else rules.level
