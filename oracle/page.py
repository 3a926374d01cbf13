"""A browser observation, as the oracle reads it."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from workarena_pp.oracle.screen import Node, read_screen
from workarena_pp.portal import looks
from workarena_pp.portal.state import Portal

CONTENT = "/ui/"
Box = tuple[float, float, float, float]


def note_tabs(portal: Portal, obs: Mapping[str, Any]) -> None:
    """Adds the form's open tab to what the episode has shown, since the portal is not told of that."""
    for node in obs["axtree_object"]["nodes"]:
        if node["role"]["value"] == "tab" and any(
            each["name"] == "selected" and each["value"]["value"] for each in node.get("properties", ())
        ):
            portal.shows(looks.at_tab(Page(obs).path, node["name"]["value"].strip()))
    portal.looks.complete_step()


def shows_addresses(obs: Mapping[str, Any]) -> bool:
    """Whether the observation has addresses, which the accessibility tree of an older Chromium lacks."""
    return bool(obs["dom_object"]) or any(_addresses(obs, "RootWebArea"))


def _addresses(obs: Mapping[str, Any], role: str) -> Iterator[tuple[Mapping[str, Any], str]]:
    for node in obs["axtree_object"]["nodes"]:
        if node["role"]["value"] == role:
            yield from (
                (node, each["value"]["value"]) for each in node.get("properties", ()) if each["name"] == "url"
            )


class Page:
    """One observation. With `dom=False` its addresses come from the tree, and it has no boxes and no `form`."""

    def __init__(self, obs: Mapping[str, Any]) -> None:
        self._obs, self.has_dom = obs, bool(obs["dom_object"])
        self._strings = obs["dom_object"].get("strings", ())
        self._document: Mapping[str, Any] = {}
        # The main content's address: whole, and as a path and query within the portal.
        self._url = self.path = self.query = ""
        for document, address in self._documents():
            url = urlsplit(address)
            if url.path.startswith(CONTENT):
                self._document, self._url = document, url.geturl()
                self.path, self.query = url.path.removeprefix(CONTENT), url.query
                break

    @property
    def document_id(self) -> object:
        """A value that tells two loads of the main content apart, in an observation without the DOM."""
        return self._document.get("frameId"), self._document.get("backendDOMNodeId")

    @cached_property
    def screen(self) -> Node:
        return read_screen(self._obs["axtree_object"])

    @cached_property
    def arguments(self) -> dict[str, str]:
        return dict(parse_qsl(self.query))

    @cached_property
    def form(self) -> dict[str, str]:
        """What each control holds, by its name, on whichever tab it is."""
        values: dict[str, str] = {}
        for element in self._elements("name"):
            name, kind = element["name"], element.get("type")
            if kind == "checkbox":
                values.setdefault(name, "Yes" if "checked" in element else "No")
            elif kind != "hidden" and (kind != "radio" or "checked" in element):
                values.setdefault(name, element.get("value", ""))
        return values

    def links_to(self, path: str) -> set[str]:
        """The bids of the links to this page of the portal, whatever their arguments."""
        last = path.rpartition("/")[2]
        return {
            bid
            for bid, address in self._links()
            if last in address and urlsplit(urljoin(self._url, address)).path == CONTENT + path
        }

    def box(self, bid: str) -> Box | None:
        box: Box | None = self._properties(bid).get("bbox")
        return box

    def is_in_view(self, bid: str) -> bool:
        return bool((self._properties(bid).get("visibility") or 0) >= 0.5)

    @property
    def size(self) -> tuple[int, int]:
        """The screenshot's width and height, which are 0 if there is none."""
        height, width, *_ = getattr(self._obs.get("screenshot"), "shape", (0, 0))
        return width, height

    def _documents(self) -> Iterator[tuple[Mapping[str, Any], str]]:
        if self.has_dom:
            return (
                (each, self._strings[each["documentURL"]]) for each in self._obs["dom_object"]["documents"]
            )
        return _addresses(self._obs, "RootWebArea")

    def _links(self) -> Iterator[tuple[str, str]]:
        """The bid and address of each link."""
        if self.has_dom:
            return ((each.get("bid", ""), each["href"]) for each in self._elements("href"))
        return ((node.get("browsergym_id", ""), address) for node, address in _addresses(self._obs, "link"))

    def _properties(self, bid: str) -> Mapping[str, Any]:
        properties: Mapping[str, Any] = self._obs.get("extra_element_properties", {}).get(bid, {})
        return properties

    def _elements(self, attribute: str) -> Iterator[dict[str, str]]:
        """The attributes of the content's elements that have this one. BrowserGym keeps `value` up to date."""
        if not self._document or attribute not in self._strings:
            return
        wanted, strings = self._strings.index(attribute), self._strings
        for indexes in self._document["nodes"]["attributes"]:
            if wanted in indexes[::2]:
                texts = [strings[at] if at >= 0 else "" for at in indexes]
                yield dict(zip(texts[::2], texts[1::2], strict=True))
