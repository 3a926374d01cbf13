"""A routine as a workflow: each edition of its policy is one drawn runbook."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.pages import Page
from workarena_pp.portal.background.office_words import COLLEAGUES
from workarena_pp.steps import Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.office.runbooks.draft import Block, OfficeDraft
from workarena_pp.tasks.l2.office.runbooks.finding import LeastBusy
from workarena_pp.tasks.l2.office.runbooks.traffic import Traffic
from workarena_pp.tasks.l2.office.runbooks.work import COLLEAGUE, NAMED_DAY, OfficeWork, Role
from workarena_pp.tasks.l2.office.staging import first
from workarena_pp.tasks.l2.office.template import branch_decision, branch_of
from workarena_pp.tasks.l2.office.terms import CLOCK, spoken
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.meanings import Request
from workarena_pp.tasks.runbooks.part import Part, Ref
from workarena_pp.tasks.runbooks.parts.combining import If
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene, Staging
from workarena_pp.tasks.runbooks.work import RIGHT, Approach, Case
from workarena_pp.tasks.world import World

P = TypeVar("P", bound=Part)


@dataclass(frozen=True)
class Rules:
    runbook: Runbook
    definitions: str
    roles: Sequence[str]
    """Who holds each role that the runbook names."""


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    family: str
    called: str
    """The routine's name in requests. No other shares a word of it, so that search finds its policy."""
    title: str
    """The title of the routine's policy."""
    actions: Callable[[OfficeDraft], Block]
    team: str = "Product"
    """The team of the colleague whom a request names."""
    max_steps: int = 50

    def workflow(self, number: int) -> Workflow[Rules]:
        policy = Policy(self._pages(f"OP-{number}"), self.draw)
        return Workflow(self.name, self.family, "multi-domain", policy, self._build, max_steps=self.max_steps)

    def draw(self, dice: Dice) -> Rules:
        runbook = Runbook(self.actions(OfficeDraft(dice, self.team)))
        definitions = dict.fromkeys(getattr(part, "definition", "") for part in runbook.parts)
        roles = [f"{role.label.capitalize()}: {role.value}" for role in _parts(runbook, Role)]
        return Rules(runbook, " ".join(filter(None, definitions)), roles)

    def _pages(self, code: str) -> list[Page]:
        text = (
            f"In {{{{ region }}}}, the {self.called} is done as follows, in your own mailbox and calendar. "
            "Today is the day on which you do it, not the day on which it was asked for. "
            "The ticket is closed as complete even if the routine calls for no change."
            "\n\n{{ runbook.text }}\n\n{{ definitions }}"
        )
        category, summary = "Office routines", f"How to carry out the {self.called}."
        # Every edition names the same roles.
        if not self.draw(Dice(self.name)).roles:
            return [Page(self.name, self.title, category, summary, {}, text)]
        roles = Page(
            f"{self.name}-roles",
            f"Who is who in {code}",
            category,
            f"The people whom procedure {code} names by their role.",
            {},
            "For {{ region }}:\n\n{% for role in roles %}\n- {{ role }}\n{% endfor %}",
        )
        link = (
            f"This is procedure {code}. Its roles are filled as listed in [{roles.title}]({roles.name}.md)."
        )
        return [Page(self.name, self.title, category, summary, {}, f"{text}\n\n{link}"), roles]

    def _build(self, world: World, rules: Rules) -> Scenario[Rules]:
        dice, runbook, holds = world.dice, rules.runbook, branch_of(self.name, world.seed)
        colleague = dice.pick([name for name in COLLEAGUES[self.team] if name not in " ".join(rules.roles)])
        # At L2 there is no ticket, and no office part looks at one.
        case = Case(Ref("ticket", ""), Request(self.name, {COLLEAGUE.fact: Ref("colleague", colleague)}))
        scene, branches = Scene(world, Handbook(), case, Staging()), _parts(runbook, If)
        # Both branches get their rows, so that the rows don't show which is taken.
        for part in runbook.parts:
            part.stage(scene)
        for branch in branches:
            branch.condition.steer(scene, holds)

        def start(approach: Approach = RIGHT) -> OfficeWork:
            return OfficeWork(world.portal, scene.book, case, approach)

        def plan(rules: Rules, approach: Approach = RIGHT) -> list[Step]:
            (work := start(approach)).run(rules.runbook.actions)
            return work.steps

        if day := case.request.facts.get(NAMED_DAY.fact):
            about = f"for {spoken(day)}"
        else:
            about = "for the website" if _parts(runbook, Traffic) else f"for our colleague {first(colleague)}"
        opening, *others = re.split(r"\n\d+\. ", f"\n{runbook.text}")[1:]
        notes = " ".join([*(f"{role}." for role in rules.roles), rules.definitions]).strip()
        choices = [
            Decision("least busy", each.members(scene), [start().value(each).name])
            for each in _parts(runbook, LeastBusy)
        ]
        lines = [f"{CLOCK} {opening}", *others]
        return Scenario(
            subject=f"{self.called.capitalize()} needed",
            request=dice.phrase(
                f"Please do the {self.called} {about}.",
                f"The {self.called} is due {about}. Could you take care of it?",
                f"It is time for the {self.called} {about}. Over to you.",
            ),
            procedure=(*lines[:-1], f"{lines[-1]}\n\n{notes}".strip()),
            plan=plan,
            gists=(f"{runbook.text}\n\n{rules.definitions}", f"{'. '.join(rules.roles)}."),
            wrong={"the other branch": plan(rules, Approach(flipped=0))} if branches else {},
            decisions=[*choices, *(branch_decision(holds) for _ in branches)],
        )


def _parts(runbook: Runbook, kind: type[P]) -> list[P]:
    return [part for part in runbook.parts if isinstance(part, kind)]
