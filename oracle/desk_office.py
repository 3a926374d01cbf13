"""How the oracle writes mail and posts to the ledger at the desk."""

from workarena_pp.oracle.driver import PageDriver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.skills import do
from workarena_pp.steps.desk import PostTransfer, SendMail


@do.register
def _send_mail(step: SendMail, driver: PageDriver) -> Moves:
    yield from driver.go_to("Mail > Compose", link="Compose", thought="I start a new message.")
    to, address = driver.content.get(("combobox", "textbox"), "To"), step.text("correspondent")
    # A whole address needs no suggestion or look-up.
    yield Move(f"fill({to.bid!r}, {address!r})", f"I address it to {address}.")
    yield from driver.set("Subject", step.text("subject"))
    yield from driver.set("Body", step.text("body"))
    yield from driver.press("Send", "The message is complete, so I send it.")


@do.register
def _post_transfer(step: PostTransfer, driver: PageDriver) -> Moves:
    yield from driver.go_to("Ledger > New entry", link="New entry", thought="I start a new entry.")
    for label, text in (("Date", str(step.day)), ("Payee", step.payee), ("Memo", step.memo)):
        yield from driver.set(label, text)
    for line, (side, account) in enumerate((("debit", step.debit), ("credit", step.credit)), 1):
        yield from driver.set(f"Line {line} account", account)
        yield from driver.set(f"Line {line} {side}", f"{step.amount:.2f}")
    yield from driver.press("Post", "Debits and credits agree, so I post the entry.")
