"""Posting entries, and what they add up to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from workarena_pp.portal.ledger.postings import Posting, decode, dollars, encode, net
from workarena_pp.portal.query import Query, SortKey, where
from workarena_pp.portal.schema import InvalidValue, Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord, Store
from workarena_pp.portal.tables.ledger import ACCOUNT, ENTRY

HEADING = (ENTRY["date"], ENTRY["payee"], ENTRY["memo"])
FIRST_YEAR, LAST_YEAR = 2000, 2099


@dataclass(frozen=True)
class Movement:
    """A line of an account's register."""

    entry: Record
    amount: Decimal
    balance: Decimal


def post(portal: Portal, heading: Mapping[str, object], postings: Sequence[Posting]) -> Record:
    """Posts an entry if it balances. Nothing else adds to the journal."""
    if errors := dict(problems(portal.store, heading, postings)):
        raise InvalidRecord(errors)
    return portal.store.insert(ENTRY.name, {**heading, "postings": encode(postings)}, by=portal.user_name)


def problems(
    store: Store, heading: Mapping[str, object], postings: Sequence[Posting]
) -> Iterator[tuple[str, str]]:
    for field in HEADING:
        try:
            value = field.parse(heading.get(field.name))
        except InvalidValue as invalid:
            yield field.name, str(invalid)
            continue
        if value is None and field.mandatory:
            yield field.name, f"{field.label} is mandatory."
        elif field.name == "date" and not FIRST_YEAR <= int(str(value)[:4]) <= LAST_YEAR:
            yield field.name, f"Date must be in the years {FIRST_YEAR} to {LAST_YEAR}."
    debits = sum((each.amount for each in postings if each.amount > 0), Decimal(0))
    credits = -sum((each.amount for each in postings if each.amount < 0), Decimal(0))
    if unknown := [each.account for each in postings if each.account not in account_names(store)]:
        yield "postings", f'No account is named "{unknown[0]}".'
    elif len(postings) < 2:
        yield "postings", "An entry needs at least two lines."
    elif debits != credits:
        yield (
            "postings",
            f"The entry does not balance: debits are {dollars(debits)}, credits {dollars(credits)}.",
        )


def account_names(store: Store) -> list[str]:
    return [str(name) for (name,) in store.cells(ACCOUNT.name, ["name"])]


def posted(store: Store) -> list[Record]:
    """The entries that count, oldest first."""
    return store.select(ENTRY.name, Query(where(state="Posted").conditions, sort=(SortKey("date"),)))


def balances(store: Store) -> dict[str, Decimal]:
    totals = net(each for entry in posted(store) for each in decode(entry["postings"]))
    return {name: totals.get(name, Decimal(0)) for name in account_names(store)}


def register(store: Store, account: str) -> list[Movement]:
    movements, balance = [], Decimal(0)
    for entry in posted(store):
        if amount := net(decode(entry["postings"])).get(account):
            balance += amount
            movements.append(Movement(entry, amount, balance))
    return movements


def set_state(portal: Portal, entry: Record, state: str) -> None:
    """Voids or restores an entry, which is the only change that it allows."""
    portal.store.update(ENTRY.name, entry.id, {"state": state}, by=portal.user_name)
