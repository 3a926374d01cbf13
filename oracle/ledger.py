"""How the oracle works the ledger in a browser."""

from collections.abc import Mapping, Sequence
from itertools import count

from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.portal.ledger.postings import Posting, transfer
from workarena_pp.portal.schema import Record
from workarena_pp.steps.desk import PostTransfer
from workarena_pp.steps.ledger import PostEntry, ReadRegister


def read_register(step: ReadRegister, driver: PageDriver) -> Moves:
    if driver.page.path != "list/ledger_account":
        yield from driver.go_to("Ledger > Chart of accounts")
    yield from driver.follow(step.account, f"I open {step.account} to compare it with the statement.")


def post_entry(step: PostEntry, driver: PageDriver) -> Moves:
    return _post(driver, {"Date": str(step.day), "Payee": step.payee}, step.postings)


def post_transfer(step: PostTransfer, driver: PageDriver) -> Moves:
    heading = {"Date": str(step.day), "Payee": step.payee, "Memo": step.memo}
    return _post(driver, heading, transfer(step.amount, debit=step.debit, credit=step.credit))


def set_state(driver: PageDriver, entry: Record, state: str) -> Moves:
    """Voids or restores the entry, whose page must be open."""
    if state == "Void":
        yield from driver.open_dialog(f"Void {entry.name}?", driver.press("Void", f"I void {entry.name}."))
        yield from driver.press("Void", "It is the right entry, so I confirm.")
    yield from driver.press("Restore", f"I restore {entry.name}.")


def _post(driver: PageDriver, heading: Mapping[str, str], postings: Sequence[Posting]) -> Moves:
    yield from driver.be_at("Ledger > New entry", link="New entry", thought="I start a new entry.")
    for label, text in heading.items():
        yield from driver.set(label, text)
    for line in count(1):
        is_wanted = line <= len(postings)
        if not driver.control(f"Line {line} account"):
            if not is_wanted:
                break
            yield from driver.press("Add line", "The entry needs another line.")
        account, amount = postings[line - 1] if is_wanted else ("", 0)
        yield from driver.set(f"Line {line} account", account)
        for side, signed in (("debit", amount), ("credit", -amount)):
            yield from driver.set(f"Line {line} {side}", f"{signed:.2f}" if signed > 0 else "")
    yield from driver.press("Post", "Debits and credits agree, so I post the entry.")
