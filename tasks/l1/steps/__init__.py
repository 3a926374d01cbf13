"""The steps that every task is made of."""

from workarena_pp.tasks.l1.steps.lists import Filter, Sort
from workarena_pp.tasks.l1.steps.navigation import Impersonate, OpenModule
from workarena_pp.tasks.l1.steps.reading import ReadArticle, ReadChart, ReadList, ReadRecord
from workarena_pp.tasks.l1.steps.records import Create, Delete, DeleteOneOf, Order, Rule, Update
from workarena_pp.tasks.l1.steps.replies import Answer, Finish, ReportBlocker
from workarena_pp.tasks.l1.steps.values import Constrained, Dictated, OneOf

__all__ = [
    "Answer",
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
    "Update",
]
