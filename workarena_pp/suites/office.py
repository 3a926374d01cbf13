"""The office suite: the task list of WorkBench, and tasks with files."""

from workarena_pp.portal.background import office_company
from workarena_pp.portal.menu import MODULES, OFFICE_MODULES
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables import CORE_TABLES, OFFICE_TABLES
from workarena_pp.steps import files
from workarena_pp.suites.suite import CURRICULA, Suite, policies_of
from workarena_pp.tasks.l2.office import (
    analytics,
    calendar,
    crm,
    export,
    hires,
    mail,
    projects,
    reconcile,
    routines,
)

_FAMILIES = (analytics, calendar, crm, export, hires, mail, projects, reconcile, routines)
_WORKFLOWS = [workflow for family in _FAMILIES for workflow in family.WORKFLOWS]

OFFICE = Suite(
    name="office",
    site=Site(
        tables=CORE_TABLES | OFFICE_TABLES,
        modules=(*OFFICE_MODULES, *MODULES),
        company=office_company,
    ),
    workflows=_WORKFLOWS,
    policies=policies_of(_WORKFLOWS),
    # Writing them anew for each seed would be most of an episode by tools.
    policies_vary=False,
    browser_only_skills=[files.SKILL],
    curriculum_file=CURRICULA / "office.csv",
)
