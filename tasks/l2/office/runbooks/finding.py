"""Parts that find records and people by the applications' searches."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from workarena_pp.portal.background.office_rows import address_of, working_days
from workarena_pp.portal.background.office_words import EVERYONE
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables.office import STAGES
from workarena_pp.steps.office import Conclude
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.l2.office.mail import NEWEST, inbox
from workarena_pp.tasks.l2.office.runbooks.work import COLLEAGUE, NAMED_DAY, PERSON, Role, in_office
from workarena_pp.tasks.l2.office.staging import (
    add_meeting,
    add_message,
    clear,
    fill_day,
    first,
    search,
    some_days,
)
from workarena_pp.tasks.l2.office.terms import YESTERDAY, days_ago, days_ahead, last_days
from workarena_pp.tasks.runbooks.parameters import Name
from workarena_pp.tasks.runbooks.part import Ref, Type, Value, record_of
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work
from workarena_pp.tasks.world import World

DAYS = range(9, 46)
"""The periods that a policy can set. There are so many that none is worth knowing by heart."""
SPREAD = 8
RUN = 6
"""How many records are staged around a period's edge."""


@dataclass(frozen=True, eq=False)
class Known(Name):
    """A name through which its value can be steered."""

    value: Value

    def steer(self, scene: Scene, wanted: Any) -> None:
        self.value.steer(scene, wanted)


@dataclass(frozen=True)
class Listing:
    """A kind of record that the colleague has some of in a period."""

    table: str
    noun: str
    words: str
    criteria: Callable[[str, int], dict[str, object]]
    """Gives the search's criteria from the colleague's first name and the policy's days."""
    sides: Callable[[int], tuple[list[date], list[date]]]
    """The working days that count and some that don't, each starting at the period's edge."""
    plant: Callable[[World, str, date, bool], object]
    """Adds a record on that day: one that counts, or else one that only looks as if it did, if any can."""
    widest: int = DAYS[-1] + SPREAD
    """The period, in days, for which the criteria find the most records."""

    @property
    def periods(self) -> tuple[int, ...]:
        """The periods that end on a working day, since a weekend would otherwise be the likeliest edge."""
        return tuple(days for days in DAYS if abs(self.sides(days)[0][0] - TODAY).days == days)


@dataclass(frozen=True, eq=False)
class InPeriod(Value):
    listing: Listing
    days: Value

    @property
    def type(self) -> Type:
        return Type(Kind.REFERENCE, self.listing.table, many=True)

    @property
    def words(self) -> str:
        return self.listing.words.format(self.days.words)

    @property
    def definition(self) -> str:
        return last_days(self.days.words) if self.listing.sides is _recent else ""

    def evaluate(self, work: Work) -> list[Ref]:
        office, days = in_office(work), work.value(self.days)
        criteria = self.listing.criteria(first(work.value(COLLEAGUE).name), days)
        ends = [value for value in criteria.values() if isinstance(value, date)]
        way = "back" if ends[0] < TODAY else "on"
        why = f"Counting {days} days {way} from today gives {' to '.join(map(str, ends))}."
        found = search(office.store, self.listing.table, why, **criteria)
        records = [each for each in found.records if each.get("stage") != "Done"]
        if not records:
            raise Redraw("There is nothing to report.")
        refs = office.reader.show(replace(found, records=records))
        work.reader.note(Conclude(why=f"That makes {len(refs)}: {', '.join(map(str, refs))}."))
        return refs

    def steer(self, scene: Scene, wanted: int) -> None:
        """Adds one record a working day across the period's edge, so that the records don't show where it lies."""
        listing, world, dice, person = self.listing, scene.world, scene.dice, scene.value(COLLEAGUE).name
        clear(world, listing.table, **listing.criteria(first(person), listing.widest))
        inside, outside = listing.sides(scene.value(self.days))
        days = dice.shuffled([*inside[:wanted], *outside[: RUN - wanted]])
        for day in days:
            listing.plant(world, person, day, True)
        for day in dice.sample(days, 3):
            listing.plant(world, person, day, False)


def _plant_task(world: World, person: str, day: date, counts: bool) -> object:
    stage = world.dice.pick(STAGES[:-1]) if counts else "Done"
    return world.add("project_task", assignee=person, due_date=day, stage=stage)


def _plant_lead(world: World, person: str, day: date, counts: bool) -> object:
    return world.add("customer", owner=person, last_contact=day, status="Lead" if counts else "Qualified")


def _plant_meeting(world: World, person: str, day: date, counts: bool) -> object:
    return counts and add_meeting(world, day, participant=person)


def _plant_message(world: World, person: str, day: date, counts: bool) -> object:
    return add_message(world, day, "Inbox" if counts else "Sent", correspondent=address_of(person))


def _old(days: int) -> tuple[list[date], list[date]]:
    return working_days(-days - SPREAD, -days)[::-1], working_days(1 - days, SPREAD - days)


def _recent(days: int) -> tuple[list[date], list[date]]:
    return _old(days + 1)[::-1]


def _coming(days: int) -> tuple[list[date], list[date]]:
    return working_days(days - SPREAD + 1, days)[::-1], working_days(days + 1, days + SPREAD)


LATE_TASKS = Listing(
    table="project_task",
    noun="the late tasks",
    words='the colleague\'s tasks, on any board, that are not "Done" and were due {} or more days before today',
    criteria=lambda name, days: {"assignee": name, "due_until": days_ago(days)},
    sides=_old,
    plant=_plant_task,
    widest=1,
)
QUIET_LEADS = Listing(
    table="customer",
    noun="the quiet leads",
    words='the customers in the status "Lead" whom the colleague owns and whose last contact was {} or more days '
    "before today",
    criteria=lambda name, days: {"owner": name, "status": "Lead", "contact_until": days_ago(days)},
    sides=_old,
    plant=_plant_lead,
    widest=1,
)
PAST_MEETINGS = Listing(
    table="event",
    noun="the recent meetings",
    words="the meetings with the colleague in the last {} days",
    criteria=lambda name, days: {"participant": name, "first_day": days_ago(days), "last_day": YESTERDAY},
    sides=_recent,
    plant=_plant_meeting,
)
COMING_MEETINGS = Listing(
    table="event",
    noun="the planned meetings",
    words="the meetings with the colleague from today up to and including the day that is {} days after today",
    criteria=lambda name, days: {"participant": name, "first_day": TODAY, "last_day": days_ahead(days)},
    sides=_coming,
    plant=_plant_meeting,
)
MESSAGES = Listing(
    table="email",
    noun="the recent messages",
    words="the messages in the inbox that came from the colleague in the last {} days",
    criteria=lambda name, days: {"correspondent": name, "folder": "Inbox", "first_day": days_ago(days)},
    sides=_recent,
    plant=_plant_message,
)


@dataclass(frozen=True, eq=False)
class Proposals(Value):
    owner: Value
    type = Type(Kind.REFERENCE, "customer", many=True)

    @property
    def words(self) -> str:
        return f'the customers in the status "Proposal" whom {self.owner.words} owns'

    def stage(self, scene: Scene) -> None:
        scope = {"owner": scene.value(self.owner).name, "status": "Proposal"}
        clear(scene.world, "customer", **scope)
        for _ in range(scene.dice.between(1, 3)):
            scene.world.add("customer", **scope, follow_up_date=days_ahead(scene.dice.between(10, 30)))

    def evaluate(self, work: Work) -> list[Ref]:
        office, owner = in_office(work), first(work.value(self.owner).name)
        return office.reader.show(search(office.store, "customer", owner=owner, status="Proposal"))


@dataclass(frozen=True, eq=False)
class LongMeetings(Value):
    minutes: Value
    absent: Value
    """A person who is in none of the meetings."""
    type = Type(Kind.REFERENCE, "event", many=True)

    @property
    def words(self) -> str:
        return f"the meetings of more than {self.minutes.words} minutes on {NAMED_DAY.words}"

    def stage(self, scene: Scene) -> None:
        (day,) = some_days(scene.world, 1, 1, 15)
        fill_day(scene.world, day, [name for name in EVERYONE if name != scene.value(self.absent).name])
        NAMED_DAY.steer(scene, day)
        meetings = search(scene.world.store, "event", first_day=day, last_day=day).records
        long = sum(each["minutes"] > scene.value(self.minutes) for each in meetings)
        if not 0 < long < min(5, len(meetings)):
            raise Redraw("The limit must pick out some of the meetings.")

    def evaluate(self, work: Work) -> list[Ref]:
        office, day, limit = in_office(work), work.value(NAMED_DAY), work.value(self.minutes)
        meetings = office.reader.show(search(office.store, "event", first_day=day, last_day=day))
        long = [each for each in meetings if work.field(each, "minutes") > limit]
        work.reader.note(Conclude(why=f"Over {limit} minutes: {', '.join(map(str, long))}."))
        return long


@dataclass(frozen=True, eq=False)
class Participant(Value):
    meeting: Value
    type = PERSON

    @property
    def words(self) -> str:
        return f"the participant of {self.meeting.words}"

    def evaluate(self, work: Work) -> Any:
        return work.field(work.value(self.meeting), "participant")


@dataclass(frozen=True, eq=False)
class LatestMessage(Value):
    type = record_of("email")
    words = "the latest message in the inbox from the colleague"

    def stage(self, scene: Scene) -> None:
        inbox(scene.world, scene.value(COLLEAGUE).name)

    def evaluate(self, work: Work) -> Ref:
        office, sender = in_office(work), first(work.value(COLLEAGUE).name)
        found = search(office.store, "email", correspondent=sender, folder="Inbox")
        (latest,) = office.reader.show(replace(found, records=found.records[:1]))
        work.reader.note(Conclude(why=f"{latest} {NEWEST}."))
        return latest


@dataclass(frozen=True, eq=False)
class LeastBusy(Value):
    """The member of the pool with the fewest leads, or the fewest unfinished tasks on a board."""

    pool: Role
    team: tuple[str, ...]
    board: Value | None = None
    type = PERSON
    definition = "Someone with none has the fewest."

    @property
    def words(self) -> str:
        load = (
            f'has the fewest tasks on the {self.board.words} board that are not "Done"'
            if self.board
            else 'owns the fewest customers in the status "Lead"'
        )
        return f"whichever of {self.pool.words} {load}"

    @property
    def table(self) -> str:
        return "project_task" if self.board else "customer"

    def members(self, work: Work) -> list[str]:
        return str(work.value(self.pool)).split(", ")

    def stage(self, scene: Scene) -> None:
        """Gives the whole team loads alike, so that the loads don't show who is in the pool."""
        dice, pool = scene.dice, self.members(scene)
        loads = {name: dice.between(0, 5) for name in self.team}
        loads |= dict(zip(pool, dice.sample(range(6), len(pool)), strict=True))
        for name, load in loads.items():
            scope = self._scope(scene, name)
            clear(scene.world, self.table, **scope)
            rows: list[dict[str, str]] = [{}] * load
            if self.board:
                stages = [dice.pick(STAGES[:-1]) for _ in range(load)] + ["Done"] * dice.between(0, 4)
                rows = [{"stage": stage} for stage in stages]
            for row in rows:
                scene.world.add(self.table, **scope, **row)

    def evaluate(self, work: Work) -> Ref:
        office, loads = in_office(work), {}
        for name in self.members(work):
            office.reader.show(found := search(office.store, self.table, **self._scope(work, name)))
            held = [each.name for each in found.records if each.get("stage") != "Done"]
            loads[name], which = len(held), f": {', '.join(held)}" * bool(held)
            work.reader.note(Conclude(why=f"That makes {len(held)} for {first(name)}{which}."))
        chosen, second, *_ = sorted(loads, key=loads.__getitem__)
        if loads[chosen] == loads[second]:
            raise Redraw("Two people have the fewest.")
        counted = ", ".join(f"{first(name)} has {load}" for name, load in loads.items())
        work.reader.note(Conclude(why=f"{counted}, so {first(chosen)} has the fewest."))
        return Ref("colleague", chosen)

    def _scope(self, work: Work, name: str) -> dict[str, str]:
        if self.board:
            return {"assignee": name, "board": work.value(self.board)}
        return {"owner": name, "status": "Lead"}
