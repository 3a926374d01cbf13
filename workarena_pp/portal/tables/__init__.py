"""The data dictionary: it drives the database, the lists, the forms and the filters."""

from workarena_pp.portal.schema import Table
from workarena_pp.portal.tables import files, inventory, ledger, office, organization, service_desk

TABLES: dict[str, Table] = {
    table.name: table
    for module in (organization, service_desk, inventory, office, files, ledger)
    for table in vars(module).values()
    if isinstance(table, Table)
}
