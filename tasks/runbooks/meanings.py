"""What the descriptions, entries and mail of a shift mean to a reader who understands them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from workarena_pp.tasks.runbooks.part import Ref


@dataclass(frozen=True)
class Standing:
    """What an entry does to a notice, a waiver or an approval, if the right person made it."""

    stands: bool | None = None
    value: Any = None
    """The corrected value."""
    exempt: str = ""
    """A site to which the notice no longer applies."""


@dataclass(frozen=True)
class Correction:
    """An entry that gives a field's true value."""

    field: str
    value: Any
    starts: date | None = None


@dataclass(frozen=True)
class Pointer:
    """An entry that says that another record now belongs to this one."""

    table: str
    name: str


@dataclass(frozen=True)
class BillingName:
    """An entry that gives another name under which a vendor bills."""

    name: str


@dataclass(frozen=True)
class Request:
    """What a ticket's description says."""

    theme: str
    facts: dict[str, Any] = field(default_factory=dict)
    vague: Mapping[str, Any] = field(default_factory=dict)
    """The facts that the description leaves open, each with a guess of the right type."""


@dataclass(frozen=True)
class Stated:
    """A message that gives a fact of the request, for the first time or anew."""

    fact: str
    value: Any
    is_firm: bool = True


@dataclass(frozen=True)
class Withdrawal:
    """An entry that withdraws the request or, unless `is_firm`, only speaks of doing so."""

    is_firm: bool = True


@dataclass(frozen=True)
class Offer:
    """An entry whose author may have taken the ticket, which only the ticket's record confirms."""


@dataclass(frozen=True)
class Hint:
    """An entry whose author may have given a field this value, which only the record confirms."""

    record: Ref
    field: str
    value: Any


@dataclass(frozen=True)
class Errand:
    """An entry that asks for a change beside the ticket's procedure."""

    record: Ref
    values: Mapping[str, Any]
