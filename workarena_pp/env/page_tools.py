"""The script that every document of an episode gets: BrowserGym's marking, and ours from scripts/."""

import functools
import json
from importlib.resources import files

from browsergym.core.constants import BROWSERGYM_ID_ATTRIBUTE

from workarena_pp.env.confinement import LONGEST_URL
from workarena_pp.env.inputs import MOST_CHARACTERS, MOST_LINE_BREAKS
from workarena_pp.env.upstream import BID_COUNTER, SMALLEST_MARK, marking_scripts
from workarena_pp.portal.server import STABLE_ORIGIN

TOOLS = "__workarenaTools"
_OURS = ("settle", "observe", "describe", "editions", "act", "fields", "clipboard")


@functools.cache
def init_script() -> str:
    mark, unmark = marking_scripts()
    ours = files("workarena_pp.env") / "scripts"
    # One scope for all, in this order: observe.js redefines functions that the marking script declares.
    return "\n".join(
        [
            "(() => {",
            f"const TOOLS = {json.dumps(TOOLS)}, BID = {json.dumps(BROWSERGYM_ID_ATTRIBUTE)};",
            f"const MOST_CHARACTERS = {MOST_CHARACTERS}, MOST_LINE_BREAKS = {MOST_LINE_BREAKS};",
            f"const BID_COUNTER = {json.dumps(BID_COUNTER)}, ORIGIN = {json.dumps(STABLE_ORIGIN)};",
            f"const LONGEST_URL = {LONGEST_URL};",
            f"const SMALLEST_MARK = {SMALLEST_MARK};",
            "const tools = (window[TOOLS] = {});",
            f"const markFrame = {mark};",
            f"const unmarkFrame = {unmark};",
            *((ours / f"{name}.js").read_text("utf-8") for name in _OURS),
            "})();",
        ]
    )


def tool_call(name: str, *arguments: object) -> str:
    """The JavaScript expression that calls one of the tools."""
    return f"{TOOLS}.{name}(...{json.dumps(arguments)})"
