"""A report as CSV: one row for each group, or one for each episode."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from workarena_pp.common.spreadsheets import write_rows
from workarena_pp.report.horizon import Horizon, closed_before_first_miss
from workarena_pp.report.reasons import REASONS, reason
from workarena_pp.report.scores import UNGRADED, Score, instance_in_skin
from workarena_pp.report.seeds import seed_kind
from workarena_pp.report.shifts import Shifts
from workarena_pp.report.spending import PARTS_OF_TOKENS, total_cost, usage
from workarena_pp.report.summary import BREAKDOWNS, Level, Report
from workarena_pp.report.tickets import Conduct, Misses, Tickets, conduct, queue
from workarena_pp.traces.format import Result

Row = Mapping[str, object]


def write_scores(reports: Mapping[str, Report], path: Path) -> None:
    _write(path, ({**row, "run": name} for name, each in reports.items() for row in _score_rows(each)))


def write_episodes(reports: Mapping[str, Report], path: Path) -> None:
    _write(path, ({**row, "run": name} for name, each in reports.items() for row in _episode_rows(each)))


def _score_rows(report: Report) -> Iterator[Row]:
    repeats = max(
        (len(level.total.pass_k) for each in report.suites for level in each.levels.values()), default=0
    )
    is_helped = report.run.manifest.settings.is_helped
    for suite in report.suites:
        for number, level in suite.levels.items():
            for by, name, figures in _groups(number, level, repeats):
                where = {"suite": suite.name, "level": number, "by": by, "group": name}
                seeds = {"seeds": suite.seeds.kind, "seeds_covered": str(suite.seeds)}
                yield {**where, **figures, **seeds, "helped_by_oracle": is_helped}


def _groups(number: int, level: Level, repeats: int) -> Iterator[tuple[str, object, Row]]:
    of_desk = _conduct(level.conduct) if level.has_shifts else {}
    yield "level", f"L{number}", {**_figures(level.total, repeats), **of_desk}
    for plural, scores in level.breakdowns.items():
        for name, score in scores.items():
            yield BREAKDOWNS[plural], name, _figures(score, repeats)
    rated = [("difficulty", *each) for each in level.difficulties.items()]
    for by, group, (score, shifts) in (*rated, *(("split", *each) for each in level.splits.items())):
        yield by, group, {**_figures(score, repeats), **_shifts(shifts)}
    for name, (score, shifts, endurance) in level.long_shifts.items():
        figures = {**_figures(score, repeats), **_shifts(shifts), **_horizon(endurance.horizon)}
        yield "long_shift", name, figures
        for each in endurance.positions:
            figures = {"episodes": each.shifts, **_misses(each.tickets)}
            yield "position", f"{name} {each.first}-{each.last}", figures
    for name, tickets in level.mechanisms.items():
        yield "mechanism", name, _miss_rates(tickets)


def _shifts(shifts: Shifts) -> Row:
    # `out_of_steps` is a reason's column already, which leaves out shifts with mostly failed actions.
    lost = {f"shifts_{name}": getattr(shifts, name) for name in ("wrong_outcome", "out_of_steps", "stopped")}
    return {**lost, "max_steps": shifts.max_steps, **_miss_rates(shifts.tickets), **_conduct(shifts.conduct)}


def _miss_rates(tickets: Tickets) -> Row:
    return {**_misses(tickets.all_shifts), **_misses(tickets.finished_shifts, "finished_")}


def _misses(each: Misses, prefix: str = "") -> Row:
    names = ("tickets", "misses", "miss_rate", "miss_ci95_low", "miss_ci95_high")
    values = (each.tickets, each.misses, each.rate, *(each.ci95 or (None, None)))
    return {prefix + name: value for name, value in zip(names, values, strict=True)}


def _conduct(
    shares: Conduct, columns: Sequence[str] = ("", "_of", "_rate", "_ci95_low", "_ci95_high")
) -> Row:
    row: dict[str, object] = {}
    for name, each in vars(shares).items():
        values = (each.times, each.tickets, each.rate, *(each.ci95 or (None, None)))
        row |= {name + column: value for column, value in zip(columns, values, strict=False)}
    return row


def _horizon(horizon: Horizon | None) -> Row:
    if horizon is None:
        return {}
    return {
        "horizon": horizon.median,
        "horizon_at_least": horizon.at_least,
        "horizon_ci95_low": horizon.ci95[0],
        "horizon_ci95_high": horizon.ci95[1],
    }


def _figures(score: Score, repeats: int) -> Row:
    low, high = score.ci95 or (None, None)
    return {
        **{name: getattr(score, name) for name in ("episodes", "successes", "errors", "success_rate")},
        "ci95_low": low,
        "ci95_high": high,
        "incomplete": score.incomplete,
        "side_effect_rate": score.side_effect_rate,
        "progress": score.progress,
        "policy_opened_rate": score.policy_opened_rate,
        "steps": score.steps,
        "action_error_rate": score.action_error_rate,
        "steps_over_oracle": score.against_oracle and score.against_oracle.ratio,
        "input_tokens": score.tokens and score.tokens.input,
        "output_tokens": score.tokens and score.tokens.output,
        **{f"pass^{k}": score.pass_k.get(k) for k in range(1, repeats + 1)},
        **{name: score.failures[name] for name in REASONS},
        "seconds": score.seconds,
        "partial_credit": score.partial_credit,
        **{f"{kind}_tokens": score.tokens and getattr(score.tokens, kind) for kind in PARTS_OF_TOKENS},
        "episodes_with_tokens": score.tokens.episodes if score.tokens else 0,
        "cost": score.cost,
    }


def _episode_rows(report: Report) -> Iterator[Row]:
    plain = ("task", "seed", "repeat", "skin", "suite", "level", "skill", "family", "status", "ending")
    for result in report.results:
        info, used = result.task_info or UNGRADED, usage(result)
        yield {
            **{name: getattr(result, name) for name in plain},
            "reason": reason(result),
            "progress": info.progress,
            "policy_opened": info.policy_opened,
            "steps": result.steps if report.has_steps else None,
            "oracle_steps": report.oracle_steps.get(instance_in_skin(result)),
            "action_errors": result.action_errors if report.has_steps else None,
            "input_tokens": used and used.input_tokens,
            "output_tokens": used and used.output_tokens,
            "seconds": result.seconds,
            "failed_checks": "\n".join(
                f"{check.name}: {check.detail}".removesuffix(": ")
                for check in info.checks
                if not check.passed
            ),
            "side_effects": "\n".join(info.side_effects),
            "error": result.error,
            "seeds": seed_kind(result.seed),
            "partial_credit": info.partial_credit,
            "first_harm": result.first_harm,
            "steps_by_oracle": result.steps_by_oracle,
            **{f"{kind}_tokens": used and getattr(used, f"{kind}_tokens") for kind in PARTS_OF_TOKENS},
            "cost": total_cost([result], report.run.manifest.settings.prices),
            **(_shift(result) if result.difficulty else {}),
        }


def _shift(result: Result) -> Row:
    tickets = queue(result)
    missed = [each for each in tickets if not each.passed]
    row = {
        "difficulty": None if result.tickets else result.difficulty,
        "max_steps": result.max_steps,
        "tickets": len(tickets) if tickets else None,
        "misses": len(missed) if tickets else None,
        "missed_tickets": "\n".join(" ".join([each.number, each.theme, *each.mechanisms]) for each in missed),
        **_conduct(conduct([result]), columns=("", "_of")),
    }
    if result.tickets and result.status != "error":
        row["closed_before_first_miss"] = closed_before_first_miss(result)
    return row


def _write(path: Path, rows: Iterable[Row]) -> None:
    table = list(rows)
    names = list(dict.fromkeys(name for row in table for name in row))
    lines = [[row.get(name) for name in names] for row in table]
    # With a byte-order mark, a script would misread the first heading.
    path.write_bytes(write_rows([names, *lines] if table else [], encoding="utf-8"))
