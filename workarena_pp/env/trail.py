"""The way back to an episode's pages: its tabs as they last could be described, and the actions since."""

import contextlib
import zlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from playwright.sync_api import Frame

from workarena_pp.env.devtools import Json, ProtocolError
from workarena_pp.env.driver import driver
from workarena_pp.env.observation import PageView, glance
from workarena_pp.env.tabs import Tab, Tabs
from workarena_pp.episodes.episode import Episode
from workarena_pp.episodes.snapshots import State, session_of


def moment_of(episode: Episode) -> Json:
    """Notes the number of writes so far and the session, from which `episode_at` rebuilds this state."""
    with episode.portal.lock:
        return {"writes": episode.portal.store.writes, "session": session_of(episode)}


def episode_at(moment: Json, episode: Episode) -> Episode:
    """Makes a copy of `episode` as it was at `moment`."""
    earlier = Episode(episode.instance, skin=episode.portal.skin.name)
    writes = episode.portal.store.history(until=moment["writes"])
    replace(State.of(episode), writes=writes, session=deepcopy(moment["session"])).restore(earlier)
    return earlier


def digest(axtree: Json) -> int:
    """Hashes the bids, texts and states in an accessibility tree, to tell whether a page was restored exactly."""
    nodes = [
        ascii(
            [
                node.get("browsergym_id"),
                *(node.get(key, {}).get("value") for key in ("name", "value")),
                *((each["name"], each["value"].get("value")) for each in node.get("properties", ())),
            ]
        )
        for node in axtree.get("nodes", ())
        if node["role"]["value"] != "InlineTextBox" and not node["ignored"]
    ]
    return zlib.crc32("".join(sorted(nodes)).encode())


@dataclass
class Trail:
    moment: Json
    documents: list[Json] = field(default_factory=list)
    """Each tab's description, from scripts/describe.js. An empty list stands for the task's first page."""
    order_of_use: list[int] = field(default_factory=list)
    actions: list[Any] = field(default_factory=list)

    def shorten(self, now: Json, tabs: Tabs, pages_by_use: list[Any], view: PageView | None = None) -> None:
        """Replaces the actions by the tabs as they are now, if all can be described. `view` is of the last used."""
        pages = pages_by_use[-1].context.pages
        with contextlib.suppress(ProtocolError):  # A page that is being replaced cannot be described.
            documents: list[Any] = [
                view.description
                if view and page is pages_by_use[-1]
                else tabs.run(page, Tab.call, "describe", now)
                for page in pages
            ]
            if all(documents) and set(pages) == set(pages_by_use):
                self.moment, self.documents, self.actions = now, documents, []
                self.order_of_use = [pages.index(page) for page in pages_by_use]

    def reopen(self, tabs: Tabs, first_page: Any, tags_to_mark: str, serve: Callable[[Json], object]) -> None:
        """Opens the described tabs. `serve` makes the portal answer as it did at a moment."""
        pages = [first_page, *(first_page.context.new_page() for _ in self.documents[1:])]
        for page, document in zip(pages, self.documents, strict=True):
            _load(page.main_frame, document, serve)
        driver().run(tabs.settle(frames=1))  # A page's `autofocus` takes effect when it is first drawn.
        for rank, index in enumerate(self.order_of_use):
            pages[index].bring_to_front()
            if self.documents[index]["next_bid"]:  # A tab in the background may never have been observed.
                tabs.run(pages[index], glance, tags_to_mark)
            tabs.run(pages[index], Tab.call, "restore", self.documents[index])
            tabs.run(pages[index], Tab.call, "setLastUsed", rank)


def _load(frame: Frame, document: Json, serve: Callable[[Json], object], came_at: Json | None = None) -> None:
    if (frame.url, came_at) != (document["url"], document["loaded_at"]):
        serve(document["loaded_at"])
        frame.goto(document["url"])
    children = {child.name: child for child in frame.child_frames}
    for inner in document["frames"]:
        _load(children[inner["name"]], inner, serve, came_at=document["loaded_at"])
