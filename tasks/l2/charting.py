"""What the chart-then-act families share: a statistic, and a chart of agents to apply it to."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Literal, Protocol, TypeVar

from workarena_pp.common.dice import Dice
from workarena_pp.portal.charts import Chart, chart_of
from workarena_pp.portal.query import Condition, Query
from workarena_pp.steps import ReadChart, Step
from workarena_pp.tasks.drawing import Decision
from workarena_pp.tasks.l2.workflow import Scenario
from workarena_pp.tasks.runbooks.part import listed
from workarena_pp.tasks.world import World

Side = Literal["at or below", "at or above"]
STYLES = ("Bar", "Column", "Pie")
MOST_CHOSEN = 3
"""The most agents that qualify. Each costs a whole form, so this bounds the length of a run."""


class Statistic(Enum):
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    MEAN = "mean"
    MEDIAN = "median"
    MODE = "mode"

    @property
    def skill(self) -> str:
        return "reasoning" if self in AVERAGES else "retrieval"

    @property
    def definition(self) -> str:
        """The words of both the L2 procedure and the policy."""
        return {
            "minimum": "the smallest count on the chart",
            "maximum": "the largest count on the chart",
            "mean": "the mean of the chart's counts, rounded up to a whole number",
            "median": "the median of the chart's counts (halfway between the middle two, if there are two), "
            "rounded up to a whole number",
            "mode": "the mode of the chart's counts (the count that occurs most often; if several tie, the "
            "largest of those)",
        }[self.value]

    def of(self, counts: Sequence[int]) -> int:
        match self:
            case Statistic.MINIMUM:
                return min(counts)
            case Statistic.MAXIMUM:
                return max(counts)
            case Statistic.MEAN:
                return math.ceil(sum(counts) / len(counts))
            case Statistic.MEDIAN:
                return math.ceil(statistics.median(counts))
        return max(statistics.multimode(counts))

    def working(self, counts: Sequence[int]) -> str:
        """The computation, as a clause."""
        result, ordered = self.of(counts), ", ".join(map(str, sorted(counts)))

        def averaged(terms: Sequence[int]) -> str:
            mean = sum(terms) / len(terms)
            rounding = f", which rounded up is {result}" * (mean != result)
            return f"({' + '.join(map(str, terms))}) / {len(terms)} = {mean:.3g}{rounding}"

        if self is Statistic.MEAN:
            return f"the mean is {averaged(counts)}"
        if self is Statistic.MEDIAN:
            low, high = statistics.median_low(counts), statistics.median_high(counts)
            return f"the median of {ordered} is {result if low == high else averaged([low, high])}"
        if self is Statistic.MODE:
            return f"the mode is {result}, as the largest of the counts that occur most often"
        return f"the {self.value} is {result}"


AVERAGES = (Statistic.MEAN, Statistic.MEDIAN, Statistic.MODE)
CUTOFFS: Mapping[Side, Sequence[Statistic]] = {
    "at or below": (Statistic.MINIMUM, *AVERAGES),
    "at or above": (Statistic.MAXIMUM, *AVERAGES),
}
"""The statistics that can leave somebody out on each side."""


def counts_of(chart: Chart) -> dict[str, int]:
    return {point.label: int(point.value) for point in chart.points}


def _passes(count: int, side: Side, cutoff: int) -> bool:
    return count <= cutoff if side == "at or below" else count >= cutoff


@dataclass(frozen=True)
class TeamChart:
    """A report of how many incidents each of a few agents resolved."""

    chart: Chart
    tag: str

    @property
    def read(self) -> ReadChart:
        why = f'Who qualifies depends on the counts in "{self.chart.title}", which {self.tag} will find.'
        return ReadChart(self.chart, search=self.tag, why=why)

    def instruction(self, side: Side, statistic: Statistic) -> str:
        return (
            f'In Reports > All, open "{self.chart.title}". The cutoff is {statistic.definition}. '
            f"Every agent on the chart whose count is {side} the cutoff qualifies."
        )

    def chosen(self, side: Side, statistic: Statistic) -> list[str]:
        counts = counts_of(self.chart)
        cutoff = statistic.of(list(counts.values()))
        return [name for name, count in counts.items() if _passes(count, side, cutoff)]

    def why(self, side: Side, statistic: Statistic) -> str:
        counts = counts_of(self.chart)
        chosen = self.chosen(side, statistic)
        out = [name for name in counts if name not in chosen]
        return (
            f"For the cutoff, {statistic.working(list(counts.values()))}. "
            f"{listed(chosen)} {'is' if len(chosen) == 1 else 'are'} {side} that"
            + f", and {listed(out)} {'is' if len(out) == 1 else 'are'} not" * bool(out)
            + "."
        )

    def gist(self, side: Side, statistic: Statistic) -> str:
        return f"An agent qualifies whose count in the report is {side} {statistic.definition}."

    def decision(self, side: Side, statistic: Statistic) -> Decision:
        return Decision("agents", self.chart.labels, self.chosen(side, statistic))

    def near_misses(
        self, side: Side, statistic: Statistic, act: Callable[[Sequence[str]], Sequence[Step]]
    ) -> dict[str, Sequence[Step]]:
        """The steps that `act` gives for each plausible selection that is not the right one."""
        counts, right = counts_of(self.chart), self.chosen(side, statistic)
        cutoff = statistic.of(list(counts.values()))
        selections = {f"the {other.value}": self.chosen(side, other) for other in CUTOFFS[side]} | {
            "without those at the cutoff": [name for name in right if counts[name] != cutoff],
            "the other side": [name for name in counts if name not in right],
            "every agent": list(counts),
        }
        return {name: act(names) for name, names in selections.items() if names and names != right}


class _HasStatistic(Protocol):
    @property
    def statistic(self) -> Statistic: ...


Rules = TypeVar("Rules", bound=_HasStatistic)


def for_each_chosen(
    team: TeamChart,
    side: Side,
    rules: Rules,
    act: Callable[[Rules, str], Step],
    *,
    subject: str,
    request: str,
    instruction: str,
    gist: str,
) -> Scenario[Rules]:
    """A scenario that reads the chart, then does `act` for each agent whom the policy's statistic singles out."""

    def plan(rules: Rules) -> list[Step]:
        first, *others = team.chosen(side, rules.statistic)
        opening = team.why(side, rules.statistic) + f" I start with {first}." * bool(others)
        whys = {first: opening} | {
            agent: f"{agent} qualifies too, so the same values go in again." for agent in others
        }
        return [team.read, *(replace(act(rules, agent), why=why) for agent, why in whys.items())]

    def act_on(agents: Sequence[str]) -> list[Step]:
        return [act(rules, agent) for agent in agents]

    return Scenario(
        subject,
        request,
        (team.instruction(side, rules.statistic), instruction),
        plan,
        also_right={"in reverse order": act_on(team.chosen(side, rules.statistic)[::-1])},
        wrong=team.near_misses(side, rules.statistic, act_on),
        decisions=[team.decision(side, rules.statistic)],
        gists=[f"{team.gist(side, rules.statistic)} {gist}"],
    )


def _draw_counts(dice: Dice, side: Side, statistic: Statistic) -> list[int]:
    """Counts that have a mode, and on which most other statistics would choose other agents."""
    while True:
        counts = [dice.between(1, 8) for _ in range(dice.between(4, 5))]
        cutoffs = {each: each.of(counts) for each in CUTOFFS[side]}
        sizes = {each: sum(_passes(count, side, at) for count in counts) for each, at in cutoffs.items()}
        is_telling = list(sizes.values()).count(sizes[statistic]) <= 2
        if len(set(counts)) < len(counts) and sizes[statistic] <= MOST_CHOSEN and is_telling:
            return counts


def add_team_chart(world: World, side: Side, statistic: Statistic) -> TeamChart:
    tag, counts = world.tag(), _draw_counts(world.dice, side, statistic)
    agents = world.pick("user", len(counts), active=True, department="IT")
    for agent, count in zip(agents, counts, strict=True):
        for _ in range(count):
            world.add(
                "incident", state="Resolved", assigned_to=agent, resolved_by=agent, work_notes=f"Shift {tag}"
            )
    # New records carry no tag, so the chart stays as it is while the agent works.
    report = world.add_report(
        f"Incidents resolved per agent, shift {tag}",
        world.dice.pick(STYLES),
        "incident",
        "assigned_to",
        query=Query((Condition("work_notes", "contains", tag),)),
    )
    return TeamChart(chart_of(world.store, report), tag)
