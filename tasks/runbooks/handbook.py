"""What one seed's handbook lays down."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import chain, count
from typing import TYPE_CHECKING, Any, TypeGuard

from workarena_pp.common.dice import Dice
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import Condition
from workarena_pp.tasks.runbooks.runbook import Runbook, Target

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.cascades import SaveRule

MECHANISMS = (
    *("set", "authority", "exception", "ask", "amendment", "planted"),
    *("messy", "precedent", "correction", "scarcity", "cascade", "colleague"),
)
"""The mechanisms, in the order in which the dial brings them in."""
ARTICLE_PREFIX = "HB-"
START = f"{ARTICLE_PREFIX}100"
EVERYONE = "Everyone"
NOTICES, EXCEPTIONS, RECORDS = "Notices and what they change", "Exceptions", "When a record is behind"
APPROVALS, WORKING_DAYS = "Approvals and deputies", "Working days"
STATEMENTS, PRECEDENT, SHARING = "Reading statements", "Following precedent", "Sharing out what is scarce"
ASKING, NEWS, SAVE_RULES = "Asking the requester", "News on a ticket", "Rules that run on a save"
RATES = "Exchange rates"


def article_numbers(dice: Dice) -> Iterator[str]:
    """Endless numbers for articles, in an order that tells nothing."""
    return (f"{ARTICLE_PREFIX}{number}" for number in chain(dice.shuffled(range(101, 400)), count(400)))


def link_to(number: str) -> str:
    return f"[{number}]({number})"


def mechanism_of(source: str) -> str:
    """The mechanism that brings in a source of `Handbook.precedence`."""
    return "amendment" if source == "notice" else "exception"


def is_article(look: object) -> TypeGuard[str]:
    """Whether a key in a reader's log is an article's number."""
    return isinstance(look, str) and look.startswith(ARTICLE_PREFIX)


@dataclass(frozen=True, eq=False)
class Amendable:
    """An article that can be overridden."""

    number: str
    title: str
    owner: str
    places: Mapping[Target, str]
    """The place, such as "step 3", of each target that an override may be drawn for."""

    @property
    def steps(self) -> Mapping[Target, str]:
        """The place of every target that the article prints."""
        return self.places


@dataclass(frozen=True, eq=False)
class Procedure(Amendable):
    theme: str
    region: str
    """The region that this edition is for, or empty where one edition serves all."""
    runbook: Runbook

    @property
    def steps(self) -> Mapping[Target, str]:
        return self.runbook.steps


@dataclass(frozen=True, eq=False)
class Schedule(Amendable):
    """A policy table."""

    headings: tuple[str, str]
    rows: Mapping[str, Term]


@dataclass(frozen=True)
class Override:
    target: Target
    value: Any
    """A term's new value, or False to leave out an action or a guard."""
    restores: bool = False
    """Whether the override only puts the target's step back as printed."""


@dataclass(frozen=True)
class LocalRule:
    override: Override
    condition: Condition | None


@dataclass(eq=False, kw_only=True)
class Handbook:
    """The articles and general rules of one shift. By default, nothing is overridden and no record is stale."""

    mechanisms: Sequence[str] = ()
    free_numbers: Iterator[str] = field(default_factory=lambda: iter(()))
    draw_owner: Callable[[], str] = str
    numbers: dict[str, str] = field(default_factory=dict)
    """The number of each article that is no procedure, by its title."""
    procedures: dict[tuple[str, str], Procedure] = field(default_factory=dict)
    """The procedures by theme and region."""
    schedules: dict[str, Schedule] = field(default_factory=dict)
    articles: dict[Target, Amendable] = field(default_factory=dict)
    """The article that prints each target."""
    local_rules: dict[str, list[LocalRule]] = field(default_factory=dict)
    """The rules of each site's guide."""
    freezes: set[Condition] = field(default_factory=set)
    """The guard of each check that a notice makes every request fail."""
    precedence: Sequence[str] = ("waiver", "site guide", "notice")
    owners_may_mail: bool = False
    """Whether an article's owner may change it by mail, and an issuer's deputy may act on a notice."""
    lagging: Collection[tuple[str, str]] = ()
    """The table and name of each field that an entry can outrank."""
    holidays: Mapping[str, Sequence[date]] = field(default_factory=dict)
    bank_fee: Decimal = Decimal(0)
    fees_count: bool = False
    lead: str = ""
    """The desk lead, who alone may add to a ticket's work."""
    save_rules: Sequence["SaveRule"] = ()
    in_batches: bool = False
    """Whether more tickets, and notices, come in during the shift."""
    meanings: dict[str, object] = field(default_factory=dict)
    """The meaning of each text, as the portal shows it. A text that isn't here decides nothing."""

    def number(self, title: str) -> str:
        if title not in self.numbers:
            self.numbers[title] = next(self.free_numbers)
        return self.numbers[title]

    def link(self, title: str) -> str:
        return link_to(self.number(title))

    def publish(self, article: Amendable) -> None:
        self.articles |= dict.fromkeys(article.steps, article)


def covers(scope: str, names: Collection[str]) -> bool:
    """Whether a notice that applies to `scope` applies to someone in these groups."""
    included, _, excluded = scope.partition(" except ")
    return excluded not in names and not set(names).isdisjoint(included.split(", "))


def site_guide(site: str) -> str:
    return f"Site guide: {site}"
