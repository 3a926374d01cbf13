"""The steps that office workflows add to the common ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from workarena_pp.portal.office.mail import subject_for
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.l1.steps import Constrained, Create, Delete, Dictated, Update
from workarena_pp.tasks.l1.steps.reading import Read


@dataclass(frozen=True, eq=False)
class Search(Read):
    """An application's search shows these records, under criteria that `portal.office.finder` names."""

    table: str
    criteria: Mapping[str, object]
    records: Sequence[Record]

    def wording(self, style: int = 0) -> str:
        return f"Search the {TABLES[self.table].plural.lower()}."


@dataclass(frozen=True, eq=False)
class Mail(Create):
    """A message to one person. Make one with `send`, `reply` or `forward`."""

    original: Record | None = None

    @property
    def requirement(self) -> str:
        to = self.values["correspondent"]
        if self.original is None:
            return f"Write to {to}"
        return f"Forward {self.original.name} to {to}" if self.forwards else f"Reply to {self.original.name}"

    @property
    def forwards(self) -> bool:
        return self.values.get("kind") == "Forward"

    def wording(self, style: int = 0) -> str:
        return f"{self.requirement}."


def send(address: str, subject: str, body: str, why: str = "") -> Mail:
    values = {"correspondent": address, "subject": Dictated(subject), "body": Dictated(body)}
    return Mail("email", values, why=why)


def reply(original: Record, body: str, why: str = "") -> Mail:
    """The recipient gets the same mail whichever message of the conversation is answered, so any passes."""
    values = {
        "correspondent": original["correspondent"],
        "subject": Dictated(subject_for("Reply", original)),
        "body": Dictated(body),
        "kind": Constrained("Reply"),
        "original": Constrained(original),
    }
    return Mail("email", values, original, why=why)


def forward(original: Record, address: str, why: str = "") -> Mail:
    values = {
        "correspondent": address,
        "kind": "Forward",
        "original": original,
        "subject": subject_for("Forward", original),
        "body": Constrained(None),
    }
    return Mail("email", values, original, why=why)


@dataclass(frozen=True, eq=False)
class Discard(Delete):
    """Deletes a message from the inbox."""


@dataclass(frozen=True, eq=False)
class MoveCard(Update):
    """Sets a task's stage, which a board does in one click."""


@dataclass(frozen=True, eq=False)
class SavePlot(Create):
    """Make one with `plot`."""


def plot(metric: str, chart_type: str, first: date, last: date, why: str = "") -> SavePlot:
    values = {"metric": metric, "chart_type": chart_type, "first_day": first, "last_day": last}
    return SavePlot("plot", values, why=why)


@dataclass(frozen=True, eq=False)
class ReadTraffic(Read):
    """The traffic of a period, both days included, shows these totals."""

    first: date
    last: date
    totals: Mapping[str, int]
    """By metric."""

    def wording(self, style: int = 0) -> str:
        return f"Read the traffic from {self.first} to {self.last}."


@dataclass(frozen=True, eq=False)
class ReadMessage(Read):
    message: Record

    def wording(self, style: int = 0) -> str:
        return f"Read message {self.message.name}."


@dataclass(frozen=True, eq=False)
class Conclude(Read):
    """Only a thought, in `why`: what follows from the pages just read."""

    def wording(self, style: int = 0) -> str:
        return "Weigh up what was found."
