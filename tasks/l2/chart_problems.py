"""Chart, then problems: give an investigation to each agent who has time to spare."""

from dataclasses import dataclass
from typing import Final

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.words import SERVICES
from workarena_pp.portal.tables.service_desk import LEVELS
from workarena_pp.steps import Create, Step
from workarena_pp.tasks.l2.charting import CUTOFFS, Statistic, add_team_chart, for_each_chosen
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

SIDE: Final = "at or below"
STATEMENTS = (
    "Look for recurring faults",
    "Review noisy alerts",
    "Check capacity trends",
    "Find single points of failure",
    "Test the recovery steps",
)


@dataclass(frozen=True)
class Rules:
    statistic: Statistic
    statement: str
    impact: str
    urgency: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(CUTOFFS[SIDE]), dice.pick(STATEMENTS), dice.pick(LEVELS), dice.pick(LEVELS))


def build(world: World, rules: Rules) -> Scenario[Rules]:
    team, service = add_team_chart(world, SIDE, rules.statistic), world.dice.pick(SERVICES)

    def study(rules: Rules, agent: str) -> Step:
        values = {
            "problem_statement": rules.statement,
            "service": service,
            "impact": rules.impact,
            "urgency": rules.urgency,
        }
        return Create("problem", values | {"assigned_to": agent})

    report = f'the report "{team.chart.title}"'
    return for_each_chosen(
        team,
        SIDE,
        rules,
        study,
        subject=world.dice.phrase(
            "Preventive work for agents with spare time",
            "Put spare capacity into preventive work",
            "Agents with time to spare for prevention",
        ),
        request=world.dice.phrase(
            f"According to {report}, some agents have time to spare. Please give them preventive work on "
            f'the service "{service}".',
            f'The service "{service}" could use some preventive work. Hand it to the agents with spare '
            f"capacity, going by {report}.",
            f"See {report} for who has spare time. We would like them to spend it on preventing trouble "
            f'with the service "{service}".',
        ),
        gist=(
            f"For each, create a problem with the agent in Assigned to, the ticket's Service, Problem statement "
            f'"{rules.statement}", Impact "{rules.impact}" and Urgency "{rules.urgency}".'
        ),
        instruction=(
            "In Problems > Create new, create one problem for each agent who qualifies, with that agent in "
            f'Assigned to, the service named above as Service, Problem statement "{rules.statement}", Impact '
            f'"{rules.impact}" and Urgency "{rules.urgency}". Leave the other fields as the form has them.'
        ),
    )


POLICY = Policy(("preventive-problems",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"chart-problems-{statistic.value}",
        "chart-problems",
        statistic.skill,
        POLICY,
        build,
        fixed={"statistic": statistic},
        max_steps=56,
    )
    for statistic in CUTOFFS[SIDE]
]
