"""The core suite: the task lists of WorkArena and WorkArena++."""

from workarena_pp.portal.background import company
from workarena_pp.portal.menu import MODULES
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables import CORE_TABLES
from workarena_pp.suites.suite import CURRICULA, Suite, policies_of
from workarena_pp.tasks.l1 import charts, forms, knowledge, lists, navigation, orders
from workarena_pp.tasks.l2 import (
    change_scheduling,
    chart_filter,
    chart_incidents,
    chart_problems,
    copy_order,
    duplicate_expenses,
    duplicate_problems,
    incident_assignment,
    infeasible,
    investment_choice,
    navigate_and_do,
    offboard,
    onboard,
    request_devices,
    restock,
    warranty_lookup,
    workload_balancing,
)

_FAMILIES = (
    change_scheduling,
    chart_filter,
    chart_incidents,
    chart_problems,
    copy_order,
    duplicate_expenses,
    duplicate_problems,
    incident_assignment,
    infeasible,
    investment_choice,
    navigate_and_do,
    offboard,
    onboard,
    request_devices,
    restock,
    warranty_lookup,
    workload_balancing,
)
_WORKFLOWS = [workflow for family in _FAMILIES for workflow in family.WORKFLOWS]

CORE = Suite(
    name="core",
    site=Site(tables=CORE_TABLES, modules=MODULES, company=company),
    atomic_tasks=[
        task for kind in (navigation, forms, lists, orders, knowledge, charts) for task in kind.TASKS
    ],
    workflows=_WORKFLOWS,
    policies=policies_of(_WORKFLOWS),
    curriculum_file=CURRICULA / "core.csv",
)
