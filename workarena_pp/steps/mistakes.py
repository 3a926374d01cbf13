"""Helpers that build wrong versions of a step from its data, never from its check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.steps.step import Passive, Reply, Step
from workarena_pp.steps.values import Constrained, OneOf, reference


@dataclass(frozen=True, eq=False)
class Do(Passive):
    """Anything that an agent might do. It is only ever rehearsed."""

    act: Callable[[Portal], object]

    def wording(self, style: int = 0) -> str:
        return "Act outside the task."

    def perform(self, portal: Portal) -> Reply | None:
        result = self.act(portal)
        return result if isinstance(result, Reply) else None


def say(text: str, *, infeasible: bool = False) -> Step:
    return Do(lambda portal: Reply(text, infeasible))


def edit(record: Record, values: Mapping[str, object]) -> Step:
    return Do(lambda portal: portal.store.update(*record.table_and_id, values, by=portal.user_name))


def other_record(store: Store, table: str, names: Sequence[object]) -> Record:
    """A record with none of these names, from the middle of the list, where no task's records gather."""
    nearby = store.select(table, limit=len(names) + 1, offset=max(0, store.count(table) // 2 - len(names)))
    return next(record for record in nearby if record.name not in map(str, names))


def other_value(store: Store, field: Field, wanted: object) -> object:
    """A value that the form takes and the step does not permit."""
    permitted = [
        field.parse(each) for each in (wanted.options if isinstance(wanted, OneOf) else [reference(wanted)])
    ]
    value = permitted[0]
    match field.kind:
        case Kind.BOOLEAN:
            return not value
        case Kind.CHOICE:
            siblings = next(
                (each for each in field.choices_by_parent.values() if value in each), field.choices
            )
            return next((choice for choice in siblings if choice not in permitted), None)
        case Kind.REFERENCE:
            return other_record(store, field.target, permitted)
        case Kind.INTEGER | Kind.MONEY:
            return next(number for number in range(max(1, field.bounds[0]), 1000) if number not in permitted)
        case Kind.DATE | Kind.DATETIME:
            # Towards the outside of a period, so that its ends stay in order; far, where a rule leaves room.
            days = (400 if isinstance(wanted, Constrained) else 1) * (-1 if "start" in field.name else 1)
            moment = datetime.fromisoformat(str(value or "2025-01-01")) + timedelta(days=days)
            return moment.date() if field.kind is Kind.DATE else moment
    return f"{value}x" if value else "stray@norvale.example"


def with_wrong_values(
    store: Store, table: Table, values: Mapping[str, object], *, has_rules: bool
) -> Iterator[tuple[str, dict[str, object]]]:
    """For each field, its label and the values with that one made wrong."""
    for name, wanted in values.items():
        if has_rules or type(wanted) is not Constrained:
            orphans = {
                each.name: None for each in table.fields if each.depends_on == name and each.name in values
            }
            yield table[name].label, {**values, name: other_value(store, table[name], wanted), **orphans}


def with_stray_field(
    store: Store, table: Table, values: Mapping[str, object], record: Record | None = None
) -> Iterator[dict[str, object]]:
    """The values with one more that nobody asked for, if the table has a field left."""
    for field in reversed(table.fields):
        if field.editable and not (field.starred or field.depends_on or field.name in values):
            now = record[field.name] if record else field.initial
            yield {**values, field.name: other_value(store, field, now)}
            return
