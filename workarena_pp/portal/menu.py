"""The application menu. Most modules are saved views of a list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from workarena_pp.portal.addresses import list_path, slug
from workarena_pp.portal.charts import DASHBOARDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import EVERYTHING, Condition, Query, where
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.office import BOARDS

ME = "@me"
"""In a saved view, stands for the current user's name."""


@dataclass(frozen=True)
class Module:
    application: str
    group: str
    label: str
    page: str = ""
    table: str = ""
    query: Query = EVERYTHING

    @property
    def path(self) -> str:
        return " > ".join(part for part in (self.application, self.group, self.label) if part)

    @property
    def slug(self) -> str:
        return slug(self.path)

    def query_for(self, user: str) -> Query:
        conditions = (
            replace(each, value=user) if each.value == ME else each for each in self.query.conditions
        )
        return Query(tuple(conditions), self.query.match)

    def destination(self, user: str) -> str:
        return self.page or list_path(self.table, self.query_for(user))


def application(
    name: str, table: str, *views: tuple[str, Query], by: Sequence[str] = (), dashboard: str = ""
) -> Iterator[Module]:
    schema = TABLES[table]
    if schema.creatable:
        yield Module(name, "", "Create new", page=f"new/{table}")
    for label, query in (("All", Query()), *views):
        yield Module(name, "", label, table=table, query=query)
    if dashboard:
        yield Module(name, "", "Overview", page=f"dashboard/{slug(dashboard)}")
    for field in (schema[each] for each in by):
        for choice in field.choices:
            yield Module(
                name, f"By {field.label.lower()}", choice, table=table, query=where(**{field.name: choice})
            )


def _lists(application: str, *tables: str) -> Iterator[Module]:
    return (Module(application, "", TABLES[table].plural, table=table) for table in tables)


def _before_today(field: str) -> Query:
    return Query((Condition(field, "is before", str(TODAY)),))


MINE = ("Assigned to me", where(assigned_to=ME))
UNASSIGNED = ("Unassigned", where(assigned_to=None))
MODULES: tuple[Module, ...] = (
    Module("Self-service", "", "Home", page="home"),
    Module("Self-service", "", "Service catalog", page="catalog"),
    Module("Self-service", "", "Knowledge base", page="knowledge"),
    Module("Self-service", "", "My tickets", table="ticket", query=where(assigned_to=ME)),
    Module("Self-service", "", "My requests", table="request", query=where(requested_for=ME)),
    Module("Self-service", "", "My hardware", table="hardware", query=where(assigned_to=ME)),
    *application("Tickets", "ticket", MINE, by=("state", "region")),
    *application(
        "Incidents",
        "incident",
        MINE,
        UNASSIGNED,
        ("Escalated", where(escalated="Yes")),
        by=("state", "priority", "category"),
        dashboard="Incident overview",
    ),
    *application(
        "Problems",
        "problem",
        MINE,
        UNASSIGNED,
        ("Known errors", where(known_error="Yes")),
        by=("state", "priority", "category"),
        dashboard="Problem overview",
    ),
    *application(
        "Changes",
        "change",
        MINE,
        ("Unscheduled", where(planned_start=None)),
        by=("state", "type", "risk"),
        dashboard="Change overview",
    ),
    *application("Requests", "request", by=("state", "shipping")),
    *application("Catalog items", "catalog_item", ("Featured", where(featured="Yes")), by=("category",)),
    *application("Assets", "asset", UNASSIGNED, by=("state", "asset_class")),
    *application(
        "Hardware",
        "hardware",
        UNASSIGNED,
        ("Out of warranty", _before_today("warranty_end")),
        by=("state", "device_type"),
        dashboard="Hardware overview",
    ),
    *application("Stock", "stock"),
    *application("Expenses", "expense", by=("state", "category"), dashboard="Spending overview"),
    *application(
        "Users",
        "user",
        ("Inactive", where(active="No")),
        ("Locked out", where(locked_out="Yes")),
        by=("employment_type", "access_profile"),
    ),
    *_lists("Organization", "department", "location", "group", "vendor", "service"),
    *application("Reports", "report", by=("chart",)),
    *(Module("Dashboards", "", name, page=f"dashboard/{slug(name)}") for name in DASHBOARDS),
)
OFFICE_MODULES: tuple[Module, ...] = (
    Module("Mail", "", "Inbox", page="mail?folder=Inbox"),
    Module("Mail", "", "Sent", page="mail?folder=Sent"),
    Module("Mail", "", "Compose", page="mail/compose"),
    Module("Mail", "", "Directory", table="colleague"),
    Module("Calendar", "", "Week", page="calendar"),
    Module("Calendar", "", "Agenda", page=f"agenda?first_day={TODAY}"),
    Module("Calendar", "", "New meeting", page="new/event"),
    Module("Calendar", "", "Meeting list", table="event"),
    Module("Projects", "", "All boards", page="boards"),
    Module("Projects", "", "New task", page="new/project_task"),
    Module("Projects", "", "Task list", table="project_task"),
    *(Module("Projects", "Boards", board, page=f"boards?{urlencode({'board': board})}") for board in BOARDS),
    Module("CRM", "", "Pipeline", page="pipeline"),
    Module("CRM", "", "Accounts", page="accounts"),
    Module("CRM", "", "New customer", page="new/customer"),
    Module("CRM", "", "Customer list", table="customer"),
    Module("Analytics", "", "Traffic", page="traffic"),
    Module("Analytics", "", "New plot", page="new/plot"),
    Module("Analytics", "", "Saved plots", table="plot"),
    Module("Analytics", "", "Visit list", table="visit"),
    Module("Files", "", "My files", page="list/file"),
    Module("Files", "", "Import users", page="import"),
    Module("Ledger", "", "Chart of accounts", table="ledger_account"),
    Module("Ledger", "", "Journal", table="journal_entry"),
    Module("Ledger", "", "New entry", page="new/journal_entry"),
)
QUEUE = Query((Condition("assigned_to", "is", ME), Condition("state", "is not", "Closed")))
DESK_MODULES: tuple[Module, ...] = (
    Module("Service desk", "", "My queue", table="desk_ticket", query=QUEUE),
    Module("Service desk", "", "All tickets", table="desk_ticket"),
    Module("Service desk", "", "Handbook", page="knowledge?category=Desk+handbook"),
    *_lists("Service desk", "notice", "waiver"),
    *application("Approvals", "approval", ("For me", where(approver=ME, state="Requested")), by=("state",)),
    *_lists("Approvals", "delegation"),
    *application("Access", "role_grant", by=("state",)),
    *_lists("Access", "role"),
    *application("Contracts", "contract", by=("state",)),
    *_lists("Contracts", "fund"),
)
MESSAGE_LIST = Module("Mail", "", "Message list", table="email")
"""A module that only the desk suite has."""
BY_SLUG: dict[str, Module] = {}
BY_PATH: dict[str, Module] = {}
"""`BY_SLUG` and `BY_PATH` hold every module of any suite, a plugin's included. A portal has those of its site."""


def make_known(modules: Sequence[Module]) -> None:
    BY_SLUG.update({module.slug: module for module in modules})
    BY_PATH.update({module.path: module for module in modules})


make_known([*MODULES, *OFFICE_MODULES, *DESK_MODULES, MESSAGE_LIST])
CATALOG = BY_PATH["Self-service > Service catalog"]
KNOWLEDGE_BASE = BY_PATH["Self-service > Knowledge base"]


def list_module(table: str) -> Module:
    """The module that lists all of a table's records."""
    return next(module for module in BY_SLUG.values() if module.table == table and module.query == Query())
