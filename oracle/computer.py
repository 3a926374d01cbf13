"""The oracle's driver for computer use: each move by bid, as the clicks, keys and scrolling that it takes."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any, NamedTuple
from weakref import proxy

from workarena_pp.common.calls import Call, parse_call
from workarena_pp.common.screens import NOTCH
from workarena_pp.oracle.browser import Browser
from workarena_pp.oracle.moves import Move
from workarena_pp.oracle.obstacles import uncover
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.scrolling import Scroller
from workarena_pp.portal.state import Portal
from workarena_pp.steps.step import Step
from workarena_pp.tasks.instance import Instance

AIM = (files("workarena_pp.oracle") / "aim.js").read_text("utf-8")
OVERLAP = 40
"""The pixels that stay on screen after a scroll for reading, so that no line is lost between screenshots."""
_READING_ORDER = {"down": ("down", "right"), "right": ("up",), "up": ("up",)}
"""After each way of scrolling, the ways to try. A page that is too wide is read down its left and up its right."""
_COVERS = {"list": "An open list", "chooser": "The file chooser", "other": "Something"}
_MESSAGE_ARGUMENTS = {"send_msg_to_user": "text", "report_infeasible": "reason"}


def computer(action: str, **arguments: object) -> str:
    return str(Call("computer", (), {"action": action, **arguments}))


ESCAPE = computer("key", text="Escape")


class _Chosen(NamedTuple):
    """The driver's last action, and the move by bid that it was part of."""

    action: str
    move: Move
    completes_move: bool


class Computer(Browser):
    """Drives by mouse and keys. It asks the live page what is covered or can scroll, as no observation says."""

    def __init__(self, portal: Portal, instance: Instance, env: Any, mistakes: float = 0.0) -> None:
        super().__init__(portal, instance, env.task.origin, mistakes)
        self._env, self._scroller = proxy(env), Scroller(left=0)
        self._last_action = ""
        self._chosen: _Chosen | None = None

    def observe(self, obs: Mapping[str, Any]) -> None:
        self._last_action = obs["last_action"]
        if self._chosen and self._chosen.action == self._last_action and self._chosen.completes_move:
            obs = {**obs, "last_action": self._chosen.move.action}
        super().observe(obs)

    def look_further(self, has_read: bool) -> Move | None:
        if self._env.is_zoomed:
            return Move(computer("screenshot"), "I need the whole screen again.")
        ways, last = self._aim(), parse_call(self._last_action)
        came = "down" if has_read else ""
        if ways and last and last.kwargs.get("coordinate") == self._env.screen.coordinate(ways["point"]):
            came = came or str(last.kwargs.get("scroll_direction"))
        for way in (each for each in _READING_ORDER.get(came, ()) if ways.get(each)):
            scroll = ways[way]
            by = scroll["by"] * max((scroll["room"] - OVERLAP) // NOTCH, 1) * NOTCH
            return Move(self._scroll(scroll | {"by": by}), f"The page has more to read, so I scroll {way}.")
        return None

    def next_move(self, step: Step, task: object, *, unseen_row: int, is_in_charge: bool) -> Move:
        action, move, is_whole = self._chosen or ("", Move("", ""), True)
        # The dice give a slip only once, and it may take several actions.
        if is_whole or not move.noticing or action != self._last_action:
            move = super().next_move(step, task, unseen_row=unseen_row, is_in_charge=is_in_charge)
        try:
            first, is_whole = self._first_action(move)
        except OracleError:
            if is_in_charge or not (way_out := next(self._start_afresh(), None)):
                raise
            move = way_out
            first, is_whole = self._first_action(move)
        self._chosen = _Chosen(first.action, move, completes_move=is_whole)
        return first

    def _first_action(self, move: Move) -> tuple[Move, bool]:
        """The next action that the move takes, and whether it is the last."""
        call = parse_call(move.action)
        assert call
        if call.name in _MESSAGE_ARGUMENTS:
            return replace(
                move, action=str(Call(call.name, (), {_MESSAGE_ARGUMENTS[call.name]: call.args[0]}))
            ), True
        if call.name == "goto":
            return replace(move, action=computer("navigate", url=call.args[0])), True
        if call.name == "press":
            return replace(move, action=computer("key", text=call.args[1])), True
        bid, text = call.args[0], call.args[1] if call.args[1:] else None
        aim = self._aim(bid, None if call.name == "fill" else text)
        node = next((each for each in self._pages.screen.walk() if each.bid == bid), None)
        name = f'"{node.name.strip(" *")}"' if node and node.name else "the control"
        if "point" not in aim:
            is_choosing = call.name in ("select_option", "upload_file")
            return self._make_way(move, aim, "What I need" if is_choosing or name[0] != '"' else name), False
        at = {"coordinate": self._env.screen.coordinate(aim["point"])}
        match call.name:
            case "select_option" if not aim["isRow"]:
                return Move(computer("left_click", **at), f"I open the list of {name}."), False
            case "upload_file" if not aim["isRow"]:
                return Move(computer("left_click", **at), f"I open the file chooser of {name}."), False
            case "upload_file":
                return replace(move, action=computer("double_click", **at)), True
            case "fill" if not aim["hasFocus"] and (aim["isEmpty"] or aim["hasLines"]):
                return Move(computer("left_click", **at), f"I click into {name}."), False
            case "fill" if not aim["hasFocus"]:
                return Move(computer("triple_click", **at), f"I select the text in {name}."), False
            case "fill" if not (aim["isEmpty"] or aim["isSelected"]):
                return Move(computer("key", text="ctrl+a"), f"I select the text in {name}."), False
            case "fill":
                entry = computer("type", text=text) if text else computer("key", text="Delete")
                return replace(move, action=entry), True
        return replace(move, action=computer("left_click", **at)), True

    def _make_way(self, move: Move, aim: Mapping[str, Any], name: str) -> Move:
        if scroll := aim.get("scroll"):
            return Move(self._scroll(scroll), f"{name} is not in view, so I scroll {_direction(scroll)}.")
        as_click = replace(move, action=f"click({move.target!r})")
        if aim.get("cover") == "other" and (closing := next(uncover(self._pages, as_click), None)):
            return self._first_action(closing)[0]
        if "cover" not in aim or (self._last_action == ESCAPE and aim["cover"] == "other"):
            raise OracleError(f"The mouse cannot reach the target of {move.action}.")
        return Move(ESCAPE, f"{_COVERS[aim['cover']]} is in the way, so I close it.")

    def _scroll(self, scroll: Mapping[str, Any]) -> str:
        """The scroll action, in whole notches unless one notch could overshoot the pane."""
        notches = abs(scroll["by"]) / NOTCH
        return computer(
            "scroll",
            coordinate=self._env.screen.coordinate(scroll["point"]),
            scroll_direction=_direction(scroll),
            scroll_amount=max(round(notches), 1)
            if scroll["room"] > 1.5 * NOTCH
            else max(round(notches, 1), 0.1),
        )

    def _aim(self, bid: str = "", option: str | None = None) -> dict[str, Any]:
        """What `aim.js` says about reaching the element, or without a bid about where the page can scroll."""
        return dict(self._env.page.evaluate(AIM, [bid, option]))


def _direction(scroll: Mapping[str, Any]) -> str:
    return str((("left", "right"), ("up", "down"))[scroll["axis"]][scroll["by"] > 0])
