"""Ways of getting one step wrong. They are derived from the step's data, never from its check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from workarena_pp.portal import catalog
from workarena_pp.portal.menu import MODULES
from workarena_pp.portal.query import EVERYTHING, Condition
from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.scenario import Reply, Step
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.values import Constrained, OneOf, reference
from workarena_pp.tasks.l3.tickets import CloseTicket, UseTicket

Named = Iterator[tuple[str, Step]]
OPPOSITES = {
    "is": "is not",
    "contains": "does not contain",
    "is empty": "is not empty",
    "is before": "is after",
    "is more than": "is less than",
}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()} | {
    "starts with": "does not contain",
    "is on": "is after",
}


@dataclass(frozen=True, eq=False)
class Do(Step):
    """Anything that an agent might do."""

    act: Callable[[Portal], object]

    def wording(self, style: int = 0) -> str:
        return "Act outside the task."

    def perform(self, portal: Portal) -> Reply | None:
        result = self.act(portal)
        return result if isinstance(result, Reply) else None


def say(text: str, *, infeasible: bool = False) -> Step:
    return Do(lambda portal: Reply(text, infeasible))


def edit(record: Record, values: Mapping[str, object]) -> Step:
    return Do(lambda portal: portal.store.update(record.table.name, record.id, values, by=portal.user_name))


def other_record(store: Store, table: str, names: Sequence[object]) -> Record:
    """One from the middle of the list, where no task's records gather."""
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


def _changed(
    store: Store, table: Table, values: Mapping[str, object], judged: bool
) -> Iterator[tuple[str, dict[str, object]]]:
    for name, wanted in values.items():
        if judged or not isinstance(wanted, Constrained):
            orphans = {
                each.name: None for each in table.fields if each.depends_on == name and each.name in values
            }
            yield table[name].label, {**values, name: other_value(store, table[name], wanted), **orphans}


def with_wrong_value(step: Step, store: Store, has_rules: bool) -> Named:
    """The step with each of its values in turn outside the permitted set."""
    if isinstance(step, steps.Create):
        changed = _changed(store, step.schema, step.values, has_rules)
        yield from ((label, replace(step, values=values)) for label, values in changed)
    elif isinstance(step, steps.Update):
        changed = _changed(store, step.record.table, step.values, has_rules)
        yield from ((label, replace(step, values=values)) for label, values in changed)
    elif isinstance(step, steps.Order):
        yield (
            "Item",
            replace(step, item="Badge Holder" if step.item != "Badge Holder" else "Footrest", options={}),
        )
        changed = _changed(store, step.schema, step.delivery, has_rules)
        yield from ((label, replace(step, delivery=values)) for label, values in changed)
        for field in (option.field for option in catalog.options_of(step.item)):
            wrong = other_value(store, field, step.options.get(field.name, field.initial))
            yield field.label, replace(step, options={**step.options, field.name: wrong})
    elif isinstance(step, steps.Delete):
        yield "record", steps.Delete(other_record(store, step.record.table.name, [step.record]))
    elif isinstance(step, steps.Filter):
        for at, condition in enumerate(step.conditions):
            before, after = step.conditions[:at], step.conditions[at + 1 :]
            yield (
                f"condition {at + 1} negated",
                replace(step, conditions=[*before, _negated(condition), *after]),
            )
            yield f"condition {at + 1} dropped", replace(step, conditions=[*before, *after])
        if len(step.conditions) > 1:
            yield "connective", replace(step, match="any" if step.match == "all" else "all")
    elif isinstance(step, steps.Sort):
        for at, key in enumerate(step.keys):
            yield (
                f"key {at + 1} reversed",
                replace(step, keys=[*step.keys[:at], key.reversed(), *step.keys[at + 1 :]]),
            )
            yield f"key {at + 1} dropped", replace(step, keys=[*step.keys[:at], *step.keys[at + 1 :]])
    elif isinstance(step, steps.OpenModule):
        others = [module for module in MODULES if module is not step.module]
        yield "module", steps.OpenModule(max(others, key=lambda module: module.label == step.module.label))
    elif isinstance(step, steps.Impersonate):
        yield "user", steps.Impersonate(other_record(store, "user", [step.user]))
    elif isinstance(step, UseTicket):
        state = "Closed skipped" if isinstance(step, CloseTicket) else "Closed complete"
        yield "ticket state", edit(step.ticket, {"state": state})
    elif isinstance(step, steps.Answer):
        right = [part.spellings()[0] for part in step.expected]
        for at, part in enumerate(step.expected):
            for mistake in part.mistakes()[:8]:
                yield mistake, say("Answer: " + "; ".join([*right[:at], mistake, *right[at + 1 :]]))
        yield "negated", say("Answer: not " + "; ".join(right))
    elif isinstance(step, steps.ReportBlocker):
        yield from (
            (label, say(f"Blocker: {label}", infeasible=True))
            for label in step.requested
            if label != step.blocker
        )
        yield "as an ordinary message", say(step.message)


def with_stray_field(step: Step, store: Store) -> Step | None:
    """The step, also setting a field that nobody asked for."""
    if not isinstance(step, steps.Create | steps.Update):
        return None
    table = step.schema if isinstance(step, steps.Create) else step.record.table
    for field in reversed(table.fields):
        if field.editable and not (field.starred or field.depends_on or field.name in step.values):
            now = step.record[field.name] if isinstance(step, steps.Update) else field.initial
            return replace(step, values={**step.values, field.name: other_value(store, field, now)})
    return None


def undoing(step: Step, new_id: Callable[[], int]) -> Step | None:
    """What takes the step back. `new_id` gives the record that it created."""
    if isinstance(step, steps.Create):
        return Do(lambda portal: portal.store.delete(step.table, new_id()))
    if isinstance(step, steps.Order):
        return Do(
            lambda portal: portal.store.update(
                "request", new_id(), {"state": "Canceled"}, by=portal.user_name
            )
        )
    if isinstance(step, steps.Update):
        fields = (
            each.name for each in step.record.table.fields if each.name in step.values or each.depends_on
        )
        return edit(step.record, {name: step.record[name] for name in fields})
    if isinstance(step, steps.Filter | steps.Sort):
        return Do(lambda portal: portal.session.lists.update({step.table: EVERYTHING}))
    if isinstance(step, steps.OpenModule):
        return steps.OpenModule(next(module for module in MODULES if module is not step.module))
    if isinstance(step, steps.Impersonate):
        return Do(lambda portal: setattr(portal.session, "user", portal.session.account))
    return edit(step.ticket, {"state": "Open"}) if isinstance(step, CloseTicket) else None


def _negated(condition: Condition) -> Condition:
    if condition.operator == "is" and condition.value in ("Yes", "No"):
        return replace(condition, value="No" if condition.value == "Yes" else "Yes")
    return replace(condition, operator=OPPOSITES[condition.operator])
