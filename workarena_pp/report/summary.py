"""Everything that a report says about a run, before it is given a format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import Any

from workarena_pp.report.pairs import Paired, between_skins, compare, l2_to_l3
from workarena_pp.report.scores import Score, Shown, grouped, score, shown
from workarena_pp.runs.folder import Run
from workarena_pp.runs.format import EpisodeKey, Result

BREAKDOWNS = {"skills": "skill", "families": "family", "skins": "skin"}
"""By their key in the JSON: the field of a result that each groups by."""


@dataclass(frozen=True)
class Level:
    total: Score
    breakdowns: dict[str, dict[str, Score]]


@dataclass(frozen=True)
class Suite:
    name: str
    levels: dict[int, Level]
    l2_to_l3: Paired | None
    comparison: dict[int, Paired]
    """From the other run to this one, by level."""
    from_default_skin: dict[int, dict[str, Paired]] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {
            "suite": self.name,
            "levels": {
                number: asdict(level.total) | asdict(level)["breakdowns"]
                for number, level in self.levels.items()
            },
            "l2_to_l3": self.l2_to_l3 and asdict(self.l2_to_l3),
            "comparison": {number: asdict(paired) for number, paired in self.comparison.items()},
            "from_default_skin": {
                number: {skin: asdict(paired) for skin, paired in skins.items()}
                for number, skins in self.from_default_skin.items()
            },
        }


@dataclass(frozen=True)
class Report:
    run: Run
    against: Run | None
    results: list[Result]
    oracle_steps: dict[Shown, int]
    suites: list[Suite]
    """Core first."""
    not_run: int
    warnings: list[str]
    """What makes the scores less than final."""
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        first, *others = self.suites or [Suite("core", {}, None, {})]
        return {
            **first.as_json(),
            "other_suites": {suite.name: suite.as_json() for suite in others},
            "not_run": self.not_run,
            "notes": [*self.warnings, *self.notes],
            "run": self.run.manifest.model_dump(mode="json", exclude={"episodes"}),
        }


def summarise(run: Run, oracle: Run | None = None, against: Run | None = None) -> Report:
    # Other runs are read first and reduced, so that three large runs are never in memory whole.
    oracle_steps = _steps_of(oracle) if oracle else {}
    others = [each.model_copy(update={"task_info": None}) for each in against.results()] if against else []
    results = run.results()
    not_run = set(run.manifest.episodes) - {result.key for result in results}
    by_suite = grouped(results, attrgetter("suite"))
    suites = [
        _suite(name, by_suite[name], oracle_steps, others, not_run)
        for name in sorted(by_suite, key=lambda name: name != "core")
    ]
    warnings = list(_warnings(run, results, len(not_run), [each for each in (oracle, against) if each]))
    if against and not any(suite.comparison for suite in suites):
        warnings.append(f"No episode was graded both here and in {against.path}, so nothing is compared.")
    notes = list(_oracle_notes(run, results, oracle, oracle_steps))
    return Report(run, against, results, oracle_steps, suites, len(not_run), warnings, notes)


def agent_name(run: Run) -> str:
    agent = run.manifest.settings.agent
    if run.manifest.settings.interface == "tools":
        return f"{agent.model or agent.name} (tools)"
    return f"{agent.model} ({agent.observation}, {agent.actions})" if agent.model else agent.name


def _suite(
    name: str,
    results: Sequence[Result],
    oracle_steps: Mapping[Shown, int],
    others: Sequence[Result],
    not_run: set[EpisodeKey],
) -> Suite:
    by_level = grouped(results, attrgetter("level"))
    waiting = {key.task for key in not_run}

    def part(group: Sequence[Result]) -> Score:
        return score(group, oracle_steps, any(result.task in waiting for result in group))

    levels, comparison = {}, {}
    for number, own in by_level.items():
        levels[number] = Level(
            score(own, oracle_steps, any(f".L{number}-" in task for task in waiting)),
            {
                plural: {value: part(group) for value, group in grouped(own, attrgetter(by)).items()}
                for plural, by in BREAKDOWNS.items()
            },
        )
        if paired := compare([each for each in others if (each.suite, each.level) == (name, number)], own):
            comparison[number] = paired
    skins = {number: found for number, own in by_level.items() if (found := between_skins(own))}
    return Suite(name, levels, l2_to_l3(by_level.get(2, ()), by_level.get(3, ())), comparison, skins)


def _steps_of(oracle: Run) -> dict[Shown, int]:
    if (name := oracle.manifest.settings.agent.name) != "oracle":
        raise ValueError(f"{oracle.path} is a run of {name}, not of the oracle.")
    if oracle.manifest.settings.agent.mistakes:
        raise ValueError(f"{oracle.path} was run with --mistakes, so its steps are no yardstick.")
    return {shown(result): result.steps for result in oracle.results() if result.status == "success"}


def _warnings(run: Run, results: Sequence[Result], not_run: int, others: Sequence[Run]) -> Iterator[str]:
    errors = sum(result.status == "error" for result in results)
    if gaps := [
        f"{n:,} {what}" for n, what in ((errors, "ended in an error"), (not_run, "have not been run")) if n
    ]:
        yield (
            f"Incomplete: of {len(results) + not_run:,} episodes, {' and '.join(gaps)}. "
            "Rates leave them out. Repeat the run's command to finish them."
        )
    here = run.manifest
    for other in others:
        there = other.manifest
        if (here.suite_version, here.suite_checksum) != (there.suite_version, there.suite_checksum):
            yield (
                f"{other.path} used suite version {there.suite_version} ({there.suite_checksum[:8]}) and this run "
                f"{here.suite_version} ({here.suite_checksum[:8]}), so the same task and seed may differ."
            )


def _oracle_notes(
    run: Run, results: Sequence[Result], oracle: Run | None, oracle_steps: Mapping[Shown, int]
) -> Iterator[str]:
    if oracle:
        successes = [result for result in results if result.status == "success"]
        if missing := sum(shown(result) not in oracle_steps for result in successes):
            yield f"Steps against the oracle's leave out {missing:,} successes that {oracle.path} does not hold."
    elif run.manifest.settings.agent.name != "oracle":
        yield "Steps are not compared with the oracle's: name an oracle run of the same episodes with --oracle."
