"""Workload balancing: move one problem from the busiest agent to the least busy."""

from dataclasses import dataclass
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.query import Condition, Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables.service_desk import PRIORITIES
from workarena_pp.steps import ReadChart, ReadList, Step, Update
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.charting import STYLES
from workarena_pp.tasks.l2.tagged import OPEN_PROBLEM_STATES, add_tagged, numbers, rated
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

Span = tuple[int, int]
# The number of agents, the busiest one's problems, and those of each agent between the extremes.
TEAMS: dict[str, tuple[Span, Span, Span]] = {
    "small": ((2, 3), (4, 5), (3, 3)),
    "medium": ((5, 6), (5, 5), (3, 4)),
    "large": ((8, 9), (5, 5), (3, 4)),
}


@dataclass(frozen=True)
class Rules:
    moved: str
    """Which of the busiest agent's problems is handed over."""
    code: str


def draw_rules(dice: Dice) -> Rules:
    return Rules(dice.pick(("least urgent", "most urgent")), dice.code("HND-####"))


def build(world: World, rules: Rules, *, size: str) -> Scenario[Rules]:
    dice, tag = world.dice, world.tag()
    team_size, heavy, middling = TEAMS[size]
    team = world.pick("user", dice.between(*team_size), department="IT", active=True, locked_out=False)
    busiest, idlest, *between = team

    def give(agent: Record, load: Span) -> list[Record]:
        """The agent's problems, most urgent first. No two have the same priority."""
        return [
            add_tagged(
                world,
                "problem",
                "problem_statement",
                tag,
                assigned_to=agent,
                state=dice.pick(OPEN_PROBLEM_STATES),
                work_notes=None,
                **rated(dice, priority),
            )
            for priority in sorted(dice.sample(PRIORITIES, dice.between(*load)))
        ]

    pile, few = give(busiest, heavy), give(idlest, (1, 2))
    other_piles = [give(agent, middling) for agent in between]
    title = f"Open problems per agent {tag}"
    tagged = Query((Condition("problem_statement", "contains", tag),))
    report = world.add_report(title, dice.pick(STYLES), "problem", "assigned_to", query=tagged)
    chart = chart_of(world.store, report)

    def chosen(pile: list[Record], rules: Rules) -> Record:
        return pile[-1 if rules.moved == "least urgent" else 0]

    def hand_over(problem: Record, to: Record, rules: Rules) -> Update:
        return Update(
            problem,
            {"assigned_to": to.name, "work_notes": rules.code},
            why=f"Of {problem['assigned_to']}'s problems tagged {tag}, {problem.name} is the {rules.moved}, at "
            f'"{problem["priority"]}". It goes to {to.name}, with Work notes "{rules.code}".',
        )

    def plan(rules: Rules) -> list[Step]:
        extremes = (
            f"{busiest.name} has the most problems, {len(pile)}, and {idlest.name} the fewest, {len(few)}. "
            f"So I need the priorities of {busiest.name}'s problems."
        )
        return [
            ReadChart(
                chart, search=tag, why=f'Who is busiest is in the report "{title}", which {tag} will find.'
            ),
            ReadList(
                "problem", Query(search=busiest.name), pile, ("problem_statement", "priority"), why=extremes
            ),
            hand_over(chosen(pile, rules), idlest, rules),
        ]

    problem = chosen(pile, rules)
    wrong = {
        f"{each.name} moved instead": [hand_over(each, idlest, rules)] for each in pile if each is not problem
    }
    if between:
        wrong["given to a busier agent"] = [hand_over(problem, between[0], rules)]
        wrong["taken from a less busy agent"] = [hand_over(chosen(other_piles[0], rules), idlest, rules)]
    opening = dice.phrase(
        "The problem workload in my team has become uneven. Please rebalance it.",
        "One of my agents is overloaded with problems while another has time to spare. Please even it out.",
        "Could you rebalance my team's workload? The problems are not spread fairly between the agents.",
    )
    return Scenario(
        subject=dice.phrase(
            "Uneven problem workload",
            "Rebalance problems between agents",
            "An agent is overloaded with problems",
        ),
        request=f'{opening} The team\'s problems have {tag} in their statement, and the report "{title}" counts them.',
        procedure=(
            "In Reports > All, open that report. Of the agents that it shows, find the one with the most problems "
            "and the one with the fewest.",
            f"In Problems > All, find the {rules.moved} of the busiest agent's problems tagged {tag} (1 is the most "
            "urgent priority, 5 the least).",
            f"On that one problem, put the least busy agent in Assigned to and set Work notes to exactly "
            f'"{rules.code}". Move no other problem, even if the workload is still uneven.',
        ),
        plan=plan,
        gists=(
            "In the report, find the agents with the most and the fewest problems. Move one problem only: the "
            f"{rules.moved} tagged one of the busiest agent (priority 1 is the most urgent). Put the least busy agent "
            f'in its Assigned to, and set Work notes to "{rules.code}".',
        ),
        wrong=wrong,
        decisions=[
            Decision("busiest agent", chart.labels, [busiest.name]),
            Decision("least busy agent", chart.labels, [idlest.name]),
            Decision("problem", numbers(pile), [problem.name]),
        ],
    )


POLICY = Policy(("workload-balancing",), draw_rules)
WORKFLOWS = [
    Workflow(
        f"workload-balancing-{size}", "workload-balancing", "planning", POLICY, partial(build, size=size)
    )
    for size in TEAMS
]
