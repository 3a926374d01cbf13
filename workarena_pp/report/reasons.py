"""One reason for each failed episode, so that the counts add up to the failures."""

from workarena_pp.traces.format import Result, TaskInfo

REASONS = {
    "wrong_value": "Wrong value",
    "missing_step": "Missing step",
    "side_effect": "Side effect",
    "policy_never_opened": "Policy never opened",
    "false_infeasible": "False infeasibility",
    "missed_infeasible": "Missed infeasibility",
    "action_error": "Action or grounding error",
    "out_of_steps": "Out of steps",
    "out_of_time": "Out of time",
    "agent_failed": "Agent raised or gave no action",
    "format": "Reply in the wrong form",
    "refused": "Refused or filtered",
}


def reason(result: Result) -> str | None:
    """Gives the first reason that applies, from what stopped the agent down to what the validator found."""
    if result.status != "failure":
        return None
    if result.ending in ("agent_failed", "refused", "out_of_time"):
        return result.ending
    if result.action_errors and result.action_errors * 2 >= result.steps:
        return "action_error"
    if result.ending == "out_of_steps":
        return result.ending
    info = result.task_info or TaskInfo()
    if info.failure in ("false_infeasible", "missed_infeasible", "format"):
        return info.failure
    if info.policy_opened is False:
        return "policy_never_opened"
    return info.failure or "missing_step"
