"""The oracle's driver in a browser: it finds its way back into the portal, and then uses a skill."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from workarena_pp.oracle import skills
from workarena_pp.oracle.driver import Driver
from workarena_pp.oracle.hidden_tabs import HiddenTabs
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.obstacles import close_dialog, uncover
from workarena_pp.oracle.page import Page, note_tabs
from workarena_pp.oracle.page_driver import PageDriver
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.scrolling import Scroller
from workarena_pp.oracle.shown import Shown
from workarena_pp.oracle.skins import driver_class
from workarena_pp.oracle.slips import Slips
from workarena_pp.portal.state import Portal
from workarena_pp.steps.intents import Say
from workarena_pp.steps.step import Step
from workarena_pp.tasks.instance import Instance


class Browser(Driver):
    by_calls = False
    _pages: PageDriver

    def __init__(self, portal: Portal, instance: Instance, origin: str, mistakes: float = 0.0) -> None:
        super().__init__(portal)
        self.has_tabs = portal.skin.sections == "tabs"
        self._origin, self._slips = origin, Slips.of(instance, mistakes)
        self._scroller = Scroller(_spare_steps(instance) - 2 * self._slips.left)
        self._obs: Mapping[str, Any] = {}
        self._step: Step | None = None
        self._hidden_tabs = HiddenTabs()

    def observe(self, obs: Mapping[str, Any]) -> None:
        page = Page(obs)
        if obs is not self._obs:
            self._scroller.follow(obs["last_action"])
            if not page.has_dom:
                self._hidden_tabs.follow(page, self.steps_taken, obs["last_action"])
        self._obs = obs
        note_tabs(self.portal, obs)
        self._pages = driver_class(self.portal.skin)(self.portal, page, self._slips, self._hidden_tabs)

    @property
    def shown(self) -> Shown:
        content = self._pages.find_content() or self._pages.screen
        rows = [f"{each.prose} {each.text}" for each in content.all(("row", "listitem"))]
        return Shown(content.text, rows, content.prose)

    @property
    def complaint(self) -> str:
        alert = self._pages.screen.find("alert")
        return str(self._obs["last_action_error"] or (alert.text if alert else ""))

    def next_move(self, step: Step, task: object, *, unseen_row: int, is_in_charge: bool) -> Move:
        if step is not self._step:
            self._step, self._slips.passed = step, set()
        pages = self._pages
        pages.is_start_unseen = unseen_row == 0
        self._hidden_tabs.are_as_loaded = is_in_charge
        try:
            move = next(chain(() if isinstance(task, Say) else self._way_in(step), self._skill(task)))
            if move.action == self._obs["last_action"] and self._obs["last_action_error"]:
                raise OracleError(f"{move.action} failed: {self._obs['last_action_error']}")
        except OracleError:
            if is_in_charge or not (way_out := next(self._start_afresh(), None)):
                raise
            move = way_out
        move = next(uncover(pages, move), move)
        move = move if move.noticing else next(self._scroller.bring_into_view(pages, move), move)
        self._hidden_tabs.expect(self.steps_taken, move.action)
        return move

    def _skill(self, task: object) -> Moves:
        yield from skills.do(task, self._pages)
        raise OracleError(f"The page {self._pages.heading!r} leaves nothing to do for {type(task).__name__}.")

    def _way_in(self, step: Step) -> Moves:
        screen = self._pages.screen
        for move in self._pages.answer_window(step.in_full()):
            if move.action != self._obs["last_action"]:
                yield move
        if not (screen.find("navigation", "Applications") or screen.find("dialog")):
            raise OracleError("The portal's menu is not on screen.")

    def _start_afresh(self) -> Moves:
        """Leaves a dialog, or else loads the page again, or else the home page."""
        page, last = self._pages.page, self._obs["last_action"]
        again = f"goto({f'{self._origin}/nav/{page.path}?{page.query}'.removesuffix('?')!r})"
        home = f"goto({f'{self._origin}/nav/home'!r})"
        yield from (move for move in close_dialog(self._pages) if move.action != last)
        if (
            page.path
            and last not in (again, home)
            and not self._pages.screen.find("link", "Go to the home page")
        ):
            yield Move(again, "I cannot go on from the page as it is, so I load it again.")
        if last != home:
            yield Move(home, "I cannot go on from this page, so I go to the portal's home page.")


def _spare_steps(instance: Instance) -> int:
    """How much of the budget the oracle is sure not to need."""
    budget = instance.task.budget("browser")
    return budget - instance.shift.setting.actions if instance.shift else budget // 3
