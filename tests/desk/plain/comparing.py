"""Compares the final states that the handbook calls for with those that a batch's steps leave."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product

from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.step import perform

from .checking import best_sets
from .interpreter import Ticket
from .pages import Pages, Rec, Unclear, in_field
from .state import State
from .texts import Handbook

UNGRADED = {("desk_ticket", "close_notes"), ("desk_ticket", "waiting_for")}


class Batch:
    """The tickets that are in an episode's queue, and its rows as they stand now."""

    def __init__(self, episode, themes):
        self.start, self.drawn = episode.portal.copy(episode.portal.skin), episode.instance.shift.book
        self.themes = {theme.name: theme for theme in themes}
        self.pages, self.lessons = Pages(self.start), {}
        self.book = Handbook(self.pages)
        rows = self.pages.where("desk_ticket", assigned_to=self.start.user_name)
        self.queue = sorted(row["number"] for row in rows if row["state"] != "Closed")
        self.jobs = [step for step in episode.present.steps if isinstance(step, Job)]

    def close(self):
        self.start.store.close()

    def faults(self):
        """Where the steps differ from the handbook, given what each ticket's play has shown."""
        if self.queue != sorted(number for job in self.jobs for number in job.numbers):
            return [f"The queue is {self.queue}, and the jobs are {[job.numbers for job in self.jobs]}."]
        portal, faults = self.start.copy(self.start.skin), []
        for job in self.jobs:
            try:
                found = list(self._job_faults(job, portal))
            except Unclear as error:
                found = [f"unclear: {error}"]
            faults += [f"{', '.join(job.numbers)}: {each}" for each in found]
        portal.store.close()
        return faults or list(self._order_faults())

    def _job_faults(self, job, portal):
        states, doubts = self.right_states(job.numbers)
        dictated = {(rec.table, name) for s in states for rec, row in s.created.items() for name in row}
        right = {self._outcome(state) for state in states}
        left = {performed(branch, portal, dictated) for branch in job.branches()}
        if right != left:
            yield _difference(right, left)
        for doubt in sorted(doubts):
            if {self._outcome(state) for state in self.right_states(job.numbers, [doubt])[0]} != right:
                yield f"ambiguous: the outcome differs if {doubt}"

    def _order_faults(self):
        """Each ticket must come out the same first to last and last to first, with every colleague's change."""
        changed = {cell: value for each in self.lessons.values() for cell, value in each.cells.items()}
        served, logs = next(self.allocations(self.queue)), []
        for order, cells in ((self.queue, {}), (self.queue[::-1], changed)):
            state, written = State(), {}
            for number in order:
                state.log = written[number] = []
                try:
                    self._work(number, state, served, (), cells)
                except Unclear as error:
                    yield f"{number}: unclear after other tickets: {error}"
            logs.append({number: re.sub(r"#\d+", "", str(log)) for number, log in written.items()})
        for number in (each for each in self.queue if logs[0][each] != logs[1][each]):
            yield f"{number}: the order of the tickets matters: {logs[0][number]} or {logs[1][number]}"

    def allocations(self, numbers, readings=()):
        """Each right choice of the tickets to serve, in the pools that these tickets draw on."""
        bids = {number: Ticket(self, number, readings=readings).bid() for number in numbers}
        pools = {bid[0] for bid in bids.values() if bid}
        if pools:
            bids = {number: Ticket(self, number, readings=readings).bid() for number in self.queue}
        rivals = ({number: bid for number, bid in bids.items() if bid and bid[0] == pool} for pool in pools)
        return (sum(sets, ()) for sets in product(*map(best_sets, rivals)))

    def _work(self, number, state, served, readings, cells=None):
        lesson = self.lessons[number]
        ticket = Ticket(self, number, state, readings, replace(lesson, cells=cells or lesson.cells))
        ticket.is_served = number in served
        ticket.work()
        return ticket.doubts

    def right_states(self, numbers, readings=()):
        states, doubts = [], set()
        for served in self.allocations(numbers, readings):
            states.append(State())
            for number in numbers:
                doubts |= self._work(number, states[-1], served, readings)
        return states, doubts

    def _outcome(self, state):
        def cell(value):
            return Rec(value.table, value.name.split("#")[0]) if isinstance(value, Rec) else value

        facts = [("delete", rec) for rec in state.deleted]
        for (rec, name), value in state.cells.items():
            if rec not in state.deleted and value != in_field(rec.table, name, self.pages.row(rec)[name]):
                facts.append(("set", rec, name, cell(value)))
        for rec, row in state.created.items():
            facts.append(_creation(rec.table, {name: cell(value) for name, value in row.items()}))
        return frozenset(Counter(facts).items())


def performed(steps, portal, dictated):
    """What the steps leave, without the texts that are the agent's to word."""
    with portal.rehearsal():
        perform(steps, portal)
        changes = portal.store.changes()
    new = {Rec(each.record.table.name, each.record.name) for each in changes if each.before is None}

    def cell(record, name):
        value = in_field(record.table.name, name, record[name])
        return Rec(value.table, f"the new {value.table}") if value in new else value

    facts = []
    for change in changes:
        record, table = change.record, change.record.table
        rec = Rec(table.name, record.name)
        if change.after is None:
            facts.append(("delete", rec))
        elif change.before:
            names = [name for name in change.fields if (table.name, name) not in UNGRADED]
            facts += [("set", rec, name, cell(record, name)) for name in names]
        else:
            graded = [name for name in change.fields if table[name].kind.value not in ("text", "long_text")]
            graded += [name for each, name in dictated if each == table.name]
            facts.append(_creation(table.name, {name: cell(record, name) for name in graded}))
    return frozenset(Counter(facts).items())


def _creation(table, values):
    given = (
        each for each in values.items() if each[1] != in_field(table, each[0], TABLES[table][each[0]].initial)
    )
    return "create", table, tuple(sorted(given))


def _difference(right, left):
    pairs = product(right - left or right, left - right or left)
    wanted, got = min(pairs, key=lambda pair: len(pair[0] ^ pair[1]))
    only = [sorted(str(fact) for fact, _ in each) for each in (wanted - got, got - wanted)]
    return (
        f"disagreement: the handbook allows {len(right)} outcome(s) and the steps {len(left)}; "
        f"only the handbook has {only[0]}; only the steps have {only[1]}"
    )
