"""Reconciling: find the lines of a mailed bank statement that the ledger lacks, and post them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

from workarena_pp.common.dice import Dice
from workarena_pp.common.spreadsheets import write_rows
from workarena_pp.portal.background import ledger
from workarena_pp.portal.clock import MONTHS, TODAY
from workarena_pp.portal.files.attachments import attaching
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.ledger.postings import dollars, transfer
from workarena_pp.portal.schema import Record
from workarena_pp.steps.files import SKILL, ReadMailedFile
from workarena_pp.steps.ledger import PostEntry, ReadRegister
from workarena_pp.steps.office import Search
from workarena_pp.steps.step import Step
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

LAST_MONTH = TODAY.month - 1
SUBSCRIPTIONS, PURCHASES = 3, 9
"""The subscriptions and purchases in a month. The former repeat, so only a date tells whether one is booked."""


@dataclass(frozen=True)
class Rules:
    accounts: Mapping[str, str]
    small_amount: int


@dataclass(frozen=True)
class Line:
    day: date
    reference: str
    merchant: str
    category: str
    spent: Decimal
    """The amount paid, which is negative for a refund."""


def draw_rules(dice: Dice) -> Rules:
    accounts = {category: dice.pick(options) for category, options in ledger.EXPENSE_ACCOUNTS.items()}
    return Rules(accounts, dice.pick((20, 30, 40, 50, 60, 75)))


def build(world: World, rules: Rules) -> Scenario[Rules]:
    dice, month = world.dice, MONTHS[LAST_MONTH - 1]
    name, other_name = dice.sample(ledger.SPENDING_ACCOUNTS, 2)
    bank = ledger.SPENDING_ACCOUNTS[name]
    lines, other_lines = sorted(_lines(dice), key=lambda line: line.day), list(_lines(dice))
    stated = [line for line in lines if line.day.month == LAST_MONTH]
    missing = sorted(dice.sample(stated, dice.between(2, 4)), key=stated.index)
    if len({abs(line.spent) for line in stated}) < len(stated):
        raise Redraw("Two lines of the statement have one amount.")
    booked = {line: _book(world, bank, line) for line in lines if line not in missing}
    for line in other_lines:
        _book(world, ledger.SPENDING_ACCOUNTS[other_name], line)
    _mail_statement(world, name, LAST_MONTH - 1, lines)
    for each in range(LAST_MONTH - 1, TODAY.month):
        _mail_statement(world, other_name, each, other_lines)
    statement = _mail_statement(world, name, LAST_MONTH, lines)

    def post(rules: Rules, line: Line, bank: str = bank) -> Step:
        is_small = abs(line.spent) < rules.small_amount
        account = ledger.SUNDRY if is_small else rules.accounts[line.category]
        why = (
            f"The register has no entry for the {'refund' if line.spent < 0 else 'payment'} of "
            f"{dollars(abs(line.spent))} on {line.day} ({line.merchant}). It is {'' if is_small else 'not '}under "
            f"${rules.small_amount}{'' if is_small else f', and its category is {line.category}'}, "
            f"so I {'credit' if line.spent < 0 else 'debit'} {account} against {bank}."
        )
        return PostEntry(line.day, transfer(line.spent, debit=account, credit=bank), line.merchant, why=why)

    def plan(rules: Rules) -> list[Step]:
        return [
            Search(
                "email",
                {"words": "statement", "folder": "Inbox"},
                [statement],
                why=f"First I need the {month} statement, which is in my inbox.",
            ),
            ReadMailedFile(
                statement, why=f"{statement.name} has the {month} statement of the {name} account."
            ),
            ReadRegister(bank, [booked[line] for line in stated if line in booked]),
            *(post(rules, line) for line in missing),
        ]

    accounts = "; ".join(f"{category}: {account}" for category, account in rules.accounts.items())
    return Scenario(
        subject=dice.phrase(
            f"Reconcile the {name} bank account for {month}",
            f"{name} account: the {month} bank statement is not reconciled",
            f"Ledger and bank statement disagree for {month} ({name})",
        ),
        request=dice.phrase(
            f"Please reconcile last month's expenses on the {name} account. {ledger.BANK} has mailed you "
            f"the {month} statement.",
            f"The ledger does not agree with the bank on the {name} account for {month}. The statement is "
            "in your mail. Please reconcile the two.",
            f"Before we close {month}, the {name} account has to be reconciled. You will find the bank's "
            "statement in your inbox.",
        ),
        procedure=(
            "In Mail > Inbox, open the statement for that account and month. A negative amount is a payment, and "
            "a positive one a refund.",
            "In Ledger > Chart of accounts, open the bank account. A line of the statement is booked if the "
            "account has an entry for the same amount, dated on that line's day or up to three days earlier.",
            "In Ledger > New entry, post one entry for each line that is not booked, with that line's date and "
            "amount, and its merchant as Payee. For a payment, debit the expense account and credit the bank "
            "account. For a refund, do the reverse. Leave existing entries as they are.",
            f"The expense account is {ledger.SUNDRY} if the amount, without its sign, is under "
            f"${rules.small_amount}. Otherwise it depends on the line's category ({accounts}).",
        ),
        plan=plan,
        gists=(
            "A statement line is booked if the bank account's register has the same amount on its day or "
            "up to three days earlier. Post one entry for each line that is not, with its date, amount and "
            "merchant. A payment (negative) debits the expense account that a linked page gives and "
            "credits the bank account; a refund does the reverse.",
            f"Under ${rules.small_amount}, the account is {ledger.SUNDRY}. Otherwise it is {accounts}.",
        ),
        wrong={
            "a booked line posted too": [
                *plan(rules),
                post(rules, next(each for each in stated if each in booked)),
            ],
            "from the main account": [post(rules, line, ledger.MAIN) for line in missing],
        },
        decisions=[
            Decision(
                "missing line", [line.reference for line in stated], [line.reference for line in missing]
            )
        ],
    )


def _lines(dice: Dice) -> Iterator[Line]:
    """What the bank records on one account, from the month before last until yesterday. No two share a day."""
    days = dice.shuffled(range(1, 29))
    subscriptions = [
        (days.pop(), merchant, "Software", _amount(dice))
        for merchant in dice.sample(ledger.MERCHANTS["Software"], SUBSCRIPTIONS)
    ]
    for month in range(LAST_MONTH - 1, TODAY.month + 1):
        purchases = []
        for day in dice.sample(days, PURCHASES):
            category = dice.pick([each for each in ledger.MERCHANTS if each != "Software"])
            spent = _amount(dice) * (-1 if dice.chance(0.15) else 1)
            purchases.append((day, dice.pick(ledger.MERCHANTS[category]), category, spent))
        for day, merchant, category, spent in (*subscriptions, *purchases):
            if (when := date(TODAY.year, month, day)) < TODAY:
                yield Line(when, dice.code("??######"), merchant, category, spent)


def _amount(dice: Dice) -> Decimal:
    """Never whole dollars, so never exactly a policy's small amount."""
    whole = dice.between(8, 74) if dice.chance(0.4) else dice.between(75, 950)
    return Decimal(f"{whole}.{dice.between(1, 99):02}")


def _book(world: World, bank: str, line: Line) -> Record:
    """Books the line to an account drawn at random, so that the ledger says nothing about the policy."""
    account = world.dice.pick(ledger.EXPENSE_ACCOUNTS[line.category])
    day = line.day - timedelta(days=world.dice.between(0, 3))
    return world.add(
        "journal_entry", **ledger.entry(day, line.merchant, line.spent, debit=account, credit=bank)
    )


def _mail_statement(world: World, name: str, month: int, lines: Sequence[Line]) -> Record:
    period = f"{MONTHS[month - 1]} {TODAY.year}"
    rows = sorted(
        (str(line.day), line.reference, line.merchant, line.category, -line.spent)
        for line in lines
        if line.day.month == month
    )
    content = write_rows([("Date", "Reference", "Merchant", "Category", "Amount"), *rows])
    return world.add(
        "email",
        folder="Inbox",
        correspondent="statements@harborline-bank.example",
        subject=f"{period} statement: {name} account",
        body=f"Your {name} account's statement for {period} is attached. Amounts are in US dollars, and payments "
        f"have a minus sign.\n\n{ledger.BANK}",
        time=datetime(TODAY.year, month + 1, 3, 6, world.dice.between(0, 59)),
        **attaching(File(f"{name.lower()}-{TODAY.year}-{month:02}.csv", content)),
    )


POLICY = Policy(("bank-reconciliation", "unbooked-lines"), draw_rules)
WORKFLOWS = [Workflow("reconcile-expenses", "reconcile-expenses", SKILL, POLICY, build, max_steps=66)]
