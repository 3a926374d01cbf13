"""A step by bid as the same step by coordinates."""

from workarena_pp.agents.base import action_set
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.traces.format import TraceStep

_BY_POINT = {
    "click": "mouse_click",
    "dblclick": "mouse_dblclick",
    "hover": "mouse_move",
    "fill": "mouse_fill",
    "select_option": "mouse_select_option",
}


def by_coordinates(step: TraceStep) -> tuple[TraceStep, bool]:
    """The step with its action aimed at the middle of its target, and whether that would do the same.

    It would not where the target is out of view or covered: an action by bid scrolls to it unasked.
    """
    call = parse_call(step.action)
    if call is None or call.name not in _BY_POINT or step.target is None:
        return step, call is not None and call.name in action_set("coord").action_set
    bid, *rest = (*call.args, *call.kwargs.values())
    left, top, width, height = step.target
    action = Call(_BY_POINT[call.name], (left + width // 2, top + height // 2, *rest), {})
    plain = len(rest) == (call.name in ("fill", "select_option")) and (call.args or not rest)
    return step.model_copy(update={"action": str(action)}), bool(plain) and bid in step.observation.marks
