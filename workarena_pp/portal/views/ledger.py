"""The ledger: balances, an account's register, entries and the posting form. The journal is an ordinary list."""

from decimal import Decimal

from flask import abort, render_template, request
from werkzeug import Response

from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.clock import MONTHS
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.beancount import as_beancount
from workarena_pp.portal.ledger.postings import Posting, decode, dollars
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.fields import money
from workarena_pp.portal.tables.ledger import ACCOUNT, ENTRY
from workarena_pp.portal.views.common import Page, current, go_to, record_shown
from workarena_pp.portal.views.files import saved
from workarena_pp.portal.views.forms import posted
from workarena_pp.portal.views.office import office_pages

pages = office_pages("ledger")
pages.add_app_template_filter(dollars)
Line = tuple[str, str, str]
"""Account, debit and credit, as typed."""
BLANK: Line = ("", "", "")
MOST_LINES = 20


@pages.get(f"/list/{ACCOUNT.name}")
def accounts() -> str:
    store = current().store
    return render_template(
        "ledger_accounts.html", accounts=store.select(ACCOUNT.name), balances=journal.balances(store)
    )


@pages.get(f"/record/{ACCOUNT.name}/<id>")
def register(id: str) -> str:
    account = record_shown(ACCOUNT, id)
    months: dict[str, list[journal.Movement]] = {}
    for movement in journal.register(current().store, account.name):
        year, month, _ = movement.entry["date"].split("-")
        months.setdefault(f"{MONTHS[int(month) - 1]} {year}", []).append(movement)
    return render_template("ledger_register.html", opened=account, months=months)


@pages.route(f"/record/{ENTRY.name}/<id>", methods=["GET", "POST"])
def entry(id: str) -> str | Response:
    portal, record = current(), record_shown(ENTRY, id)
    if request.method == "POST":
        state = request.form.get("state")
        if state not in ENTRY["state"].choices:
            abort(400, "An entry cannot be edited. Void it and post another.")
        journal.set_state(portal, record, state)
        return go_to(record_path(record))
    return render_template(
        "ledger_entry.html",
        entry=record,
        postings=decode(record["postings"]),
        accounts={each.name: each for each in portal.store.select(ACCOUNT.name)},
    )


@pages.route(f"/new/{ENTRY.name}", methods=["GET", "POST"])
def new() -> Page | Response:
    portal, heading, errors = current(), posted(journal.HEADING), {}
    lines = list(zip(*map(request.form.getlist, ("account", "debit", "credit")), strict=False))
    if len(lines) > MOST_LINES:
        abort(400, f"An entry has {MOST_LINES} lines at most.")
    if "more" in request.form:
        lines = [*lines, BLANK][:MOST_LINES]
    elif request.method == "POST":
        try:
            postings = [_posting(at, *line) for at, line in enumerate(lines, 1) if "".join(line).strip()]
            return go_to(f"{record_path(journal.post(portal, heading, postings))}?posted")
        except InvalidValue as invalid:
            errors = dict(journal.problems(portal.store, heading, ())) | {"postings": str(invalid)}
        except InvalidRecord as invalid:
            errors = invalid.errors
    html = render_template(
        "ledger_post.html",
        fields=journal.HEADING,
        values={field.name: heading.get(field.name, "") for field in journal.HEADING},
        lines=lines + [BLANK] * (2 - len(lines)),
        has_room=len(lines) < MOST_LINES,
        accounts=journal.account_names(portal.store),
        errors=errors,
    )
    return html, 422 if errors else 200


@pages.post("/ledger/export")
def export() -> Response:
    return saved(File("ledger.beancount", as_beancount(current().store).encode()), "Export of the ledger")


def _posting(number: int, account: str, debit: str, credit: str) -> Posting:
    amounts = [
        Decimal(f"{money(f'Line {number} {side}').parse(typed) or 0:.2f}")
        for side, typed in (("debit", debit), ("credit", credit))
    ]
    if not account:
        raise InvalidValue(f"Line {number} needs an account.")
    if all(amounts) or not any(amounts):
        raise InvalidValue(f"Line {number} needs either a debit or a credit.")
    return Posting(account, amounts[0] - amounts[1])
