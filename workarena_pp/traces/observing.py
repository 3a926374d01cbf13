"""Turns BrowserGym's observation into the one that agents are shown and traces hold."""

import ast
import io
from collections.abc import Mapping, Sequence
from typing import Any

from browsergym.utils.obs import IGNORED_AXTREE_ROLES, flatten_axtree_to_str, flatten_dom_to_str, prune_html
from PIL import Image

from workarena_pp.common.screens import Screen
from workarena_pp.env.computer.recorded import gestures_in
from workarena_pp.traces.format import Box, Observation, OpenTab


def axtree_text(obs: Mapping[str, Any]) -> str:
    # Recent Chromium repeats every text in InlineTextBox nodes.
    ignored = [*IGNORED_AXTREE_ROLES, "InlineTextBox"]
    return str(flatten_axtree_to_str(obs["axtree_object"], ignored_roles=ignored))


def html_text(obs: Mapping[str, Any]) -> str:
    return str(prune_html(flatten_dom_to_str(obs["dom_object"])))


def observe(obs: Mapping[str, Any], *, html: bool = False, screenshot: str | None = None) -> Observation:
    """Converts an observation. `screenshot` is the file name under which the caller keeps `screenshot_png(obs)`."""
    if "result" in obs:
        return Observation(result=obs["result"])
    elements = obs["extra_element_properties"] if screenshot else {}
    return Observation(
        url=obs["url"],
        axtree=axtree_text(obs),
        html=html_text(obs) if html else None,
        focused_bid=obs["focused_element_bid"] or "",
        tabs=tuple(
            OpenTab(title=title, url=url)
            for title, url in zip(obs["open_pages_titles"], obs["open_pages_urls"], strict=True)
        ),
        active_tab=int(obs["active_page_index"][0]),
        screenshot=screenshot,
        marks={
            bid: _box(each["bbox"]) for bid, each in elements.items() if each["set_of_marks"] and each["bbox"]
        },
    )


def screenshot_png(obs: Mapping[str, Any]) -> bytes:
    png = io.BytesIO()
    Image.fromarray(obs["screenshot"]).save(png, "PNG", compress_level=3)
    return png.getvalue()


def target_box(obs: Mapping[str, Any], action: str, screen: Screen | None = None) -> Box | None:
    """Where `action` acts on the page of `obs`, if it names an element or a point. `screen` is for computer use."""
    if screen:
        return next((_box((*at, 0, 0)) for each in gestures_in(action, screen) for at in each.points), None)
    try:
        call = ast.parse(action.strip(), mode="eval").body
        if not isinstance(call, ast.Call):
            return None
        first, *rest = map(ast.literal_eval, [*call.args, *(each.value for each in call.keywords)])
        name = ast.unparse(call.func)
        if name.startswith("mouse_"):
            return _box((first, rest[0], 0, 0))
        if name in ("send_msg_to_user", "report_infeasible") or name.startswith("keyboard_"):
            return None
        return _box(obs["extra_element_properties"][first]["bbox"])
    except Exception:  # An agent may write anything, and the environment tells it what is wrong.
        return None


def _box(numbers: Sequence[float]) -> Box:
    left, top, width, height = map(round, numbers)
    return left, top, width, height
