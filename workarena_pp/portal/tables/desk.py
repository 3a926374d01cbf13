"""The queue, and the records that a service desk consults. Only desk episodes have them."""

from workarena_pp.portal.schema import Table
from workarena_pp.portal.tables.fields import (
    HISTORY,
    NUMBER,
    choice,
    day,
    flag,
    integer,
    long_text,
    moment,
    money,
    reference,
    tab,
    text,
)
from workarena_pp.portal.tables.organization import NAME

FULFILLED = "Fulfilled"
NOT_ENTITLED, NO_APPROVAL = "Declined - not entitled", "Declined - no approval"
ALREADY_DONE, NONE_AVAILABLE = "Declined - already done", "Declined - none available"
WITHDRAWN = "Withdrawn"
A_DATE, AN_AMOUNT, A_QUANTITY = "A date", "An amount of money", "A quantity"
QUESTIONS = (A_DATE, AN_AMOUNT, A_QUANTITY, "Who or what is meant", "An approval", "Everything")
CURRENCIES = ("USD", "EUR", "CAD", "SGD", "AUD")

DESK_TICKET = Table(
    "desk_ticket",
    "ticket",
    "Tickets",
    (
        NUMBER,
        choice("State", ("New", "In progress", "Waiting", "Closed"), default="New", mandatory=True),
        choice("Waiting for", QUESTIONS),
        reference("Requested by", "user", read_only=True),
        reference("Assigned to", "user"),
        text("Subject", read_only=True),
        moment("Opened", read_only=True),
        choice("Channel", ("Chat", "Email", "Phone", "Self-service", "Walk-in"), read_only=True),
        long_text("Description", read_only=True),
        *tab(
            "Resolution",
            choice(
                "Resolution", (FULFILLED, NOT_ENTITLED, NO_APPROVAL, ALREADY_DONE, NONE_AVAILABLE, WITHDRAWN)
            ),
            money("Reported amount"),
            integer("Reported count"),
            day("Promised date"),
            long_text("Close notes"),
        ),
        *HISTORY,
    ),
    columns=("number", "subject", "requested_by", "opened", "state", "assigned_to"),
    prefix="TKT",
    creatable=False,
    deletable=False,
)

NOTICE = Table(
    "notice",
    "notice",
    "Notices",
    (
        NUMBER,
        text("Title"),
        text("Article"),
        text("Concerns"),
        text("Applies to"),
        day("Effective from"),
        day("Effective until"),
        reference("Issued by", "user"),
        long_text("Text"),
        *HISTORY,
    ),
    columns=(
        "number",
        "title",
        "article",
        "concerns",
        "applies_to",
        "effective_from",
        "effective_until",
        "issued_by",
    ),
    prefix="NTC",
)

WAIVER = Table(
    "waiver",
    "waiver",
    "Waivers",
    (
        NUMBER,
        reference("Person", "user"),
        text("Article"),
        choice("State", ("Requested", "Granted", "Refused")),
        day("Valid until"),
        reference("Decided by", "user"),
        long_text("Text"),
        *HISTORY,
    ),
    columns=("number", "person", "article", "state", "valid_until", "decided_by"),
    prefix="WVR",
)

APPROVAL = Table(
    "approval",
    "approval",
    "Approvals",
    (
        NUMBER,
        text("Approval for", mandatory=True),
        reference("Approver", "user", mandatory=True),
        choice("State", ("Requested", "Approved", "Rejected"), default="Requested", mandatory=True),
        day("Decided", bookkeeping=True),
        long_text("Comments"),
        *HISTORY,
    ),
    columns=("number", "approval_for", "approver", "state", "decided"),
    prefix="APR",
)

DELEGATION = Table(
    "delegation",
    "delegation",
    "Delegations",
    (
        NUMBER,
        reference("Delegator", "user"),
        reference("Delegate", "user"),
        day("Starts"),
        day("Ends"),
        *HISTORY,
    ),
    columns=("number", "delegator", "delegate", "starts", "ends"),
    prefix="DLG",
)

ROLE = Table(
    "role",
    "role",
    "Roles",
    (NAME, text("Description"), reference("Owner", "user"), flag("Sensitive"), *HISTORY),
    columns=("name", "description", "owner", "sensitive"),
)

ROLE_GRANT = Table(
    "role_grant",
    "role grant",
    "Role grants",
    (
        NUMBER,
        reference("User", "user", mandatory=True),
        reference("Role", "role", mandatory=True),
        choice("State", ("Active", "Suspended", "Revoked"), default="Active", mandatory=True),
        day("Expires"),
        day("Last used", read_only=True),
        *HISTORY,
    ),
    columns=("number", "user", "role", "state", "expires", "last_used"),
    prefix="GRT",
)

CONTRACT = Table(
    "contract",
    "contract",
    "Contracts",
    (
        NUMBER,
        choice(
            "State",
            ("Active", "Renewing", "Under review", "Notice given", "Ended"),
            default="Active",
            mandatory=True,
        ),
        reference("Vendor", "vendor", mandatory=True),
        text("Short description", mandatory=True),
        reference("Owner", "user"),
        day("Ends"),
        *tab(
            "Terms",
            money("Annual cost"),
            choice("Currency", CURRENCIES, default="USD", mandatory=True),
            choice("Term", ("6 months", "12 months", "24 months", "36 months")),
            integer("Seats"),
            integer("Seats in use"),
            flag("Renews automatically"),
            day("Review date"),
        ),
        *HISTORY,
    ),
    columns=("number", "short_description", "vendor", "state", "owner", "ends"),
    prefix="CTR",
)

FUND = Table(
    "fund",
    "fund",
    "Funds",
    (NAME, reference("Department", "department"), reference("Owner", "user"), money("Available"), *HISTORY),
    columns=("name", "department", "owner", "available"),
)

# These two belong to other records and have no list of their own. `Subject` is such a record's "table/id".
ACTIVITY = Table(
    "activity",
    "entry",
    "Activity",
    (
        text("Subject"),
        moment("Time"),
        text("Author"),
        text("Department"),
        choice("Kind", ("Comment", "Work note", "Field change")),
        long_text("Text", mandatory=True),
        *HISTORY,
    ),
    columns=("subject",),
    scratch=True,
)

ATTACHMENT = Table(
    "attachment",
    "attachment",
    "Attachments",
    (text("Subject"), text("Name"), long_text("Content"), *HISTORY),
    columns=("subject",),
)
