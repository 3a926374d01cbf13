"""The chart of accounts, and the entries of the main bank account."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal

from workarena_pp.common.dice import Dice
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.ledger.postings import encode, transfer
from workarena_pp.portal.schema import Values

BANK = "Harborline Bank"
MAIN, OPENING, SUNDRY = "Assets:Bank:Main", "Equity:Opening", "Expenses:Sundry"
SPENDING_ACCOUNTS = {name: f"Assets:Bank:{name}" for name in ("Events", "Fieldwork", "Purchasing")}
COST_CENTERS = ("Admin", "Operations", "Sales")
MERCHANTS = {
    "Meals": ("Copper Ladle", "Fig and Fennel", "Marrow Street Deli", "Tidewater Catering"),
    "Shipping": ("Larkwing Couriers", "Northgate Freight", "Parcel Heron"),
    "Software": ("Chartwren", "Gridmoss Cloud", "Inkfern Apps", "Quillbeam", "Tallyfinch"),
    "Supplies": ("Boxelder Stationers", "Dunmore Office", "Rivet and Reel"),
    "Travel": ("Cloudmere Air", "Elmstead Hotel", "Pinecrest Rail", "Wayfarrow Car Hire"),
}
"""The merchants in each of the bank's categories."""
EXPENSE_ACCOUNTS = {
    category: tuple(f"Expenses:{center}:{category}" for center in COST_CENTERS) for category in MERCHANTS
}
ACCOUNTS = {
    MAIN: f"Main account at {BANK}",
    **{account: f"{name} account at {BANK}" for name, account in SPENDING_ACCOUNTS.items()},
    OPENING: "Balances brought forward",
    "Income:Sales": "Payments from customers",
    "Liabilities:Loan": "Equipment loan",
    "Expenses:Payroll": "Wages and salaries",
    "Expenses:Rent": "Offices and labs",
    SUNDRY: "Expenses that are not broken down",
    **{
        account: f"{category} charged to {center}"
        for category, accounts in EXPENSE_ACCOUNTS.items()
        for center, account in zip(COST_CENTERS, accounts, strict=True)
    },
}
CUSTOMERS = ("Alder Foods", "Brightwharf", "Dunlin Farms", "Eastmere Water", "Granite Peak", "Heron Mills")
OPENED = date(2024, 12, 2)


def entry(day: date, payee: str, amount: Decimal, *, debit: str, credit: str, memo: str = "") -> Values:
    made = datetime.combine(day, time(16))
    postings = encode(transfer(amount, debit=debit, credit=credit))
    about = {"state": "Posted", "created": made, "updated": made}
    return {"date": day, "payee": payee, "memo": memo, "postings": postings, **about}


def ledger_contents() -> Iterator[tuple[str, Sequence[Values]]]:
    yield "ledger_account", [{"name": name, "description": text} for name, text in ACCOUNTS.items()]
    # Shuffled like the entries that a task adds, whose numbers say nothing of their dates.
    dice = Dice("ledger")
    yield "journal_entry", dice.shuffled(each for each in _entries(dice) if each["date"] < TODAY)


def _entries(dice: Dice) -> Iterator[Values]:
    yield entry(OPENED, "Norvale", Decimal(900_000), debit=MAIN, credit=OPENING, memo="Opening balance")
    yield entry(OPENED, BANK, Decimal(120_000), debit=MAIN, credit="Liabilities:Loan", memo="Equipment loan")
    for account in SPENDING_ACCOUNTS.values():
        yield entry(
            OPENED, "Norvale", Decimal(40_000), debit=account, credit=MAIN, memo="Funds for the quarter"
        )
    for month in range(1, TODAY.month + 1):
        first = TODAY.replace(month=month, day=1)
        yield entry(first, "Harrowgate Leasing", Decimal(38_500), debit="Expenses:Rent", credit=MAIN)
        yield entry(first.replace(day=5), BANK, Decimal(2_500), debit="Liabilities:Loan", credit=MAIN)
        yield entry(first.replace(day=26), "Payroll", Decimal(412_000), debit="Expenses:Payroll", credit=MAIN)
        for _ in range(20):
            amount = Decimal(dice.between(500_000, 4_500_000)) / 100
            day, invoice = dice.day(first, 0, 27), dice.code("Invoice #####")
            yield entry(day, dice.pick(CUSTOMERS), amount, debit=MAIN, credit="Income:Sales", memo=invoice)
