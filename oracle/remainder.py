"""What one way of doing a task still takes, given how the portal stands against it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import singledispatchmethod

from workarena_pp.common.errors import Unrecoverable
from workarena_pp.oracle.reading import was_shown
from workarena_pp.oracle.repairs import Edit, EndImpersonation, Remove, Repairer, quoted
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import Change
from workarena_pp.steps import Delete, Impersonate, Step, Update
from workarena_pp.steps.files import ImportSheet, ReadMailedFile, attached
from workarena_pp.steps.grading import Standing
from workarena_pp.steps.intents import UpdateRecord
from workarena_pp.steps.live import AskNoMore, KeepChange
from workarena_pp.steps.ordering import Precedes
from workarena_pp.steps.records import Creation, DeleteOneOf, Rule
from workarena_pp.steps.step import EXISTENCE, IDENTITY, Role
from workarena_pp.steps.values import Constrained, accepts, numbered, reference, shown
from workarena_pp.tasks.runbooks.part import label_of

Key = tuple[str, int]


class Remainder:
    """The repairs and the work that one way still needs. Raises `Unrecoverable` if a repair is impossible."""

    def __init__(self, standing: Standing, repairer: Repairer, read: frozenset[Key] = frozenset()) -> None:
        """`read` has the records whose values the work rests on."""
        self._outcome, self._repairer, self._read = standing.outcome, repairer, read
        self._store = repairer.portal.store
        self._failed = {step for step, check in standing.judged if not check.passed}
        self._rules = [step for step in standing.steps if isinstance(step, Rule)]
        self._unwanted: dict[Key, set[str]] = defaultdict(set)
        for table, id, name in standing.unwanted:
            self._unwanted[table, id].add(name)
        self.repairs: list[Step] = []
        """What is to be taken back before anything else."""
        self.work: dict[Step, list[Step]] = {}
        """For each step that is not done, what is left of it."""
        for step, check in standing.judged:
            if isinstance(step, AskNoMore):
                raise Unrecoverable(f"{step.ticket}: {check.detail} A question cannot be taken back.")
        doable, obstacles = (Role.WORK, Role.MESSAGE), []
        for step in (each for each in standing.steps if each.role in doable or isinstance(each, KeepChange)):
            try:
                if left := list(self._left_of(step)):
                    self.work[step] = left
            except Unrecoverable as obstacle:
                obstacles.append(obstacle)
        if self._unwanted:
            self._repair_the_rest()
        # A repair may put such a step right, as an export is judged by the list as it is now.
        if obstacles and not self.repairs:
            raise obstacles[0]
        if not self.repairs:
            for order in (step for step in standing.steps if step in self._failed):
                if isinstance(order, Precedes):
                    self._take_back(order.second, f"It came too soon. {order.wording()}")
                    break
        if self._breaks_a_rule and not (self.repairs or self.writes):
            self.work = dict(self._creations_as_planned()) | self.work

    @property
    def writes(self) -> list[Step]:
        return [each for left in self.work.values() for each in left if each.role is Role.WORK]

    @property
    def corrections(self) -> list[Step]:
        """The writes that mend or withdraw a new record which is nearly right."""
        return [each for each in self.writes if isinstance(each, Edit | Remove)]

    @property
    def is_plain(self) -> bool:
        """Whether nothing has gone wrong, so that doing the steps which are left is sure to win."""
        return not (self.repairs or self.corrections) and (
            bool(self.writes) or all(step.role is Role.MESSAGE for step in self._failed)
        )

    def numbered(self, step: Step) -> Step:
        return step.with_numbers(self._number_of)

    @singledispatchmethod
    def _left_of(self, step: Step) -> Iterator[Step]:
        if step in self._failed:
            yield step

    @_left_of.register
    def _left_of_kept_change(self, step: KeepChange) -> Iterator[Step]:
        if step in self._failed and (now := self._store.get(*step.record.table_and_id)):
            values = {name: reference(step.values[name]) for name in self._wrong(now, step.values)}
            yield Edit(now, values, why=f"That was a colleague's to change. {step.wording()}")

    @_left_of.register
    def _left_of_creation(self, step: Creation) -> Iterator[Step]:
        return self._amended(step, self._outcome.created.get(step))

    @_left_of.register
    def _left_of_import(self, step: ImportSheet) -> Iterator[Step]:
        made = step.paired(self._outcome).created
        was_imported = self._store.count("import", where(file=attached(step.message).name))
        # What has been made may come from an earlier version of the sheet, of the same name.
        read = ReadMailedFile(step.message, why=step.why)
        if (made or was_imported) and not was_shown(read, self._repairer.portal):
            yield read
        for hire in made:
            assert isinstance(hire, Creation)
            yield from self._amended(hire, made[hire])
        missing = [hire for hire in step.hires if hire not in made]
        yield from missing if was_imported or not missing else [step]

    @_left_of.register
    def _left_of_deletion(self, step: DeleteOneOf) -> Iterator[Step]:
        if step in self._failed:
            there = (each for each in (step.record, *step.among) if self._store.has(*each.table_and_id))
            yield replace(step, record=next(there))

    @_left_of.register
    def _left_of_update(self, step: Update) -> Iterator[Step]:
        now, key = self._store.get(*step.record.table_and_id), step.record.table_and_id
        if now is None:
            return
        wrong = self._wrong(now, step.values)
        if self._breaks_a_rule:
            wrong |= self._unlike_the_plan(now, step.values)
        elif not self._rules and all(type(each) is Constrained for each in step.values.values()):
            # A later step overwrites these values, so they are entered just once.
            recent = self._store.history(since=self._store.first_writes().get(key, self._store.writes))
            history = (cells for *written, cells in recent if tuple(written) == key)
            wrong |= self._unlike_the_plan(now, step.values).difference(*filter(None, history))
        if not wrong:
            return
        entered = set(self._outcome.changes[key].fields if key in self._outcome.changes else ()) - wrong
        values = {name: each for name, each in step.values.items() if name not in entered}
        for child in (each for each in now.table.fields if each.depends_on in values):
            offered = child.choices_by_parent.get(str(reference(values[child.depends_on])), ())
            if now[child.name] not in (None, *offered):
                values.setdefault(child.name, None)
        yield step if values == step.values else replace(step, values=values)

    def _amended(self, step: Creation, made: Change | None) -> Iterator[Step]:
        """The steps that give a creation its right record: making it, correcting it, or making it again."""
        if made is None:
            yield step
            return
        record = made.record
        wrong = self._wrong(record, step.expected) | self._unwanted.pop(record.table_and_id, set())
        if not wrong and step not in self._failed:
            return
        edit = self._correction(step, record, wrong)
        if wrong and not self._repairer.refusal(self.numbered(edit)):
            yield edit
        else:
            why = f"{_title(record)} is not as it should be. {edit.why if wrong else 'Its attachment is missing.'}"
            yield from (self._repairer.withdrawal(record, why), step)

    def _correction(self, step: Creation, record: Record, names: set[str]) -> Edit:
        fields = [each for each in record.table.fields if each.name in names]
        values = {each.name: step.expected.get(each.name, each.initial) for each in fields}
        right = numbered(values, self._number_of)
        why = " ".join(
            f"{label_of(record.table.name, each.name)} of {record.name} is {quoted(record.show(each.name)[:100])}, "
            f"not {quoted(shown(each, right[each.name]))}."
            # An order for the wrong item differs in all that goes with the item, too.
            for each in [each for each in fields if each.name == "item"] or fields
        )
        if step.afterwards and names <= step.afterwards.keys():
            why = f"The rule has run on {record.name}, and I deal with that before the next step. {why}"
        return Edit(record, values, why=why)

    def _creations_as_planned(self) -> Iterator[tuple[Step, list[Step]]]:
        for step, made in self._outcome.created.items():
            assert isinstance(step, Creation)
            if names := self._unlike_the_plan(made.record, step.expected):
                yield step, [self._correction(step, made.record, names)]

    def _repair_the_rest(self) -> None:
        if self._unwanted.pop(IDENTITY[:2], None) and not any(
            isinstance(each, Impersonate) for each in self.work
        ):
            self.repairs.insert(0, EndImpersonation())
        to_be_set: dict[Key, set[str]] = defaultdict(set)
        for intent in (each for step in self.writes for each in step.intents()):
            if isinstance(intent, UpdateRecord):
                to_be_set[intent.record.table_and_id] |= {field.name for field, _ in intent.entries}
        changes = [self._outcome.changes[key] for key in self._unwanted]
        # New records go first, as they may hold a name that must be unique. Users go last, for their namesakes.
        for change in sorted(changes, key=lambda each: (bool(each.before), each.record.table.name == "user")):
            record = change.record
            key, names = record.table_and_id, self._unwanted[record.table_and_id]
            if change.after is None:
                raise Unrecoverable(f"{_title(record)} was deleted, and cannot be brought back.")
            if change.before is None:
                self.repairs.append(self._repairer.withdrawal(record, f"{_title(record)} was not asked for."))
                continue
            # The work may rest on a value that was overwritten unseen.
            stray = (
                names if key in self._read and not self._repairer.knows(change) else names - to_be_set[key]
            )
            if stray:
                self.repairs += self._repairer.restorations(change, [stray, names, change.fields])

    def _take_back(self, step: Step, why: str) -> None:
        if step in self._outcome.created:
            self.repairs.append(self._repairer.withdrawal(self._outcome.created[step].record, why))
        elif isinstance(step, Delete):
            raise Unrecoverable(f"{_title(step.record)} was deleted, and cannot be brought back. {why}")
        else:
            assert isinstance(step, Update)
            names = {name for _, _, name in step.accounts_for(self._outcome)} - {EXISTENCE}
            *before, edit = self._repairer.restorations(
                self._outcome.changes[step.record.table_and_id], [names]
            )
            self.repairs += [*before, replace(edit, why=f"{why} {edit.why}")]

    @property
    def _breaks_a_rule(self) -> bool:
        return not self._failed.isdisjoint(self._rules)

    def _wrong(self, record: Record, values: Mapping[str, object]) -> set[str]:
        wanted = numbered(values, self._number_of)
        return {name for name, each in wanted.items() if not accepts(record.table[name], each, record[name])}

    def _unlike_the_plan(self, record: Record, values: Mapping[str, object]) -> set[str]:
        """The fields that are left open, and do not hold what the oracle would enter."""
        planned = {name: each.reference for name, each in values.items() if type(each) is Constrained}
        return self._wrong(record, {name: each for name, each in planned.items() if each is not None})

    def _number_of(self, step: Step) -> str:
        made = self._outcome.created.get(step)
        return made.record.name if made else "the new record"


def _title(record: Record) -> str:
    return f"The {record.table.singular} {record.name}"
