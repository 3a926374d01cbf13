"""Steps that change where the agent is, or who."""

from collections.abc import Iterator
from dataclasses import dataclass

from workarena_pp.portal.menu import BY_SLUG, MODULES, Module
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.steps.intents import Act, Intent
from workarena_pp.steps.mistakes import Do, other_record
from workarena_pp.steps.step import IDENTITY, Check, Difference, Failure, NamedSteps, Outcome, Step, phrase


@dataclass(frozen=True, eq=False)
class OpenModule(Step):
    module: Module

    def wording(self, style: int = 0) -> str:
        path = self.module.path
        return phrase(
            style,
            f'Open "{path}" from the menu.',
            f'Use the menu to go to the module "{path}".',
            f'In the application menu, find and open "{path}".',
        )

    def perform(self, portal: Portal) -> None:
        portal.session.module = self.module.slug

    def checks(self, outcome: Outcome) -> list[Check]:
        name, opened = f"Open {self.module.path}", outcome.portal.session.module
        if opened is None:
            return [Check(name, False, "No module was opened.")]
        detail = f"The last one opened was {BY_SLUG[opened].path}."
        return [Check(name, opened == self.module.slug, detail, "wrong_value")]

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.module.path]])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "module", self.undo()

    def undo(self) -> Step:
        """Opens another module, of the same label if there is one."""
        others = [module for module in MODULES if module is not self.module]
        return OpenModule(max(others, key=lambda module: module.label == self.module.label))


@dataclass(frozen=True, eq=False)
class Impersonate(Step):
    user: Record

    def wording(self, style: int = 0) -> str:
        name = self.user.name
        return phrase(
            style,
            f"Impersonate the user {name}.",
            f"Start impersonating {name}.",
            f"Switch your session so that you are impersonating {name}.",
        )

    def perform(self, portal: Portal) -> None:
        portal.session.user = self.user.id

    def checks(self, outcome: Outcome) -> list[Check]:
        session, detail = outcome.portal.session, f"The current user is {outcome.portal.user_name}."
        failure: Failure = "missing_step" if session.user == session.account else "wrong_value"
        return [Check(f"Impersonate {self.user.name}", session.user == self.user.id, detail, failure)]

    def accounts_for(self, outcome: Outcome) -> Iterator[Difference]:
        if outcome.portal.session.user == self.user.id:
            yield IDENTITY

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.user.name]])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        yield "user", Impersonate(other_record(store, "user", [self.user]))

    def undo(self) -> Step:
        return Do(lambda portal: setattr(portal.session, "user", portal.session.account))
