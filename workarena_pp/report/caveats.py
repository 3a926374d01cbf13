"""What a reader must know before setting one run's scores beside another's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workarena_pp.report.scores import instance
from workarena_pp.traces.format import Manifest, Result


class Caveat(NamedTuple):
    kind: str
    """A few words, for where there is no room for the text."""
    text: str


class Side(NamedTuple):
    """The episodes of one run that are being compared, and what a sentence calls the run."""

    name: str
    manifest: Manifest
    results: Sequence[Result]


def mismatches(side: Side, baseline: Side) -> Iterator[Caveat]:
    yield from other_version(side, baseline)
    if side.results and baseline.results:
        ours, theirs = _conditions(side), _conditions(baseline)
        for kind in ours:
            if kind in theirs and ours[kind] != theirs[kind]:
                yield Caveat(kind, f"{baseline.name} used {theirs[kind]}, and {side.name} {ours[kind]}.")
    own, other = set(map(instance, side.results)), set(map(instance, baseline.results))
    if own != other:
        yield Caveat(
            "other episodes",
            f"The episodes differ: of {len(own):,} instances in {side.name} and {len(other):,} in {baseline.name}, "
            f"both have {len(own & other):,}.",
        )


def other_version(side: Side, baseline: Side) -> Iterator[Caveat]:
    here, there = side.manifest, baseline.manifest
    if (here.suite_version, here.suite_checksum) != (there.suite_version, there.suite_checksum):
        yield Caveat(
            "other suite version",
            f"{baseline.name} used suite version {there.suite_version} ({there.suite_checksum[:8]}) and {side.name} "
            f"{here.suite_version} ({here.suite_checksum[:8]}), so the same task and seed may differ.",
        )


def gaps(side: Side, not_run: int) -> Iterator[Caveat]:
    errors = sum(result.status == "error" for result in side.results)
    if found := [
        f"{n:,} {what}" for n, what in ((errors, "ended in an error"), (not_run, "have not been run")) if n
    ]:
        yield Caveat(
            "incomplete",
            f"Incomplete: of the {len(side.results) + not_run:,} episodes of {side.name}, {' and '.join(found)}. "
            "Rates leave them out.",
        )


def help_given(side: Side) -> Iterator[Caveat]:
    if side.manifest.settings.is_helped:
        taken = sum(result.steps_by_oracle for result in side.results)
        steps = sum(result.steps for result in side.results)
        yield Caveat(
            "helped by the oracle",
            f"The scores of {side.name} are not the agent's own: the oracle took {taken:,} of {steps:,} steps.",
        )


def _conditions(side: Side) -> dict[str, str]:
    settings = side.manifest.settings
    conditions = {"other interface": f"the {settings.interface} interface"}
    if settings.interface == "browser":
        skins = sorted({result.skin for result in side.results})
        conditions["other skins"] = f"the skin{'s' * (len(skins) > 1)} {', '.join(skins)}"
        if settings.agent.name != "human":
            conditions["other action set"] = f"{settings.agent.actions} actions"
    return conditions
