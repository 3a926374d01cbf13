"""The signed-in user's files, and the record of each import. None of it is company data."""

from workarena_pp.portal.schema import Field, Table
from workarena_pp.portal.tables.fields import HISTORY, NUMBER, choice, integer, long_text, reference, text

MAX_FILE_BYTES = 1_000_000
SIZE_LIMIT = "1 MB"
"""The limit is half of what the server takes in a request, so a file somewhat over it still gets an error page."""


def content(label: str) -> Field:
    """A file's bytes, in Base64. They never change under one name, so the name stands for them in a diff."""
    return long_text(label, bookkeeping=True, max_length=2 * MAX_FILE_BYTES)


FILE = Table(
    "file",
    "file",
    "Files",
    (
        text("Name", read_only=True, mandatory=True, unique=True),
        text("Source", read_only=True),
        content("Content"),
        *HISTORY,
    ),
    columns=("name", "source"),
    creatable=False,
    deletable=False,
    scratch=True,
)

IMPORT = Table(
    "import",
    "import",
    "Imports",
    (NUMBER, text("File", read_only=True), long_text("Ignored columns", read_only=True), *HISTORY),
    columns=("number", "file", "created"),
    prefix="IMP",
    creatable=False,
    deletable=False,
    scratch=True,
)

IMPORT_ROW = Table(
    "import_row",
    "import row",
    "Import rows",
    (
        NUMBER,
        reference("Import", "import", read_only=True),
        integer("Row", read_only=True),
        choice("State", ("Imported", "Rejected"), read_only=True),
        # Both are JSON, by the name of the user's field.
        long_text("Cells", read_only=True, max_length=10 * MAX_FILE_BYTES),
        long_text("Causes", read_only=True, max_length=10 * MAX_FILE_BYTES),
        *HISTORY,
    ),
    columns=("number", "import", "row", "state"),
    prefix="ROW",
    creatable=False,
    deletable=False,
    scratch=True,
)
