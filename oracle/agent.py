"""The oracle as an agent of one episode."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

import gymnasium

from workarena_pp.common.errors import Unrecoverable
from workarena_pp.episodes.episode import Episode
from workarena_pp.oracle.browser import Browser
from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.computer import Computer
from workarena_pp.oracle.desk_calls import DeskCaller
from workarena_pp.oracle.driver import Driver
from workarena_pp.oracle.files import by_path
from workarena_pp.oracle.moves import Move
from workarena_pp.oracle.office_calls import OfficeCaller
from workarena_pp.oracle.page import shows_addresses
from workarena_pp.oracle.planner import Item
from workarena_pp.oracle.repairs import Edit, Remove
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.shown import Shown, check_shown
from workarena_pp.oracle.solver import Decision, Solver
from workarena_pp.oracle.thoughts import Bookmark, Moment, think
from workarena_pp.steps.step import Step, work_for_driver

_solvers: WeakKeyDictionary[Episode, dict[object, Solver]] = WeakKeyDictionary()
"""The solver of each episode, for each pair of `mistakes` and `ticket_order`."""


@dataclass
class _Streak:
    """What an oracle remembers for as long as it is obeyed. No action depends on it."""

    episode: Episode
    steps_taken: int
    is_in_charge: bool
    """Whether the oracle has been obeyed since the episode began."""
    move: Move | None = None
    told: set[Step] = field(default_factory=set)
    """The steps whose reasons have been given."""
    batch: object = None
    """The batch of tickets that the steps in `told` belong to."""
    bookmark: Bookmark = field(default_factory=Bookmark)
    pages: dict[Step, list[Shown]] = field(default_factory=lambda: defaultdict(list))
    """The pages shown so far for each read that is not finished."""
    unnoted: list[Step] = field(default_factory=list)
    """The reads of a page that is still being scrolled through, which the next thought will note."""


class Oracle:
    def __init__(
        self, env: gymnasium.Env[Any, Any], *, mistakes: float = 0.0, ticket_order: int | None = None
    ) -> None:
        """Make one at any point of an episode. `mistakes` is the chance of a slip at each module or value.

        `ticket_order` is a seed that shuffles the tickets of a desk shift.
        """
        self._env: Any = env.unwrapped
        self._mistakes, self._ticket_order = mistakes, ticket_order
        self._by_calls = hasattr(type(env.unwrapped), "tools")
        self._streak = _Streak(self._episode, steps_taken=-1, is_in_charge=False)
        if not 0 <= mistakes <= 1:
            raise ValueError(f"mistakes is a chance from 0 to 1, not {mistakes!r}.")
        if mistakes and self._by_calls:
            raise ValueError("The oracle makes mistakes only in a browser.")
        self._answered: Mapping[str, Any] | None = None
        self.step: Step | None = None
        """The step that the last action belongs to."""
        self.thought = ""
        """The reasoning behind the last action."""
        self.slipped = False
        """Whether the last action was a deliberate mistake."""
        self.guessed = False
        """Whether the last action rests on a value that was overwritten or deleted before it was ever shown."""
        self.read: list[Step] = []
        """The reading steps that the last observation served."""
        self.page = ""
        """The text of the last observation."""

    def act(self, obs: Mapping[str, Any]) -> str:
        """The next action, as a BrowserGym action string or a function call.

        Raises `Unrecoverable` where no action can still win.
        """
        if not ({"result"} if self._by_calls else {"axtree_object", "dom_object"}) <= obs.keys():
            raise ValueError(
                "The oracle reads the accessibility tree, which use_raw_page_output=True leaves out."
            )
        if not (self._by_calls or shows_addresses(obs)):
            raise ValueError(
                "This Chromium's accessibility tree has no addresses, so the oracle needs dom=True."
            )
        episode, streak = self._episode, self._streak
        if streak.move and obs is self._answered and episode.steps_taken == streak.steps_taken:
            return streak.move.action
        if episode.ended and episode.verdict()["success"]:
            raise OracleError("The episode has been won. Call reset() before act().")
        if episode.ended or episode.out_of_steps:
            raise Unrecoverable("The episode has ended." if episode.ended else "Every step has been used.")
        follows = episode is streak.episode and episode.steps_taken == streak.steps_taken + 1
        if not (follows and streak.move and streak.move.action == obs["last_action"]):
            streak = self._streak = _Streak(episode, steps_taken=0, is_in_charge=episode.steps_taken == 0)
        solver = self._solver(episode)
        solver.driver.steps_taken = episode.steps_taken
        solver.driver.observe(obs)
        read, shown = solver.just_read(), solver.driver.shown
        if streak.is_in_charge:
            if complaint := solver.driver.complaint:
                raise OracleError(f"{obs['last_action']} failed: {complaint}")
            _check_reads(solver, streak, read, shown)
        streak.unnoted += [each.planned for each in read]
        self.page = " ".join(shown.text.split())
        if move := solver.driver.look_further(has_read=bool(read)):
            self.thought, self.read, self.slipped, self.guessed = move.thought, [], False, False
        else:
            move = self._decide(solver)
        self._answered, streak.move, streak.steps_taken = obs, move, episode.steps_taken
        return move.action

    def _decide(self, solver: Solver) -> Move:
        streak = self._streak
        decision = solver.decide(is_in_charge=streak.is_in_charge)
        if decision is None:
            raise OracleError("The oracle has done every step, and the episode goes on.")
        move, item = decision.move, decision.item
        if not self._by_calls:
            move = replace(move, action=by_path(move.action, self._env.task))
        self.step, self.slipped, self.guessed = item.left, bool(move.noticing), decision.is_guess
        self.read, streak.unnoted = streak.unnoted, []
        self.thought = self._think(decision)
        return move

    @property
    def _episode(self) -> Episode:
        # An unmodified BrowserEnv has the episode in its task.
        episode: Episode | None = getattr(getattr(self._env, "task", self._env), "episode", None)
        if episode is None:
            raise ValueError("The oracle needs a workarena_pp environment that has been reset.")
        return episode

    def _solver(self, episode: Episode) -> Solver:
        solvers = _solvers.setdefault(episode, {})
        if (key := (self._mistakes, self._ticket_order)) not in solvers:
            solvers[key] = Solver(episode, self._new_driver(episode), ticket_order=self._ticket_order)
        return solvers[key]

    def _new_driver(self, episode: Episode) -> Driver:
        portal, site = episode.portal, episode.portal.site
        if self._by_calls:
            return (DeskCaller if site.has_desk else OfficeCaller if site.has_office else Caller)(portal)
        if hasattr(type(self._env), "computer_tools"):
            return Computer(portal, episode.instance, self._env, self._mistakes)
        return Browser(portal, episode.instance, self._env.task.origin, self._mistakes)

    def _think(self, decision: Decision) -> str:
        streak, move, item = self._streak, decision.move, decision.item
        # Nothing is learnt from a slip, so the reasons wait for the repair.
        begun = [] if move.noticing else _untold(decision, streak)
        if streak.batch is not streak.episode.present:
            streak.batch, streak.told = streak.episode.present, set()
        streak.told.update(begun)
        moment = Moment(
            instance=streak.episode.present,
            store=streak.episode.portal.store,
            route=decision.plan.route,
            read=self.read,
            page=self.page,
            begun=begun,
            step=item.planned,
            remaining=[each.planned for each in decision.plan.items[decision.at + 1 :]],
            steps_taken=streak.episode.steps_taken,
            bookmark=streak.bookmark,
        )
        noticing = streak.move.noticing if streak.move else ""
        return f"{noticing} {think(moment, move.thought)}".strip()


def _untold(decision: Decision, streak: _Streak) -> list[Step]:
    """The steps whose reasons are due: any that were passed without an action, and then the present one."""
    item, passed = decision.item, list[Step]()
    for earlier in reversed(decision.plan.items[: decision.at]):
        if earlier.planned in streak.told or (earlier.left.intents() and not streak.is_in_charge):
            break
        passed.append(earlier.planned)
    steps = [*passed[::-1], item.planned, *[item.left] * isinstance(item.left, Edit | Remove)]
    return [each for each in dict.fromkeys(steps) if each not in streak.told]


def _check_reads(solver: Solver, streak: _Streak, read: list[Item], shown: Shown) -> None:
    """Raises `OracleError` if a read has been completed and its pages lack a fact that its step promises."""
    for item in read:
        streak.pages[item.planned].append(shown)
        if solver.has_seen(item):
            pages = streak.pages.pop(item.planned)
            for task in work_for_driver(item.planned):
                check_shown(task, pages)
