"""What a theme draws a runbook with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.runbooks.handbook import RATES, Handbook, Schedule
from workarena_pp.tasks.runbooks.parameters import Fixed, Name, Term
from workarena_pp.tasks.runbooks.part import MONEY, TEXT, Action, Condition, Type, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Create, Mail, Order, Update
from workarena_pp.tasks.runbooks.parts.combining import ForEach, If, Let, Unless
from workarena_pp.tasks.runbooks.parts.conditions import Both, Compare, Either
from workarena_pp.tasks.runbooks.parts.finding import Lookup, Where
from workarena_pp.tasks.runbooks.runbook import Runbook, Target

Clause = Action | Sequence[Action] | None
"""Steps that are drawn together or not at all."""
USUAL_RATES = {"EUR": 108, "CAD": 72, "SGD": 75, "AUD": 64}


class Draft:
    """Draws the parts of one runbook.

    Wherever a value is wanted, a tuple or a range gives the options of a `Term`, and any other plain value is fixed.
    """

    def __init__(
        self, dice: Dice, book: Handbook, *, extras: tuple[int, int] = (1, 2), nesting: int = 1
    ) -> None:
        self.dice, self.book, self._extras, self._nesting = dice, book, extras, nesting
        self._lets: dict[Name, Let] = {}

    def has(self, mechanism: str) -> bool:
        return mechanism in self.book.mechanisms

    def pick(self, *options: Any) -> Any:
        return self.dice.pick(options)

    def value(self, given: Any, type: Type, label: str) -> Value:
        """Makes a part of a value. `label` is what a notice would call it, such as "the number of days"."""
        if isinstance(given, Value):
            return given
        if isinstance(given, tuple | range):
            options = [Decimal(str(each)) for each in given] if type == MONEY else given
            return Term(self.dice.pick(options), type, label, options)
        return Fixed(given, type)

    def values(self, table: str, given: dict[str, Any]) -> dict[str, Value]:
        fields = TABLES[table]
        return {
            name: self.value(each, Type.of(fields[name]), f"the {fields[name].label}")
            for name, each in given.items()
        }

    def let(self, noun: str, value: Value) -> Name:
        """Names a value, which an opening step then finds if any later step uses it."""
        name = Name(noun, value.type)
        self._lets[name] = Let(name, value)
        return name

    def above(self, subject: Value, bound: Any) -> Compare:
        """A condition that the subject exceeds the bound; the dice decide whether equalling it is enough."""
        return Compare(subject, self.value(bound, subject.type, "the limit"), or_equal=self.dice.chance(0.4))

    def below(self, subject: Value, bound: Any) -> Compare:
        return replace(self.above(subject, bound), is_above=False)

    def where(self, records: Value, noun: str, condition: Callable[[Name], Condition]) -> Where:
        item = Name(noun, record_of(records.type.table))
        return Where(records, item, condition(item))

    def each(self, records: Value, noun: str, body: Callable[[Name], Clause]) -> ForEach:
        item = Name(noun, record_of(records.type.table))
        return ForEach(records, item, _flat([body(item)]))

    def lookup(
        self,
        title: str,
        key: Value,
        rows: Iterable[str],
        *,
        headings: tuple[str, str],
        type: Type,
        options: Any,
    ) -> Lookup:
        """The value for `key` in a policy table. Runbooks that give the same title share one."""
        options = dict.fromkeys(rows, options)
        return Lookup(self._schedule(title, headings, type, options), key)

    def rates(self) -> Schedule:
        options = {
            currency: tuple(Decimal(usual + step) / 100 for step in range(-6, 7))
            for currency, usual in USUAL_RATES.items()
        }
        return self._schedule(RATES, ("Currency", "Rate in dollars"), MONEY, options)

    def update(self, record: Value, **values: Any) -> Update:
        return Update(record, self.values(record.type.table, values))

    def create(self, table: str, summary: str = "", **values: Any) -> Create:
        return Create(table, self.values(table, values), summary or Create.summary)

    def order(self, item: Any, **values: Any) -> Order:
        return Order(self.value(item, record_of("catalog_item"), "the item"), self.values("request", values))

    def mail(self, to: Value, *headings: str) -> Mail:
        return Mail(to, self.value(headings if len(headings) > 1 else headings[0], TEXT, "the heading"))

    def when(self, conditions: Sequence[Condition], then: Clause, otherwise: Clause = None) -> list[Action]:
        """Branches on one or two of the conditions. Where the dial allows no more nesting, `then` is simply done."""
        blocks = [_flat([then]), _flat([otherwise])]
        if max(map(_depth, blocks)) >= self._nesting or not blocks[0]:
            return blocks[0]
        condition, *others = self.dice.shuffled(conditions)
        if others and self._nesting > 1 and self.dice.chance(0.35):
            condition = self.pick(Both, Either)(condition, others[0])
        return [If(condition, *blocks)]

    def unless(self, conditions: Sequence[Condition], then: Clause) -> list[Action]:
        block = _flat([then])
        return block if _depth(block) >= self._nesting else [Unless(self.dice.pick(conditions), block)]

    def compose(
        self,
        *,
        first: Clause = None,
        checks: Sequence[Clause] = (),
        core: Sequence[Clause],
        extras: Sequence[Clause] = (),
        last: Sequence[Clause] = (),
        circumstances: Sequence[Condition] = (),
    ) -> Runbook:
        """A runbook of `first`, some `checks`, all of `core`, some `extras` in any order, and perhaps one of `last`."""
        dice, count = self.dice, self.dice.between(*self._extras)
        checks, extras, last = ([each for each in group if each] for group in (checks, extras, last))
        checked = (
            dice.sample(checks, min(len(checks), dice.pick((0, 1, 1, 2)))) if self.has("authority") else []
        )
        ending = [dice.pick(last)] if last and count and dice.chance(0.4) else []
        chosen = dice.sample(extras, min(len(extras), count - len(ending)))
        return Runbook(
            [*_flat([first]), *self._with_lets(_flat([*checked, *core, *chosen, *ending]))], circumstances
        )

    def _with_lets(self, actions: list[Action]) -> list[Action]:
        used = {part for action in actions for part in action.walk()}
        for name, let in reversed(self._lets.items()):
            if name in used:
                actions = [let, *actions]
                used.update(let.walk())
        return actions

    def _schedule(
        self, title: str, headings: tuple[str, str], type: Type, options: dict[str, Any]
    ) -> Schedule:
        book = self.book
        if title not in book.schedules:
            label = f"the {headings[1].lower()}"
            rows = {key: self.value(tuple(each), type, label) for key, each in options.items()}
            terms = {key: each for key, each in rows.items() if isinstance(each, Term)}
            places: dict[Target, str] = {term: f"the {key} row" for key, term in terms.items()}
            book.schedules[title] = Schedule(
                book.number(title), title, book.draw_owner(), places, headings=headings, rows=terms
            )
            book.publish(book.schedules[title])
        return book.schedules[title]


def _flat(clauses: Iterable[Clause]) -> list[Action]:
    return [action for each in clauses if each for action in ([each] if isinstance(each, Action) else each)]


def _depth(actions: Sequence[Action]) -> int:
    depths = (isinstance(action, If) + _depth(block) for action in actions for block in action.blocks)
    return max(depths, default=0)
