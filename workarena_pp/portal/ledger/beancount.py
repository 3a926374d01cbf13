"""The ledger in Beancount's plain-text format."""

from datetime import date, timedelta

from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.ledger.journal import balances, posted
from workarena_pp.portal.ledger.postings import decode
from workarena_pp.portal.store import Store


def as_beancount(store: Store) -> str:
    """It ends by asserting each balance that the portal shows, so `bean-check` also checks our sums."""
    entries, totals = posted(store), balances(store)
    days = [date.fromisoformat(entry["date"]) for entry in entries] or [TODAY]
    width = max(map(len, totals), default=0)
    lines = ['option "title" "Norvale"', 'option "operating_currency" "USD"', ""]
    lines += [f"{days[0]} open {account} USD" for account in totals]
    for entry in entries:
        lines += ["", f"{entry['date']} * {_quoted(entry['payee'])} {_quoted(entry.show('memo'))}"]
        lines.append(f"  number: {_quoted(entry.name)}")
        lines += [
            f"  {account:<{width}} {amount:>13.2f} USD" for account, amount in decode(entry["postings"])
        ]
    # An assertion holds at the start of its day, and by default only to within a cent.
    after = days[-1] + timedelta(days=1)
    lines += ["", *(f"{after} balance {each:<{width}} {totals[each]:>13.2f} ~ 0 USD" for each in totals)]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
