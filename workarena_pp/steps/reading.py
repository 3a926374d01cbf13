"""Steps that say where a fact is shown. They are never graded; the oracle must see the facts there."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from workarena_pp.portal.charts import Chart
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.intents import Act, Intent, Open, ShowList
from workarena_pp.steps.step import NamedSteps, Role, Step


@dataclass(frozen=True, eq=False)
class Read(Step):
    """A step that only looks."""

    after: Hashable | None = field(default=None, kw_only=True)
    """An event of a shift. What was shown before it does not count."""
    role: ClassVar[Role] = Role.READ

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        return ()


@dataclass(frozen=True, eq=False)
class ReadList(Read):
    """The list under `query` shows these records, on its first page, with these columns."""

    table: str
    query: Query
    records: Sequence[Record]
    columns: Sequence[str] = ()

    def wording(self, style: int = 0) -> str:
        return f"Look through the {TABLES[self.table].plural} list."

    def intents(self) -> list[Intent]:
        return [ShowList(TABLES[self.table], self.query, self.records, self.columns)]


@dataclass(frozen=True, eq=False)
class ReadRecord(Read):
    record: Record
    fields: Sequence[str]
    in_passing: Sequence[str] = ()
    """Fields that may turn out to matter, which the oracle notes if the page happens to show them."""

    def wording(self, style: int = 0) -> str:
        return f"Read {self.record.table.singular} {self.record.name}."

    def intents(self) -> list[Intent]:
        return [Open(self.record, self.fields)]


@dataclass(frozen=True, eq=False)
class ReadChart(Read):
    chart: Chart
    dashboard: str = ""
    """The dashboard that shows the chart. Empty for one on its own report page."""
    search: str = ""
    """What finds the report in the list of reports, if not its whole title."""

    def wording(self, style: int = 0) -> str:
        return f'Read the chart "{self.chart.title}".'

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.search or self.chart.title]])]


@dataclass(frozen=True, eq=False)
class ReadArticle(Read):
    """The current article of this title and region."""

    title: str
    search: str
    """What to search for. Empty where the article just read links to this one."""
    region: str = "All regions"
    passages: Sequence[str] = ()
    """Passages that the article must contain."""
    gist: str = ""
    """What it says that bears on this case. Without one, the oracle notes its whole text."""

    def wording(self, style: int = 0) -> str:
        return f'Read the article "{self.title}".'

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.search or self.title]])]
