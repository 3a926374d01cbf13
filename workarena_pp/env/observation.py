"""The page's part of an observation: BrowserGym's own extraction, fed with replies fetched all at once."""

import asyncio
import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import PIL.Image
from browsergym.core import observation as browsergym
from numpy.typing import NDArray

from workarena_pp.env.devtools import Json, ProtocolError
from workarena_pp.env.tabs import Tab

_DOM_SNAPSHOT = {"computedStyles": [], "includeDOMRects": True, "includePaintOrder": True}
_SCREENSHOT = {"format": "png", "optimizeForSpeed": True}


@dataclass(frozen=True)
class PageView:
    title: str
    focused_bid: str
    dom: Json
    axtree: Json
    screenshot: NDArray[np.uint8]
    description: Json | None
    """For a snapshot."""


def empty_screenshot() -> NDArray[np.uint8]:
    return np.zeros((0, 0, 3), dtype=np.uint8)


async def view_at_rest(
    tab: Tab, tags_to_mark: str, screenshot: bool, now: Callable[[], Json]
) -> PageView | None:
    """None if the tab has a frame of another origin, which only BrowserGym's slower way can enter."""
    while True:
        navigations = tab.navigations
        try:
            view = await _view(tab, tags_to_mark, screenshot, now)
            if tab.navigations == navigations:
                return view
        except ProtocolError:
            if tab.navigations == navigations:
                raise
        await tab.settle()


async def _view(tab: Tab, tags_to_mark: str, screenshot: bool, now: Callable[[], Json]) -> PageView | None:
    send = tab.session.send
    frames, marked = await asyncio.gather(send("Page.getFrameTree"), tab.call("mark", tags_to_mark))
    if marked is None:
        return None
    frame_ids = _frame_ids(frames["frameTree"])
    results: list[Any] = await asyncio.gather(
        _screenshot(tab, screenshot),
        send("DOMSnapshot.captureSnapshot", _DOM_SNAPSHOT),
        *(send("Accessibility.getFullAXTree", {"frameId": frame_id}) for frame_id in frame_ids),
        tab.call("unmarkAndDescribe", now()),
    )
    image, dom, *axtrees, description = results
    replies: Any = _Replies(frames, dom, dict(zip(frame_ids, axtrees, strict=True)))
    return PageView(
        title=marked["title"],
        focused_bid=marked["focusedBid"],
        dom=browsergym.extract_dom_snapshot(replies),
        axtree=browsergym.extract_merged_axtree(replies),
        screenshot=image,
        description=description,
    )


async def glance(tab: Tab, tags_to_mark: str) -> None:
    """Leaves the page as an observation would, without fetching one."""
    frames, _ = await asyncio.gather(tab.session.send("Page.getFrameTree"), tab.call("mark", tags_to_mark))
    # Chromium keeps the accessibility tree, and one that it has updated can differ from a new one.
    for frame_id in _frame_ids(frames["frameTree"]):
        await tab.session.send("Accessibility.getFullAXTree", {"frameId": frame_id, "depth": 1})
    await tab.call("unmark")


def _frame_ids(tree: Json) -> list[str]:
    return [tree["frame"]["id"], *(id_ for child in tree.get("childFrames", ()) for id_ in _frame_ids(child))]


async def _screenshot(tab: Tab, wanted: bool) -> NDArray[np.uint8]:
    if not wanted:
        return empty_screenshot()
    reply = await tab.session.send("Page.captureScreenshot", _SCREENSHOT)
    return await asyncio.to_thread(_decode, reply["data"])


def _decode(png_base64: str) -> NDArray[np.uint8]:
    with PIL.Image.open(io.BytesIO(base64.b64decode(png_base64))) as image:
        return np.array(image if image.mode == "RGB" else image.convert("RGB"))


class _Replies:
    """Plays the page, its context and its DevTools session to BrowserGym's extraction functions."""

    def __init__(self, frames: Json, dom: Json, axtrees: dict[str, Json]) -> None:
        self.context = self
        self._frames = frames
        self._dom = dom
        self._axtrees = axtrees

    def new_cdp_session(self, page: object) -> "_Replies":
        return self

    def detach(self) -> None:
        pass

    def send(self, method: str, params: Json) -> Json:
        match method:
            case "Page.getFrameTree":
                return self._frames
            case "DOMSnapshot.captureSnapshot":
                return self._dom
            case "Accessibility.getFullAXTree":
                return self._axtrees[params["frameId"]]
            case "DOM.describeNode":
                return {"node": {"frameId": self._frame_inside(params["backendNodeId"])}}
        raise NotImplementedError(f"This version of BrowserGym asks for {method}, which was not fetched.")

    def _frame_inside(self, backend_node_id: int) -> str | None:
        documents = self._dom["documents"]
        for document in documents:
            owners = document["nodes"]["contentDocumentIndex"]
            for node, content in zip(owners["index"], owners["value"], strict=True):
                if document["nodes"]["backendNodeId"][node] == backend_node_id:
                    return str(self._dom["strings"][documents[content]["frameId"]])
        return None
