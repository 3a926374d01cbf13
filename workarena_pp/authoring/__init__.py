"""What a workflow outside this package is written with. docs/adding-a-task.md has an example."""

from workarena_pp.answers import Codes, Day, Label, Number
from workarena_pp.common.dice import Dice
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Condition, Query, SortKey
from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.store import Store
from workarena_pp.steps import (
    Answer,
    AnyOf,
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
    Step,
    Update,
)
from workarena_pp.steps.ordering import InOrder
from workarena_pp.suites.registry import register
from workarena_pp.tasks.drawing import Decision, Redraw
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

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
    "Field",
    "Filter",
    "Impersonate",
    "InOrder",
    "Kind",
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
    "Table",
    "Update",
    "Workflow",
    "World",
    "chart_of",
    "register",
]
