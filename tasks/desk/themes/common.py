"""Values and conditions that several themes use."""

from workarena_pp.portal.background.words import DEPARTMENTS
from workarena_pp.portal.tables.organization import USER
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Today
from workarena_pp.tasks.runbooks.part import COUNT, Condition, Value, record_of
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter, WorkingDaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Lookup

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
        headings=("Department", "Laptop"),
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
