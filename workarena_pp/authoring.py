"""What a workflow outside this package is written with. docs/adding-a-task.md has an example."""

from workarena_pp.answers import Codes, Day, Label, Number
from workarena_pp.dice import Dice
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Condition, Query, SortKey
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store
from workarena_pp.registry import register
from workarena_pp.scenario import AnyOf, Decision, Redraw, Step
from workarena_pp.tasks.l1.steps import (
    Answer,
    Constrained,
    Create,
    Delete,
    Filter,
    Impersonate,
    OneOf,
    Order,
    ReadChart,
    ReadList,
    ReadRecord,
    ReportBlocker,
    Rule,
    Sort,
    Update,
)
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.world import World

__all__ = [
    "TODAY",
    "Answer",
    "AnyOf",
    "Codes",
    "Condition",
    "Constrained",
    "Create",
    "Day",
    "Decision",
    "Delete",
    "Dice",
    "Filter",
    "Impersonate",
    "Label",
    "Number",
    "OneOf",
    "Order",
    "Policy",
    "Query",
    "ReadChart",
    "ReadList",
    "ReadRecord",
    "Record",
    "Redraw",
    "ReportBlocker",
    "Rule",
    "Scenario",
    "Sort",
    "SortKey",
    "Step",
    "Store",
    "Update",
    "Workflow",
    "World",
    "chart_of",
    "register",
]
