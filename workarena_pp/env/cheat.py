"""The oracle on a bare Playwright page, for `task.cheat`."""

import contextlib
import time
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from browsergym.core.action.base import execute_python_code
from browsergym.core.action.highlevel import HighLevelActionSet
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Page

from workarena_pp.env.upstream import marked_trees, with_timeout
from workarena_pp.episodes.episode import Episode
from workarena_pp.oracle.browser import Browser
from workarena_pp.oracle.files import Uploader, by_path
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.solver import Solver
from workarena_pp.steps.step import Role, Step, branches

PATIENCE_MS = 30_000


def subtasks(steps: Sequence[Step]) -> list[list[Step]]:
    """The reference solution in parts, each ending in a step that does something."""
    parts: list[list[Step]] = [[]]
    for step in next(branches(steps)):
        parts[-1].append(step)
        if step.role in (Role.WORK, Role.MESSAGE):
            parts.append([])
    return parts[:-1]


def cheat(
    episode: Episode,
    page: Page,
    chat_messages: list[dict[str, Any]],
    *,
    origin: str,
    stop_at: Collection[Step],
    task: Uploader,
) -> None:
    def sender(role: str) -> Any:
        return lambda text: chat_messages.append({"role": role, "timestamp": time.time(), "message": text})

    def perform(code: str, on: Page) -> None:
        execute_python_code(code, on, sender("assistant"), sender("infeasible"))

    solver, active, action = Solver(episode, Browser(episode.portal, episode.instance, origin)), page, ""
    for _ in range(episode.instance.task.budget("browser") + 1):
        solver.driver.observe(_observe(active) | {"last_action": action, "last_action_error": ""})
        decision = solver.decide()
        if decision is None or decision.item.planned in stop_at:
            return
        move = decision.move
        action = by_path(move.action, task)
        # A busy machine can outlast the half second that BrowserGym gives an action.
        code = with_timeout(_actions().to_python_code(action), PATIENCE_MS)
        # Without an environment, it falls to us to follow a look-up window and to come back from it.
        if active is not page:
            with active.expect_event("close", timeout=PATIENCE_MS), contextlib.suppress(PlaywrightError):
                perform(code, active)
            active = page
        elif move.opens_window:
            with page.expect_popup(timeout=PATIENCE_MS) as window:
                perform(code, page)
            active = window.value
        else:
            perform(code, page)
        if action.startswith(("send_msg_to_user(", "report_infeasible(")):
            return
    raise OracleError("The oracle ran out of steps.")


@cache
def _actions() -> HighLevelActionSet:
    return HighLevelActionSet(["workarena++", "bid"])


def _observe(page: Page) -> dict[str, Any]:
    page.wait_for_function("window.portalIsIdle?.()", polling=10, timeout=PATIENCE_MS)
    return marked_trees(page)
