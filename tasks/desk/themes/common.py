"""Values and conditions that several themes use."""

from datetime import date

from workarena_pp.portal.background.desk_words import ROLES
from workarena_pp.portal.background.ledger import EXPENSE_ACCOUNTS, SPENDING_ACCOUNTS
from workarena_pp.portal.background.office_rows import working_days
from workarena_pp.portal.background.words import DEPARTMENTS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables.organization import USER
from workarena_pp.tasks.desk.names import invented
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Today
from workarena_pp.tasks.runbooks.part import COUNT, TEXT, Condition, Ref, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Book, Post
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter, Percentage, WorkingDaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Lookup, Records
from workarena_pp.tasks.runbooks.scene import Scene

IT_GROUPS = ("Deskside Support", "Field Services", "Identity Team", "Security Operations", "Service Desk")
PLATFORM_GROUPS = (
    "Application Support",
    "Cloud Platform",
    "Data Services",
    "Network Operations",
    "Release Management",
)
STANDARD_LAPTOPS = (
    "Corvid Air 13 Laptop",
    "Corvid Pro 14 Laptop",
    "Corvid Pro 16 Laptop",
    "Talus Field Laptop",
)
LEVELS = ("1 - High", "2 - Medium", "3 - Low")
SHIPPING = ("Standard", "Express", "Overnight", "Pickup")
STARTER_ROLES = ("Expense submitter", "Lab booker", "Report viewer", "Travel booker", "Wiki editor")


def weekday(scene: Scene, earliest: int, latest: int) -> date:
    return scene.dice.pick(working_days(earliest, latest))


def present_assignee(scene: Scene) -> Ref | None:
    """An assignee for a staged record, which has one only where a rule may clear it."""
    return scene.someone("IT") if scene.tempts("cascade", 1.4) else None


def add_vendor(scene: Scene, **values: object) -> Ref:
    return scene.add("vendor", name=invented(scene.dice, "vendor"), **values)


def add_service(scene: Scene) -> Ref:
    given = {"owner": scene.someone("IT"), "support_group": scene.dice.pick(PLATFORM_GROUPS)}
    return scene.add("service", name=invented(scene.dice, "service"), **given)


def shared_fund(scene: Scene) -> Ref:
    """The fund that competing tickets draw on, which the first of them adds."""
    if "fund" not in scene.shared:
        owner = scene.someone(is_lead=True)
        scene.shared["fund"] = scene.add(
            "fund", name=invented(scene.dice, "fund"), owner=owner, available=20_000
        )
    return scene.shared["fund"]


def last_month(scene: Scene) -> dict[str, object]:
    """The amount and dates of an expense line of February."""
    created, amount = scene.dice.moment(TODAY, -40, -16), scene.dice.between(8000, 150_000) / 100
    return {"amount": amount, "date": created.date(), "created": created, "linked_change": None}


def claimed_last_month(scene: Scene) -> dict[str, object]:
    return {**last_month(scene), "submitted_by": scene.someone()}


def another_role(scene: Scene) -> dict[str, object]:
    """A role for a grant: one that the person does not hold yet, and that no runbook grants."""
    roles = scene.dice.shuffled(each for each in list(ROLES)[3:] if each not in STARTER_ROLES)
    return {"role": next((each for each in roles if scene.once("role", each)), roles[0])}


def open_orders(person: Value, size: tuple[int, int] = Records.size, **having: str) -> Records:
    def lately(scene: Scene) -> dict[str, object]:
        return {"created": scene.dice.moment(TODAY, -20, -8), "needed_by": scene.dice.day(TODAY, 3, 25)}

    return Records("request", "requested_for", person, {**having, "state": "Open"}, size=size, details=lately)


def percent(d: Draft, options: range, amount: Value) -> Percentage:
    return Percentage(d.value(options, COUNT, "the percentage"), amount)


def post(d: Draft, amount: Value, *kinds: str) -> Post:
    """Charges the amount to an expense account of one of these kinds."""
    accounts = tuple(account for kind in kinds for account in EXPENSE_ACCOUNTS[kind])
    return Post(
        amount,
        d.value(accounts, TEXT, "the account to debit"),
        d.value(tuple(SPENDING_ACCOUNTS.values()), TEXT, "the account to credit"),
    )


def meet(d: Draft, colleague: Value, start: Value, *headings: str) -> Book:
    """A meeting a few working days after `start`."""
    minutes = d.value((30, 45, 60), COUNT, "the meeting's length in minutes")
    return Book(
        colleague, d.value(headings, TEXT, "the heading"), working_days_after(d, range(1, 5), start), minutes
    )


def days_after(d: Draft, days: range, start: Value | None = None) -> DaysAfter:
    return DaysAfter(d.value(days, COUNT, "the number of calendar days"), start or Today())


def days_before(d: Draft, days: range, start: Value | None = None) -> DaysAfter:
    return DaysAfter(d.value(days, COUNT, "the number of calendar days"), start or Today(), backwards=True)


def working_days_after(d: Draft, days: range, start: Value | None = None) -> WorkingDaysAfter:
    return WorkingDaysAfter(d.value(days, COUNT, "the number of working days"), start or Today())


def standard_laptop(d: Draft, department: Value) -> Lookup:
    return d.lookup(
        "Standard equipment",
        department,
        DEPARTMENTS,
        headings=("Department", "Laptop model"),
        type=record_of("catalog_item"),
        options=STANDARD_LAPTOPS,
    )


def is_temporary(d: Draft, person: Value) -> Condition:
    return Is(FieldOf(person, "employment_type"), d.pick("Contractor", "Intern"))


def is_away(d: Draft, person: Value) -> Condition:
    field = FieldOf(person, "work_arrangement")
    return Is(field, "Remote") if d.dice.chance(0.5) else Is(field, "On site", negated=True)


def is_privileged(d: Draft, person: Value) -> Condition:
    return Is(FieldOf(person, "access_profile"), d.pick(*USER["access_profile"].choices[1::3]))


def is_vip(person: Value) -> Condition:
    return Is(FieldOf(person, "vip"))


def is_staff(d: Draft, person: Value) -> Condition:
    return Is(FieldOf(person, "employment_type"), d.pick("Contractor", "Intern"), negated=True)
