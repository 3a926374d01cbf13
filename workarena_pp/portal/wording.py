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


def in_full(label: str) -> str:
    return label


def abbreviated(label: str) -> str:
    def shorten(word: re.Match[str]) -> str:
        short = ABBREVIATIONS.get(word[0].lower(), word[0])
        return short[0].upper() + short[1:] if word[0][0].isupper() else short

    return re.sub(r"\w+", shorten, label)


WORDINGS: tuple[Wording, ...] = (in_full, abbreviated)
