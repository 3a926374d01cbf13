"""The reward, the ending and the `task_info` of an episode under way, in any interface."""

from typing import Any

from workarena_pp.episode import Episode
from workarena_pp.errors import InfrastructureError
from workarena_pp.grading import Verdict
from workarena_pp.scenario import Reply

REWARDS = ("sparse", "dense")
WITHHELD = "The details come when the episode ends, or from env.unwrapped.verdict()."
Info = dict[str, Any]


def check_reward(reward: str) -> None:
    if reward not in REWARDS:
        raise ValueError(f"reward must be {' or '.join(map(repr, REWARDS))}, not {reward!r}.")


class Referee:
    def __init__(self, episode: Episode, *, level: int, reward: str = "sparse") -> None:
        self._episode, self._level, self._dense = episode, level, reward == "dense"
        self._final: Verdict | None = None
        self._progress = 0.0

    @property
    def ended(self) -> bool:
        return self._final is not None

    def judge(self, reply: Reply | None) -> tuple[float, Info]:
        """The reward and `task_info` of a step. A message ends the episode, and so does success."""
        verdict = self._grade(reply)
        if reply or verdict.success:
            self._final = verdict
        gained, self._progress = verdict.progress - self._progress, verdict.progress
        info = self._info(verdict)
        return gained if self._dense else float(verdict.success), info if self.ended else _withheld(info)

    def verdict(self) -> Info:
        """The whole `task_info` as things stand, which names the expected records and values."""
        return self._info(self._grade(None))

    def _grade(self, reply: Reply | None) -> Verdict:
        portal = self._episode.portal
        with portal.lock:
            if portal.fault:
                raise InfrastructureError("The portal failed during this episode.") from portal.fault
            return self._final or self._episode.grader.grade(reply)

    def _info(self, verdict: Verdict) -> Info:
        with self._episode.portal.lock:
            policy = {"policy_opened": self._episode.policy_opened} if self._level == 3 else {}
        return verdict.as_info() | policy


def _withheld(info: Info) -> Info:
    """The same keys, with nothing of the answer: even the number of checks or the kind of failure can tell it."""
    passed = all(check["passed"] for check in info["checks"])
    return info | {
        "checks": [{"name": "Do the task", "passed": passed, "detail": WITHHELD}],
        "side_effects": ["A change that nobody asked for"] * len(info["side_effects"]),
        "failure": "side_effect" if info["side_effects"] else "missing_step",
    }
