"""The browser context that an environment has for one episode: guarded while in use, then emptied or closed."""

import contextlib
from typing import Any

from playwright.async_api import Page

from workarena_pp.env.blocking import Loan, blocking, lend
from workarena_pp.env.confinement import confined_actions
from workarena_pp.env.contexts import Contexts, leave_nothing_behind
from workarena_pp.env.driver import driver
from workarena_pp.env.inputs import Allowance, checked_inputs


class LentContext:
    """Offers a clean context through Playwright's sync API, with its input checked and confined to the task."""

    def __init__(self, contexts: Contexts, options: dict[str, Any], task: object) -> None:
        self._contexts = contexts
        self._fresh = driver().run(contexts.open(options))
        self.tabs, self.allowance = self._fresh.tabs, Allowance()
        self._loan = Loan(
            {
                **checked_inputs(self.allowance, self.tabs.check_count),
                **confined_actions(task),
                "BrowserContext.new_page": lambda _: self.tabs.open(),
                "Page.go_back": lambda page, **_: self._go_through_history(page, -1),
                "Page.go_forward": lambda page, **_: self._go_through_history(page, +1),
            }
        )
        self.context = lend(self._fresh.context, self._loan)
        self.first_page = lend(self._fresh.page, self._loan)

    def settle(self, frames: int) -> Any:
        """Waits until every tab is at rest, and returns the pages with the one used last at the end."""
        return blocking(driver().run(self.tabs.settle(frames)), self._loan)

    def give_back(self, *, may_reuse: bool) -> None:
        if may_reuse and leave_nothing_behind(self._loan.used):
            # Whoever keeps the page sees its last address, as of a closed one, and not the next episode's.
            self.first_page.url = self._fresh.page.url
            self._loan.is_over = driver().run(self._contexts.take_back(self._fresh))
        with contextlib.suppress(Exception):  # After a crash there is nothing left to close.
            self.context.close()  # This does nothing once the loan is over.

    async def _go_through_history(self, page: Page, offset: int) -> None:
        await (await self.tabs.of(page)).go_through_history(offset)
