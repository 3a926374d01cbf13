"""A tab's frames and their accessibility trees. The header and the menu are fetched only after they change."""

import asyncio
import pickle
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass

from workarena_pp.env.devtools import Json, Session


@dataclass(frozen=True)
class _KeptTree:
    document: Json
    """The document's name, edition and root, from `markFrames` in scripts/observe.js."""
    pickled: bytes
    """The tree is pickled so that each observation gets nodes of its own."""


class Frames:
    """The frames that a tab has now. When one comes or goes, the tab makes this anew."""

    def __init__(self, session: Session, tree: Json) -> None:
        self._session = session
        self.tree = tree
        """The reply to Page.getFrameTree."""
        self.names = {each["id"]: each.get("name", "") for each in _frames_in(tree["frameTree"])}
        """The name of each frame by its id, with the top frame first."""
        self.inside: dict[int, str] = {}
        """The id of each inner frame, by the backend node id of its element."""
        self._kept: dict[str, _KeptTree] = {}

    @classmethod
    async def of(cls, session: Session) -> "Frames":
        frames = cls(session, await session.send("Page.getFrameTree"))
        _, *inner = frames.names
        owners = await asyncio.gather(*(session.send("DOM.getFrameOwner", {"frameId": id_}) for id_ in inner))
        frames.inside = {each["backendNodeId"]: id_ for each, id_ in zip(owners, inner, strict=True)}
        return frames

    @property
    def known_editions(self) -> list[str]:
        return [each.document["edition"] for each in self._kept.values()]

    def axtrees(self, documents: list[Json]) -> list[Awaitable[Json]]:
        """The tree of each frame in `names`, given the documents as they have just been marked."""
        by_edition = {each["edition"]: each for each in documents}
        # Only its name ties a document to a frame, so a tree is kept only if each has a name of its own.
        names_are_unique = sorted(each["name"] for each in documents) == sorted({*self.names.values()})
        by_name = {each["name"]: each for each in documents if each["edition"] and names_are_unique}
        return [
            self._recall(id_, kept, by_edition[kept.document["edition"]])
            if (kept := self._kept.pop(id_, None)) and kept.document["edition"] in by_edition
            else self._fetch_and_keep(id_, by_name.get(name))
            for id_, name in self.names.items()
        ]

    async def _recall(self, frame_id: str, kept: _KeptTree, document: Json) -> Json:
        tree: Json = pickle.loads(kept.pickled)
        if document["root"] != kept.document["root"]:
            root = (await self._fetch(frameId=frame_id, depth=0))["nodes"][0]
            tree["nodes"][0] |= {"name": root["name"], "properties": root["properties"]}
            kept = _KeptTree(document, pickle.dumps(tree))
        self._kept[frame_id] = kept
        return tree

    async def _fetch_and_keep(self, frame_id: str, document: Json | None) -> Json:
        tree = await self._fetch(frameId=frame_id)
        if document:
            self._kept[frame_id] = _KeptTree(document, pickle.dumps(tree))
        return tree

    async def _fetch(self, **which: object) -> Json:
        return await self._session.send("Accessibility.getFullAXTree", which)


def _frames_in(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _frames_in(child)
