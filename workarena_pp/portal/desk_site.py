"""The desk suite's portal: the core and office applications, with the desk's own."""

from workarena_pp.portal.activity import log_save
from workarena_pp.portal.background.desk import desk_company
from workarena_pp.portal.menu import DESK_MODULES, MESSAGE_LIST, MODULES, OFFICE_MODULES
from workarena_pp.portal.site import Site
from workarena_pp.portal.tables import CORE_TABLES, DESK_TABLES, OFFICE_TABLES

# The desk has tickets of its own, and attachments on records in place of a folder of files.
_LEFT_OUT = ("ticket", "file", "import", "import_row", "activity", "attachment")

DESK_SITE = Site(
    tables={
        name: table
        for name, table in (DESK_TABLES | CORE_TABLES | OFFICE_TABLES).items()
        if name not in _LEFT_OUT
    },
    modules=[
        module
        for module in (*DESK_MODULES, *MODULES, *OFFICE_MODULES, MESSAGE_LIST)
        if module.table not in _LEFT_OUT and module.application != "Files"
    ],
    company=desk_company,
    on_save=log_save,
)
