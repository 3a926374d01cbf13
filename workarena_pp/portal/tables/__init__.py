"""The data dictionary: it drives the database, the lists, the forms and the filters."""

from types import ModuleType

from workarena_pp.portal.schema import Table
from workarena_pp.portal.tables import desk, files, inventory, ledger, office, organization, service_desk


def _tables_in(*modules: ModuleType) -> dict[str, Table]:
    return {
        each.name: each for module in modules for each in vars(module).values() if isinstance(each, Table)
    }


CORE_TABLES = _tables_in(organization, service_desk, inventory)
OFFICE_TABLES = _tables_in(office, files, ledger)
DESK_TABLES = _tables_in(desk)
TABLES = CORE_TABLES | OFFICE_TABLES | DESK_TABLES
"""Every table of any suite, a plugin's included. A portal has those of its site."""
