"""The portal's interfaces. They show the same data through the same views.

A skin's folder under templates/ replaces shared templates of the same name, and its folder under static/ adds
to the shared styles and scripts.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Skin:
    name: str
    framed: bool = True
    """Whether pages load into a frame of the shell. If not, each page draws the shell around itself."""
    rows_per_page: int = 20
    captions: Mapping[str, str] = field(default_factory=dict)
    """What it writes on a button or link instead of the usual words."""
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    """Short forms for the words of labels. None is a real word, so an agent may quote one without doubt."""

    def caption(self, usual: str) -> str:
        return self.captions.get(usual, usual)

    def label(self, usual: str) -> str:
        def shorten(word: re.Match[str]) -> str:
            short = self.abbreviations.get(word[0].lower(), word[0])
            return short[0].upper() + short[1:] if word[0][0].isupper() else short

        return re.sub(r"\w+", shorten, usual)


DEFAULT = Skin("default")
LEGACY = Skin(
    "legacy",
    rows_per_page=30,
    captions={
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
    },
    abbreviations={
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
    },
)
MODERN = Skin("modern", framed=False)
SKINS = {skin.name: skin for skin in (DEFAULT, LEGACY, MODERN)}
