"""Filling the queue of a week or a month, one batch of tickets at a time."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace

from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.steps.step import perform
from workarena_pp.tasks.desk.arrivals import Adjustment, Arrival, Contest, consumption, contests_of
from workarena_pp.tasks.desk.casting import RIVALS
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.independence import check_independence
from workarena_pp.tasks.desk.itinerary import is_lasting, lasting
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.notices import Noticeboard
from workarena_pp.tasks.desk.queue import BY_THEME, Queue
from workarena_pp.tasks.desk.scopes import sites_of
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import Handbook, Procedure
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.scene import Staging
from workarena_pp.tasks.world import World

DRAWS_PER_BATCH = 12
BATCHES_PER_ROUND = 3
"""Every mechanism is wanted again after so many batches, which makes them as dense as in one shift."""
CALLS_PER_BATCH = 2
"""One call lists a batch's tickets, and one their requesters."""
CALLS_PER_TICKET = 18
"""A ticket's average calls, once its procedure and the notices on that have been read."""
MOST_DRIFT = 120
"""The most calls by which the need may stray from its usual course, beyond the dial's range."""
RETURNS, MOVES, NEW_NOTICE = 0.4, 0.5, 0.5
"""The chances that a requester is an earlier one, that they have moved, and that a batch brings a notice."""


class BatchQueue(Queue):
    def __init__(self, world: World, book: Handbook, setting: Setting, themes: Sequence[Theme]) -> None:
        super().__init__(world, book, setting, themes)
        self._every_mechanism, self._never_had = self._lacking, set(self._lacking)
        self._earlier_tickets = self._earlier_calls = self._batches = self._failures = 0
        self._people: list[Ref] = []
        """The people whom earlier tickets concerned, and who can raise another."""
        self._contests: dict[str, Contest] = {}
        """The latest contest of each theme."""
        self._deleted: set[tuple[str, int]] = set()
        self._pending: list[Adjustment] = []
        """The adjustments that the job being staged rests on."""
        self._amended: Procedure | None = None
        """The procedure on which a notice comes in with this batch."""

    @property
    def is_complete(self) -> bool:
        return self._earlier_tickets == self._setting.tickets[0]

    def next_arrival(self, board: Noticeboard) -> Arrival:
        store, dice, known = self._world.store, self._world.dice, self._world.store.every_key()
        if self._batches % BATCHES_PER_ROUND == 0:
            self._lacking = self._every_mechanism
        self._amended = dice.maybe([each for each in self._procedures if each.places] or [None], NEW_NOTICE)
        if self._amended:
            board.announce(self._amended)
        self._archive, state = lasting(self._archive), (self._costs, self._lacking, tuple(self._procedures))
        self._earlier_calls += CALLS_PER_BATCH
        for failures in range(DRAWS_PER_BATCH):
            self._failures = failures
            with suppress(Redraw), store.rehearsal(keep=True):
                adjustments = self._fill_batch()
                jobs = [job.anew(self._world.portal, Memory()) for job in self.jobs]
                return Arrival(jobs, store.as_writes(sorted(store.every_key() - known)), adjustments)
            self._costs, self._lacking, self._procedures = state[0], state[1], list(state[2])
        raise Redraw("A batch could not be filled.")

    def work_batch(self) -> None:
        """Does the batch's tickets right, and draws down what they have used."""
        store, jobs = self._world.store, self.jobs
        store.start()
        for job in jobs:
            happening = job.sources.coming
            for ref, values in happening.edits.items() if happening and job.right[0].overtaken else ():
                store.update(ref.table, job.cast[ref], values, by="")
            perform(job.write_sequences[0], self._world.portal)
        self._deleted |= {each.record.table_and_id for each in store.changes() if each.after is None}
        for each in consumption(store, jobs):
            store.update(*each.key, each.values(store), by=each.author)
        # An entry that outranks a field would be at odds with later changes to that field.
        for job in (each for each in jobs if not any("set" in work.met for work in each.right)):
            for contest in contests_of(job):
                self._contests[job.cases[0].request.theme] = contest
            self._people += [work.person() for work in job.right if work.case.request.theme != "leaver"]
        self._never_had &= set(self._lacking)
        self._earlier_calls += sum(cost for key, cost in self._costs.items() if not is_lasting(key))
        self._costs = {key: cost for key, cost in self._costs.items() if is_lasting(key)}
        self._earlier_tickets, self._batches = self._size, self._batches + 1
        self._empty()
        if self.is_complete and self._never_had:
            raise Redraw("The shift lacks a mechanism.")

    def _fill_batch(self) -> list[Adjustment]:
        self._empty()
        adjustments = []
        while self._size < self._earlier_tickets + self._setting.batch:
            self._add_some_job()
            adjustments += self._pending
        check_independence(self._world.portal, self.jobs)
        return adjustments

    @property
    def _size(self) -> int:
        return self._earlier_tickets + super()._size

    def _need(self, spent: dict[Hashable, int]) -> int:
        return self._earlier_calls + super()._need(spent)

    def _wanted(self) -> str:
        has_room = self._earlier_tickets + self._setting.batch - self._size >= RIVALS[1]
        wanted = super()._wanted()
        # A mechanism that keeps a batch from being filled waits for the next.
        return wanted if (has_room or wanted != "scarcity") and self._failures < 3 else ""

    def _pick_procedure(self, wanted: str) -> Procedure:
        amended = self._amended
        if amended and not (self.jobs or wanted in BY_THEME or self._offers(amended) & {"scarcity"}):
            return amended if self._world.dice.chance(0.8) else super()._pick_procedure(wanted)
        return super()._pick_procedure(wanted)

    def _stage(self, procedure: Procedure, staging: Staging) -> StagedJob:
        dice, theme, self._pending = self._world.dice, self._themes[procedure.theme], []
        taken = {ref for job in self.jobs for ref in job.cast}
        people = [each for each in self._people[-40:] if each not in taken]
        if contest := self._contests.get(theme.name):
            staging = replace(staging, shared={contest.fact: contest.pool})
            self._adjust(self._delivery(contest))
        elif people and not theme.person and "scarcity" not in theme.offers and dice.chance(RETURNS):
            staging = replace(staging, returning=(person := dice.pick(people)))
            self._move_if_need_be(person, procedure)
        job = super()._stage(procedure, staging)
        if self._deleted & job.records:
            raise Redraw("A record has the id of one that an agent may have failed to delete.")
        return job

    def _delivery(self, contest: Contest) -> Adjustment:
        amount = sum(contest.claims.values()) * self._world.dice.between(40, 70) // 100
        key = contest.pool.table, self._world.store.named(*contest.pool)[0]
        return Adjustment(key, contest.field, amount, is_added=True)

    def _move_if_need_be(self, person: Ref, procedure: Procedure) -> None:
        dice, record = self._world.dice, self._world.store.get_named(*person)
        if record is None or not record["active"]:
            raise Redraw("The person has gone.")
        sites = sites_of(procedure)
        if record["location"] not in sites or dice.chance(MOVES):
            site = dice.pick([each for each in sites if each != record["location"]])
            author = self._world.member_of(STEWARDS["user"])
            self._adjust(Adjustment(record.table_and_id, "location", site, author))

    def _adjust(self, adjustment: Adjustment) -> None:
        store = self._world.store
        store.update(*adjustment.key, adjustment.values(store), by=adjustment.author)
        self._pending.append(adjustment)

    def _check_lacking(self, job: StagedJob, spent: dict[Hashable, int], mechanisms: Sequence[str]) -> None:
        """Accepts every job, since a later batch can still bring the mechanisms."""

    def _check_room(self, need: int, size: int) -> None:
        if size > self._earlier_tickets + self._setting.batch:
            raise Redraw("The batch has no room for so many tickets.")
        (low, high), left = self._setting.calls, self._setting.tickets[0] - size
        tolerance = (high - low) / 2 + min(3 * left, MOST_DRIFT) * (1 + self._failures)
        drift, earlier = abs(need - self._usual_need(size)), abs(self.need - self._usual_need(self._size))
        if drift > tolerance and (drift >= earlier or not left):
            raise Redraw("The shift's need would drift out of its range.")

    def _is_short_of_calls(self) -> bool:
        return self.need > self._usual_need(self._size)

    def _usual_need(self, size: int) -> float:
        """The expected need of `size` tickets: a fixed cost for each, and ever less of the handbook to read."""
        total, scale = self._setting.tickets[0], 2 * self._setting.procedures
        learning = sum(self._setting.calls) / 2 - CALLS_PER_TICKET * total
        return CALLS_PER_TICKET * size + learning * math.expm1(-size / scale) / math.expm1(-total / scale)
