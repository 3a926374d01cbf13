"""What a part or a theme outside this package is written with. examples/device_buyout has one of each."""

from workarena_pp.portal.clock import TODAY
from workarena_pp.suites.registry import register_themes
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester, Today
from workarena_pp.tasks.runbooks.part import COUNT, DAY, MONEY, TEXT, Action, Condition, Value, record_of
from workarena_pp.tasks.runbooks.parts.acting import Approve, Cancel, Delete, Post, Reject, Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, MayAsk, NeedsApproval, NotYetDone
from workarena_pp.tasks.runbooks.parts.computing import (
    Count,
    DaysAfter,
    Difference,
    Percentage,
    Product,
    Total,
    WorkingDaysAfter,
)
from workarena_pp.tasks.runbooks.parts.conditions import Exists, Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Only, Person, Records
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work

__all__ = [
    "COUNT",
    "DAY",
    "MONEY",
    "TEXT",
    "TODAY",
    "Action",
    "Approve",
    "Cancel",
    "Condition",
    "Count",
    "DaysAfter",
    "Delete",
    "Difference",
    "Draft",
    "Eligible",
    "Exists",
    "Extreme",
    "FieldOf",
    "Given",
    "Is",
    "MayAsk",
    "NeedsApproval",
    "NotYetDone",
    "Only",
    "Percentage",
    "Person",
    "Post",
    "Product",
    "Records",
    "Redraw",
    "Reject",
    "Report",
    "Requester",
    "Scene",
    "Theme",
    "Today",
    "Total",
    "Value",
    "Work",
    "WorkingDaysAfter",
    "record_of",
    "register_themes",
]
