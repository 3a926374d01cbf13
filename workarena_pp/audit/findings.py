"""What an audit reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from workarena_pp.steps.grading import Verdict


@dataclass(frozen=True)
class Finding:
    probe: str
    status: Literal["passed", "failed", "inapplicable"]
    detail: str = ""
    """What went wrong, or why the probe does not apply."""


def expect(probe: str, holds: bool, otherwise: str) -> Finding:
    return Finding(probe, "passed") if holds else Finding(probe, "failed", otherwise)


def problems_in(verdict: Verdict) -> str:
    failed = (f"{check.name}: {check.detail}" for check in verdict.checks if not check.passed)
    return " ".join([*failed, *verdict.side_effects])


@dataclass
class AuditReport:
    episodes: int = 0
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    failures: list[dict[str, Any]] = field(default_factory=list)
    inapplicable: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    """Task ids by probe and reason."""

    def add(self, task: str, seed: int, findings: Iterable[Finding]) -> None:
        self.episodes += 1
        for finding in findings:
            self.counts[finding.probe][finding.status] += 1
            if finding.status == "failed":
                self.failures.append(
                    {"task": task, "seed": seed, "probe": finding.probe, "detail": finding.detail}
                )
            elif finding.status == "inapplicable":
                self.inapplicable[finding.probe, finding.detail].add(task)

    def as_json(self) -> dict[str, Any]:
        return {
            "episodes": self.episodes,
            "probes": {
                probe: {status: counts[status] for status in ("passed", "failed", "inapplicable")}
                for probe, counts in self.counts.items()
            },
            "failures": self.failures,
            "inapplicable": [
                {"probe": probe, "reason": reason, "tasks": sorted(tasks)}
                for (probe, reason), tasks in self.inapplicable.items()
            ],
        }
