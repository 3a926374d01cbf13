"""Reaching pages and filling them in."""

import re
from collections.abc import Callable, Sequence

from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.slips import Slips, slip_then_repair
from workarena_pp.oracle.widgets import Widgets
from workarena_pp.portal import menu
from workarena_pp.portal.query import VALUELESS, Query
from workarena_pp.portal.schema import Field, Record, Table
from workarena_pp.steps.intents import Entries


class PageDriver(Widgets):
    def __init__(self, slips: Slips) -> None:
        self.pages_read: list[str] = []
        self._slips = slips

    def open_module(self, module: menu.Module) -> Moves:
        if wrong := self._slips.module(module):
            noticing = f"That was {wrong.path}, which is the wrong module."
            yield from slip_then_repair(self.click_module(wrong), noticing, self.click_module(module))
        else:
            yield from self.click_module(module)

    def go_to(self, path: str, *, link: str = "", thought: str = "") -> Moves:
        """Opens the module with this path, or follows `link` if the page has that shortcut."""
        if link and self.content.find("link", link):
            return self.follow(link, thought)
        return self.open_module(menu.BY_PATH[path])

    def enter(self, field: Field, value: str, typed: str = "") -> Moves:
        shown = self.value_of(field.label)
        wrong = self._slips.value(field, value, shown) if shown != value else None
        yield from self._set_with_slip(
            wrong, field.label, value, lambda each: self.set(field.label, each, typed)
        )

    def open_list(self, table: Table) -> Moves:
        """Opens the table's list, under whatever filter it last had."""
        if self.heading == table.plural:
            return
        trail = self.content.find("navigation", "Breadcrumb")
        if link := trail and trail.find("link", table.plural):
            yield from self.click(link, f"I go back to the {table.plural} list.")
        else:
            yield from self.open_module(menu.list_module(table.name))

    def show_list(self, table: Table, query: Query) -> Moves:
        yield from self.open_list(table)
        applied = self.content.find("group", "Applied")
        clear = self.skin.caption("Clear all")
        chips = [each.name for each in applied.all("StaticText") if each.name != clear] if applied else []
        is_replaced_by_search = query.search and len(chips) == 1 and chips[0].startswith("Search for")
        if applied and not is_replaced_by_search:
            yield from self.click(applied.get("link", clear), "I clear what the list was narrowed to before.")
        if query.search:
            yield from self.search(query.search, f'I search the list for "{query.search}".')
        if query.conditions or query.sort:
            yield from self.build(table, query)

    def open_record(self, record: Record, search: str = "") -> Moves:
        if self.heading == record.name:
            return
        if record.table.name == "ticket" and not self.content.find("link", record.name):
            yield from self.go_to("Self-service > My tickets")
        if not self.content.find("link", record.name):
            yield from self.open_named(record.table, record.name, search)
        else:
            yield from self.follow(record.name, f"I open {record.name}.")

    def open_named(self, table: Table, name: str, search: str = "") -> Moves:
        yield from self.open_list(table)
        if not self.content.find("link", name):
            yield from self.show_list(table, Query(search=search or name))
        yield from self.follow(name, f"I open {name}.")

    def open_new_form(self, table: Table, entries: Entries) -> Moves:
        if self.heading != f"New {table.singular}" and not self.heading.startswith("Choose a"):
            yield from self.open_module(
                next(each for each in menu.BY_SLUG.values() if each.page == f"new/{table.name}")
            )
        if self.heading.startswith("Choose a"):
            field = table[table.chooser]
            choice = next((value for each, value in entries if each is field), str(field.default))
            yield from self.follow(choice, f"The {field.label.lower()} is {choice}.")

    def open_item(self, item: str) -> Moves:
        if not (self.heading == "Service catalog" or self.content.find("searchbox", "Search the catalog")):
            yield from self.open_module(menu.CATALOG)
        yield from self.search(item, f'I search the catalog for "{item}".')
        yield from self.follow(item, f"I open {item}.")

    def open_tab_of(self, field: Field) -> Moves:
        yield from self.open_tab(
            field.tab, f"{field.label} is not on this part of the form, so I open the {field.tab} tab."
        )

    def fill_form(self, table: Table, entries: Entries) -> Moves:
        """Fills the form in its own order, so that each tab opens once and a parent select is set first."""
        for field, value in sorted(entries, key=lambda entry: table.fields.index(entry[0])):
            yield from self.open_tab_of(field)
            # The office suite's requests name colleagues by first name only.
            typed = value.partition(" ")[0] if field.target == "colleague" and not self.at_desk else ""
            yield from self.enter(field, value, typed)

    def open_builder(self) -> Moves:
        button = self.content.get("button", self.skin.caption("Filter and sort"))
        if not button.is_("expanded"):
            yield from self.click(button, "I open the filter and sort panel.")

    def created(self) -> str:
        """The number or name of the record that was just made, as its page gives it."""
        self.expect("", [])
        if order := re.fullmatch(r"Order (REQ[0-9]+)", self.heading):
            return order[1]
        for each in self.content.all("navigation"):
            if each.name.startswith("Views of "):
                return each.name.removeprefix("Views of ")
        raise OracleError(f"The page {self.heading!r} is not that of a new record.")

    def expect(self, text: str, facts: Sequence[str]) -> None:
        """Reads the page, in whose `text` the facts must stand."""
        if (page := self.content.text) not in self.pages_read:
            self.pages_read.append(page)
        for fact in facts:
            if " ".join(fact.split()) not in text:
                raise OracleError(f"The page {self.heading!r} does not show {fact!r}.")

    def expect_row(self, record: Record, facts: Sequence[str]) -> None:
        rows = (row for row in self.content.all("row") if row.find("link", record.name))
        self.expect("".join(row.text for row in rows), facts)

    def build(self, table: Table, query: Query, rows: int = 0) -> Moves:
        """Adds the query to the builder, which has so many conditions already, and runs it."""
        yield from self.open_builder()
        if query.match == "any" and len(query.conditions) > 1:
            yield from self.pick("Match", "Any condition (OR)")
        for number, condition in enumerate(query.conditions, rows + 1):
            yield from self.press("Add condition", f"I add a row for: {condition.describe(table)}.")
            yield from self._pick_field(f"Condition {number} field", table[condition.field])
            yield from self.pick(f"Condition {number} operator", condition.operator)
            if condition.operator not in VALUELESS:
                yield from self.set(f"Condition {number} value", condition.value)
        for number, key in enumerate(query.sort, 1):
            yield from self.press("Add sort key", f"I add a row to sort by {key.describe(table)}.")
            yield from self._pick_field(f"Sort key {number} field", table[key.field])
            yield from self.pick(f"Sort key {number} direction", key.direction)
        yield from self.press("Run", "The rows are complete, so I run them.")

    def _pick_field(self, label: str, field: Field) -> Moves:
        right, shown = self.skin.label(field.label), self.value_of(label)
        offered = [each.name for each in self.options(label)[1:] if not each.is_("disabled")]
        wrong = self._slips.neighbour(offered, right, shown)
        yield from self._set_with_slip(wrong, label, right, lambda each: self.pick(label, each))

    def _set_with_slip(
        self, wrong: str | None, label: str, right: str, set_to: Callable[[str], Moves]
    ) -> Moves:
        if wrong is None:
            return set_to(right)
        return slip_then_repair(set_to(wrong), f'{label} shows "{wrong}", which is a mistake.', set_to(right))
