"""Chart, then filter: show the records of the agents whom a statistic singles out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from workarena_pp.common.dice import Dice
from workarena_pp.portal import menu
from workarena_pp.portal.query import Condition
from workarena_pp.portal.schema import Field
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Filter, Step
from workarena_pp.tasks.l2.charting import AVERAGES, CUTOFFS, Side, Statistic, add_team_chart
from workarena_pp.tasks.l2.workflow import Scenario, Workflow
from workarena_pp.tasks.l3.policy import Policy
from workarena_pp.tasks.world import World

PERSON_COLUMNS = {
    "asset": ("assigned_to", "managed_by", "created_by"),
    "hardware": ("assigned_to", "managed_by", "created_by"),
    "incident": ("assigned_to", "caller", "created_by"),
    "user": ("name", "manager", "created_by"),
}
STATES = {"asset": {"state": "In use"}, "hardware": {"state": "In use"}}
SELECTIONS = [(side, statistic) for side in CUTOFFS for statistic in CUTOFFS[side]]


@dataclass(frozen=True)
class Rules:
    side: Side
    statistic: Statistic
    columns: Mapping[str, str]
    """By the list's name, the label of the column that ties a record to an agent."""


def draw_rules(dice: Dice) -> Rules:
    columns = {
        TABLES[table].plural: TABLES[table][dice.pick(names)].label for table, names in PERSON_COLUMNS.items()
    }
    return Rules(*dice.pick(SELECTIONS), columns)


def build(table: str, world: World, rules: Rules) -> Scenario[Rules]:
    schema, team = TABLES[table], add_team_chart(world, rules.side, rules.statistic)

    def column_of(rules: Rules) -> Field:
        return next(each for each in schema.fields if each.label == rules.columns[schema.plural])

    def show(column: str, agents: Sequence[str], why: str = "") -> list[Step]:
        return [Filter(table, [Condition(column, "is", agent) for agent in agents], "any", why=why)]

    def plan(rules: Rules) -> list[Step]:
        selection = rules.side, rules.statistic
        column, agents = column_of(rules), team.chosen(*selection)
        why = f'{team.why(*selection)} So "{column.label}" must be {" or ".join(agents)}.'
        return [team.read, *show(column.name, agents, why)]

    column, chosen = column_of(rules), team.chosen(rules.side, rules.statistic)
    if column.derive is None:
        # With a record each, no agent can be added to the filter or left out of it unnoticed.
        for agent in team.chart.labels:
            world.add(table, **STATES.get(table, {}), **{column.name: agent})

    report, records = f'the report "{team.chart.title}"', f"the {schema.plural} list"
    return Scenario(
        subject=world.dice.phrase(
            "Spot check after the shift",
            "Pull up the records for a spot check",
            "Which agents get a spot check this time",
        ),
        request=world.dice.phrase(
            f"A spot check is due, based on {report}. Please have {records} ready for it.",
            f"This week's spot check looks at {records}. Set it up for the agents it applies to, going by "
            f"{report}.",
            f"I am about to spot check some of the agents in {report}. Bring up their records in {records}.",
        ),
        procedure=(
            team.instruction(rules.side, rules.statistic),
            f"In {menu.list_module(table).path}, filter the list to exactly the records whose {column.label} is "
            "one of the agents who qualify, with no other condition.",
            "Leave that filter applied: do not open the list again without it.",
        ),
        plan=plan,
        gists=(
            f"{team.gist(rules.side, rules.statistic)} Filter the list to the records of those agents, by the column "
            "that a linked page names, and leave the filter applied.",
            f'For {schema.plural}, the column is "{column.label}".',
        ),
        also_right={"in reverse order": show(column.name, chosen[::-1])},
        wrong=team.near_misses(rules.side, rules.statistic, partial(show, column.name)),
        decisions=[team.decision(rules.side, rules.statistic)],
    )


def _name(table: str, side: Side, statistic: Statistic) -> str:
    direction = f"{side.split()[-1]}-" if statistic in AVERAGES else ""
    return f"chart-filter-{table}-{direction}{statistic.value}"


POLICY = Policy(("spot-checks", "spot-check-columns"), draw_rules)
WORKFLOWS = [
    Workflow(
        _name(table, side, statistic),
        "chart-filter",
        statistic.skill,
        POLICY,
        partial(build, table),
        fixed={"side": side, "statistic": statistic},
    )
    for table in PERSON_COLUMNS
    for side, statistic in SELECTIONS
]
