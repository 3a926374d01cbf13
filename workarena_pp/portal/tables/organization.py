"""People, and the small tables that other records refer to."""

from workarena_pp.portal.schema import Table
from workarena_pp.portal.tables.fields import (
    HISTORY,
    choice,
    day,
    flag,
    integer,
    long_text,
    reference,
    tab,
    text,
)

REGIONS = ("Americas", "EMEA", "APAC")
EMAIL = r"[^@\s]+@[^@\s]+\.[^@\s]+"
NAME = text("Name", mandatory=True, unique=True)

USER = Table(
    "user",
    "user",
    "Users",
    (
        text("Name", derive=lambda row: f"{row['first_name']} {row['last_name']}"),
        text("User ID", mandatory=True, unique=True),
        text("First name", mandatory=True),
        text("Last name", mandatory=True),
        text("Email", pattern=EMAIL),
        text("Job title"),
        reference("Department", "department"),
        reference("Location", "location"),
        reference("Manager", "user"),
        flag("Active", default=True),
        *tab(
            "Employment",
            text("Employee number"),
            choice("Employment type", ("Full-time", "Part-time", "Contractor", "Intern")),
            day("Start date"),
            choice("Work arrangement", ("On site", "Hybrid", "Remote")),
            integer("Weekly hours", bounds=(1, 60)),
            flag("VIP"),
        ),
        *tab(
            "Contact",
            text("Business phone"),
            text("Mobile phone"),
            text("Desk"),
            choice("Language", ("English", "French", "German", "Japanese", "Portuguese", "Spanish")),
            choice("Notification channel", ("Email", "Chat", "Text message"), default="Email"),
        ),
        *tab(
            "Access",
            choice("Access profile", ("Standard", "Elevated", "Restricted", "Guest", "Administrator")),
            flag("Locked out"),
            flag("Password needs reset"),
            flag("Remote access"),
        ),
        *HISTORY,
    ),
    columns=("name", "user_id", "job_title", "department", "location", "manager", "active"),
)

DEPARTMENT = Table(
    "department",
    "department",
    "Departments",
    (NAME, text("Cost center"), long_text("Description"), *HISTORY),
    columns=("name", "cost_center", "description"),
)

LOCATION = Table(
    "location",
    "location",
    "Locations",
    (NAME, text("Country"), choice("Region", REGIONS), integer("Seats"), *HISTORY),
    columns=("name", "country", "region", "seats"),
)

GROUP = Table(
    "group",
    "group",
    "Groups",
    (NAME, text("Email", pattern=EMAIL), reference("Lead", "user"), long_text("Description"), *HISTORY),
    columns=("name", "email", "lead", "description"),
)

VENDOR = Table(
    "vendor",
    "vendor",
    "Vendors",
    (
        NAME,
        text("Phone"),
        choice("Rating", ("Preferred", "Approved", "On watch")),
        day("Contract end"),
        *HISTORY,
    ),
    columns=("name", "phone", "rating", "contract_end"),
)

SERVICE = Table(
    "service",
    "service",
    "Services",
    (
        NAME,
        choice("Criticality", ("Mission critical", "Important", "Standard")),
        reference("Owner", "user"),
        reference("Support group", "group"),
        *HISTORY,
    ),
    columns=("name", "criticality", "owner", "support_group"),
)
