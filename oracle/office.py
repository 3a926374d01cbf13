"""How the oracle works the office applications in a browser."""

from collections.abc import Mapping

from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.office.finder import CRITERIA
from workarena_pp.portal.schema import Record
from workarena_pp.steps.desk import SendMail
from workarena_pp.steps.intents import Entries, Find
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic

SEARCH_MODULES = {
    "email": "Mail > Inbox",
    "event": "Calendar > Agenda",
    "project_task": "Projects > All boards",
    "customer": "CRM > Accounts",
}


def search(driver: PageDriver, table: str, criteria: Mapping[str, object]) -> Moves:
    yield from driver.be_at(SEARCH_MODULES[table])
    wanted = {each: str(criteria.get(each.name, "")) for each in CRITERIA[table]}
    if all(driver.page.arguments.get(each.name, "") == text for each, text in wanted.items()):
        return
    for criterion, text in wanted.items():
        # A skin may show "Any" as an empty box.
        if text or driver.value_of(criterion.label) not in ("", "Any"):
            yield from driver.set(criterion.label, text or ("Any" if criterion.field(table).choices else ""))
    yield from driver.press("Search", "I run the search.")


def find(intent: Find, driver: PageDriver) -> Moves:
    yield from search(driver, intent.table, intent.criteria)
    yield from driver.turn_page(
        from_start=driver.is_start_unseen, thought="There are more, so I turn the page."
    )


def open_message(driver: PageDriver, message: Record) -> Moves:
    if driver.is_at(message):
        return
    is_conversation = driver.page.path.startswith("record/email/")
    if link := driver.link_to(record_path(message)):
        yield from driver.click(
            link, f"I open {message.name}{', which is in the same conversation' * is_conversation}."
        )
    if is_conversation:
        yield from driver.follow("Mail", "I go back to the messages.")
    yield from search(driver, "email", {"words": message.name, "folder": message["folder"]})
    raise OracleError(f"The search does not find {message.name}.")


def write(step: Mail | SendMail, driver: PageDriver) -> Moves:
    """Writes the message, but does not send it."""
    original = step.original if isinstance(step, Mail) else None
    forwards = isinstance(step, Mail) and step.forwards
    if original is None:
        yield from driver.be_at("Mail > Compose", link="Compose", thought="I start a new message.")
    elif driver.page.path != f"mail/{(verb := 'Forward' if forwards else 'Reply').lower()}/{original.id}":
        yield from open_message(driver, original)
        yield from driver.follow(verb, f"I choose {verb}.")
    if original is None or forwards:
        yield from _address(driver, step.text("correspondent"))
    if original is None:
        yield from driver.set("Subject", step.text("subject"))
    yield from driver.set("Body", step.text("body"))


def send(step: Mail | SendMail, driver: PageDriver) -> Moves:
    yield from write(step, driver)
    chooser = driver.content.find("button", "Attachment")
    is_uploaded = chooser and any(each.name == chooser.value for each in all_files(driver.portal.store))
    if is_uploaded or any(each.is_("checked") for each in driver.content.all("checkbox")):
        raise OracleError("The message has an attachment that nobody asked for.")
    yield from driver.press("Send", "The message is as requested, so I send it.")


def card_button(driver: PageDriver, record: Record, entries: Entries) -> str | None:
    """The button on screen that makes this change in one click, if a board shows one."""
    button = f"Move {record.name} to {entries[0][1]}"
    is_move = [field.name for field, _ in entries] == ["stage"] and driver.page.path == "boards"
    return button if is_move and driver.content.find("button", button) else None


def save_plot(driver: PageDriver, entries: Entries) -> Moves:
    yield from driver.be_at("Analytics > New plot", link="New plot", thought="I open the plot builder.")
    for field, text in entries:
        yield from driver.set(field.label, text)
    yield from driver.press("Save plot", "The plot is as requested, so I save it.")


def read_traffic(step: ReadTraffic, driver: PageDriver) -> Moves:
    yield from driver.be_at("Analytics > Traffic")
    yield from driver.set("First day", str(step.first))
    yield from driver.set("Last day", str(step.last))
    yield from driver.press("Search", "I show that period.")


def _address(driver: PageDriver, to: str) -> Moves:
    """Fills To in. An office request gives a colleague's first name only, by which they are picked."""
    if driver.value_of("To") == to:
        return
    if to.endswith("@norvale.example") and not driver.portal.site.has_desk:
        yield from driver.set("To", to.partition("@")[0].replace(".", " ").title(), typed=first_name_in(to))
    else:
        yield from driver.fill(
            driver.content.get(("combobox", "textbox"), "To"), to, f"I address it to {to}."
        )
