"""Works one ticket by its procedure's tree. There is a method for each part, under the part's name."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from .acting import Acting
from .checking import Checking, Stop
from .computing import Computing
from .finding import Finding
from .numbering import blocks_of, kind_of, number_steps, parts_in
from .pages import Rec, Unclear, one
from .rules import rulings
from .saving import Saving
from .state import Recording, State
from .statements import Statements
from .texts import ALWAYS, FAILED, LEFT_OUT


@dataclass(frozen=True)
class Lesson:
    """What has come to light by working a ticket in a running episode."""

    question: str | None = None
    facts: dict = field(default_factory=dict)
    """Those that the requester has given or corrected outside the description."""
    cells: dict = field(default_factory=dict)
    """Those that a colleague has changed."""
    errands: tuple = ()
    is_withdrawn: bool = False
    is_taken: bool = False


class Ticket(Recording, Saving, Finding, Statements, Computing, Checking, Acting):
    """`readings` names the doubtful sentences to read the other way, and `doubts` collects those that came up."""

    def __init__(self, batch, number, state=None, readings=(), lesson=None):
        self.batch, self.book, self.lesson = batch, batch.book, lesson or batch.lessons.get(number, Lesson())
        self.pages = batch.pages.with_cells(self.lesson.cells) if self.lesson.cells else batch.pages
        self.rec, self.readings, self.doubts = Rec("desk_ticket", number), readings, set()
        self.state, self.names, self.made, self.step = state or State(), {}, {}, ""
        self.is_served, self._rulings = True, {}
        description = self.pages.row(self.rec)["description"]
        request = batch.drawn.meanings[description]
        self.theme, self.facts = batch.themes[request.theme], request.facts
        self._check_facts(description)
        self.facts = self.facts | self.lesson.facts
        self.person = self._named(*self.facts["person"]) if self.theme.person else self.Requester(None)
        self.site = self.field(self.person, "location").name
        self.article = self.book.edition(self.theme.title, self.book.region(self.site))
        procedures = batch.drawn.procedures.values()
        self.actions = one((p for p in procedures if p.number == self.article), self.article).runbook.actions
        self.numbers = dict(number_steps(self.actions, self.book.steps(self.article)))
        self.givens = {part.fact: part for each in self.numbers for part in parts_in(each, "Given")}.values()

    def _check_facts(self, description):
        for name, value in self.facts.items():
            for each in value if type(value) in (tuple, list) else [value]:
                text = f"${each:,.2f}".removesuffix(".00") if isinstance(each, Decimal) else str(each)
                if not re.search(rf"(?<![\w$-]){re.escape(text)}(?![\w-]|[.,]\d)", description):
                    raise Unclear(f"The description does not give {name}, {text}.")

    def _named(self, name, department):
        login = re.escape(name.lower().replace(" ", "."))
        rows = self.pages.where("user", department=department)
        found = (Rec("user", row["name"]) for row in rows if re.fullmatch(rf"{login}\d*", row["user_id"]))
        return one(found, f"{name} in {department}")

    def _check_places(self):
        for place, label in self.rulings(self.article):
            actions = [each for each, number in self.numbers.items() if f"step {number}" == place]
            terms = [term for each in actions for term in parts_in(each, "Term") if term.label == label]
            if label == ALWAYS and not any(kind_of(each) in ("If", "Unless") for each in actions):
                raise Unclear(f"{place} of {self.article} has no condition to drop.")
            if not actions or (label not in (LEFT_OUT, ALWAYS, FAILED) and len(terms) != 1):
                raise Unclear(f'{place} of {self.article} has {len(terms)} values called "{label}".')
            if label in (LEFT_OUT, ALWAYS) and any(len(blocks_of(each)) == 2 for each in actions):
                raise Unclear(f"{place} of {self.article} is left out. Is its alternative too?")

    def rulings(self, article):
        if article not in self._rulings:
            # Which rules apply is settled by how things stood when the ticket was taken up.
            state, self.state = self.state, State()
            department = self.field(self.person, "department")
            about = self.person, self.site, department and department.name
            self._rulings[article] = rulings(self.pages, self.book, article, *about, self._holds)
            self.state = state
        return self._rulings[article]

    def _holds(self, rule):
        if rule.startswith("At this site, "):
            return True
        conditions = [each.condition for each in self.batch.drawn.local_rules[self.site] if each.condition]
        printed = [each for each in conditions if rule.startswith(f"Where {each.words}, ")]
        return self.of(max(printed, key=lambda each: len(each.words)))

    def either(self, doubt, usual, other):
        """The value under the usual reading of a sentence that can be read in two ways."""
        if usual != other:
            self.doubts.add(doubt)
        return other if doubt in self.readings else usual

    def follow(self):
        """Does the steps, and returns the Resolution."""
        self._check_places()
        if self.lesson.is_withdrawn:
            return "Withdrawn"
        try:
            self.do(self.actions)
        except Stop as stop:
            return str(stop)
        return "Fulfilled"

    def work(self):
        resolution = self.follow()
        for rec, values in self.lesson.errands:
            self.write(rec, values)
        if self.lesson.is_taken:
            self.state.cells = {cell: each for cell, each in self.state.cells.items() if cell[0] != self.rec}
        else:
            self.write(self.rec, {"state": "Closed", "resolution": resolution})

    def do(self, actions):
        for action in actions:
            self.step = self.numbers[action]
            if (f"step {self.step}", LEFT_OUT) not in self.rulings(self.article):
                self.of(action)

    def of(self, part):
        if not hasattr(self, kind_of(part)):
            raise NotImplementedError(f"The second interpreter does not know the part {kind_of(part)}.")
        return getattr(self, kind_of(part))(part)

    def given(self, part):
        """The part's value, which must not be empty."""
        if (value := self.of(part)) is None:
            raise Unclear(f"In step {self.step} of {self.article}, {part.words} is empty.")
        return value

    def each_of(self, values):
        return {name: self.of(value) for name, value in values.items()}

    def Let(self, part):
        self.names[part.name] = self.of(part.value)

    def If(self, part):
        self.do(part.then if self._is_unconditional() or self.of(part.condition) else part.otherwise)

    def Unless(self, part):
        self.do(part.then if self._is_unconditional() or not self.of(part.condition) else part.otherwise)

    def _is_unconditional(self):
        return (f"step {self.step}", ALWAYS) in self.rulings(self.article)

    def ForEach(self, part):
        for rec in self.of(part.records):
            self.names[part.item] = rec
            self.do(part.body)
