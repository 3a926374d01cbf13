"""A report as CSV: one row for each group, or one for each episode."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from workarena_pp.common.spreadsheets import write_rows
from workarena_pp.report.reasons import REASONS, reason
from workarena_pp.report.scores import UNGRADED, Score, shown
from workarena_pp.report.seeds import seed_kind
from workarena_pp.report.summary import BREAKDOWNS, Report

Row = Mapping[str, object]


def write_scores(report: Report, path: Path) -> None:
    _write(path, _score_rows(report))


def write_episodes(report: Report, path: Path) -> None:
    _write(path, _episode_rows(report))


def _score_rows(report: Report) -> Iterator[Row]:
    repeats = max(
        (len(level.total.pass_k) for each in report.suites for level in each.levels.values()), default=0
    )
    for suite in report.suites:
        for number, level in suite.levels.items():
            groups = {"level": {f"L{number}": level.total}}
            groups |= {BREAKDOWNS[plural]: scores for plural, scores in level.breakdowns.items()}
            for by, scores in groups.items():
                for name, score in scores.items():
                    where = {"suite": suite.name, "level": number, "by": by, "group": name}
                    seeds = {"seeds": suite.seeds.kind, "seeds_covered": str(suite.seeds)}
                    yield {**where, **_figures(score, repeats), **seeds}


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
    }


def _episode_rows(report: Report) -> Iterator[Row]:
    plain = ("task", "seed", "repeat", "skin", "suite", "level", "skill", "family", "status", "ending")
    for result in report.results:
        info = result.task_info or UNGRADED
        yield {
            **{name: getattr(result, name) for name in plain},
            "reason": reason(result),
            "progress": info.progress,
            "policy_opened": info.policy_opened,
            "steps": result.steps if report.has_steps else None,
            "oracle_steps": report.oracle_steps.get(shown(result)),
            "action_errors": result.action_errors if report.has_steps else None,
            "input_tokens": result.usage and result.usage.input_tokens,
            "output_tokens": result.usage and result.usage.output_tokens,
            "seconds": result.seconds,
            "failed_checks": "\n".join(
                f"{check.name}: {check.detail}".removesuffix(": ")
                for check in info.checks
                if not check.passed
            ),
            "side_effects": "\n".join(info.side_effects),
            "error": result.error,
            "seeds": seed_kind(result.seed),
        }


def _write(path: Path, rows: Iterable[Row]) -> None:
    table = list(rows)
    # With a byte-order mark, a script would misread the first heading.
    path.write_bytes(write_rows([*table[:1], *(row.values() for row in table)], encoding="utf-8"))
