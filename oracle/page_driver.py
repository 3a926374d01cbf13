"""Reaching pages and filling them in."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from workarena_pp.oracle.hidden_tabs import HiddenTabs
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page import Page
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.slips import Slips, neighbours, wrong_values
from workarena_pp.oracle.widgets import Widgets, shown_in
from workarena_pp.portal import menu
from workarena_pp.portal.schema import Field, InvalidValue, Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.inventory import CATALOG_ITEM
from workarena_pp.steps.intents import Entries


class PageDriver(Widgets):
    def __init__(self, portal: Portal, page: Page, slips: Slips, hidden_tabs: HiddenTabs) -> None:
        super().__init__(portal, page)
        self._slips, self._hidden_tabs = slips, hidden_tabs
        self.is_start_unseen = True
        """Whether the first row of the list being read has yet to be shown."""

    def open_module(self, module: menu.Module) -> Moves:
        return self._or_slip(
            module.path,
            self._slips.modules_beside(module),
            lambda path: self.click_module(menu.BY_PATH[path]),
            "That was {}, which is the wrong module.",
        )

    def go_to(self, path: str, *, link: str = "", thought: str = "") -> Moves:
        """Opens the module with this path, or follows `link` if the page has that shortcut."""
        if link and self.content.find("link", link):
            return self.follow(link, thought)
        return self.open_module(menu.BY_PATH[path])

    def be_at(self, path: str, *, link: str = "", thought: str = "") -> Moves:
        """Goes to the module as `go_to` does, unless its page is open already."""
        if self.page.path != menu.BY_PATH[path].page.partition("?")[0]:
            yield from self.go_to(path, link=link, thought=thought)

    def search_everything(self, text: str) -> Moves:
        if self.page.path != "search" or self.page.arguments.get("q") != text:
            form = self.screen.get("search", "Everything")
            yield from self.search(text, f'I search everything for "{text}".', form)
        raise OracleError(f'The search does not lead to "{text}".')

    def open_new_form(self, table: Table, entries: Entries) -> Moves:
        if self.page.path != f"new/{table.name}":
            yield from self.open_module(
                next(each for each in menu.BY_SLUG.values() if each.page == f"new/{table.name}")
            )
        if self.heading.startswith("Choose a"):
            field = table[table.chooser]
            choice = next((value for each, value in entries if each is field), str(field.default))
            yield from self.follow(choice, f"The {field.label.lower()} is {choice}.")

    def open_item(self, item: str) -> Moves:
        (id,) = self.portal.store.named(CATALOG_ITEM.name, item)
        if self.page.path == (path := f"catalog/item/{id}"):
            return
        if link := self.link_to(path):
            yield from self.click(link, f"I open {item}.")
        if not self.content.find("searchbox", "Search the catalog"):
            yield from self.open_module(menu.CATALOG)
        if self.page.arguments.get("q") == item:
            raise OracleError(f"The catalog's search does not find {item}.")
        yield from self.search(item, f'I search the catalog for "{item}".')

    def open_tab_of(self, field: Field) -> Moves:
        yield from self.open_tab(
            field.tab, f"{field.label} is not on this part of the form, so I open the {field.tab} tab."
        )

    def fill_form(self, fields: Sequence[Field], entries: Entries, untouched: Mapping[str, str]) -> Moves:
        """Goes through the form in its own order, so that each tab opens once and a parent select is set first.

        A field that has no entry is made to hold its `untouched` text, in case something else was typed into it.
        """
        wanted = {field.name: text for field, text in entries}
        form = self.page.form if self.page.has_dom else self._form_as_seen(fields, untouched)
        for field in fields:
            is_stray = field.name not in wanted
            if is_stray and (field.name not in form or field.name not in untouched):
                continue
            text = untouched[field.name] if is_stray else wanted[field.name]
            if not self.control(field.label):
                if _means(field, form.get(field.name), text):
                    continue
                yield from self.open_tab_of(field)
            for move in self.enter(field, text, is_stray=is_stray):
                yield (
                    replace(move, thought=f"{field.label} was not to be changed. {move.thought}")
                    if is_stray
                    else move
                )

    def enter(self, field: Field, value: str, *, is_stray: bool = False) -> Moves:
        shown = self.value_of(field.label)
        if _means(field, shown, value):
            return self.set(field.label, shown)
        # The office suite's requests name colleagues by first name only.
        is_short = field.target == "colleague" and not (self.portal.site.has_desk or is_stray)
        return self._or_slip(
            value,
            [] if is_stray else [each for each in wrong_values(field, value) if each != shown],
            lambda each: self.set(field.label, each, each.partition(" ")[0] if is_short else ""),
            f'{field.label} shows "{{}}", which is a mistake.',
        )

    def pick_field(self, label: str, field: Field) -> Moves:
        right, shown = self.skin.label(field.label), self.value_of(label)
        offered = [each.name for each in self.options(label)[1:] if not each.is_("disabled")]
        wrong = [each for each in neighbours(offered, right) if each != shown]
        return self._or_slip(
            right, wrong, lambda each: self.pick(label, each), f'{label} shows "{{}}", which is a mistake.'
        )

    def open_builder(self) -> Moves:
        button = self.content.get("button", self.skin.caption("Filter and sort"))
        if not button.is_("expanded"):
            yield from self.click(button, "I open the filter and sort panel.")

    def is_at(self, record: Record, *views: str) -> bool:
        """Whether the page is one of these views of the record, or else its own page."""
        return any(
            self.page.path == f"{view}/{record.table.name}/{record.id}" for view in views or ["record"]
        )

    def _form_as_seen(self, fields: Sequence[Field], untouched: Mapping[str, str]) -> dict[str, str | None]:
        """What each control that can be changed holds, by its field's name. None where it has to be looked at."""
        form: dict[str, str | None] = {}
        closed = [each.name for each in self.scope.all("tab") if not each.is_("selected")]
        for field in fields:
            panel = self._hidden_tabs.panels.get(field.tab) if field.tab in closed else self.scope
            if panel is None:
                form[field.name] = untouched.get(field.name) if self._hidden_tabs.are_as_loaded else None
            elif (
                (node := self.control(field.label, panel))
                and node.role != "note"
                and not node.is_("disabled")
            ):
                form[field.name] = shown_in(node)
        return form

    def _or_slip(
        self, right: str, wrong: Sequence[str], reach: Callable[[str], Moves], noticing: str
    ) -> Moves:
        """The move towards what is right, or now and then towards something wrong, where the two part."""
        move = next(reach(right), None)
        if move is None:
            return
        do_part = wrong and self._slips.left and next(reach(wrong[0]), move).action != move.action
        if do_part and (slip := self._slips.among(wrong, place=(noticing, right))):
            yield replace(next(reach(slip)), noticing=noticing.replace("{}", slip))
        yield move


def _means(field: Field, shown: str | None, text: str) -> bool:
    with suppress(InvalidValue):
        return shown is not None and field.parse(shown) == field.parse(text)
    return False
