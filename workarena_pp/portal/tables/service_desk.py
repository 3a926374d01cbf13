"""Incidents, problems, changes and tickets."""

from collections.abc import Mapping

from workarena_pp.portal.schema import Table, Value
from workarena_pp.portal.tables.fields import (
    HISTORY,
    NUMBER,
    choice,
    day,
    dependent,
    flag,
    integer,
    long_text,
    moment,
    money,
    reference,
    tab,
    text,
)
from workarena_pp.portal.tables.organization import REGIONS

LEVELS = ("1 - High", "2 - Medium", "3 - Low")
PRIORITIES = ("1 - Critical", "2 - High", "3 - Moderate", "4 - Low", "5 - Planning")
SUBCATEGORIES = {
    "Hardware": ("Battery", "Display", "Keyboard", "Storage", "Printer"),
    "Software": ("Email client", "Operating system", "Licensing", "Browser"),
    "Network": ("DNS", "Firewall", "VPN", "Wireless"),
    "Database": ("Backup", "Performance", "Replication"),
    "Access": ("Password", "Permissions", "Security key"),
    "Inquiry": ("How-to", "Status request"),
}


def _priority(row: Mapping[str, Value]) -> Value:
    return PRIORITIES[LEVELS.index(str(row["impact"])) + LEVELS.index(str(row["urgency"]))]


CLASSIFICATION = (
    choice("Category", tuple(SUBCATEGORIES)),
    dependent("Subcategory", "category", SUBCATEGORIES),
    choice("Impact", LEVELS, default="3 - Low", mandatory=True),
    choice("Urgency", LEVELS, default="3 - Low", mandatory=True),
    choice("Priority", PRIORITIES, derive=_priority),
    reference("Service", "service"),
)
ASSIGNMENT = (reference("Assignment group", "group"), reference("Assigned to", "user"))

INCIDENT = Table(
    "incident",
    "incident",
    "Incidents",
    (
        NUMBER,
        choice(
            "State", ("New", "In progress", "On hold", "Resolved", "Closed"), default="New", mandatory=True
        ),
        reference("Caller", "user", mandatory=True),
        choice("Channel", ("Chat", "Email", "Phone", "Self-service", "Walk-in")),
        *CLASSIFICATION,
        *ASSIGNMENT,
        text("Short description", mandatory=True),
        reference("Location", "location"),
        *tab(
            "Details",
            long_text("Description"),
            day("Due date"),
            integer("Users affected"),
            flag("Escalated"),
            flag("Notify caller", default=True),
            long_text("Work notes"),
        ),
        *tab(
            "Related records",
            reference("Problem", "problem"),
            reference("Caused by change", "change"),
            reference("Vendor", "vendor"),
            text("Vendor case"),
        ),
        *tab(
            "Resolution",
            choice("Resolution code", ("Fixed", "Workaround provided", "User error", "No fault found")),
            reference("Resolved by", "user"),
            flag("Knowledge candidate"),
            long_text("Resolution notes"),
        ),
        *HISTORY,
    ),
    columns=("number", "short_description", "caller", "priority", "state", "category", "assigned_to"),
    prefix="INC",
)

PROBLEM = Table(
    "problem",
    "problem",
    "Problems",
    (
        NUMBER,
        choice(
            "State",
            ("New", "Under analysis", "Fix in progress", "Resolved", "Closed"),
            default="New",
            mandatory=True,
        ),
        *CLASSIFICATION,
        *ASSIGNMENT,
        text("Problem statement", mandatory=True),
        reference("Duplicate of", "problem", action="Mark as duplicate"),
        *tab(
            "Details",
            long_text("Description"),
            day("Review date"),
            flag("Major problem"),
            long_text("Work notes"),
        ),
        *tab(
            "Analysis",
            choice("Root cause", ("Capacity", "Configuration", "Defect", "Process", "Third party")),
            flag("Known error"),
            long_text("Workaround"),
        ),
        *HISTORY,
    ),
    columns=("number", "problem_statement", "priority", "state", "category", "assigned_to", "duplicate_of"),
    prefix="PRB",
)

CHANGE = Table(
    "change",
    "change request",
    "Change requests",
    (
        NUMBER,
        choice("Type", ("Normal", "Standard", "Emergency"), default="Normal", mandatory=True),
        choice(
            "State",
            ("New", "In review", "Scheduled", "Implementing", "Closed", "Canceled"),
            default="New",
            mandatory=True,
        ),
        reference("Requested by", "user"),
        choice("Category", ("Application", "Database", "Hardware", "Network", "Security")),
        reference("Service", "service"),
        choice("Risk", ("High", "Moderate", "Low"), default="Moderate", mandatory=True),
        choice("Impact", LEVELS, default="3 - Low", mandatory=True),
        *ASSIGNMENT,
        text("Short description", mandatory=True),
        choice("Environment", ("Development", "Staging", "Production")),
        *tab(
            "Planning",
            long_text("Description"),
            long_text("Justification"),
            long_text("Backout plan"),
            long_text("Test plan"),
        ),
        *tab(
            "Schedule",
            moment("Planned start"),
            moment("Planned end"),
            flag("Outage expected"),
            flag("Board review"),
            day("Review date"),
            money("Estimated cost"),
        ),
        *tab(
            "Closure",
            choice("Close code", ("Successful", "Successful with issues", "Rolled back")),
            long_text("Close notes"),
        ),
        *HISTORY,
    ),
    columns=("number", "short_description", "state", "risk", "impact", "planned_start", "planned_end"),
    prefix="CHG",
    chooser="type",
    ordered=(("planned_start", "planned_end"),),
)

TICKET = Table(
    "ticket",
    "ticket",
    "Tickets",
    (
        NUMBER,
        choice(
            "State",
            ("Open", "Work in progress", "Closed complete", "Closed incomplete", "Closed skipped"),
            default="Open",
            mandatory=True,
        ),
        reference("Requested by", "user", read_only=True),
        reference("Assigned to", "user"),
        text("Subject", read_only=True),
        choice("Region", REGIONS, read_only=True),
        long_text("Description", read_only=True),
        *tab("Notes", long_text("Work notes"), long_text("Close notes")),
        *HISTORY,
    ),
    columns=("number", "subject", "requested_by", "region", "state", "assigned_to"),
    prefix="TKT",
    creatable=False,
    deletable=False,
)
