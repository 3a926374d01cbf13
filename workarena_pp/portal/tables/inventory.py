"""What the company owns, orders and spends."""

from workarena_pp.portal.schema import Table
from workarena_pp.portal.tables.fields import (
    HISTORY,
    NUMBER,
    choice,
    day,
    dependent,
    flag,
    integer,
    long_text,
    money,
    reference,
    tab,
    text,
)

SUBSTATES = {
    "On order": ("Awaiting approval", "In transit"),
    "In stock": ("Available", "Reserved", "Awaiting wipe", "Quarantined"),
    "In use": ("Primary", "Secondary", "On loan"),
    "In repair": ("With vendor", "In workshop"),
    "Retired": ("Donated", "Recycled", "Sold"),
}
CATALOG_CATEGORIES = (
    "Laptops",
    "Tablets and wearables",
    "Phones",
    "Peripherals",
    "Software",
    "Office supplies",
    "Services",
)
ASSET_TAG = text("Asset tag", mandatory=True, unique=True)
CUSTODY = (
    choice("State", tuple(SUBSTATES), default="In stock", mandatory=True),
    dependent("Substate", "state", SUBSTATES),
    reference("Assigned to", "user"),
    reference("Managed by", "user"),
    reference("Department", "department"),
    reference("Location", "location"),
)
FINANCIAL = tab(
    "Financial",
    money("Cost"),
    reference("Vendor", "vendor"),
    text("Purchase order"),
    text("Invoice number"),
    day("Purchased"),
    choice("Acquisition method", ("Purchase", "Lease", "Rental", "Transfer")),
    choice("Expenditure type", ("Capital", "Operating")),
    choice("Depreciation", ("Straight line 3 years", "Straight line 5 years", "Declining balance")),
)

ASSET = Table(
    "asset",
    "asset",
    "Assets",
    (
        ASSET_TAG,
        text("Display name", mandatory=True),
        choice("Asset class", ("Software license", "Furniture", "Lab equipment", "Vehicle", "Subscription")),
        integer("Quantity", default=1),
        *CUSTODY,
        *FINANCIAL,
        *tab("Audit", day("Last audited"), flag("Insured"), long_text("Comments")),
        *HISTORY,
    ),
    columns=("asset_tag", "display_name", "asset_class", "state", "assigned_to", "location", "cost"),
)

HARDWARE = Table(
    "hardware",
    "hardware asset",
    "Hardware",
    (
        ASSET_TAG,
        text("Serial number"),
        reference("Model", "catalog_item", mandatory=True),
        choice("Device type", ("Laptop", "Tablet", "Watch", "Phone", "Peripheral")),
        *CUSTODY,
        *FINANCIAL,
        *tab(
            "Support",
            day("Warranty end"),
            reference("Support group", "group"),
            choice("Support plan", ("Basic", "Next business day", "Same day", "Accidental damage")),
            choice("Condition", ("New", "Good", "Fair", "Poor")),
        ),
        *tab(
            "Configuration",
            text("Host name"),
            choice("Build", ("Office", "Engineering", "Kiosk", "Field service")),
            flag("Encrypted"),
            flag("Remotely managed"),
            long_text("Comments"),
        ),
        *HISTORY,
    ),
    columns=("asset_tag", "model", "device_type", "serial_number", "state", "assigned_to", "location"),
)

CATALOG_ITEM = Table(
    "catalog_item",
    "catalog item",
    "Catalog items",
    (
        text("Name", read_only=True),
        choice("Category", CATALOG_CATEGORIES, mandatory=True),
        text("Short description"),
        money("Price", mandatory=True),
        reference("Vendor", "vendor"),
        text("SKU"),
        *tab(
            "Fulfillment",
            reference("Fulfillment group", "group"),
            integer("Delivery days", bounds=(0, 365)),
            choice("Approval", ("Automatic", "Manager", "Finance")),
            flag("Returnable"),
            flag("Taxable"),
        ),
        *tab(
            "Publishing",
            reference("Owner", "user"),
            choice("Audience", ("Everyone", "Employees", "Managers")),
            choice("Billing", ("One time", "Monthly", "Yearly")),
            day("Published"),
            flag("Featured"),
        ),
        *HISTORY,
    ),
    columns=("name", "category", "short_description", "price", "vendor", "delivery_days"),
    creatable=False,
    deletable=False,
)

REQUEST = Table(
    "request",
    "requested item",
    "Requested items",
    (
        NUMBER,
        choice(
            "State", ("Open", "Approved", "Shipped", "Delivered", "Canceled"), default="Open", mandatory=True
        ),
        reference("Item", "catalog_item", read_only=True),
        integer("Quantity", default=1, mandatory=True, bounds=(1, 50)),
        reference("Requested for", "user", mandatory=True),
        reference("Deliver to", "location"),
        choice(
            "Shipping", ("Standard", "Express", "Overnight", "Pickup"), default="Standard", mandatory=True
        ),
        reference("Charge to", "department"),
        day("Needed by"),
        text("Order reference"),
        long_text("Options", read_only=True),
        *HISTORY,
    ),
    columns=("number", "item", "quantity", "requested_for", "shipping", "state", "created"),
    prefix="REQ",
    creatable=False,
    deletable=False,
    void_when=("state", "Canceled"),
)

STOCK = Table(
    "stock",
    "stock line",
    "Stock",
    (
        NUMBER,
        reference("Item", "catalog_item", mandatory=True),
        text("Stockroom", mandatory=True),
        integer("Quantity", mandatory=True),
        day("Counted"),
        *HISTORY,
    ),
    columns=("number", "item", "stockroom", "quantity", "counted"),
    prefix="STK",
)

EXPENSE = Table(
    "expense",
    "expense line",
    "Expense lines",
    (
        NUMBER,
        choice("State", ("Pending", "Approved", "Paid", "Rejected"), default="Pending", mandatory=True),
        text("Short description", mandatory=True),
        money("Amount", mandatory=True),
        day("Date", mandatory=True),
        choice("Category", ("Equipment", "Meals", "Software", "Training", "Travel", "Investment")),
        reference("Submitted by", "user"),
        reference("Department", "department"),
        reference("Linked change", "change"),
        reference("Vendor", "vendor"),
        long_text("Notes"),
        *HISTORY,
    ),
    columns=("number", "short_description", "amount", "date", "category", "state", "linked_change"),
    prefix="EXP",
)

REPORT = Table(
    "report",
    "report",
    "Reports",
    (
        text("Title", read_only=True),
        choice("Chart", ("Bar", "Column", "Pie", "Line", "Area"), read_only=True),
        text("Source", read_only=True),
        text("Group by", read_only=True),
        text("Split by", read_only=True),
        text("Sum of", read_only=True),
        long_text("Conditions", read_only=True),
        reference("Owner", "user", read_only=True),
        *HISTORY,
    ),
    columns=("title", "chart", "owner", "updated"),
    creatable=False,
    deletable=False,
)
