"""Chart, then incidents: give a practice incident to each agent who resolved few."""

from dataclasses import dataclass
from typing import Final

from workarena_pp.common.dice import Dice
from workarena_pp.portal.tables.service_desk import LEVELS, SUBCATEGORIES
from workarena_pp.steps import Create, Step
from workarena_pp.tasks.l2.charting import CUTOFFS, Statistic, add_team_chart, for_each_chosen
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

SIDE: Final = "at or below"
SUMMARIES = (
    "Triage drill",
    "Escalation drill",
    "Callback practice",
    "Diagnosis exercise",
    "Handover practice",
)


@dataclass(frozen=True)
class Rules:
    statistic: Statistic
    summary: str
    category: str
    impact: str
    urgency: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(
        statistic=dice.pick(CUTOFFS[SIDE]),
        summary=dice.pick(SUMMARIES),
        category=dice.pick(list(SUBCATEGORIES)),
        impact=dice.pick(LEVELS),
        urgency=dice.pick(LEVELS),
    )


def build(world: World, rules: Rules) -> Scenario[Rules]:
    team, (coach,) = add_team_chart(world, SIDE, rules.statistic), world.colleagues(1)

    def drill(rules: Rules, agent: str) -> Step:
        values = {
            "caller": coach,
            "short_description": rules.summary,
            "category": rules.category,
            "impact": rules.impact,
            "urgency": rules.urgency,
        }
        return Create("incident", values | {"assigned_to": agent})

    report = f'the report "{team.chart.title}"'
    return for_each_chosen(
        team,
        SIDE,
        rules,
        drill,
        subject=world.dice.phrase(
            "Practice for agents who had a quiet shift",
            "Quiet shift: some agents need drills",
            "Set up practice drills after a quiet shift",
        ),
        request=world.dice.phrase(
            f"Going by {report}, some agents had a quiet shift and need practice. {coach} will coach them.",
            f"Please arrange drills for the agents who had too little to do, as seen in {report}. "
            f"The coach is {coach}.",
            f"{coach} has agreed to coach the agents who got little practice on their shift. "
            f"The numbers are in {report}; please set the drills up.",
        ),
        gist=(
            "For each, create an incident with the agent in Assigned to, the coach as Caller, Short "
            f'description "{rules.summary}", Category "{rules.category}", Impact "{rules.impact}" and '
            f'Urgency "{rules.urgency}".'
        ),
        instruction=(
            "In Incidents > Create new, create one incident for each agent who qualifies, with that agent in "
            f'Assigned to, the coach as Caller, Short description "{rules.summary}", Category "{rules.category}", '
            f'Impact "{rules.impact}" and Urgency "{rules.urgency}". Leave the other fields as the form has them.'
        ),
    )


POLICY = Policy(("practice-incidents",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"chart-incidents-{statistic.value}",
        "chart-incidents",
        statistic.skill,
        POLICY,
        build,
        fixed={"statistic": statistic},
        max_steps=60,
    )
    for statistic in CUTOFFS[SIDE]
]
