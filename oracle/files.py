"""How the oracle works with files and the ledger."""

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.office import open_entry, write
from workarena_pp.oracle.skills import do
from workarena_pp.portal.tables.organization import USER
from workarena_pp.steps.files import CorrectRow, ImportSheet, MailExport, ReadAttachment, attached
from workarena_pp.steps.ledger import PostEntry, ReadRegister
from workarena_pp.steps.values import shown


@do.register
def _read_attachment(step: ReadAttachment, driver: PageDriver) -> Moves:
    message, file = step.message, attached(step.message)
    yield from open_entry(driver, message)
    link = driver.content.get("article", message.name).get("link", file.name)
    yield from driver.click(link, f"I open the attachment {file.name}.")
    driver.expect(driver.content.text, [cell for row in read_rows(file.content) for cell in row.cells])


def _name_in_files(driver: PageDriver) -> str:
    """The name of the file just saved, as its page gives it."""
    driver.expect(driver.content.text, [f"Saved to Files as {driver.heading}."])
    return driver.heading


def _upload(driver: PageDriver, label: str, name: str) -> Moves:
    chooser = driver.content.get("button", label)
    yield Move(f"upload_file({chooser.bid!r}, {name!r})", f"I upload {name} from Files.")


@do.register
def _mail_export(step: MailExport, driver: PageDriver) -> Moves:
    yield from driver.press("Export CSV", "The list shows the right records, so I export it.")
    name = _name_in_files(driver)
    yield from write(step, driver)
    yield from _upload(driver, "Attachment", name)
    yield from driver.press("Send", "The export is attached, so I send the message.")


@do.register
def _import_sheet(step: ImportSheet, driver: PageDriver) -> Moves:
    yield from driver.press("Save to Files", "Uploads come from Files, so I save the sheet there.")
    name = _name_in_files(driver)
    yield from driver.go_to("Files > Import users")
    yield from _upload(driver, "Sheet", name)
    yield from driver.press("Import", "I start the import.")
    driver.expect(driver.content.text, [f"Imported {len(step.hires)} of"])


@do.register
def _correct_row(step: CorrectRow, driver: PageDriver) -> Moves:
    yield from driver.follow(f"Correct row {step.row}", f"I open row {step.row}, which was rejected.")
    for name, wanted in step.corrections.items():
        yield from driver.set(USER[name].label, shown(USER[name], wanted))
    yield from driver.press("Import row", "The cell is corrected, so I import the row.")


@do.register
def _read_register(step: ReadRegister, driver: PageDriver) -> Moves:
    yield from driver.go_to("Ledger > Chart of accounts")
    yield from driver.follow(step.account, f"I open {step.account} to compare it with the statement.")
    for entry in step.entries:
        driver.expect_row(entry, [entry["date"], entry.show("amount")])


@do.register
def _post_entry(step: PostEntry, driver: PageDriver) -> Moves:
    yield from driver.go_to("Ledger > New entry", link="New entry", thought="I start a new entry.")
    yield from driver.set("Date", str(step.day))
    yield from driver.set("Payee", step.payee)
    for line, (account, amount) in enumerate(step.postings, 1):
        if not driver.control(f"Line {line} account"):
            yield from driver.press("Add line", "The entry needs another line.")
        yield from driver.set(f"Line {line} account", account)
        yield from driver.set(f"Line {line} {'debit' if amount > 0 else 'credit'}", f"{abs(amount):.2f}")
    yield from driver.press("Post", "Debits and credits agree, so I post the entry.")
