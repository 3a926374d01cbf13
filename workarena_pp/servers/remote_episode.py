"""An episode whose agent is a remote client, which sends its actions one at a time."""

import queue
import threading
import traceback
from collections.abc import Sequence

from workarena_pp.agents.base import AgentFailure, Choice, Turn
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Ended, Recording


class RemoteEpisode:
    """Plays on a thread of its own, and first takes the `earlier` actions again."""

    def __init__(self, recording: Recording, earlier: Sequence[str]) -> None:
        self.recording = recording
        self._earlier = earlier
        self._actions: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._reached: queue.SimpleQueue[Turn | Ended] = queue.SimpleQueue()
        self._state: Turn | Ended | None = None
        threading.Thread(target=self._play, daemon=True).start()

    def wait(self, seconds: float | None = None) -> Turn | Ended:
        """Waits until the episode needs an action or has ended, or raises `queue.Empty` after `seconds`."""
        self._state = self._state or self._reached.get(timeout=seconds)
        return self._state

    def send(self, action: str | None) -> None:
        """Hands over the next action, or None to give the episode up."""
        self._state = None
        self._actions.put(action)

    def act(self, turn: Turn) -> Choice:
        if len(turn.history) < len(self._earlier):
            return Choice(self._earlier[len(turn.history)])
        self._reached.put(turn)
        if (action := self._actions.get()) is None:
            raise AgentFailure("The client left.")
        return Choice(action)

    def _play(self) -> None:
        recording = self.recording
        try:
            ended = run_episode(recording.key, recording.settings, lambda env, key: self, recording.add)
        except Exception:
            ended = Ended("error", traceback.format_exc())
        self._reached.put(ended)
