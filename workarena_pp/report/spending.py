"""The tokens that episodes used and what they cost. An episode that reported none is unknown, not free."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workarena_pp.traces.format import Prices, Result, Usage

PARTS_OF_TOKENS = ("cached", "cache_write", "reasoning")


@dataclass(frozen=True)
class Tokens:
    """Mean tokens, over the episodes whose agent reported any."""

    episodes: int
    input: float
    output: float
    cached: float
    cache_write: float
    reasoning: float


def usage(result: Result) -> Usage | None:
    """Returns an episode's tokens, or None if they are all 0, which some servers report for what they do not count."""
    counts = result.usage
    return counts if counts and (counts.input_tokens or counts.output_tokens) else None


def mean_tokens(results: Sequence[Result]) -> Tokens | None:
    if not (used := _usages(results)):
        return None
    kinds = ("input", "output", *PARTS_OF_TOKENS)
    means = {kind: sum(getattr(each, f"{kind}_tokens") for each in used) / len(used) for kind in kinds}
    return Tokens(episodes=len(used), **means)


def total_cost(results: Sequence[Result], prices: Prices | None) -> float | None:
    used = _usages(results)
    return sum(map(prices.cost, used)) if prices and used else None


def mean_cost(results: Sequence[Result], prices: Prices | None) -> float | None:
    total = total_cost(results, prices)
    return None if total is None else total / len(_usages(results))


def money(amount: float) -> str:
    """Writes an amount to the cent, or to three digits where that is finer."""
    return f"{amount:,.{max(2, 2 - math.floor(math.log10(amount or 1)))}f}"


def spending_notes(results: Sequence[Result], prices: Prices | None) -> Iterator[str]:
    reported = len(_usages(results))
    if prices and (total := total_cost(results, prices)) is not None:
        given = ", ".join(
            f"{name.replace('_', ' ')} {price:g}" for name, price in prices if price is not None
        )
        yield f"The episodes cost {money(total)} in all, at these prices for a million tokens: {given}."
    if reported < len(results) and (reported or prices):
        yield (
            f"{len(results) - reported:,} of the {len(results):,} episodes reported no tokens, "
            "and are in no figure of tokens or cost."
        )


def _usages(results: Sequence[Result]) -> list[Usage]:
    return [counts for each in results if (counts := usage(each))]
