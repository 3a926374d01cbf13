"""Staging a case: a dry run of its runbook in which each part first adds the rows that it is about."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from workarena_pp.portal.background import words
from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import subject_of
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks import corrections
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.part import Action, Condition, Ref, Value
from workarena_pp.tasks.runbooks.reader import Memory, Reader
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import Case, Declined, Work
from workarena_pp.tasks.world import World


@dataclass(frozen=True)
class Staging:
    """How hard one job is staged to be, and what it takes over from earlier ones."""

    near_misses: int = 1
    """The most near misses that a set of records gets."""
    traps: float = 0.0
    """The chance that a place which could hold a trap holds one, or its twin."""
    wanted: str = ""
    """A mechanism that the shift still lacks, and that is staged wherever it can be."""
    returning: Ref | None = None
    """The requester, if that is to be someone whom an earlier ticket concerned."""
    shared: Mapping[str, Ref] = field(default_factory=dict)
    """The fund or stock line that earlier tickets competed for, if these are to draw on it too."""


class Scene(Work):
    """A `Work` that adds rows as it goes. A plain `Work` on those rows decides afterwards what is right."""

    def __init__(
        self,
        world: World,
        book: Handbook,
        case: Case,
        staging: Staging,
        queue: Sequence[Case] = (),
        memory: Memory | None = None,
    ) -> None:
        self._sources = StoreSources(world.portal)
        super().__init__(Reader(self._sources, memory), book, case, queue=queue)
        self.world, self.dice, self.staging = world, world.dice, staging
        self.cast: dict[Ref, int] = {}
        """The ids of the records that were added for this case. No others may be changed."""
        self.shared: dict[str, Ref] = {}
        """The records that competing tickets have in common, by the name of their fact."""
        self.remarks: list[str] = []
        """Sentences for the end of the ticket."""
        self._settled: set[Hashable] = set()

    def once(self, *key: Hashable) -> bool:
        """Whether this is the first time that the key comes up."""
        is_first = key not in self._settled
        self._settled.add(key)
        return is_first

    def tempts(self, mechanism: str, weight: float = 1.0) -> bool:
        """Whether to stage a trap of this mechanism here, or its twin."""
        chance = 0.9 if self.staging.wanted == mechanism else self.staging.traps
        return mechanism in self.book.mechanisms and self.dice.chance(chance * weight)

    def add(self, table: str, **values: Any) -> Ref:
        """Adds a record with these values and plausible others."""
        id, name = self.world.put_earlier(table, **values)
        self.cast[ref := Ref(table, name)] = id
        self.reader.forget(table)
        return ref

    def add_person(self, **values: Any) -> Ref:
        """Adds an active employee, with a manager in their department."""
        department = str(values.pop("department", None) or self.dice.pick(words.DEPARTMENTS))
        usual = {
            "location": self.dice.pick(list(words.LOCATIONS)),
            "manager": self.someone(department, is_lead=True),
            "active": True,
            "locked_out": False,
            "password_needs_reset": False,
        }
        return self.add("user", department=department, **usual | values)

    def someone(self, department: str = "", *, is_lead: bool = False) -> Ref:
        """Draws a manager or another member of the background staff, who issues no notices."""
        draw = self.world.lead_of if is_lead else self.world.member_of
        return Ref("user", draw(department or self.dice.pick(words.DEPARTMENTS)))

    def set(self, ref: Ref, **values: Any) -> None:
        """Changes those fields of a staged record on which nothing has been decided yet."""
        values = {name: each for name, each in values.items() if (ref, name) not in self._settled}
        if ref in self.cast and values:
            fields = TABLES[ref.table].fields
            record = self.reader.record(ref)
            values = {name: each for name, each in values.items() if str(each) != str(record[name])}
            orphans = {each.name: None for each in fields if each.depends_on in values}
            if values:
                self.world.update(record, **orphans | values)
                self.reader.forget(ref.table)

    def state(self, fact: str, value: Any) -> None:
        """Makes the ticket state this, unless something has been decided on what it states now."""
        if (self.case.ticket, fact) not in self._settled:
            self.case.request.facts[fact] = value

    def remark(self, *wordings: str) -> None:
        self.remarks.append(self.dice.pick(wordings))

    def note(self, ref: Ref, author: Ref, text: str, meaning: object, *, days_ago: tuple[int, int]) -> None:
        """Adds an entry to the record's activity stream."""
        record = self.reader.record(ref)
        age = (TODAY - date.fromisoformat(record["created"][:10])).days
        if age <= days_ago[0]:
            raise Redraw(f"{ref} is too new for such an entry.")
        time = self.dice.moment(TODAY, -min(days_ago[1], age - 1), -days_ago[0])
        self.world.add_entries([(subject_of(record), time.isoformat(" ", "minutes"), author.name, text)])
        self.book.meanings[text] = meaning
        self.reader.forget(ref.table)

    def steward_of(self, table: str) -> Ref:
        return self.someone(STEWARDS[table])

    def attach(self, name: str, rows: Sequence[Sequence[object]]) -> None:
        """Attaches a CSV file to the ticket. No cell has a comma or a quote."""
        text = "\n".join(",".join(map(str, row)) for row in rows)
        subject = subject_of(self._sources.record(self.case.ticket))
        self.world.store.insert(
            "attachment", {"subject": subject, "name": name, "content": text}, by="System"
        )

    def value(self, part: Value) -> Any:
        part.stage(self)
        return super().value(part)

    def start(self, action: Action) -> None:
        action.stage(self)
        super().start(action)

    def check(self, action: Action) -> None:
        """Goes on past a failed check, since a lack of rows for later steps would show that the ticket fails."""
        with suppress(Declined):
            self.start(action)

    def skip(self, action: Action) -> None:
        """Stages a suspended step too, so that its rows do not show that it is left out."""
        action.stage(self)
        for each in action.inputs:
            if isinstance(each, Value):
                self.value(each)

    def holds(self, condition: Condition) -> bool:
        condition.steer(self, self.dice.chance(0.5))
        return super().holds(condition)

    def disregard(self, guard: Condition, misleading: bool) -> None:
        guard.steer(self, misleading)
        self.value(guard)

    def fact(self, name: str) -> Any:
        self._settled.add((self.case.ticket, name))
        return super().fact(name)

    def field(self, ref: Ref, name: str) -> Any:
        is_open = self.once(ref, name) and ref in self.cast
        if is_open and self.lags(ref.table, name) and self.tempts("set", 0.6):
            corrections.stage(self, ref, name, is_trap=self.dice.chance(0.5))
        return super().field(ref, name)

    def misfile(self, ref: Ref, name: str, value: Any) -> None:
        """Gives a field a stale value, whatever was decided on it."""
        self.world.update(self.reader.record(ref), **{name: value})
        self._settled.add((ref, name))
        self.reader.forget(ref.table)
