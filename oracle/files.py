"""How the oracle works with files in a browser."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from workarena_pp.common.calls import parse_call
from workarena_pp.oracle.lists import show_list
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.office import open_message, write
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.files.cabinet import File, all_files
from workarena_pp.portal.files.importer import SheetRow, rows_of
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.organization import USER
from workarena_pp.steps.files import CorrectRow, ImportSheet, MailExport, ReadMailedFile, attached
from workarena_pp.steps.values import texts

IMPORTER = "Files > Import users"


class Uploader(Protocol):
    """What `by_path` needs of BrowserGym's task."""

    stable_address: bool

    @property
    def files_dir(self) -> Path | None: ...


def read_attachment(step: ReadMailedFile, driver: PageDriver) -> Moves:
    message, name = step.message, attached(step.message).name
    if driver.page.path != f"mail/attachment/{message.id}":
        yield from open_message(driver, message)
        link = driver.content.get("article", message.name).get("link", name)
        yield from driver.click(link, f"I open the attachment {name}.")


def mail_export(step: MailExport, driver: PageDriver) -> Moves:
    name = _saved_as(driver, step.file(driver.portal))
    if not name:
        yield from show_list(driver, TABLES[step.rows.table], step.rows.query)
        yield from driver.press("Export CSV", "The list shows the right records, so I export it.")
    yield from _noting_the_name(driver, name, write(step, driver))
    yield from _upload(driver, "Attachment", name)
    yield from driver.press("Send", "The export is attached, so I send the message.")


def import_sheet(step: ImportSheet, driver: PageDriver) -> Moves:
    name = _saved_as(driver, attached(step.message))
    if not name:
        yield from read_attachment(ReadMailedFile(step.message), driver)
        yield from driver.press("Save to Files", "Uploads come from Files, so I save the sheet there.")
    yield from _noting_the_name(driver, name, driver.be_at(IMPORTER))
    if driver.value_of("Dates like 04/05/2025") not in ("", "Reject the row"):
        raise OracleError("The importer has been told how to read dates, which nobody asked for.")
    yield from _upload(driver, "Sheet", name)
    yield from driver.press("Import", "I start the import.")


def rejected_row(step: CorrectRow, driver: PageDriver) -> tuple[Record, SheetRow] | None:
    """The import in which this hire's row still waits, and that row."""
    store = driver.portal.store
    for batch in store.select("import"):
        for row in rows_of(store, batch):
            if row.number == step.row and row.causes and row.cells["last_name"] == step.values["last_name"]:
                return batch, row
    return None


def correct_row(step: CorrectRow, driver: PageDriver, batch: Record, row: SheetRow) -> Moves:
    if driver.page.path != (path := f"record/import_row/{row.id}"):
        if link := driver.link_to(path):
            yield from driver.click(link, f"I open row {step.row}, which was rejected.")
        if link := driver.link_to(record_path(batch)):
            yield from driver.click(link, f"I open the import of {batch['file']}.")
        yield from driver.go_to(IMPORTER)
    yield from driver.fill_form([USER[name] for name in row.cells], texts(step.entries()), row.cells)
    yield from driver.press("Import row", "The cell is corrected, so I import the row.")


def by_path(action: str, task: Uploader) -> str:
    """The action with an upload's name replaced by its path, where an unmodified `BrowserEnv` needs that."""
    call = parse_call(action)
    if task.stable_address or not (call and call.name == "upload_file" and (folder := task.files_dir)):
        return action
    bid, name = call.args
    return f"upload_file({bid!r}, {str(folder / str(name))!r})"


def _saved_as(driver: PageDriver, file: File) -> str:
    """The name under which Files holds this content, if it does."""
    return next((each.name for each in all_files(driver.portal.store) if each.content == file.content), "")


def _noting_the_name(driver: PageDriver, name: str, moves: Moves) -> Moves:
    """The moves, with the file's name added to a thought on its own page, as no other page gives it."""
    for move in moves:
        yield (
            replace(move, thought=f"It is saved as {name}. {move.thought}")
            if driver.heading == name
            else move
        )


def _upload(driver: PageDriver, label: str, name: str) -> Moves:
    chooser = driver.content.get("button", label)
    if chooser.value != name:
        yield Move(f"upload_file({chooser.bid!r}, {name!r})", f"I upload {name} from Files.", chooser.bid)
