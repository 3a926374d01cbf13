"""The ways in which a skin may word labels and buttons."""

import re
from collections.abc import Callable

Wording = Callable[[str], str]

SHORT_CAPTIONS = {
    "Search": "Go",
    "Add condition": "+ Cond",
    "Add sort key": "+ Sort",
    "Run": "Exec",
    "Clear all": "Reset",
    "Delete selected": "Del sel",
    "Delete": "Del",
    "Save": "Update",
    "Submit": "Insert",
    "Order now": "Order",
    "Confirm": "OK",
    "Go back": "Back",
    "Previous": "Prev",
    "Impersonate": "OK",
}
ABBREVIATIONS = {
    "acquisition": "acq",
    "amount": "amt",
    "assigned": "asgd",
    "assignment": "asgmt",
    "category": "catg",
    "department": "dept",
    "depreciation": "depr",
    "description": "descr",
    "employee": "empl",
    "environment": "env",
    "estimated": "estd",
    "group": "grp",
    "invoice": "inv",
    "justification": "justif",
    "language": "lang",
    "location": "loc",
    "manager": "mgr",
    "notification": "notif",
    "number": "nbr",
    "password": "pwd",
    "priority": "prio",
    "quantity": "qty",
    "reference": "ref",
    "requested": "reqd",
    "resolution": "resol",
    "service": "svc",
    "subcategory": "subcatg",
    "urgency": "urg",
    "updated": "updtd",
    "warranty": "wrnty",
}
"""Short forms for the words of labels. None is a real word, so an agent may quote one without doubt."""
OTHER_CAPTIONS = {
    "Search": ("Go",),
    "Filter and sort": ("Filters and sorting", "Refine list", "Edit query"),
    "Add condition": ("New condition", "Add filter", "Add criterion"),
    "Add sort key": ("New sort key", "Add sorting", "Add sort order"),
    "Run": ("Run query", "Show results", "Apply to list"),
    "Clear all": ("Reset", "Reset list", "Clear filters"),
    "Delete selected": ("Delete checked",),
    "Save": ("Update", "Save changes"),
    "Submit": ("Create", "Create record", "Add record"),
    "Order now": ("Place order", "Submit order", "Order"),
    "Confirm": ("OK", "Done"),
    "Go back": ("Back", "Not now"),
    "Previous": ("Prev",),
    "Impersonate": ("Switch user", "Continue"),
}
REWORDINGS = {
    "Acquisition method": ("Method of acquisition", "Acquisition mode"),
    "Active": ("Is active", "Currently active"),
    "Asset tag": ("Asset tag no.", "Asset tag ID"),
    "Assigned to": ("Person assigned", "Assigned person"),
    "Assignment group": ("Assigned group", "Group assigned"),
    "Backout plan": ("Plan for backout", "Backout steps"),
    "Business phone": ("Business phone no.", "Business telephone"),
    "Caller": ("Calling person", "Person calling"),
    "Category": ("Main category", "Primary category"),
    "Channel": ("Contact channel", "Intake channel"),
    "Close notes": ("Closing notes", "Closure notes"),
    "Cost": ("Cost in USD", "Cost ($)"),
    "Created": ("Created on", "Created at"),
    "Description": ("Full description", "Detailed description"),
    "Device type": ("Type of device", "Kind of device"),
    "Due date": ("Date due", "Due on"),
    "Email": ("Email address", "E-mail"),
    "Employee number": ("Employee no.", "Employee nr."),
    "Employment type": ("Type of employment", "Kind of employment"),
    "Environment": ("Target environment", "Affected environment"),
    "Estimated cost": ("Cost estimate", "Est. cost"),
    "First name": ("Given name", "Forename"),
    "Host name": ("Hostname", "Name of host"),
    "Impact": ("Impact level", "Level of impact"),
    "Invoice number": ("Invoice no.", "Invoice nr."),
    "Job title": ("Current job title", "Official job title"),
    "Language": ("Preferred language", "Language used"),
    "Last name": ("Family name", "Surname"),
    "Location": ("Site location", "Physical location"),
    "Manager": ("Line manager", "Direct manager"),
    "Mobile phone": ("Mobile phone no.", "Mobile telephone"),
    "Needed by": ("Needed by date", "Date needed"),
    "Number": ("Record number", "Record no."),
    "Planned end": ("Planned end time", "Planned to end"),
    "Planned start": ("Planned start time", "Planned to start"),
    "Priority": ("Priority level", "Priority rating"),
    "Problem statement": ("Problem summary", "Statement of problem"),
    "Purchased": ("Purchased on", "Purchase date"),
    "Quantity": ("Quantity (units)", "Quantity in units"),
    "Requested by": ("Requesting user", "Requesting person"),
    "Review date": ("Date of review", "Review on"),
    "Risk": ("Risk level", "Level of risk"),
    "Serial number": ("Serial no.", "Serial nr."),
    "Service": ("Affected service", "Related service"),
    "Shipping": ("Shipping method", "Shipping speed"),
    "Short description": ("Brief description", "One-line description"),
    "Start date": ("Starting date", "Starts on"),
    "State": ("Current state", "Record state"),
    "Subcategory": ("Sub-category", "Secondary category"),
    "Support group": ("Supporting group", "Support team"),
    "Updated": ("Last updated", "Updated on"),
    "Urgency": ("Urgency level", "Level of urgency"),
    "Users affected": ("Affected users", "No. of users affected"),
    "Vendor": ("Vendor company", "Supplying vendor"),
    "Warranty end": ("Warranty ends", "End of warranty"),
    "Weekly hours": ("Hours per week", "Hours a week"),
    "Work notes": ("Working notes", "Internal work notes"),
}
"""Two other ways to put each label. A blocker may be named by either, so neither may mean anything else."""


def in_full(label: str) -> str:
    return label


def abbreviated(label: str) -> str:
    def shorten(word: re.Match[str]) -> str:
        short = ABBREVIATIONS.get(word[0].lower(), word[0])
        return short[0].upper() + short[1:] if word[0][0].isupper() else short

    return re.sub(r"\w+", shorten, label)


def _reworded(way: int) -> Wording:
    return lambda label: REWORDINGS[label][way] if label in REWORDINGS else label


def in_title_case(wording: Wording) -> Wording:
    start = re.compile(r"(?<= )(?!(?:a|at|by|for|in|of|on|per|to)\b)[a-z]")
    return lambda label: start.sub(lambda letter: letter[0].upper(), wording(label))


WORDINGS: tuple[Wording, ...] = (in_full, abbreviated, _reworded(0), _reworded(1))
