"""Parts that find people, records and values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks import corrections
from workarena_pp.tasks.runbooks.handbook import Schedule, link_to
from workarena_pp.tasks.runbooks.meanings import Pointer
from workarena_pp.tasks.runbooks.parameters import Name
from workarena_pp.tasks.runbooks.part import (
    COUNT,
    DAY,
    MONEY,
    Condition,
    Ref,
    Type,
    Value,
    label_of,
    listed,
    record_of,
    spell,
)
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work

_AS_NOUNS = {"Available": "Available amount", "Users affected": "number of Users affected"} | {
    label: f'"{label}" date'
    for label in ("Counted", "Ends", "Expires", "Last contact", "Last used", "Opened", "Purchased")
}


@dataclass(frozen=True, eq=False)
class Person(Value):
    """The person concerned, whom a ticket describes by name and department."""

    noun: str
    type = record_of("user")

    @property
    def words(self) -> str:
        return self.noun

    def evaluate(self, work: Work) -> Ref:
        return work.person()


@dataclass(frozen=True, eq=False)
class FieldOf(Value):
    record: Value
    name: str

    def __post_init__(self) -> None:
        TABLES[self.record.table_of(many=False)][self.name]

    @property
    def label(self) -> str:
        return label_of(self.record.type.table, self.name)

    @property
    def type(self) -> Type:
        return Type.of(TABLES[self.record.type.table][self.name])

    @property
    def words(self) -> str:
        owner, noun = self.record.words, _AS_NOUNS.get(self.label, self.label)
        if self.type.table == "user" and noun.startswith('"'):
            return f"the person named in {noun} on {owner}"
        return f"{owner}'s {noun}" if owner.count(" ") < 3 and "'" not in owner else f"the {noun} of {owner}"

    def evaluate(self, work: Work) -> Any:
        value = work.field(work.value(self.record), self.name)
        if value is None:
            raise Redraw(f"{self.words} is empty.")
        return value

    def stage(self, scene: Scene) -> None:
        # A reference that is left to chance may be empty, or lead to someone who has gone.
        ref, target = scene.value(self.record), self.type.table
        if ref in scene.cast and target and not scene.reader.cell(ref, self.name):
            scene.set(
                ref, **{self.name: scene.someone() if target == "user" else scene.world.pick(target, 1)[0]}
            )

    def steer(self, scene: Scene, wanted: Any) -> None:
        scene.set(scene.value(self.record), **{self.name: wanted})


@dataclass(frozen=True, eq=False)
class Records(Value):
    """The records of a table whose reference field `by` is `owner`, and that have these values."""

    table: str
    by: str
    owner: Value
    having: Mapping[str, object] = field(default_factory=dict)
    size: tuple[int, int] = (2, 4)
    """The fewest and the most records that are staged."""
    details: Callable[[Scene], Mapping[str, object]] = lambda scene: {}
    """Draws further values for each staged record."""
    other_states: Sequence[str] = ()
    """The States that near misses are staged in, where some would put them into another set of the runbook."""

    def __post_init__(self) -> None:
        self.owner.must_be(Type.of(TABLES[self.table][self.by]))

    @property
    def type(self) -> Type:
        return Type(Kind.REFERENCE, self.table, many=True)

    @property
    def whose(self) -> str:
        table = TABLES[self.table]
        tests = (
            f"whose {label_of(self.table, name)} is {spell(value, Type.of(table[name]))}"
            for name, value in self.having.items()
        )
        return listed([f"whose {label_of(self.table, self.by)} is {self.owner.words}", *tests])

    @property
    def words(self) -> str:
        return f"the {TABLES[self.table].singular}s {self.whose}"

    def evaluate(self, work: Work) -> list[Ref]:
        owner = work.value(self.owner)
        found = work.reader.rows(self.table, where(**{self.by: owner}))
        if work.lags(self.table, self.by):
            pointed = [Ref(each.table, each.name) for _, each in work.meant(owner, Pointer)]
            found += [each for each in pointed if each.table == self.table and each not in found]
        # What the list shows for certain is tested first, to open no more than is needed.
        tests = sorted(
            {**self.having, self.by: owner}.items(), key=lambda test: work.lags(self.table, test[0])
        )
        return sorted(
            each for each in found if all(str(work.field(each, name)) == str(is_) for name, is_ in tests)
        )

    def stage(self, scene: Scene) -> None:
        self.steer(scene, scene.dice.between(*self.size))

    def steer(self, scene: Scene, wanted: int) -> None:
        owner, dice = scene.value(self.owner), scene.dice
        if not scene.once(self.table, self.by, owner, *self.having.items()):
            return

        def add(**values: object) -> Ref:
            ref = scene.add(self.table, **{**self.details(scene), self.by: owner, **self.having, **values})
            scene.once(ref, self.by)
            return ref

        members = [add() for _ in range(wanted)]
        most = scene.staging.near_misses
        for _ in range(dice.between(1, most) if self.having and most else 0):
            name = dice.pick(list(self.having))
            other = corrections.other_value(scene, self.table, name, self.having[name])
            add(**{name: dice.pick(self.other_states) if name == "state" and self.other_states else other})
        if scene.lags(self.table, self.by) and owner in scene.cast and scene.tempts("set"):
            stranger = corrections.other_value(scene, self.table, self.by, owner)
            if dice.chance(0.5):
                corrections.mislead(
                    scene, dice.pick(members or [add(**{self.by: stranger})]), self.by, stranger
                )
                return
            if not members or dice.chance(0.6):
                corrections.correct(scene, add(), self.by, stranger)
            if members and dice.chance(0.7):
                scene.misfile(moved := dice.pick(members), self.by, stranger)
                corrections.correct(scene, moved, self.by, owner)
                corrections.point(scene, owner, moved)


@dataclass(frozen=True, eq=False)
class Only(Value):
    records: Records

    @property
    def type(self) -> Type:
        return record_of(self.records.table)

    @property
    def words(self) -> str:
        return f"the {TABLES[self.records.table].singular} {self.records.whose}"

    def stage(self, scene: Scene) -> None:
        self.records.steer(scene, 1)

    def evaluate(self, work: Work) -> Ref:
        found: list[Ref] = work.value(self.records)
        if len(found) != 1 and not (found and work.approach.naive):
            raise Redraw(f"{len(found)} records are {self.words}.")
        return found[0]


@dataclass(frozen=True, eq=False)
class Where(Value):
    """Those of the records for which the condition on `item` holds."""

    records: Value
    item: Name
    condition: Condition

    def __post_init__(self) -> None:
        self.item.must_be(record_of(self.records.table_of(many=True)))

    @property
    def type(self) -> Type:
        return self.records.type

    @property
    def whose(self) -> str:
        test, owner = self.condition.words, f"{self.item.words}'s "
        return f"whose {test.removeprefix(owner)}" if test.startswith(owner) else f"for which {test}"

    @property
    def words(self) -> str:
        if isinstance(self.records, Records):
            return f"{self.records.words} and {self.whose}"
        return f"those of {self.records.words} {self.whose}"

    def evaluate(self, work: Work) -> list[Ref]:
        kept = []
        for record in work.value(self.records):
            work.bound[self.item] = record
            if work.holds(self.condition):
                kept.append(record)
        return kept


@dataclass(frozen=True, eq=False)
class Extreme(Value):
    """The record with the highest or lowest value of a field. Of equals, the first in order of their names."""

    records: Value
    name: str
    is_highest: bool

    def __post_init__(self) -> None:
        if Type.of(TABLES[self.records.table_of(many=True)][self.name]) not in (COUNT, DAY, MONEY):
            raise TypeError(f"{self.name} is no number or date.")

    @property
    def type(self) -> Type:
        return record_of(self.records.type.table)

    @property
    def words(self) -> str:
        table = TABLES[self.type.table]
        ends = ("earliest", "latest") if Type.of(table[self.name]) == DAY else ("lowest", "highest")
        label = table[self.name].label
        return (
            f"the one with the {ends[self.is_highest]} {_AS_NOUNS.get(label, label)} among {self.records.words} "
            f"(in a tie, the one whose {table.key.label} sorts first)"
        )

    def evaluate(self, work: Work) -> Ref:
        values = {each: work.field(each, self.name) for each in sorted(work.value(self.records))}
        if not values or None in values.values():
            raise Redraw(f"There is no {self.words}.")
        extreme: Ref = (max if self.is_highest else min)(values, key=values.__getitem__)
        return extreme


@dataclass(frozen=True, eq=False)
class Lookup(Value):
    """A row of a policy table."""

    schedule: Schedule
    key: Value

    @property
    def type(self) -> Type:
        return next(iter(self.schedule.rows.values())).type

    @property
    def words(self) -> str:
        link = link_to(self.schedule.number)
        return f"the {self.schedule.headings[1].lower()} that {link} lists for {self.key.words}"

    def evaluate(self, work: Work) -> Any:
        work.reader.article(self.schedule.number)
        key = str(work.value(self.key))
        if key not in self.schedule.rows:
            raise Redraw(f"{self.schedule.title} has no row for {key}.")
        return work.value(self.schedule.rows[key])


@dataclass(frozen=True, eq=False)
class ChartValue(Value):
    """How many of a record's `records` a report's chart shows under one label of the choice field `group_by`."""

    title: str
    records: Records
    group_by: str
    label: str
    type = COUNT

    @property
    def words(self) -> str:
        return (
            f'the figure for "{self.label}" in the chart of the report whose title is "{self.title}:" '
            f"followed by the name of {self.records.owner.words}"
        )

    def stage(self, scene: Scene) -> None:
        owner, table = scene.value(self.records.owner), self.records.table
        if scene.once("report", self.title, owner):
            members = scene.value(self.records)
            for member in scene.dice.sample(members, scene.dice.between(min(1, len(members)), len(members))):
                scene.set(member, **{self.group_by: self.label})
            query = where(**{self.records.by: owner}, **self.records.having)
            scene.world.add_report(f"{self.title}: {owner}", "Column", table, self.group_by, query=query)

    def evaluate(self, work: Work) -> int:
        chart = work.reader.chart(f"{self.title}: {work.value(self.records.owner)}")
        if self.records.table in work.reader.written_tables or self.label not in chart.labels:
            raise Redraw(f'The chart has no settled figure for "{self.label}".')
        return int(chart.points[chart.labels.index(self.label)].value)


@dataclass(frozen=True, eq=False)
class AttachmentLine(Value):
    """The amount on one line of a price list that is attached to the ticket."""

    file: str
    line: Value
    amounts: Mapping[str, tuple[int, int]]
    """The file's lines, each with the least and the most that it is staged at."""
    type = MONEY

    @property
    def words(self) -> str:
        return f"the Amount on the {self.line.words} line of {self.file} (attached to the ticket)"

    def stage(self, scene: Scene) -> None:
        if scene.once("attachment", self.file):
            lines = [(name, f"{scene.dice.between(*ends, 5)}.00") for name, ends in self.amounts.items()]
            scene.attach(self.file, [("Line", "Amount"), *scene.dice.shuffled(lines)])

    def evaluate(self, work: Work) -> Decimal:
        lines = dict(
            row.split(",") for row in work.reader.attachment(work.case.ticket, self.file).splitlines()
        )
        return Decimal(lines[work.value(self.line)])
