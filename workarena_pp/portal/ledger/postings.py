"""An entry's postings. They are stored as one text, so that an entry is written whole or not at all."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple


class Posting(NamedTuple):
    account: str
    amount: Decimal
    """A debit is positive and a credit negative."""


def transfer(amount: Decimal, *, debit: str, credit: str) -> tuple[Posting, Posting]:
    """The two postings of a transfer, debit first. A negative amount swaps the accounts."""
    if amount < 0:
        return transfer(-amount, debit=credit, credit=debit)
    return Posting(debit, amount), Posting(credit, -amount)


def encode(postings: Iterable[Posting]) -> str:
    return "\n".join(f"{account} {amount:.2f}" for account, amount in postings)


def decode(text: object) -> list[Posting]:
    lines = (line.split() for line in str(text or "").splitlines())
    return [Posting(account, Decimal(amount)) for account, amount in lines]


def net(postings: Iterable[Posting]) -> dict[str, Decimal]:
    """What the postings do to each account that they move at all."""
    totals: dict[str, Decimal] = {}
    for account, amount in postings:
        totals[account] = totals.get(account, Decimal(0)) + amount
    return {account: total for account, total in totals.items() if total}


def dollars(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"
