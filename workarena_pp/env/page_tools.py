"""The script that every document of an episode gets: BrowserGym's marking, and ours from scripts/."""

import functools
import json
from importlib.resources import files

from browsergym.core.constants import BROWSERGYM_ID_ATTRIBUTE

from workarena_pp.env.inputs import MOST_CHARACTERS, MOST_LINE_BREAKS

TOOLS = "__workarenaTools"


@functools.cache
def init_script() -> str:
    theirs = files("browsergym.core") / "javascript"
    ours = files("workarena_pp.env") / "scripts"
    # One scope for all, in this order: observe.js redefines a function that the marking script declares.
    return "\n".join(
        [
            "(() => {",
            f"const TOOLS = {json.dumps(TOOLS)}, BID = {json.dumps(BROWSERGYM_ID_ATTRIBUTE)};",
            f"const MOST_CHARACTERS = {MOST_CHARACTERS}, MOST_LINE_BREAKS = {MOST_LINE_BREAKS};",
            "const tools = (window[TOOLS] = {});",
            f"const markFrame = {(theirs / 'frame_mark_elements.js').read_text('utf-8')};",
            f"const unmarkFrame = {(theirs / 'frame_unmark_elements.js').read_text('utf-8')};",
            *(
                (ours / name).read_text("utf-8")
                for name in ("settle.js", "observe.js", "act.js", "fields.js")
            ),
            "})();",
        ]
    )


def tool_call(name: str, *arguments: object) -> str:
    """The JavaScript expression that calls one of the tools."""
    return f"{TOOLS}.{name}(...{json.dumps(arguments)})"
