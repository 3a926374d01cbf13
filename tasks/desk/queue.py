"""Filling a shift's queue, job by job, until it has every mechanism and the dial's need."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from workarena_pp.tasks.desk.casting import stage_job
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.handling import DUTIES, lists_requesters
from workarena_pp.tasks.desk.independence import Lists, check_independence, check_writes, lists_of
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.need import costs
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.twists import TWISTS, twisted
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import Handbook, Procedure
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.scene import Staging
from workarena_pp.tasks.world import World

DRAWS_PER_JOB = 16
LEAST_CALLS_PER_TICKET = 7
BY_THEME = ("scarcity", "messy", "precedent")
"""The mechanisms that only certain themes offer."""


class Queue:
    def __init__(self, world: World, book: Handbook, setting: Setting, themes: Sequence[Theme]) -> None:
        self._world, self._book, self._setting = world, book, setting
        self._themes = {theme.name: theme for theme in themes}
        self._empty()
        self._procedures: list[Procedure] = []
        self._costs: dict[Hashable, int] = {("form", "desk_ticket"): 1}
        self._archive = Memory(notice={}, email={}, article={})
        offered = {each for one in book.procedures.values() for each in self._themes[one.theme].offers}
        self._lacking = [
            each for each in reversed(book.mechanisms) if each in offered or each not in BY_THEME
        ]
        """The mechanisms that no ticket has as a trap or as a twin yet."""
        procedures = world.dice.shuffled(book.procedures.values())
        needed = [
            next(one for one in procedures if each in self._offers(one))
            for each in self._lacking
            if each in BY_THEME
        ]
        others = [each for each in procedures if "scarcity" not in self._offers(each)]
        self.in_use = list(dict.fromkeys([*needed, *others]))[: setting.procedures]
        """The procedures that the queue's tickets can fall under."""

    def fill(self) -> None:
        while self.need < self._setting.calls[0] or self._size < self._setting.tickets[0]:
            self._add_some_job()
        check_independence(self._world.portal, self.jobs)

    def _empty(self) -> None:
        self.jobs: list[StagedJob] = []
        self._paths: set[Hashable] = set()
        self._lists: Lists = {}
        self._creations: set[str] = set()

    def _add_some_job(self) -> None:
        for _ in range(DRAWS_PER_JOB):
            with suppress(Redraw), self._world.store.rehearsal(keep=True):
                return self._add_job()
        raise Redraw("The queue could not be filled.")

    @property
    def need(self) -> int:
        return self._need(self._costs)

    @property
    def _size(self) -> int:
        return sum(len(job.cases) for job in self.jobs)

    @property
    def _usual_cost(self) -> int:
        return self._setting.calls[1] // self._setting.tickets[0]

    def _need(self, spent: dict[Hashable, int]) -> int:
        """The calls in `spent`, plus the first article, the duties, the list of the queue and the last message."""
        return sum(spent.values()) + 3 + len(DUTIES.keys() & set(self._book.mechanisms))

    def _add_job(self) -> None:
        wanted = self._wanted()
        procedure = self._pick_procedure(wanted)
        job = plain = self._stage(procedure, Staging(self._setting.near_misses, self._setting.traps, wanted))
        spent = self._spent(job)
        paths = {(procedure, *work.decisions, work.other_writes[-1]) for work in job.right if work.decisions}
        if paths & self._paths:
            raise Redraw("An earlier ticket takes the same path.")
        if wanted in BY_THEME and not job.has(wanted):
            raise Redraw("The job lacks the mechanism that it was drawn for.")
        self._check_lacking(job, spent, [each for each in self._lacking if each not in TWISTS])
        self._check_writes(job)
        if job.has_idle_decision():
            raise Redraw("A decision changes nothing.")
        for twist in self._twists_to_try():
            with suppress(Redraw), self._world.store.rehearsal(keep=True):
                candidate = twisted(self._world, plain, twist)
                self._check_writes(candidate)
                job, spent = candidate, self._spent(candidate)
                break
        self._check_lacking(job, spent, [each for each in self._lacking if each in TWISTS])
        self.jobs.append(job)
        self._procedures.append(procedure)
        self._costs, self._lacking = spent, [each for each in self._lacking if not job.has(each)]
        self._paths |= paths
        self._lists = {**self._lists, **lists_of(job)}
        # What is created before a ticket's news must be as plainly its own as what is created after.
        self._creations |= _creations_of(job) | _creations_of(plain)

    def _wanted(self) -> str:
        return next((each for each in self._lacking if each not in TWISTS), "")

    def _stage(self, procedure: Procedure, staging: Staging) -> StagedJob:
        return stage_job(
            self._world, self._book, self._themes[procedure.theme], procedure, staging, self._archive
        )

    def _twists_to_try(self) -> list[str]:
        dice, offered = self._world.dice, [each for each in TWISTS if each in self._book.mechanisms]
        # Planted text fits every ticket, so it would crowd out the others as a last resort.
        others = [each for each in dice.shuffled(offered) if each != "planted" or dice.chance(0.3)]
        lacking = [each for each in offered if each in self._lacking]
        return list(dict.fromkeys([*lacking, *others * dice.chance(self._setting.twists)]))

    def _spent(self, job: StagedJob) -> dict[Hashable, int]:
        """The costs with this job added. Raises `Redraw` if the queue has no room for it."""
        ways = (
            self._costs | {key: cost for work in way for key, cost in costs(job.sources, work.reader).items()}
            for way in job.right_ways
        )
        # Nobody can tell beforehand which of the best allocations takes the fewest calls.
        spent = max(ways, key=self._need)
        if lists_requesters(self._book):
            spent |= {work.requester(): 0 for work in job.right} | {"requesters": 1, ("form", "user"): 1}
        self._check_room(self._need(spent), self._size + len(job.cases))
        return spent

    def _check_lacking(self, job: StagedJob, spent: dict[Hashable, int], mechanisms: Sequence[str]) -> None:
        """Raises `Redraw` unless a job is still to come for each of these mechanisms that this job lacks."""
        setting, need = self._setting, self._need(spent)
        is_last = need >= setting.calls[0] and self._size + len(job.cases) >= setting.tickets[0]
        to_come = max(0, setting.calls[0] - need) // self._usual_cost + (not is_last)
        if sum(not job.has(each) for each in mechanisms) > to_come:
            raise Redraw("The queue would lack a mechanism.")

    def _check_writes(self, job: StagedJob) -> None:
        if _creations_of(job) & self._creations:
            raise Redraw("An earlier ticket creates the like.")
        check_writes(self._world.portal, job, self._lists)

    def _offers(self, procedure: Procedure) -> set[str]:
        return set(self._themes[procedure.theme].offers) & set(self._book.mechanisms)

    def _pick_procedure(self, wanted: str) -> Procedure:
        if wanted in BY_THEME:
            options = [each for each in self.in_use if wanted in self._offers(each)]
        else:
            options = [each for each in self.in_use if "scarcity" not in self._offers(each)]
        # One that has come up before needs less reading, which suits the end of the queue.
        known = [each for each in options if each in self._procedures]
        fresh = [each for each in options if each not in known]
        if not options:
            raise Redraw("No procedure suits.")
        dice = self._world.dice
        return dice.pick(
            (known if dice.chance(0.9 if self._is_short_of_calls() else 0.2) else fresh) or options
        )

    def _is_short_of_calls(self) -> bool:
        return self._setting.calls[1] - self.need < self._setting.calls[1] / 7

    def _check_room(self, need: int, size: int) -> None:
        """Refuses a job after which the queue could not be completed."""
        (low, high), (fewest, most) = self._setting.calls, self._setting.tickets
        is_last = need >= low and size >= fewest
        to_come = 0 if is_last else max(1, fewest - size)
        usual = high / (most + 1)
        if size + to_come > most or need + to_come * max(LEAST_CALLS_PER_TICKET, 0.5 * usual) > high:
            raise Redraw("The job is too long for the queue.")
        if not is_last and need + (most - size) * 1.4 * high / fewest < low:
            raise Redraw("The job is too short for the queue.")


def _creations_of(job: StagedJob) -> set[str]:
    writes = (each for way in job.right_ways for work in way for each in work.other_writes)
    return {each for each in writes if "desk_ticket" not in each}
