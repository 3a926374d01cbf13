"""How the oracle works the office applications in a browser."""

from collections.abc import Mapping

from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import Node
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.office.finder import CRITERIA
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.office import METRICS
from workarena_pp.steps.intents import Entries, Find
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic

SEARCH_PAGES = {
    "email": ("Mail", "Mail > Inbox"),
    "event": ("Agenda", "Calendar > Agenda"),
    "project_task": ("Boards", "Projects > All boards"),
    "customer": ("Accounts", "CRM > Accounts"),
}
"""The heading and the module of each table's search."""


def entry_of(driver: PageDriver, record: Record) -> Node | None:
    """The record's row or card among the results on screen."""
    if driver.heading != SEARCH_PAGES[record.table.name][0]:
        return None
    return next((each for each in driver.content.all(("row", "listitem")) if record.name in each.text), None)


def search(driver: PageDriver, table: str, criteria: Mapping[str, object]) -> Moves:
    heading, module = SEARCH_PAGES[table]
    if driver.heading != heading:
        yield from driver.go_to(module)
    changed = False
    for criterion in CRITERIA[table]:
        unset = "Any" if criterion.field(table).choices else ""
        # The modern skin shows "Any" as an empty box.
        if criterion.name not in criteria and not driver.value_of(criterion.label):
            continue
        for move in driver.set(criterion.label, str(criteria.get(criterion.name, unset))):
            changed = True
            yield move
    if changed:
        yield from driver.press("Search", "I run the search.")


def open_entry(driver: PageDriver, record: Record) -> Moves:
    if record.table.name == "email" and driver.content.find("link", "Reply"):
        if driver.content.get("article").name == record.name:
            return
        if link := driver.content.find("link", f"Open {record.name}"):
            yield from driver.click(link, f"I open {record.name}, which is in the same conversation.")
            return
        yield from driver.follow("Mail", "I go back to the messages.")
    if not entry_of(driver, record):
        folder = {"folder": record["folder"]} if record.table.name == "email" else {}
        yield from search(driver, record.table.name, {"words": record.name, **folder})
    entry = entry_of(driver, record) or driver.content.get("row", record.name)
    yield from driver.click(entry.get("link"), f"I open {record.name}.")


def address(driver: PageDriver, to: str) -> Moves:
    """Fills To in. A colleague is picked by first name, which is all that a request gives."""
    if to.endswith("@norvale.example"):
        name = to.partition("@")[0].replace(".", " ").title()
        yield from driver.set("To", name, typed=first_name_in(to))
    else:
        yield from driver.set("To", to)


def write(step: Mail, driver: PageDriver) -> Moves:
    """Writes the message, but does not send it."""
    if step.original is None:
        yield from driver.go_to("Mail > Compose", link="Compose", thought="I start a new message.")
    else:
        yield from open_entry(driver, step.original)
        verb = "Forward" if step.forwards else "Reply"
        yield from driver.follow(verb, f"I choose {verb}.")
    if step.original is None or step.forwards:
        yield from address(driver, step.text("correspondent"))
    if step.original is None:
        yield from driver.set("Subject", step.text("subject"))
    yield from driver.set("Body", step.text("body"))


def find(intent: Find, driver: PageDriver) -> Moves:
    yield from search(driver, intent.table, intent.criteria)
    unseen = list(intent.records)
    while True:
        driver.expect("", [])
        unseen = [record for record in unseen if not entry_of(driver, record)]
        if not unseen:
            return
        yield from driver.follow("Next", "There are more, so I turn the page.")


def send(step: Mail, driver: PageDriver) -> Moves:
    yield from write(step, driver)
    yield from driver.press("Send", "The message is as requested, so I send it.")


def card_button(driver: PageDriver, record: Record, entries: Entries) -> str | None:
    """The button on screen that makes this change in one click, if a board shows one."""
    button = f"Move {record.name} to {entries[0][1]}"
    is_move = [field.name for field, _ in entries] == ["stage"]
    return button if is_move and driver.content.find("button", button) else None


def save_plot(driver: PageDriver, entries: Entries) -> Moves:
    yield from driver.go_to("Analytics > New plot", link="New plot", thought="I open the plot builder.")
    for field, text in entries:
        yield from driver.set(field.label, text)
    yield from driver.press("Save plot", "The plot is as requested, so I save it.")


def read_traffic(step: ReadTraffic, driver: PageDriver) -> Moves:
    if driver.heading != "Traffic":
        yield from driver.go_to("Analytics > Traffic")
    yield from driver.set("First day", str(step.first))
    yield from driver.set("Last day", str(step.last))
    yield from driver.press("Search", "I show that period.")
    whole = next(row for row in driver.content.all("row") if "Whole period" in row.text)
    figures = dict(zip(METRICS, (cell.name for cell in whole.all(("cell", "gridcell"))[1:]), strict=True))
    for metric, total in step.totals.items():
        driver.expect(f"({figures[metric]})", [f"({total})"])
