"""The chart of accounts and the journal. Only the ledger's own pages write them."""

from collections.abc import Callable, Mapping

from workarena_pp.portal.ledger.postings import decode
from workarena_pp.portal.schema import Table, Value
from workarena_pp.portal.tables.fields import HISTORY, NUMBER, choice, day, long_text, money, text


def _accounts(sign: int) -> Callable[[Mapping[str, Value]], Value]:
    return lambda row: ", ".join(each.account for each in decode(row["postings"]) if each.amount * sign > 0)


def _total(row: Mapping[str, Value]) -> Value:
    return float(sum(each.amount for each in decode(row["postings"]) if each.amount > 0))


ACCOUNT = Table(
    "ledger_account",
    "account",
    "Chart of accounts",
    (text("Name", read_only=True, unique=True), text("Description", read_only=True), *HISTORY),
    columns=("name", "description"),
    creatable=False,
    deletable=False,
)

ENTRY = Table(
    "journal_entry",
    "journal entry",
    "Journal",
    (
        NUMBER,
        day("Date", read_only=True, mandatory=True),
        text("Payee", read_only=True, mandatory=True),
        text("Memo", read_only=True),
        choice("State", ("Posted", "Void"), default="Posted", read_only=True),
        long_text("Postings", read_only=True, mandatory=True),
        text("Debited", derive=_accounts(+1)),
        text("Credited", derive=_accounts(-1)),
        money("Amount", derive=_total),
        *HISTORY,
    ),
    columns=("number", "date", "payee", "debited", "credited", "amount", "state"),
    prefix="JE",
    deletable=False,
    void_when=("state", "Void"),
)
