"""Business rules that run on a save: their wording, what they do, and how their result is handled."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.store import Change, Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Update
from workarena_pp.tasks.runbooks.part import MONEY, Ref, label_of, spell

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.work import Work

Cells = Mapping[str, Any]
PriceOf = Callable[[str], Any]


class SaveRule(ABC):
    name: str

    @property
    @abstractmethod
    def words(self) -> str:
        """The handbook's text on what the rule does and what the desk does about it."""

    @abstractmethod
    def effect(self, store: Store, save: Change) -> Cells:
        """The cells that the rule sets on the record that was just saved, or none if it does not run."""

    def after_creation(self, work: "Work", table: str, values: Cells) -> Cells:
        """What must be set on a record that has just been created with these values."""
        return {}

    def after_update(self, work: "Work", ref: Ref, changed: Cells) -> None:
        """Deals with the result of a save that has just changed these fields."""
        return None


@dataclass(frozen=True)
class Hold(SaveRule):
    """Holds up a new record by changing one field, until the desk puts that back and gives it a state."""

    name: str
    table: str
    occasion: str
    test: Callable[[Cells, PriceOf], bool]
    finding: Callable[[Cells, PriceOf], str]
    """Words, for the oracle, the values that `test` looks at."""
    field: str
    held: str | None
    state: str
    optional: str = ""
    """The field that `test` looks at, if a procedure may leave it at a default that the oracle has not seen."""

    @property
    def words(self) -> str:
        label = label_of(self.table, self.field)
        effect = f'sets its {label} to "{self.held}"' if self.held else f"clears its {label}"
        return (
            f"When {self.occasion}, the rule {effect}. Give that field the value that it would have had "
            f'without the rule, and set the State to "{self.state}".'
        )

    def effect(self, store: Store, save: Change) -> Cells:
        def price_of(item: str) -> Any:
            record = store.get_named("catalog_item", item)
            return record and record["price"]

        is_new = save.before is None and save.record.table.name == self.table
        return {self.field: self.held} if is_new and self.test(save.record, price_of) else {}

    def after_creation(self, work: "Work", table: str, values: Cells) -> Cells:
        if table != self.table:
            return {}
        cells = {each.name: each.initial for each in TABLES[table].fields} | dict(values)

        def price_of(item: str) -> Any:
            return work.reader.cell(Ref("catalog_item", item), "price")

        work.think('The rule "{}" runs when {}.', self.name, self.occasion)
        runs = self.test(cells, price_of)
        outcome = "will run, and a second save must follow" if runs else "will not run"
        if self.optional and self.optional not in values:
            work.think(
                "The step leaves that field at its default, so the saved record will show whether it has run."
            )
        else:
            work.think('Here {}, so "{}" {}.', self.finding(cells, price_of), self.name, outcome)
        if not work.choose("cascade", runs, naive=False, wary=True):
            return {}
        return {self.field: cells[self.field], "state": self.state}


@dataclass(frozen=True)
class Reassignment(SaveRule):
    name: str = "New group"

    @property
    def words(self) -> str:
        return (
            "When the Assignment group of an existing incident, problem or change is changed, and the record has "
            'someone in "Assigned to", the rule clears that field. Assign the record to the Lead of its new group. '
            'Where the procedure itself sets "Assigned to" on that record, its value holds instead.'
        )

    def effect(self, store: Store, save: Change) -> Cells:
        is_moved = save.before and save.record.table.name in ASSIGNED and "assignment_group" in save.fields
        return {"assigned_to": None} if is_moved and save.record["assigned_to"] else {}

    def after_update(self, work: "Work", ref: Ref, changed: Cells) -> None:
        if ref.table not in ASSIGNED or not changed.get("assignment_group"):
            return
        runs, is_prescribed = bool(work.field(ref, "assigned_to")), (ref, "assigned_to") in work.edits
        template = '{} had {} in "Assigned to" when its group changed, so the rule "{}" {}.'
        outcome = "has cleared that field" if runs else "has not run"
        work.think(template, ref, "someone" if runs else "nobody", self.name, outcome)
        if runs and is_prescribed:
            work.think("The procedure itself names the assignee of {}, so I put that one back.", ref)
        elif runs:
            work.think("So {} goes to the Lead of {}.", ref, changed["assignment_group"])
        if work.choose("cascade", runs, naive=False, wary=runs or not is_prescribed):
            assignee = work.edits.get((ref, "assigned_to")) or work.field(changed["assignment_group"], "lead")
            why = f'The rule "{self.name}" has cleared "Assigned to", which is to be {assignee}.'
            work.edits[ref, "assigned_to"], work.has_set_off_a_rule = assignee, True
            work.reader.write(
                ref.table, Update(work.reader.record(ref), {"assigned_to": str(assignee)}, why=why)
            )
        elif runs:
            work.edits[ref, "assigned_to"] = None


ASSIGNED = ("incident", "problem", "change")


def draw_save_rules(dice: Dice) -> list[SaveRule]:
    """Draws three of the four rules, with their limits."""
    worth, amount = dice.between(100, 900, 50), dice.between(100, 300, 50)
    urgencies = dice.sample(TABLES["incident"]["urgency"].choices, 2)

    def is_large_order(cells: Cells, price_of: PriceOf) -> bool:
        return bool(Decimal(str(price_of(cells["item"]) or 0)) * cells["quantity"] > worth)

    def order_value(cells: Cells, price_of: PriceOf) -> str:
        price, quantity = Decimal(str(price_of(cells["item"]) or 0)), cells["quantity"]
        return f"Quantity times Price is {quantity} x ${price:,.2f} = ${price * quantity:,.2f}"

    rules: list[SaveRule] = [
        Hold(
            name="Large order",
            table="request",
            occasion="a catalog order is placed whose Quantity times the item's Price is more than "
            + spell(worth, MONEY),
            test=is_large_order,
            finding=order_value,
            field="shipping",
            held="Pickup",
            state="Approved",
        ),
        Hold(
            name="Large claim",
            table="expense",
            occasion=f"an expense line is created with an Amount of more than {spell(amount, MONEY)}",
            test=lambda cells, _: Decimal(str(cells["amount"] or 0)) > amount,
            finding=lambda cells, _: f"the Amount is ${Decimal(str(cells['amount'] or 0)):,.2f}",
            field="category",
            held=None,
            state="Approved",
        ),
        Hold(
            name="Triage",
            table="incident",
            occasion=f'an incident is created with the Urgency "{min(urgencies)}" or "{max(urgencies)}"',
            test=lambda cells, _: cells["urgency"] in urgencies,
            finding=lambda cells, _: f'the Urgency is "{cells["urgency"]}"',
            field="assignment_group",
            held=None,
            state="In progress",
            optional="urgency",
        ),
        Reassignment(),
    ]
    return dice.sample(rules, 3)
