"""The oracle's core: the next move, from the portal's state and what the episode has shown."""

import sys
import weakref
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workarena_pp.common.dice import Dice
from workarena_pp.common.errors import Unrecoverable
from workarena_pp.episodes.episode import Episode
from workarena_pp.oracle.driver import Driver
from workarena_pp.oracle.moves import Move
from workarena_pp.oracle.planner import Item, Plan, Planner
from workarena_pp.oracle.reading import is_gone, looks_for, was_shown
from workarena_pp.oracle.repairs import Edit, Repairer
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.looks import Look
from workarena_pp.steps import intents
from workarena_pp.steps.reading import Read
from workarena_pp.steps.step import Role, Step, work_for_driver


@dataclass(frozen=True)
class Decision:
    move: Move
    item: Item
    plan: Plan
    at: int
    """The item's place in the plan."""
    is_guess: bool
    """Whether the move may rest on something that the episode never showed, and no longer can."""


class Solver:
    """Picks the next move. It holds only what can be worked out again, so an episode's oracles share one."""

    def __init__(self, episode: Episode, driver: Driver, *, ticket_order: int | None = None) -> None:
        self.driver, self._portal, self._ticket_order = driver, episode.portal, ticket_order
        # The table of solvers is keyed weakly by episode, which a strong reference here would defeat.
        self._episode = weakref.proxy(episode)
        self._planner = self._new_planner()
        self._is_shift = episode.instance.shift is not None
        self._planned_for: object = None
        self._plan = Plan((), ())
        self._at = 0
        self._has_gap = False
        """Whether a read before `_at` was skipped because what it was to show is gone."""
        self._looks: dict[object, list[Look]] = {}
        self._by_key: dict[str, list[int]] = {}

    def decide(self, *, is_in_charge: bool = False) -> Decision | None:
        """The next move for what the driver has observed. None where nothing is left to do."""
        with self._portal.lock:
            self._replan()
            items, looks = self._plan.items, self._portal.looks
            while self._at < len(items) and self._is_done(items[self._at]):
                self._has_gap |= not self.has_seen(items[self._at])
                if self._has_gap and is_in_charge:
                    raise OracleError(
                        f"It cannot find what this is to show: {items[self._at].planned.wording()}"
                    )
                self._at += 1
            if self._at == len(items):
                return None
            item = items[self._at]
            *earlier, last = work_for_driver(item.left)
            task = next((each for each in earlier if not self._is_met(each)), last)
            row = min(
                (looks.first_unseen_row(each) for each in self.looks_of(item) if not looks.has(each)),
                default=0,
            )
            move = self.driver.next_move(item.planned, task, unseen_row=row, is_in_charge=is_in_charge)
            is_guess = isinstance(item.left, Edit) and item.left.is_guess
            has_gap = self._has_gap and item.left.role is Role.WORK and not item.left.wraps_up
            return Decision(move, item, self._plan, at=self._at, is_guess=is_guess or has_gap)

    def just_read(self) -> list[Item]:
        """The reads of which the present observation is the first to show something."""
        looks = self._portal.looks
        with self._portal.lock:
            self._replan()
        places = sorted({at for key in looks.latest for at in self._by_key.get(key, ())})
        items = (self._plan.items[at] for at in places)
        return [item for item in items if any(map(looks.is_new, self.looks_of(item)))]

    def has_seen(self, item: Item) -> bool:
        return all(map(self._portal.looks.has, self.looks_of(item)))

    def looks_of(self, item: Item) -> Sequence[Look]:
        if item.left.role is not Role.READ:
            return ()
        event = item.left.after if isinstance(item.left, Read) else None
        since = self._portal.store.happened.get(event, sys.maxsize) if event else 0
        if (key := (item.left, since, *item.written.items())) not in self._looks:
            has_tabs = self.driver.has_tabs
            self._looks[key] = [
                replace(look, since=max(look.since, since))
                for task in work_for_driver(item.left)
                for look in looks_for(task, self._portal, has_tabs=has_tabs, written=item.written)
            ]
        return self._looks[key]

    def _is_done(self, item: Item) -> bool:
        if item.left.role is not Role.READ:
            return False
        return self.has_seen(item) or any(is_gone(task, self._portal) for task in work_for_driver(item.left))

    def _is_met(self, task: object) -> bool:
        """Whether an intent that comes before a step's last has been carried out."""
        store = self._portal.store
        match task:
            case intents.DeleteRecord(record):
                return not store.has(*record.table_and_id)
            case intents.UpdateRecord(record, entries):
                written = store.get_many(record.table.name, [record.id])
            case intents.CreateRecord(table, entries):
                written = [
                    each.record for each in store.changes() if not each.before and each.record.table is table
                ]
            case _:
                return was_shown(task, self._portal)
        return any(all(each.show(field.name) == text for field, text in entries) for each in written)

    def _new_planner(self) -> Planner:
        episode, repairer = self._episode, Repairer(self._portal, by_calls=self.driver.by_calls)
        order = (
            None
            if self._ticket_order is None
            else Dice("order", self._ticket_order, self._portal.store.writes)
        )
        return Planner(episode.present.steps, episode.grader, repairer, order=order)

    def _replan(self) -> None:
        def has_seen(step: Step) -> bool:
            return self.has_seen(Item(step, step))

        if self._episode.script and self._episode.script.is_lost:
            raise Unrecoverable("A ticket of an earlier batch was wrong, and cannot be put right any more.")
        if self._planner.grader is not self._episode.grader:
            self._planner, self._looks = self._new_planner(), {}
        # A shift is not graded on its lists' filters, so a change of session needs no new plan there.
        session = self._is_shift or repr(self._portal.session)
        state = self._portal.store.writes, session, list(map(has_seen, self._planner.news))
        if state == self._planned_for:
            return
        self._plan = self._planner.plan(has_seen)
        self._planned_for, self._at, self._has_gap, self._by_key = state, 0, False, defaultdict(list)
        for at, item in enumerate(self._plan.items):
            for key in {key for look in self.looks_of(item) for key in (look.key, look.within)}:
                self._by_key[key].append(at)
