"""Everything that one episode's portal holds."""

import copy
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from workarena_pp.portal.entries import Chatter
from workarena_pp.portal.library import Library
from workarena_pp.portal.looks import Look, Looks
from workarena_pp.portal.ordering import Menu
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field, Table
from workarena_pp.portal.site import Site
from workarena_pp.portal.skins import DEFAULT, Skin
from workarena_pp.portal.store import Change, Store

Mark = Literal["absent", "locked", "not filterable", "not sortable", "withdrawn"]
THEMES = ("indigo", "teal", "plum", "forest", "slate", "ocean", "rust", "berry", "olive", "graphite")


@dataclass
class UserSession:
    account: int
    """The id of the user who signed in."""
    user: int
    """The id of the user whom they act as."""
    module: str | None = None
    lists: dict[str, Query] = field(default_factory=dict)
    searches: dict[str, str] = field(default_factory=dict)
    """By table, the office page that last showed its records, to which a form leads back."""
    articles_opened: set[str] = field(default_factory=set)
    columns: dict[str, list[str]] = field(default_factory=dict)
    """By table, the columns that were chosen for its list in place of the usual ones."""


@dataclass
class Portal:
    site: Site
    store: Store
    session: UserSession
    library: Library = field(default_factory=Library)
    theme: str = THEMES[0]
    skin: Skin = DEFAULT
    restrictions: dict[tuple[str, str], Mark] = field(default_factory=dict)
    """The mark on each (table, field name) or (catalog item, option label) that cannot be used."""
    chatter: Chatter = field(default_factory=Chatter)
    looks: Looks = field(default_factory=Looks)
    script: Callable[[Change], None] | None = None
    """What other people, and business rules, do after each of the user's writes."""
    fault: Exception | None = None
    """Set when a request crashed, so that the episode is not graded as the agent's failure."""
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def user_name(self) -> str:
        return self.store.name_of("user", self.session.user)

    @property
    def menu(self) -> Menu:
        return self.skin.order.menu(self.site.menu)

    def shows(self, *looks: Look) -> None:
        for look in looks:
            self.looks.add(look, self.store.writes)

    def mark(self, scope: str, name: str) -> Mark | None:
        return self.restrictions.get((scope, name))

    def fields(self, table: Table) -> list[Field]:
        return [each for each in table.fields if self.mark(table.name, each.name) != "absent"]

    def can_edit(self, table: Table, field: Field) -> bool:
        return field.editable and self.mark(table.name, field.name) not in ("absent", "locked")

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Takes back whatever is done to the rows and the session inside."""
        session = self.session
        self.session = copy.deepcopy(session)
        try:
            with self.store.rehearsal():
                yield
        finally:
            self.session = session

    def copy(self, skin: Skin) -> "Portal":
        """A copy with rows and a session of its own. The library never changes, so it is shared."""
        with self.lock:
            store, session = self.store.copy(), copy.deepcopy(self.session)
        twin = replace(
            self,
            store=store,
            session=session,
            skin=skin,
            restrictions=dict(self.restrictions),
            looks=Looks(),
            script=None,
            lock=threading.RLock(),
        )
        store.listener = twin._after_save if self.site.on_save else None
        return twin

    def _after_save(self, save: Change) -> None:
        if self.site.on_save:
            self.site.on_save(self, save)
        if self.script:
            self.script(save)
