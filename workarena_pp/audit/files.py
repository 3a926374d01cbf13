"""The steps with files and the ledger, as the audit sees them: their mistakes, and the facts that they need."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial

from workarena_pp.audit import mistakes
from workarena_pp.audit.mistakes import Do, Named
from workarena_pp.portal.ledger.journal import account_names
from workarena_pp.portal.ledger.postings import Posting
from workarena_pp.portal.query import where
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.organization import USER
from workarena_pp.scenario import Step, perform
from workarena_pp.tasks.l1.steps import Create, Filter
from workarena_pp.tasks.l2.office.file_steps import Hire, ImportSheet, MailExport, ReadAttachment
from workarena_pp.tasks.l2.office.ledger_steps import PostEntry, ReadRegister

CENT = Decimal("0.01")


def with_wrong_value(step: Step, store: Store) -> Named:
    """Beyond those of the common steps that these extend."""
    if isinstance(step, PostEntry):
        yield from _misposted(step, store)
    elif isinstance(step, MailExport):
        yield "no attachment", Create(step.table, step.values)
        yield "another list", replace(step, rows=Filter("vendor", ()))
        for name, rows in mistakes.with_wrong_value(step.rows, store, has_rules=False):
            assert isinstance(rows, Filter)
            yield name, replace(step, rows=rows)
    elif isinstance(step, ImportSheet):
        for hire in step.hires:
            yield f"{hire.name} deleted", Do(partial(_import_spoiling, step, hire, ""))
        for name in step.hires[0].values:
            yield f"{USER[name].label} edited", Do(partial(_import_spoiling, step, step.hires[0], name))


def undoing(step: Step) -> Step | None:
    return _scaled(step, -1, Decimal(0)) if isinstance(step, PostEntry) else None


def facts_used(step: Step) -> Iterator[list[str]]:
    if isinstance(step, ReadAttachment | ImportSheet):
        yield [step.message.name]
    elif isinstance(step, ReadRegister):
        # The chart of accounts gives the rest of the name.
        yield [step.account.rpartition(":")[2]]
    elif isinstance(step, PostEntry):
        yield from ([str(step.day)], [step.payee])
        for account, amount in step.postings:
            yield from ([account], [f"{abs(amount):.2f}"])


def _misposted(step: PostEntry, store: Store) -> Named:
    yield "a day early", replace(step, day=step.day - timedelta(days=1))
    yield "sides swapped", _scaled(step, -1, Decimal(0))
    yield "a cent more", _scaled(step, 1, CENT)
    yield "twice", Do(partial(perform, [step, step]))
    names = account_names(store)
    for at, posting in enumerate(step.postings):
        neighbor = posting._replace(account=names[names.index(posting.account) - 1])
        postings = [*step.postings[:at], neighbor, *step.postings[at + 1 :]]
        yield f"account of line {at + 1}", replace(step, postings=postings)


def _scaled(step: PostEntry, factor: int, more: Decimal) -> PostEntry:
    postings = [
        Posting(account, factor * amount + more.copy_sign(amount)) for account, amount in step.postings
    ]
    return replace(step, postings=postings)


def _import_spoiling(step: ImportSheet, hire: Hire, field: str, portal: Portal) -> None:
    """Imports the sheet, then changes that field of the hire, or without one deletes the hire."""
    step.perform(portal)
    (id,) = portal.store.ids("user", where(name=hire.name))
    if field:
        wrong = mistakes.other_value(portal.store, USER[field], hire.values[field])
        portal.store.update("user", id, {field: wrong}, by=portal.user_name)
    else:
        portal.store.delete("user", id)
