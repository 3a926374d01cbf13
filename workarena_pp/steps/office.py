"""The steps that search the office applications, read their traffic and save a plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.intents import Act, Find, Intent
from workarena_pp.steps.reading import Read
from workarena_pp.steps.records import Create


@dataclass(frozen=True, eq=False)
class Search(Read):
    """An application's search shows these records, under criteria that `portal.office.finder` names."""

    table: str
    criteria: Mapping[str, object]
    records: Sequence[Record]

    def wording(self, style: int = 0) -> str:
        return f"Search the {TABLES[self.table].plural.lower()}."

    def intents(self) -> list[Intent]:
        return [Find(self.table, self.criteria, self.records)]


def plot(metric: str, chart_type: str, first: date, last: date, why: str = "") -> Create:
    values = {"metric": metric, "chart_type": chart_type, "first_day": first, "last_day": last}
    return Create("plot", values, why=why)


@dataclass(frozen=True, eq=False)
class ReadTraffic(Read):
    """The traffic of a period, both days included, shows these totals."""

    first: date
    last: date
    totals: Mapping[str, int]
    """The total of each metric."""

    def wording(self, style: int = 0) -> str:
        return f"Read the traffic from {self.first} to {self.last}."

    def intents(self) -> list[Intent]:
        return [Act(self, [[str(self.first)], [str(self.last)]])]


@dataclass(frozen=True, eq=False)
class Conclude(Read):
    """A step with no action, whose `why` says what follows from the pages just read."""

    def wording(self, style: int = 0) -> str:
        return "Weigh up what was found."

    def intents(self) -> list[Intent]:
        return []
