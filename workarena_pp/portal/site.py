"""What a suite's portal is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from workarena_pp.portal.menu import Module
from workarena_pp.portal.ordering import Menu
from workarena_pp.portal.schema import Table

if TYPE_CHECKING:
    from workarena_pp.portal.background import Company
    from workarena_pp.portal.state import Portal
    from workarena_pp.portal.store import Change


@dataclass(frozen=True, eq=False, kw_only=True)
class Site:
    tables: Mapping[str, Table]
    modules: Sequence[Module]
    company: Callable[[], "Company"]
    """The rows that every instance starts from."""
    on_save: Callable[["Portal", "Change"], None] | None = None
    """What the portal itself does after each of the user's writes."""

    @property
    def has_office(self) -> bool:
        """Whether it has mail, the calendar and the other office applications."""
        return "email" in self.tables

    @property
    def has_desk(self) -> bool:
        """Whether it has the queue, activity streams, roles and the rest of the desk suite's portal."""
        return "desk_ticket" in self.tables

    @property
    def has_files(self) -> bool:
        return "file" in self.tables

    @cached_property
    def menu(self) -> Menu:
        applications: Menu = {}
        for module in self.modules:
            applications.setdefault(module.application, {}).setdefault(module.group, []).append(module)
        return applications
