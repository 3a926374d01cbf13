"""An instance being played. It alone decides reward and ending, for every interface."""

from typing import Any

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.version import SUITE_VERSION
from workarena_pp.portal.shuffling import drawn_name, number_of, skin_named
from workarena_pp.portal.state import Portal
from workarena_pp.steps.grading import Grader, Verdict
from workarena_pp.steps.step import Reply
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.long_script import LongScript
from workarena_pp.tasks.desk.script import Script
from workarena_pp.tasks.instance import Instance

REWARDS = ("sparse", "dense", "fine")
WITHHELD = "The details come when the episode ends, or from env.unwrapped.verdict()."
Info = dict[str, Any]


def check_reward(reward: str) -> None:
    if reward not in REWARDS:
        raise ValueError(f"reward must be one of {', '.join(map(repr, REWARDS))}, not {reward!r}.")


class Episode:
    def __init__(self, instance: Instance, *, skin: str = "default", reward: str = "sparse") -> None:
        check_reward(reward)
        self.instance = instance
        self.portal = instance.start.copy(skin_named(drawn_name(skin, instance.task.id, instance.seed)))
        self.script = script_for(instance, self.portal)
        self._judge = self.script or Grader(self.portal, instance.steps)
        self.steps_taken = 0
        self.out_of_steps = False
        self._reward = reward
        self._paid = 0.0
        """What a dense or fine reward has added up to."""
        self._final: Verdict | None = None
        self._graded: tuple[object, Verdict] | None = None

    @property
    def grader(self) -> Grader:
        """The grader of the tickets or steps that are due now."""
        return self._judge if isinstance(self._judge, Grader) else self._judge.batch.grader

    @property
    def present(self) -> Instance:
        """The instance. In a week or a month, it is cut down to the tickets that are in the queue now."""
        return self.script.batch.instance if self.script else self.instance

    @property
    def ended(self) -> bool:
        return self._final is not None

    @property
    def first_info(self) -> Info:
        """The `task_info` of a reset."""
        info = {"task_id": self.instance.task.id, "seed": self.instance.seed, "suite_version": SUITE_VERSION}
        skin = self.portal.skin.name
        return info if number_of(skin) is None else info | {"skin": skin}

    def judge(self, reply: Reply | None) -> tuple[float, Info]:
        """The reward and `task_info` of a step. A message ends the episode, and so does success."""
        verdict = self.grade(reply)
        if reply or verdict.success:
            self._final = verdict
        self.steps_taken += 1
        self.portal.looks.end_step()
        gained, self._paid = self._worth(verdict) - self._paid, self._worth(verdict)
        # A shift's tickets are given only once it has ended.
        info = verdict.as_info() if self.instance.shift and not self.ended else self._info(verdict)
        reward = float(verdict.success) if self._reward == "sparse" else gained
        return reward, info if self.ended else _withheld(info)

    def resume(self, steps_taken: int) -> None:
        """Goes on from a restored state, whose progress is not paid for again."""
        self.steps_taken, self._paid = steps_taken, self._worth(self.grade())

    def verdict(self) -> Info:
        """The whole `task_info` as things stand, which names the expected records and values."""
        return self._info(self.grade())

    def close(self) -> None:
        with self.portal.lock:
            self.portal.store.close()

    def grade(self, reply: Reply | None = None) -> Verdict:
        """The verdict as things stand, or the final one."""
        portal = self.portal
        with portal.lock:
            if portal.fault:
                raise InfrastructureError("The portal failed during this episode.") from portal.fault
            if self._final:
                return self._final
            # Most steps only read, which leaves the verdict as it was. No shift is graded on its lists.
            session = portal.session.user if self.instance.shift else repr(portal.session)
            state = portal.store.writes, session, reply
            if self._graded is None or self._graded[0] != state:
                self._graded = state, self._judge.grade(reply)
            return self._graded[1]

    def _worth(self, verdict: Verdict) -> float:
        return verdict.partial_credit if self._reward == "fine" else verdict.progress

    def _info(self, verdict: Verdict) -> Info:
        info = verdict.as_info() | {"partial_credit": verdict.partial_credit}
        if self.script:
            with self.portal.lock:
                return info | {"tickets": self.script.tickets(verdict)}
        return info | ({"policy_opened": self._policy_opened()} if self.instance.task.level == 3 else {})

    def _policy_opened(self) -> bool:
        """Whether the current edition of the task's policy was ever on screen."""
        policy = self.instance.editions[0]
        with self.portal.lock:
            opened = [self.portal.library.articles[number] for number in self.portal.session.articles_opened]
        wanted = (policy.pages[0].title, policy.region, False)
        return any((each.title, each.region, each.superseded) == wanted for each in opened)


def script_for(instance: Instance, portal: Portal) -> Script | None:
    """Sets a shift going in its portal."""
    if instance.shift is None:
        return None
    return (LongScript if instance.shift.arrivals else Script)(instance, portal)


def build_episode(id: str, seed: int, *, skin: str = "default") -> Episode:
    return Episode(build_instance(id, seed), skin=skin)


def _withheld(info: Info) -> Info:
    """The `task_info` with nothing of the answer, which even the number of checks could give away."""
    passed = all(check["passed"] for check in info["checks"])
    return info | {
        "checks": [{"name": "Do the task", "passed": passed, "detail": WITHHELD}],
        "side_effects": ["A change that nobody asked for"] * len(info["side_effects"]),
        "failure": "side_effect" if info["side_effects"] else "missing_step",
        "partial_credit": None,
    }
