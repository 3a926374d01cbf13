"""The page's part of an observation: BrowserGym's own extraction, fed with replies fetched all at once."""

import asyncio
import base64
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import PIL.Image
from browsergym.core import observation as browsergym
from numpy.typing import NDArray

from workarena_pp.env.devtools import Json, ProtocolError
from workarena_pp.env.frames import Frames
from workarena_pp.env.tabs import Tab

_DOM_SNAPSHOT = {"computedStyles": [], "includeDOMRects": True, "includePaintOrder": True}
_SCREENSHOT = {"format": "png", "optimizeForSpeed": True}


@dataclass(frozen=True)
class Wanted:
    """What to observe besides the accessibility tree."""

    tags_to_mark: str
    screenshot: bool
    dom: bool
    scale_factor: float


@dataclass(frozen=True)
class PageView:
    title: str
    focused_bid: str
    dom: Json
    element_properties: Json
    axtree: Json
    screenshot: NDArray[np.uint8]
    description: Json | None
    """What a snapshot needs to reopen the page, or None if scripts/describe.js cannot describe it."""


def empty_screenshot() -> NDArray[np.uint8]:
    return np.zeros((0, 0, 3), dtype=np.uint8)


async def view_at_rest(tab: Tab, wanted: Wanted, now: Callable[[], Json]) -> PageView | None:
    """Observes the tab, or returns None if it has a frame of another origin, which only BrowserGym can enter."""
    while True:
        navigations = tab.navigations
        try:
            view = await _view(tab, wanted, now())
            if tab.navigations == navigations:
                return view
        except ProtocolError:
            if tab.navigations == navigations:
                raise
        await tab.settle()


async def _view(tab: Tab, wanted: Wanted, now: Json) -> PageView | None:
    # Marking waits for a rendering, and the screenshot is of the same one. It is encoded and decoded
    # while the page is busy with its trees.
    view, image = await asyncio.gather(_trees(tab, wanted, now), _screenshot(tab, wanted.screenshot))
    return view and replace(view, screenshot=image)


async def _trees(tab: Tab, wanted: Wanted, now: Json) -> PageView | None:
    frames, marked = await tab.mark(wanted.tags_to_mark, with_dom=wanted.dom)
    if marked is None:
        return None
    results: list[Any] = await asyncio.gather(
        _dom(tab, wanted),
        *frames.axtrees(marked["documents"]),
        tab.call("unmarkAndDescribe", now),
    )
    (dom, properties), *trees, description = results
    return PageView(
        title=marked["title"],
        focused_bid=marked["focusedBid"],
        dom=dom,
        element_properties=properties,
        axtree=_merged(frames, dict(zip(frames.names, trees, strict=True))),
        screenshot=empty_screenshot(),
        description=description,
    )


async def _dom(tab: Tab, wanted: Wanted) -> tuple[Json, Json]:
    if not wanted.dom:
        return {}, {}
    snapshot = await tab.session.send("DOMSnapshot.captureSnapshot", _DOM_SNAPSHOT)
    replies: Any = _Replies({"DOMSnapshot.captureSnapshot": lambda _: snapshot})
    dom = browsergym.extract_dom_snapshot(replies)
    return dom, browsergym.extract_dom_extra_properties(dom, wanted.scale_factor)


def _merged(frames: Frames, trees: Mapping[str, Json]) -> Json:
    replies: Any = _Replies(
        {
            "Page.getFrameTree": lambda _: frames.tree,
            "Accessibility.getFullAXTree": lambda asked: trees[asked["frameId"]],
            "DOM.describeNode": lambda asked: {
                "node": {"frameId": frames.inside.get(asked["backendNodeId"])}
            },
        }
    )
    merged: Json = browsergym.extract_merged_axtree(replies)
    return merged


async def glance(tab: Tab, tags_to_mark: str) -> None:
    """Leaves the page as an observation would, without fetching one."""
    frames, _ = await tab.mark(tags_to_mark, with_dom=True)
    # Chromium keeps the accessibility tree, and one that it has updated can differ from a new one.
    for frame_id in frames.names:
        await tab.session.send("Accessibility.getFullAXTree", {"frameId": frame_id, "depth": 1})
    await tab.call("unmark")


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

    def __init__(self, answers: Mapping[str, Callable[[Json], Json]]) -> None:
        self.context = self
        self._answers = answers

    def new_cdp_session(self, page: object) -> "_Replies":
        return self

    def detach(self) -> None:
        pass

    def send(self, method: str, params: Json) -> Json:
        if method not in self._answers:
            raise NotImplementedError(f"This version of BrowserGym asks for {method}, which was not fetched.")
        return self._answers[method](params)
