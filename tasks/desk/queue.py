"""Filling a shift's queue, job by job, until it has every mechanism and the dial's need."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from workarena_pp.portal.query import EVERYTHING, Query
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps import Delete, Update
from workarena_pp.steps.step import perform
from workarena_pp.tasks.desk.casting import stage_job
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.handling import DUTIES, lists_requesters
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.need import costs
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import Handbook, Procedure
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.scene import Staging
from workarena_pp.tasks.world import World

DRAWS_PER_JOB = 16
LEAST_CALLS_PER_TICKET = 7
BY_THEME = ("scarcity", "messy", "precedent")


class Queue:
    def __init__(self, world: World, book: Handbook, setting: Setting, themes: Sequence[Theme]) -> None:
        self._world, self._book, self._setting = world, book, setting
        self._themes = {theme.name: theme for theme in themes}
        self.jobs: list[StagedJob] = []
        self._procedures: list[Procedure] = []
        self._costs: dict[Hashable, int] = {("form", "desk_ticket"): 1}
        self._archive = Memory(notice={}, email={}, article={})
        self._paths: set[Hashable] = set()
        self._lists: dict[tuple[str, Query], set[int]] = {}
        """The records in each list that a job reads."""
        self._creations: set[str] = set()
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
        self.in_use = list(dict.fromkeys([*needed, *others]))[: max(3, 2 * setting.tickets[1] // 3)]
        """The procedures that its tickets can fall under."""

    def fill(self) -> None:
        while self.need < self._setting.calls[0] or self._size < self._setting.tickets[0]:
            self._add_some_job()
        self._check_independence()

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
        """With the first article and the duties, the list of the queue, and the last message."""
        return sum(spent.values()) + 3 + len(DUTIES.keys() & set(self._book.mechanisms))

    def _add_job(self) -> None:
        setting, wanted = self._setting, next(iter(self._lacking), "")
        procedure = self._pick_procedure(wanted)
        staging = Staging(setting.near_misses, setting.traps, wanted)
        job = stage_job(
            self._world, self._book, self._themes[procedure.theme], procedure, staging, self._archive
        )
        ways = (
            self._costs | {key: cost for work in way for key, cost in costs(job.sources, work.reader).items()}
            for way in job.right_ways
        )
        # Nobody can tell beforehand which of the best allocations takes the fewest calls.
        spent = max(ways, key=self._need)
        if lists_requesters(self._book):
            spent |= {work.requester(): 0 for work in job.right} | {"requesters": 1, ("form", "user"): 1}
        is_last = self._check_room(self._need(spent), self._size + len(job.cases))
        paths = {(procedure, *work.decisions, work.others[-1]) for work in job.right if work.decisions}
        lists = _lists_of(job)
        creations = {
            each
            for way in job.right_ways
            for work in way
            for each in work.others
            if "desk_ticket" not in each
        }
        if paths & self._paths or creations & self._creations:
            raise Redraw("An earlier ticket takes the same path.")
        if wanted in BY_THEME and not job.has(wanted):
            raise Redraw("The job lacks the mechanism that it was drawn for.")
        lacking = [each for each in self._lacking if not job.has(each)]
        to_come = max(0, setting.calls[0] - self._need(spent)) // self._usual_cost
        if len(lacking) > to_come + (not is_last):
            raise Redraw("The queue would lack a mechanism.")
        self._check_writes(job, lists.keys() & self._lists.keys())
        if job.has_idle_decision():
            raise Redraw("A decision changes nothing.")
        self.jobs.append(job)
        self._procedures.append(procedure)
        self._costs, self._lacking = spent, lacking
        self._paths |= paths
        self._lists |= lists
        self._creations |= creations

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
        most, dice = self._setting.calls[1], self._world.dice
        is_nearly_full = most - self._need(self._costs) < most / 7
        if not options:
            raise Redraw("No procedure suits.")
        return dice.pick((known if dice.chance(0.9 if is_nearly_full else 0.2) else fresh) or options)

    def _check_room(self, need: int, size: int) -> bool:
        """Refuses a job after which the queue could not be completed. Returns whether it completes it."""
        (low, high), (fewest, most) = self._setting.calls, self._setting.tickets
        is_last = need >= low and size >= fewest
        to_come = 0 if is_last else max(1, fewest - size)
        usual = high / (most + 1)
        if size + to_come > most or need + to_come * max(LEAST_CALLS_PER_TICKET, 0.5 * usual) > high:
            raise Redraw("The job is too long for the queue.")
        if not is_last and need + (most - size) * 1.4 * high / fewest < low:
            raise Redraw("The job is too short for the queue.")
        return is_last

    def _check_writes(self, job: StagedJob, shared: set[tuple[str, Query]]) -> None:
        store = self._world.store
        for way in job.right_ways:
            writes = [step for work in way for step in work.reader.writes]
            if any(
                (step.record.table.name, step.record.name) not in job.cast
                for step in writes
                if isinstance(step, Update | Delete)
            ):
                raise Redraw("It changes a record that other tickets may read.")
            with store.rehearsal():
                try:
                    perform(writes, self._world.portal)
                except InvalidRecord as refusal:
                    raise Redraw(str(refusal)) from None
                touched = _by_table([*store.written_since(0), *_cast_of(job)])
                for table, query in shared:
                    ids = touched.get(table, set())
                    if ids and store.matching(table, query, ids) != self._lists[table, query] & ids:
                        raise Redraw("It adds to a list that an earlier ticket reads.")

    def _check_independence(self) -> None:
        """No job's rows or writes may show in a list that another job reads, whichever is done first."""
        store = self._world.store
        lists = {(job, *key): ids for job in self.jobs for key, ids in _lists_of(job).items()}
        for allocation in range(max(len(job.right_ways) for job in self.jobs)):
            writers: dict[tuple[str, int], StagedJob] = {}
            with store.rehearsal():
                for job in self.jobs:
                    done = store.writes
                    for work in job.right_ways[allocation % len(job.right_ways)]:
                        perform(work.reader.writes, self._world.portal)
                    writers |= dict.fromkeys(store.written_since(done), job)
                    writers |= {each: job for each in _cast_of(job) if each[0] != "user"}
                # No other row can have entered or left a list.
                touched = _by_table([*writers, *(each for job in self.jobs for each in _cast_of(job))])
                shown = {
                    (table, query): store.matching(table, query, touched[table])
                    for table, query in self._lists
                    if table in touched
                }
            for (job, table, query), seen in lists.items():
                now, before = shown.get((table, query), set()), seen & touched.get(table, set())
                if any(writers.get((table, id), job) is not job for id in now | before) or (
                    table == "user" and now != before
                ):
                    raise Redraw("Two jobs depend on each other.")


def _cast_of(job: StagedJob) -> list[tuple[str, int]]:
    return [(ref.table, id) for ref, id in job.cast.items()]


def _by_table(records: Iterable[tuple[str, int]]) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for table, id in records:
        found.setdefault(table, set()).add(id)
    return found


def _lists_of(job: StagedJob) -> dict[tuple[str, Query], set[int]]:
    return {
        key: {record.id for record in records}
        for way in job.right_ways
        for work in way
        for key, records in work.reader.queries.items()
        # A waiver concerns one job's person, and no step writes one.
        if key != ("waiver", EVERYTHING)
    }
