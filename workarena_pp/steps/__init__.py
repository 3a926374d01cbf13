"""The steps that every task is made of."""

from workarena_pp.steps.lists import Filter, Sort
from workarena_pp.steps.navigation import Impersonate, OpenModule
from workarena_pp.steps.orders import Order
from workarena_pp.steps.reading import ReadArticle, ReadChart, ReadList, ReadRecord
from workarena_pp.steps.records import Create, Delete, DeleteOneOf, Rule, Update
from workarena_pp.steps.replies import Answer, Finish, ReportBlocker
from workarena_pp.steps.step import AnyOf, Step
from workarena_pp.steps.values import Constrained, Dictated, OneOf

__all__ = [
    "Answer",
    "AnyOf",
    "Constrained",
    "Create",
    "Delete",
    "DeleteOneOf",
    "Dictated",
    "Filter",
    "Finish",
    "Impersonate",
    "OneOf",
    "OpenModule",
    "Order",
    "ReadArticle",
    "ReadChart",
    "ReadList",
    "ReadRecord",
    "ReportBlocker",
    "Rule",
    "Sort",
    "Step",
    "Update",
]
