"""The step that sends a message, a reply or a forward."""

from dataclasses import dataclass

from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.office.mail import subject_for
from workarena_pp.portal.schema import Record
from workarena_pp.steps.intents import Act, Facts, Intent
from workarena_pp.steps.records import Create
from workarena_pp.steps.values import Constrained, Dictated, bullets, reference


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

    def in_full(self) -> str:
        texts = [entry for entry in self.entries() if entry[0].name in ("subject", "body")]
        return self.wording() + bullets(texts)

    def text(self, field: str) -> str:
        return str(reference(self.values[field]) or "")

    def intents(self) -> list[Intent]:
        return [Act(self, list(self._facts()))]

    def _facts(self) -> Facts:
        if self.original:
            yield [self.original.name]
        if self.forwards or not self.original:
            to = self.text("correspondent")
            yield [to, first_name_in(to)] if to.endswith("@norvale.example") else [to]
        for name in ("body",) if self.original else ("subject", "body"):
            if isinstance(text := self.values[name], Dictated):
                yield [text]


def send(address: str, subject: str, body: str, why: str = "") -> Mail:
    values = {"correspondent": address, "subject": Dictated(subject), "body": Dictated(body)}
    return Mail("email", values, why=why)


def reply(original: Record, body: str, why: str = "") -> Mail:
    """A reply. Answering any message of the conversation passes, since the recipient gets the same mail."""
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
