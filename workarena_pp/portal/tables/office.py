"""Mail, the calendar, project boards, customers and web analytics. Only office episodes have them."""

from workarena_pp.portal.clock import NOW
from workarena_pp.portal.schema import Field, Kind, Table
from workarena_pp.portal.tables.fields import (
    HISTORY,
    NUMBER,
    choice,
    day,
    flag,
    integer,
    long_text,
    moment,
    reference,
    text,
)
from workarena_pp.portal.tables.files import content
from workarena_pp.portal.tables.organization import EMAIL

TEAMS = ("Sales", "Product", "Marketing")
BOARDS = ("Website", "Mobile app", "Firmware")
STAGES = ("Backlog", "In progress", "In review", "Done")
STATUSES = ("Lead", "Qualified", "Proposal", "Won", "Lost")
PRODUCTS = ("Sensors", "Gateways", "Cloud plan", "Installation", "Training")
SOURCES = ("Direct", "Search", "Social", "Referral")
METRICS = ("Visits", "Engaged visits", "Mean duration", *(f"{source} visits" for source in SOURCES))
CHART_TYPES = ("Line", "Column", "Area", "Bar")

COLLEAGUE = Table(
    "colleague",
    "colleague",
    "Directory",
    (
        text("Name", read_only=True),
        text("Email", read_only=True),
        choice("Team", TEAMS, read_only=True),
        text("Job title", read_only=True),
        *HISTORY,
    ),
    columns=("name", "email", "team", "job_title"),
    creatable=False,
    deletable=False,
)

# One row for each recipient, so a message to two people is the same as a message to each.
MESSAGE = Table(
    "email",
    "message",
    "Messages",
    (
        NUMBER,
        choice("Folder", ("Inbox", "Sent"), default="Sent", read_only=True),
        text("Correspondent", mandatory=True, pattern=EMAIL, read_only=True),
        text("Subject", mandatory=True, read_only=True),
        moment("Time", default=NOW.isoformat(" ", "minutes"), read_only=True),
        choice("Kind", ("New", "Reply", "Forward"), default="New", read_only=True),
        reference("Original", "email", read_only=True),
        long_text("Body", read_only=True),
        text("Attachment", read_only=True),
        content("Attachment content"),
        *HISTORY,
    ),
    columns=("number", "folder", "correspondent", "subject", "time", "body"),
    prefix="MSG",
    creatable=False,
    deletable=False,
)

EVENT = Table(
    "event",
    "meeting",
    "Meetings",
    (
        NUMBER,
        text("Title", mandatory=True),
        reference("Participant", "colleague", mandatory=True),
        moment("Start", mandatory=True),
        Field("minutes", "Duration in minutes", Kind.INTEGER, mandatory=True, bounds=(5, 540)),
        *HISTORY,
    ),
    columns=("number", "title", "participant", "start", "minutes"),
    prefix="MTG",
)

PROJECT_TASK = Table(
    "project_task",
    "task",
    "Tasks",
    (
        NUMBER,
        text("Name", mandatory=True),
        choice("Board", BOARDS, mandatory=True),
        choice("Stage", STAGES, default="Backlog", mandatory=True),
        reference("Assignee", "colleague", mandatory=True),
        day("Due date", mandatory=True),
        *HISTORY,
    ),
    columns=("number", "name", "board", "stage", "assignee", "due_date"),
    prefix="TSK",
)

CUSTOMER = Table(
    "customer",
    "customer",
    "Customers",
    (
        NUMBER,
        text("Name", mandatory=True),
        text("Email", pattern=EMAIL),
        text("Phone"),
        reference("Owner", "colleague", mandatory=True),
        choice("Status", STATUSES, default="Lead", mandatory=True),
        choice("Product interest", PRODUCTS),
        day("Last contact"),
        day("Follow-up date"),
        long_text("Notes"),
        *HISTORY,
    ),
    columns=(
        "number",
        "name",
        "email",
        "owner",
        "status",
        "product_interest",
        "last_contact",
        "follow_up_date",
    ),
    prefix="CUS",
)

VISIT = Table(
    "visit",
    "visit",
    "Visits",
    (
        NUMBER,
        day("Date", read_only=True),
        choice("Source", SOURCES, read_only=True),
        integer("Page views", read_only=True),
        integer("Seconds", read_only=True),
        flag("Engaged", read_only=True),
        *HISTORY,
    ),
    columns=("number", "date", "source", "page_views", "seconds", "engaged"),
    prefix="VIS",
    creatable=False,
    deletable=False,
)

PLOT = Table(
    "plot",
    "plot",
    "Plots",
    (
        NUMBER,
        choice("Metric", METRICS, mandatory=True),
        choice("Chart type", CHART_TYPES, mandatory=True),
        day("First day", mandatory=True),
        day("Last day", mandatory=True),
        *HISTORY,
    ),
    columns=("number", "metric", "chart_type", "first_day", "last_day"),
    prefix="PLT",
    ordered=(("first_day", "last_day"),),
)
