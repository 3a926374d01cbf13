"""Working a desk ticket while saying which step is reached, what it finds and which way it goes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from workarena_pp import steps
from workarena_pp.oracle.thoughts import workings
from workarena_pp.oracle.thoughts.handbook import procedure_title
from workarena_pp.oracle.thoughts.wording import Voice, and_list, plain, shows
from workarena_pp.oracle.thoughts.workings import worded
from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import Entry
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.desk import FULFILLED, WITHDRAWN
from workarena_pp.steps import desk
from workarena_pp.steps.live import Ask, ReadNews
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Role, Step
from workarena_pp.steps.values import Constrained, Made, describe, shown
from workarena_pp.tasks.desk.handling import handle, procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.runbooks.handbook import site_guide
from workarena_pp.tasks.runbooks.meanings import BillingName, Correction, Pointer, Standing, Stated
from workarena_pp.tasks.runbooks.parameters import Given, Term
from workarena_pp.tasks.runbooks.part import Action, Condition, Part, Ref, Value, spell, typed
from workarena_pp.tasks.runbooks.parts.checking import Passable
from workarena_pp.tasks.runbooks.parts.combining import ForEach, If
from workarena_pp.tasks.runbooks.reader import Reader, field_type
from workarena_pp.tasks.runbooks.runbook import Line, Target
from workarena_pp.tasks.runbooks.work import Approach, Case, Declined, Work

T = TypeVar("T")
ACTIVITY_PURPOSES = {
    Standing: "[Its activity may withdraw or alter {}|Whether {} still stands is in its activity].",
    Pointer: (
        "[The filter can miss a record that belongs to {0}, which its activity would mention|A record that "
        "the filter missed would be named in the activity of {0}]."
    ),
    BillingName: "[Finance may have given another billing name for {}|{} may bill under another name].",
    Stated: "[The requester may have given it in the activity of {}|The first place to look is the activity of {}].",
}
"""Why a record's activity is read, by the kind of entry that is looked for."""
REPLY = "[The reply comes in the activity of {}|I have asked, and the activity of {} will have the reply]."
BEFORE_CLOSING = (
    "[Before I close {}, I must see whether an entry on it changes or adds to the work|{} cannot be closed until "
    "I have read its activity, which may have news|Only the closing is left, but first I check {} for news]."
)


class Beat(NamedTuple):
    """A look with its purpose, a write with its values, or else what is worked out between two of those."""

    sentences: Sequence[str]
    """What is said, which is nothing for a look whose usual reason will do."""
    step: Step | None = None
    is_overtaken: bool = False
    """Whether the step is a write that news then overtakes."""


def is_second_look(step: Step) -> bool:
    """Whether the step opens a record again because of a ticket's news."""
    match step:
        case steps.ReadRecord(after=("news", _)):
            return True
    return False


def subject_of(step: Step) -> Hashable:
    """A key that is equal for two steps that look at the same thing, or write to it."""
    match step:
        case desk.ReadHandbook():
            return step.number
        case ReadNews():
            return "news", step.record.name
        case steps.ReadRecord() if is_second_look(step):
            return "again", step.record.table_and_id
        case desk.ReadActivity():
            return "activity", Ref(step.record.table.name, step.record.name)
        case desk.ReadAttachment():
            return step.record.name, step.name
        case desk.Browse():
            return step.table.name, step.query
        case steps.ReadChart():
            return step.chart.title
        case steps.ReadRecord() | steps.Update() | steps.Delete():
            return type(step), step.record.table_and_id
    return type(step)


class Narrator(Work):
    def __init__(self, job: StagedJob, case: Case, allocation: int, voice: Voice) -> None:
        reader = Reader(job.sources, job.memory)
        super().__init__(reader, job.book, case, queue=job.cases, approach=Approach(allocation=allocation))
        self._job, self._voice, self._is_quiet = job, voice, False
        self.purposes: dict[Hashable, str] = {}
        """Why a look is made, by its subject."""
        self.latest: dict[Part, Any] = {}
        """What each part last came to."""
        self.parts: list[Part] = []
        """The parts that are being worked on, the innermost last."""
        self._said: dict[int, list[str]] = defaultdict(list)
        """The sentences said, by the number of looks and writes made before them."""
        self._remarks: set[tuple[str, ...]] = set()
        self._weighed: set[tuple[str, ...]] = set()
        """The remarks on notices, waivers and site guides, which a rework does not go over again."""
        self._news_purposes: dict[int, str] = {}
        """Why news is read, by the number of looks and writes made before that read."""
        self._lines: dict[Action, Line] = {}
        self._line: Line | None = None
        self._line_of: dict[Step, Line | None] = {}
        self._own_reasons: set[Step] = set()
        self._changed: set[str] = set()
        self._unchanged: dict[str, tuple[int, str]] = {}
        """For each step that was said to hold as printed, the key in `_said` and the sentence."""

    def tell(self) -> Iterator[Beat]:
        """Each look and write, after what leads up to it."""
        ticket, theme = self.case.ticket, self.case.request.theme
        self.reader.record(ticket, ["description"])
        self.say(
            '[I take up|Now for|I turn to] {}, a case of "{}".', ticket, procedure_title(self.book, theme)
        )
        if (theme, "") not in self.book.procedures:
            self.say(
                "[The edition goes by the region of the person concerned|Which edition applies depends on "
                "the site of the person concerned]."
            )
        procedure = procedure_for(self)
        if procedure.region:
            site = self.site()
            self.say(
                "{} is based in {}, in {}, so the edition is {}.",
                self.person(),
                site,
                LOCATIONS[site][1],
                procedure.number,
            )
        else:
            self.say("[Its procedure is|It is covered by|The steps are in] {}.", procedure.number)
        self.purposes[procedure.number] = ""
        self._lines = {line.actions[0]: line for line in procedure.runbook.lines if line.actions}
        handle(self)
        for at, look in enumerate(self.reader.log.values()):
            step = look.step(self._job.sources, list(look.fields))
            yield Beat(self._said[at])
            if step.role is not Role.READ:
                own_reason = step.why * (step in self._own_reasons)
                yield Beat([own_reason, self._values_of(step)], step, is_overtaken=step in self.overtaken)
            elif is_second_look(step) or at in self._news_purposes:
                yield Beat([self._news_purposes.get(at, "")], step)
            else:
                purpose = self.purposes.get(subject_of(step))
                yield Beat([] if purpose is None else [purpose], step)

    def say(self, template: str, /, *values: object) -> None:
        if not self._is_quiet:
            self._said[len(self.reader.log)].append(self._voice.say(template, *values))

    def think(self, template: str, /, *values: object) -> None:
        """Says the sentence, unless it has been said for this ticket."""
        texts = [and_list(each) if isinstance(each, list) else str(each) for each in values]
        if (key := (template, *texts)) not in self._remarks and not self._is_quiet:
            self._remarks.add(key)
            self.say(template, *texts)

    @contextmanager
    def quietly(self, is_quiet: bool = True) -> Iterator[None]:
        was_quiet, self._is_quiet = self._is_quiet, is_quiet or self._is_quiet
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    def value(self, part: Value) -> Any:
        self.parts.append(part)
        try:
            self.latest[part] = result = super().value(part)
        finally:
            self.parts.pop()
        workings.explain(part, result, self)
        return result

    def run(self, actions: Sequence[Action]) -> None:
        if self.parts and isinstance(loop := self.parts[-1], ForEach):
            self.say("[Now|On to|I take] {}.", self.bound[loop.item])
        for action in actions:
            if line := self._lines.get(action):
                self._line = line
                self.think(
                    "[Step {} says|Step {}|By step {}|I come to step {}]: {}", line.number, plain(line.text)
                )
            super().run([action])

    def start(self, action: Action) -> None:
        self.parts.append(action)
        written = len(self.reader.writes)
        try:
            workings.carry_out(action, self)
        except Declined:
            self.say("[So the check fails|The ticket fails this check]." * action.is_check)
            raise
        finally:
            self.parts.pop()
        if not type(action).__module__.startswith("workarena_pp."):
            # An author's own action has only its steps' reasons to tell what it works out.
            self._own_reasons.update(
                step for step in self.reader.writes[written:] if step not in self._line_of
            )
        self._line_of = dict.fromkeys(self.reader.writes[written:], self._line) | self._line_of
        if action.is_check:
            self.say("[So the check passes|That check is passed|So there is no reason to stop].")
        elif isinstance(action, workings.IDEMPOTENT_ACTIONS) and len(self.reader.writes) == written:
            self.say("[That is so already|The record has that already], so nothing needs changing.")

    def decide(self, condition: Condition) -> bool:
        branch, line, holds = self.parts[-1], self._line, super().decide(condition)
        if isinstance(branch, If) and line:
            if holds == branch.goes_ahead_if:
                self.say("[So step {} applies|So I do step {}|Step {} therefore goes ahead].", line.number)
            elif branch.otherwise:
                self.say(
                    "[So step {} does not apply, and its alternative does|So I do the alternative to step {}].",
                    line.number,
                )
            else:
                self.say(
                    "[So step {} does not apply|So I skip step {}|Step {} is therefore not done].",
                    line.number,
                )
        return holds

    def in_force(self, target: Target, printed: Any) -> Any:
        before, value = set(self._remarks), super().in_force(target, printed)
        self._weighed |= self._remarks - before
        if target not in self.book.articles:
            return value
        place = self.book.articles[target].steps[target]
        if self._remarks == before and value == printed:
            return value
        # A step has several targets, and only the last to be looked into settles that it is unchanged.
        if place in self._unchanged:
            at, sentence = self._unchanged.pop(place)
            self._said[at].remove(sentence)
        if value == printed:
            if not self._is_quiet and place not in self._changed:
                self.say("[So {} holds as printed|So nothing changes {}].", place)
                self._unchanged[place] = (at := len(self.reader.log)), self._said[at][-1]
            return value
        self._changed.add(place)
        if isinstance(target, Term):
            self.think(
                "So in {}, {} is {} and not the printed {}.",
                place,
                target.label,
                spell(value, target.type),
                target.words,
            )
        elif isinstance(target, Passable):
            self.think("So for now no request can pass {}.", place)
        elif isinstance(target, Condition):
            self.think("So the condition of {} is dropped, and the step is done regardless.", place)
        else:
            self.think("So {} is left out.", place)
        return value

    def fact(self, name: str) -> Any:
        if name in self.case.request.vague and name not in self.stated:
            noun = part.words if isinstance(part := self.parts[-1], Given) else "a fact"
            self.say(
                "[The description leaves {} vague|The description does not pin down {}], and I must not guess.",
                noun,
            )
        return super().fact(name)

    def news(self) -> list[tuple[Entry, object]]:
        at, entries = len(self.reader.log), super().news()
        if len(self.reader.log) > at:
            self._news_purposes[at] = self._voice.say(
                REPLY if self.parts else BEFORE_CLOSING, self.case.ticket
            )
        return entries

    def start_again(self) -> None:
        super().start_again()
        self._remarks, self._changed, self._unchanged = set(self._weighed), set(), {}

    def consult(self, title: str) -> None:
        if title.startswith(site_guide("")):
            purpose = self._voice.say(
                "[The guide of {0}, where {1} is based, may override it|{1} is based in {0}, whose site "
                "guide may have a rule on it].",
                self.site(),
                self.person(),
            )
        else:
            purpose = self._voice.say(
                "[That is defined in|The rules for that are in] {}.", self.book.number(title)
            )
        self.purposes.setdefault(self.book.number(title), purpose)
        super().consult(title)

    def meant(self, ref: Ref, kind: type[T]) -> list[tuple[Entry, T]]:
        if kind in ACTIVITY_PURPOSES:
            self.purposes.setdefault(("activity", ref), self._voice.say(ACTIVITY_PURPOSES[kind], ref))
        entries = super().meant(ref, kind)
        if not entries and kind in (Pointer, BillingName):
            self.think(
                "The activity of {} names no other {}.", ref, "record" if kind is Pointer else "billing name"
            )
        return entries

    def field(self, ref: Ref, name: str) -> Any:
        if (ref, name) in self.edits or not self.lags(ref.table, name):
            return super().field(ref, name)
        label, steward = TABLES[ref.table][name].label, STEWARDS[ref.table]
        purpose = '["{1}" can be behind on {0}, so its activity decides|An entry by {2} could outrank "{1}" on {0}].'
        self.purposes.setdefault(("activity", ref), self._voice.say(purpose, ref, label, steward))
        value, stored = super().field(ref, name), self.reader.cell(ref, name)
        said = [(entry, each) for entry, each in self.meant(ref, Correction) if each.field == name]
        for entry, each in said:
            if entry.department != steward:
                self.think("{} is not in {}, so that entry is hearsay.", entry.author, steward)
            elif each.starts and each.starts > TODAY:
                self.think("The change that {} gives takes effect only on {}.", entry.author, each.starts)
            else:
                if typed(each.value, field_type(ref.table, name)) != stored:
                    template = 'The newest entry by {} outranks the record: "{}" on {} is really {}, not {}.'
                    self.think(template, steward, label, ref, worded(value), worded(stored))
                    return value
                break
        template = (
            '[No entry by {0} changes "{1}" on {2}, so it is|Nothing from {0} outranks "{1}" on {2}, which '
            "stays] {3}."
        )
        self.think(template, steward, label, ref, worded(value))
        return value

    def _described(self, name: str, department: str) -> Ref:
        person = super()._described(name, department)
        self.think("[The one in {0} is {1}|The ticket says {0}, which fits {1}].", department, person)
        return person

    def _values_of(self, step: Step) -> str:
        """What a write comes to, as far as the procedure does not spell it out."""
        if isinstance(step, Ask):
            return step.why
        if isinstance(step, desk.ResolveTicket):
            resolution = step.values["resolution"]
            figures = [
                f"{field.label} {shown(field, value)}"
                for field, value in step.entries()
                if field.name in self.reported
            ]
            ending = (
                "[The procedure ends here|That was the last step|No step is left]"
                if resolution == FULFILLED
                else "[None of my work on it is left|All is taken back]"
                if resolution == WITHDRAWN
                else "[I stop there|Nothing more is done]"
            )
            return self._voice.say(
                ending + ', so I close {} as "{}"{}.',
                step.record,
                resolution,
                f", with {and_list(figures)}" * bool(figures),
            )
        if not isinstance(step, Creation | steps.Update):
            return ""
        if isinstance(step, desk.SendMail):
            return self._voice.say(
                '[It goes to {0}, with the subject "{1}"|The address is {0} and the subject "{1}"].',
                step.text("correspondent"),
                step.text("subject"),
            )
        printed = line.text if (line := self._line_of.get(step)) else ""
        entries = [
            f"{field.label} {describe(field, value)}"
            for field, value in step.entries()
            if not isinstance(value, Constrained)
            and (text := shown(field, value))
            and not shows(printed, text)
        ]
        entries += [
            f"the new record's number as {field.label}"
            for field, value in step.entries()
            if isinstance(value, Made)
        ]
        return (
            self._voice.say("[That means|That comes to|That gives] {}.", and_list(entries)) if entries else ""
        )
