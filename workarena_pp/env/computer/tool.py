"""The action set as functions, for a model that has no computer tool of its own."""

from typing import Any

from workarena_pp.common.screens import GRID, NOTCH, Screen

OFFERED = (
    "left_click", "double_click", "triple_click", "right_click", "middle_click", "mouse_move", "left_click_drag",
    "scroll", "type", "key", "zoom", "screenshot", "go_back", "navigate",
)  # fmt: skip


def computer_tools(screen: Screen) -> list[dict[str, Any]]:
    """The Chat Completions schemas of `computer`, `send_msg_to_user` and `report_infeasible`."""
    unit = (
        f"on a grid of 0 to {GRID} each way"
        if screen.actions == "grid"
        else f"in the pixels of the {screen.width} by {screen.height} screenshot"
    )
    numbers = {"type": "array", "items": {"type": "number"}}
    return [
        _function(
            "computer",
            f"Uses the mouse or keyboard on a web page. Points are [x, y] from the top left corner, {unit}.",
            action={"type": "string", "enum": list(OFFERED)},
            coordinate=numbers | {"description": "Where to click, move, scroll or drag to."},
            text={
                "type": "string",
                "description": "What to type, the key to press (Enter, ctrl+a), or a key to hold during a click.",
            },
            scroll_direction={"type": "string", "enum": ["up", "down", "left", "right"]},
            scroll_amount={"type": "number", "description": f"Notches of the wheel, each {NOTCH} pixels."},
            start_coordinate=numbers | {"description": "Where a drag starts."},
            region=numbers
            | {"description": "To zoom: [left, top, right, bottom]. Points stay those of the whole screen."},
            url={"type": "string", "description": "The portal's page to navigate to."},
        ),
        _function(
            "send_msg_to_user", "Sends the final message, which ends the episode.", text={"type": "string"}
        ),
        _function(
            "report_infeasible",
            "Says why the task cannot be done, which ends the episode.",
            reason={"type": "string"},
        ),
    ]


def _function(name: str, description: str, **properties: Any) -> dict[str, Any]:
    """A function schema in which only the first parameter is required."""
    parameters = {"type": "object", "properties": properties, "required": list(properties)[:1]}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }
