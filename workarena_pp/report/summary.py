"""Everything that a report says about a run, before it is given a format."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial, reduce
from operator import attrgetter, or_
from pathlib import Path
from typing import Any

from workarena_pp.report.caveats import Side, gaps, help_given, mismatches, other_version
from workarena_pp.report.horizon import Endurance, endurance
from workarena_pp.report.pairs import Paired, between_skins, compare, l2_to_l3
from workarena_pp.report.scores import InstanceInSkin, Score, grouped, instance_in_skin, score
from workarena_pp.report.seeds import Seeds, seed_kind, seed_ranges
from workarena_pp.report.shifts import Shifts, by_difficulty, by_length, by_split, shifts
from workarena_pp.report.spending import spending_notes, total_cost
from workarena_pp.report.tickets import Conduct, Tickets, by_mechanism, conduct
from workarena_pp.traces.damage import damaged_files
from workarena_pp.traces.folder import TRACES, Run
from workarena_pp.traces.format import EpisodeKey, Prices, Result

BREAKDOWNS = {"skills": "skill", "families": "family", "skins": "skin"}
"""Maps each breakdown's key in the JSON to the field of a result that it groups by."""
MOST_FILES_NAMED = 10


@dataclass(frozen=True)
class Level:
    """A level's figures. All but `total` and `breakdowns` are empty outside the desk suite."""

    total: Score
    breakdowns: dict[str, dict[str, Score]]
    difficulties: dict[int, tuple[Score, Shifts]]
    mechanisms: dict[str, Tickets]
    splits: dict[str, tuple[Score, Shifts]]
    long_shifts: dict[str, tuple[Score, Shifts, Endurance]]
    conduct: Conduct

    @property
    def has_shifts(self) -> bool:
        return bool(self.difficulties or self.long_shifts)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        desk = {
            plural: {name: reduce(or_, parts) for name, parts in fields[plural].items()}
            for plural in ("difficulties", "splits", "long_shifts")
        } | {name: fields[name] for name in ("mechanisms", "conduct")}
        return {**fields["total"], **fields["breakdowns"], **(desk if self.has_shifts else {})}


@dataclass(frozen=True)
class SuiteScores:
    """A suite's figures on one kind of seed."""

    name: str
    seeds: Seeds
    levels: dict[int, Level] = field(default_factory=dict)
    l2_to_l3: Paired | None = None
    comparison: dict[int, Paired] = field(default_factory=dict)
    """The difference from the other run to this one, by level."""
    from_default_skin: dict[int, dict[str, Paired]] = field(default_factory=dict)

    @property
    def has_shifts(self) -> bool:
        return any(level.has_shifts for level in self.levels.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "suite": self.name,
            "seeds": self.seeds.kind,
            "seed_ranges": self.seeds.ranges,
            "levels": {number: level.as_json() for number, level in self.levels.items()},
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
    oracle_steps: dict[InstanceInSkin, int]
    suites: list[SuiteScores]
    """The core suite comes first, and the curriculum's seeds before the others."""
    not_run: int
    warnings: list[str]
    """What makes the scores less than final."""
    notes: list[str]
    has_steps: bool
    """Whether the run records steps, which a person's does not."""
    damaged: list[Path] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        suites: dict[str, dict[str, Any]] = {}
        for suite in self.suites or [SuiteScores("core", Seeds([]))]:
            if suite.name in suites:
                suites[suite.name]["other_seeds"] = suite.as_json()
            else:
                suites[suite.name] = suite.as_json() | {"other_seeds": None}
        return {
            **suites.pop(next(iter(suites))),
            "other_suites": suites,
            "helped_by_oracle": self.run.manifest.settings.is_helped,
            "damaged": [str(file) for file in self.damaged],
            "not_run": self.not_run,
            "total_cost": total_cost(self.results, self.run.manifest.settings.prices),
            "notes": [*self.warnings, *self.notes],
            "run": self.run.manifest.model_dump(mode="json", exclude={"episodes"}),
        }


def summarise(
    run: Run,
    oracle: Run | None = None,
    against: Run | None = None,
    only: Collection[EpisodeKey] | None = None,
) -> Report:
    """Scores a run, or just the episodes in `only`, and compares it with the other runs that are given."""
    # Other runs are read first and reduced, so that three large runs are never in memory whole.
    oracle_steps = _steps_of(oracle, run) if oracle else {}
    others = [each.model_copy(update={"task_info": None}) for each in against.results()] if against else []
    planned = set(run.manifest.episodes if only is None else only)
    results = [each for each in run.results() if only is None or each.key in planned]
    not_run = planned - {result.key for result in results}
    has_steps = run.manifest.settings.agent.name != "human" or any(result.steps for result in results)
    parts = grouped(results, _suite_and_seeds)
    suites = [
        _suite(
            parts[name, kind],
            oracle_steps,
            others=[each for each in others if _suite_and_seeds(each) == (name, kind)],
            waiting={key.task for key in not_run if seed_kind(key.seed) == kind},
            has_steps=has_steps,
            prices=run.manifest.settings.prices,
        )
        for name, kind in sorted(parts, key=lambda part: part[0] != "core")
    ]
    other_side = Side(str(against.path), against.manifest, others) if against else None
    warnings = list(_warnings(Side(str(run.path), run.manifest, results), len(not_run), oracle, other_side))
    if against and not any(suite.comparison for suite in suites):
        warnings.append(f"No episode was graded both here and in {against.path}, so nothing is compared.")
    notes = list(spending_notes(results, run.manifest.settings.prices))
    notes += _oracle_notes(run, results, oracle, oracle_steps) if has_steps else []
    if raised := [result for result in results if result.traceback]:
        notes.append(
            f"An exception ended {len(raised):,} of the episodes. --html and --episodes-csv show each traceback. "
            f"The first, in {raised[0].key.name}: {raised[0].error_summary}"
        )
    return Report(
        run=run,
        against=against,
        results=results,
        oracle_steps=oracle_steps,
        suites=suites,
        not_run=len(not_run),
        warnings=warnings,
        notes=notes,
        has_steps=has_steps,
    )


def with_damage(report: Report, pictured: Collection[EpisodeKey]) -> Report:
    """Adds warnings of damaged files, after reading every trace and the screenshots of the episodes in `pictured`."""
    run = report.run
    if not (run.path / TRACES).exists():  # A run that is shared for its scores may come without traces.
        return report
    damaged = [file for each in report.results for file in damaged_files(run, each, each.key in pictured)]
    warnings = [
        f"{file} is missing or damaged. No score depends on it." for file in damaged[:MOST_FILES_NAMED]
    ]
    if more := len(damaged) - len(warnings):
        warnings.append(f"So are {more:,} more files, which --json lists.")
    return replace(report, damaged=damaged, warnings=[*report.warnings, *warnings])


def _suite_and_seeds(result: Result) -> tuple[str, str]:
    """Gives the suite and the kind of seed. No figure spans two of these pairs."""
    return result.suite, seed_kind(result.seed)


def _suite(
    results: Sequence[Result],
    oracle_steps: Mapping[InstanceInSkin, int],
    *,
    others: Sequence[Result],
    waiting: set[str],
    has_steps: bool,
    prices: Prices | None,
) -> SuiteScores:
    """Scores one suite on one kind of seed. `waiting` holds the tasks that have episodes yet to be run."""
    by_level = grouped(results, attrgetter("level"))
    score_of = partial(score, oracle_steps=oracle_steps, has_steps=has_steps, prices=prices)

    def score_group(group: Sequence[Result]) -> Score:
        return score_of(group, unfinished=any(each.task in waiting for each in group))

    levels, comparison = {}, {}
    for number, own in by_level.items():
        levels[number] = Level(
            total=score_of(own, unfinished=any(f".L{number}-" in task for task in waiting)),
            breakdowns={
                plural: {value: score_group(group) for value, group in grouped(own, attrgetter(by)).items()}
                for plural, by in BREAKDOWNS.items()
            },
            difficulties={
                difficulty: (score_group(group), shifts(group))
                for difficulty, group in by_difficulty(own).items()
            },
            mechanisms=by_mechanism(own),
            splits={name: (score_group(group), shifts(group)) for name, group in by_split(own).items()},
            long_shifts={
                name: (score_group(group), shifts(group), endurance(group))
                for name, group in by_length(own).items()
            },
            conduct=conduct(own),
        )
        if paired := compare([each for each in others if each.level == number], own):
            comparison[number] = paired
    skins = {number: found for number, own in by_level.items() if (found := between_skins(own))}
    seeds = Seeds(seed_ranges(result.seed for result in results), of_shifts=bool(results[0].difficulty))
    return SuiteScores(
        name=results[0].suite,
        seeds=seeds,
        levels=levels,
        l2_to_l3=l2_to_l3(by_level.get(2, ()), by_level.get(3, ())),
        comparison=comparison,
        from_default_skin=skins,
    )


def _steps_of(oracle: Run, run: Run) -> dict[InstanceInSkin, int]:
    if (name := oracle.manifest.settings.agent.name) != "oracle":
        raise ValueError(f"{oracle.path} is a run of {name}, not of the oracle.")
    if oracle.manifest.settings.agent.mistakes:
        raise ValueError(f"{oracle.path} was run with --mistakes, so its steps are no yardstick.")
    theirs, ours = oracle.manifest.settings.interface, run.manifest.settings.interface
    if theirs != ours:
        raise ValueError(
            f"{oracle.path} used the {theirs} interface and {run.path} the {ours} one, so their steps do not compare. "
            f"Run the oracle with --interface {ours}."
        )
    if bool(oracle.manifest.settings.screen) != bool(screen := run.manifest.settings.screen):
        raise ValueError(
            f"Only one of {oracle.path} and {run.path} is by computer use, so their steps do not compare. "
            f"Run the oracle {f'with --actions {screen.actions}' if screen else 'without --actions'}."
        )
    return {
        instance_in_skin(result): result.steps for result in oracle.results() if result.status == "success"
    }


def _warnings(own: Side, not_run: int, oracle: Run | None, against: Side | None) -> Iterator[str]:
    for gap in gaps(own, not_run):
        yield f"{gap.text} Repeat the run's command to finish them."
    caveats = list(help_given(own))
    if oracle:
        caveats += other_version(own, Side(str(oracle.path), oracle.manifest, []))
    if against:
        waiting = set(against.manifest.episodes) - {result.key for result in against.results}
        caveats += [*gaps(against, len(waiting)), *help_given(against), *mismatches(own, against)]
    yield from (caveat.text for caveat in caveats)


def _oracle_notes(
    run: Run, results: Sequence[Result], oracle: Run | None, oracle_steps: Mapping[InstanceInSkin, int]
) -> Iterator[str]:
    if oracle:
        successes = [result for result in results if result.status == "success"]
        if missing := sum(instance_in_skin(result) not in oracle_steps for result in successes):
            yield f"Steps against the oracle's leave out {missing:,} successes that {oracle.path} does not hold."
    elif run.manifest.settings.agent.name != "oracle":
        yield "Steps are not compared with the oracle's: name an oracle run of the same episodes with --oracle."
