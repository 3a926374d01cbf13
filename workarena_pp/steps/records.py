"""Steps that write records."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workarena_pp.portal.schema import Field, Record, Table, Value
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Change, Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.intents import CreateRecord, DeleteRecord, Intent, UpdateRecord
from workarena_pp.steps.mistakes import Do, edit, other_record, with_stray_field, with_wrong_values
from workarena_pp.steps.step import (
    EXISTENCE,
    Check,
    Difference,
    Failure,
    NamedSteps,
    Outcome,
    Passive,
    Step,
    perform,
    phrase,
)
from workarena_pp.steps.values import (
    Constrained,
    accepts,
    bullets,
    choices,
    describe,
    makers,
    numbered,
    references,
    texts,
)


def _mismatches(record: Record, values: Mapping[str, object]) -> list[str]:
    return [name for name, wanted in values.items() if not accepts(record.table[name], wanted, record[name])]


def _as_judged(values: Mapping[str, object], outcome: Outcome) -> dict[str, object]:
    made = outcome.created
    return numbered(values, lambda step: made[step].record.name if step in made else "the new record")


def _as_performed(values: Mapping[str, object], store: Store) -> dict[str, object]:
    def number_of(step: Step) -> str:
        new = [each for each in store.changes() if not each.before and step.resemblance(each)]
        return max(reversed(new), key=step.resemblance).record.name if new else "the new record"

    return references(numbered(values, number_of))


def _check_values(name: str, change: Change, values: Mapping[str, object]) -> Check:
    record = change.record
    wrong = _mismatches(record, values)
    detail = " ".join(
        f'{record.table[each].label} is "{record.show(each)}", not {describe(record.table[each], values[each])}.'
        for each in wrong
    )
    # A field that was never touched is unfinished work, not a wrong value.
    failure: Failure = "wrong_value" if set(wrong) & set(change.fields) else "missing_step"
    fields = {(*record.table_and_id, each): record.table[each] for each in wrong}
    written = tuple(
        each
        for each, field in fields.items()
        if field.name in change.fields or not (change.before or field.editable)
    )
    # A dependent select is emptied when its parent changes.
    emptied = tuple(each for each, field in fields.items() if field.depends_on and record[field.name] is None)
    # A field that was right from the start, or may hold anything, earns nothing.
    earned = sum(
        each not in wrong and not accepts(record.table[each], wanted, _at_start(change, each))
        for each, wanted in values.items()
    )
    share = earned / (earned + len(wrong)) if wrong else 0.0
    return Check(name, not wrong, detail, failure, share=share, wrong=written, underway=emptied)


def _at_start(change: Change, name: str) -> Value:
    return change.before[name] if change.before else change.record.table[name].initial


@dataclass(frozen=True, eq=False)
class Creation(Step):
    """A step that ends in one new record."""

    afterwards: Mapping[str, object] = dataclasses.field(default_factory=dict, kw_only=True)
    """What is set in a second save, once a business rule has acted on the record."""

    @property
    @abstractmethod
    def schema(self) -> Table: ...

    @property
    @abstractmethod
    def expected(self) -> Mapping[str, object]:
        """The new record's fields. The others must stay as an untouched form has them."""

    @abstractmethod
    def entries(self) -> list[tuple[Field, object]]:
        """What is to be entered on the form."""

    @property
    @abstractmethod
    def requirement(self) -> str: ...

    def details(self) -> str:
        """The entries as a bulleted list, which starts with a line break."""
        return bullets(self.entries())

    def in_full(self) -> str:
        later = [(self.schema[name], value) for name, value in self.afterwards.items()]
        return self.wording() + f"\nOnce it is saved, set:{bullets(later)}" * bool(later)

    def resemblance(self, change: Change) -> float:
        if change.record.table is not self.schema:
            return 0
        return 1 / (1 + len(_mismatches(change.record, self.expected)))

    def checks(self, outcome: Outcome) -> list[Check]:
        if self not in outcome.created:
            return [Check(self.requirement, False, f"There is no such new {self.schema.singular}.")]
        return [_check_values(self.requirement, outcome.created[self], _as_judged(self.expected, outcome))]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        if self in outcome.created:
            record = outcome.created[self].record
            left_open = {each.name for each in self.schema.fields if each.starred}
            right = (left_open | set(self.expected)) - set(
                _mismatches(record, _as_judged(self.expected, outcome))
            )
            yield from ((self.schema.name, record.id, name) for name in (EXISTENCE, *right))

    def undo(self) -> Step | None:
        return Do(self._withdraw) if self.schema.deletable or self.schema.void_when else None

    def excesses(self, store: Store) -> NamedSteps:
        if not any(each.unique for each in self.schema.fields):
            yield "twice", Do(partial(perform, [self, self]))

    def _follow_up(self, portal: Portal, made: Record) -> None:
        if self.afterwards:
            portal.store.update(*made.table_and_id, self.afterwards, by=portal.user_name)

    def _withdraw(self, portal: Portal) -> None:
        store, table = portal.store, self.schema
        record = max((each for each in store.changes() if not each.before), key=self.resemblance).record
        if table.void_when:
            store.update(table.name, record.id, dict([table.void_when]), by=portal.user_name)
        else:
            store.delete(table.name, record.id)


@dataclass(frozen=True, eq=False)
class Create(Creation):
    table: str
    values: Mapping[str, object]

    @property
    def schema(self) -> Table:
        return TABLES[self.table]

    @property
    def expected(self) -> Mapping[str, object]:
        return {**self.values, **self.afterwards}

    @property
    def requirement(self) -> str:
        return f"Create the {self.schema.singular}"

    def entries(self) -> list[tuple[Field, object]]:
        return [(self.schema[name], wanted) for name, wanted in self.values.items()]

    def wording(self, style: int = 0) -> str:
        noun = self.schema.singular
        return (
            phrase(
                style,
                f"Create a new {noun} with these values:",
                f"Add a new {noun}, filled in as follows:",
                f"Submit a new {noun} that has:",
            )
            + self.details()
        )

    def perform(self, portal: Portal) -> None:
        values = _as_performed(self.values, portal.store)
        self._follow_up(portal, portal.store.insert(self.table, values, by=portal.user_name))

    @property
    def refers_to(self) -> list[Step]:
        return makers(self.values)

    def with_numbers(self, number_of: Callable[[Step], str]) -> Step:
        return replace(self, values=numbered(self.values, number_of)) if self.refers_to else self

    def variants(self) -> Iterator[Step]:
        return (replace(self, values=values) for values in choices(self.values))

    def intents(self) -> list[Intent]:
        return [CreateRecord(self.schema, texts(self.entries()))]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        for label, values in with_wrong_values(store, self.schema, self.values, has_rules=has_rules):
            yield label, replace(self, values=values)

    def excesses(self, store: Store) -> NamedSteps:
        yield from super().excesses(store)
        for values in with_stray_field(store, self.schema, self.values):
            yield "another field too", replace(self, values=values)


@dataclass(frozen=True, eq=False)
class Update(Step):
    record: Record
    values: Mapping[str, object]

    def entries(self) -> list[tuple[Field, object]]:
        return [(self.record.table[name], wanted) for name, wanted in self.values.items()]

    @property
    def _dependents(self) -> list[str]:
        """Selects whose value cannot survive the change of their parent, and which the goal leaves open."""
        return [
            each.name
            for each in self.record.table.fields
            if each.depends_on in self.values
            and each.name not in self.values
            and _mismatches(self.record, {each.depends_on: self.values[each.depends_on]})
        ]

    def wording(self, style: int = 0) -> str:
        return f"On {self.record.table.singular} {self.record.name}, set:{bullets(self.entries())}"

    def in_full(self) -> str:
        examples = (
            f"\n- {field.label}: for example {describe(field, wanted)}"
            for field, wanted in self.entries()
            if type(wanted) is Constrained
        )
        return self.wording() + "".join(examples)

    def perform(self, portal: Portal) -> None:
        values = dict.fromkeys(self._dependents) | _as_performed(self.values, portal.store)
        portal.store.update(*self.record.table_and_id, values, by=portal.user_name)

    @property
    def refers_to(self) -> list[Step]:
        return makers(self.values)

    def with_numbers(self, number_of: Callable[[Step], str]) -> Step:
        return replace(self, values=numbered(self.values, number_of)) if self.refers_to else self

    def checks(self, outcome: Outcome) -> list[Check]:
        if all(type(wanted) is Constrained for wanted in self.values.values()):
            return []
        table, name = self.record.table, f"Update {self.record.table.singular} {self.record.name}"
        now = outcome.portal.store.get(table.name, self.record.id)
        if now is None:
            return [Check(name, False, "It was deleted.")]
        change = outcome.changes.get((table.name, now.id), Change(now, now, ()))
        return [_check_values(name, change, _as_judged(self.values, outcome))]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        change = outcome.changes.get(self.record.table_and_id)
        if change and change.after:
            right = set(self.values) - set(_mismatches(change.after, _as_judged(self.values, outcome)))
            yield from ((*self.record.table_and_id, name) for name in (*right, *self._dependents))

    def variants(self) -> Iterator[Step]:
        return (replace(self, values=values) for values in choices(self.values))

    def intents(self) -> list[Intent]:
        return [UpdateRecord(self.record, texts(self.entries()))]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        for label, values in with_wrong_values(store, self.record.table, self.values, has_rules=has_rules):
            yield label, replace(self, values=values)

    def undo(self) -> Step:
        return edit(self.record, {name: self.record[name] for name in (*self.values, *self._dependents)})

    def excesses(self, store: Store) -> NamedSteps:
        for values in with_stray_field(store, self.record.table, self.values, self.record):
            yield "another field too", replace(self, values=values)


@dataclass(frozen=True, eq=False)
class Delete(Step):
    record: Record

    def wording(self, style: int = 0) -> str:
        return f"Delete {self.record.table.singular} {self.record.name}."

    def perform(self, portal: Portal) -> None:
        portal.store.delete(*self.record.table_and_id)

    def checks(self, outcome: Outcome) -> list[Check]:
        change = outcome.changes.get(self.record.table_and_id)
        gone = change is not None and change.after is None
        return [Check(self.wording().removesuffix("."), gone, "It is still there.")]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield *self.record.table_and_id, EXISTENCE

    def intents(self) -> list[Intent]:
        return [DeleteRecord(self.record)]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "record", Delete(other_record(store, self.record.table.name, [self.record]))


@dataclass(frozen=True, eq=False)
class DeleteOneOf(Delete):
    """The `rank`th deletion among interchangeable records. An `AnyOf` would need a branch for every subset."""

    among: Sequence[Record]
    rank: int

    def in_full(self) -> str:
        return f"{self.wording()} Any of {', '.join(map(str, self.among))} that is still there will do."

    def _gone(self, outcome: Outcome) -> list[Record]:
        return [each for each in self.among if outcome.portal.store.get(*each.table_and_id) is None]

    def checks(self, outcome: Outcome) -> list[Check]:
        name, gone = f"Delete {self.rank} of {', '.join(map(str, self.among))}", len(self._gone(outcome))
        return [Check(name, gone >= self.rank, f"Deleted: {gone}.")]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        yield from ((*each.table_and_id, EXISTENCE) for each in self._gone(outcome)[: self.rank])


@dataclass(frozen=True, eq=False)
class Rule(Passive):
    """A requirement on the final rows, for values that `Constrained` leaves open."""

    requirement: str
    problem: Callable[[Store], str | None]
    """Says what is wrong, or gives None. The records that it reads may have been deleted."""

    def wording(self, style: int = 0) -> str:
        return self.requirement

    def checks(self, outcome: Outcome) -> list[Check]:
        problem = self.problem(outcome.portal.store)
        failure: Failure = "wrong_value" if outcome.changes else "missing_step"
        return [Check(self.requirement, not problem, problem or "", failure)]
