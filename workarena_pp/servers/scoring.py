"""The episodes that an MCP client plays: their order, what it is told, and their record.

An open episode stands in the run as a failure with no verdict. So leaving cannot take it out of the success rate,
and no file has its answer.
"""

import queue
import re
import sys
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workarena_pp.agents.base import Turn
from workarena_pp.agents.keys import without_keys
from workarena_pp.agents.prompt import page_image, page_turn
from workarena_pp.common.calls import LONGEST_ACTION
from workarena_pp.runs.events import Ended, Recording
from workarena_pp.servers.functions import write_call
from workarena_pp.servers.journal import Journal
from workarena_pp.servers.remote_episode import RemoteEpisode
from workarena_pp.traces.folder import RunWriter
from workarena_pp.traces.format import EpisodeKey, Result, RunSettings

UNFINISHED = "The client has not finished this episode. The same command resumes it."
PATIENCE_SECONDS = 40
"""How long a call waits for an episode to open. Clients commonly give up after 60 seconds."""
MOST_FAULTS = 3
RECALLED_CALLS = 20
ALL_DONE = "There are no more tasks. You are done."


@dataclass(frozen=True)
class ToolResult:
    text: str
    png: bytes | None = None
    is_error: bool = False


def check_cases_differ(episodes: Sequence[EpisodeKey]) -> None:
    """Refuses one case at two levels or in two skins, since the record of the first would hold the answer."""
    first: dict[tuple[str, int], EpisodeKey] = {}
    for key in episodes:
        if (other := first.setdefault((re.sub(r"\.L[23]-", ".", key.task), key.seed), key)) != key:
            raise ValueError(
                f"{other.name} and {key.name} are the same case, so the record of one would give the other's "
                "answer away. Use a folder for each --level and --skin."
            )


class Scoring:
    """Leads a client through a run's episodes and records them. It takes one call at a time."""

    def __init__(self, folder: RunWriter, episodes: Sequence[EpisodeKey], settings: RunSettings) -> None:
        self._folder, self._settings = folder, settings
        self._results = {each.key: each for each in folder.results()}
        to_play = filter(self._is_to_play, episodes)
        self._waiting = deque(sorted(to_play, key=lambda key: not self._journal(key).exists()))
        self._total = len(episodes)
        self._faults: Counter[EpisodeKey] = Counter()
        self._episode: RemoteEpisode | None = None
        """The open episode, if any, which is always the first of those waiting."""
        self._is_resuming = bool(self._waiting) and self._journal(self._waiting[0]).exists()

    def get_task(self) -> ToolResult:
        if not self._waiting:
            return ToolResult(ALL_DONE)
        turn = self._turn()
        if isinstance(turn, ToolResult):
            return turn
        shown = self._shown(turn)
        parts = [
            f"Task {self._total - len(self._waiting) + 1} of {self._total}. "
            f"You have used {turn.steps_used} of its {turn.max_steps} steps.",
            f"# Goal\n{turn.goal}",
        ]
        if turn.tools:
            first = turn.history[0].observation if turn.history else turn.observation
            parts.append(f"# First observation\n{first.result}")
        if turn.history:
            calls = (step.action[:300] for step in turn.history[-RECALLED_CALLS:])
            parts.append("\n".join(["# Your last calls", *calls]))
        if not turn.tools:
            parts.append(shown.text)
        elif turn.history:
            parts.append(f"# Last result\n{shown.text}")
        return ToolResult("\n\n".join(parts), shown.png)

    def call(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        # Only `get_task` begins an episode, so calls that were meant for the last one cannot reach the next.
        if not (self._episode or self._is_resuming):
            return ToolResult(
                f"No task is under way, so this call was not made. {self._what_next()}", is_error=True
            )
        turn = self._turn()
        if isinstance(turn, ToolResult):
            return replace(turn, text=f"This call was not made. {turn.text}", is_error=True)
        assert self._episode
        call = write_call(self._settings, self._waiting[0].task, name, arguments)
        seen = [*(step.observation for step in turn.history), turn.observation]
        action = without_keys(call.action, [turn.goal, *(each.result or each.axtree for each in seen)])
        action = action[: LONGEST_ACTION + 1]  # Still refused as too long, but it cannot fill the disk.
        self._journal(self._waiting[0]).add(action)
        self._episode.send(action)
        state = self._episode.wait()
        return self._finish(state) if isinstance(state, Ended) else self._shown(state, call.complaint)

    def leave(self) -> None:
        """Brings the open episode's record up to date."""
        if self._episode is None:
            return
        try:
            state = self._episode.wait(0)
        except queue.Empty:
            return
        if isinstance(state, Ended):
            self._finish(state)
        else:
            self._store_unfinished(self._episode.recording)
            self._episode.send(None)
            self._episode.wait()

    def _is_to_play(self, key: EpisodeKey) -> bool:
        result = self._results.get(key)
        if result is None or result.status == "error":
            return True
        # Without its journal it would be a second try.
        return result.error == UNFINISHED and self._journal(key).exists()

    def _journal(self, key: EpisodeKey) -> Journal:
        return Journal(self._folder.path, key)

    def _turn(self) -> Turn | ToolResult:
        """The episode's turn, opening it if need be, or else a result that says why it takes no action now."""
        self._episode = self._episode or self._open(self._waiting[0])
        try:
            state = self._episode.wait(PATIENCE_SECONDS)
        except queue.Empty:
            return ToolResult("The task is still being set up, which costs no step. Call get_task.")
        return self._finish(state) if isinstance(state, Ended) else state

    def _open(self, key: EpisodeKey) -> RemoteEpisode:
        earlier, recording = self._journal(key).open(), Recording(key, self._settings)
        result = self._results.get(key)
        if result and earlier:
            recording.started, recording.agent_seconds = result.started, result.agent_seconds
        if not (result and result.error == UNFINISHED):
            self._store_unfinished(recording)
        return RemoteEpisode(recording, earlier)

    def _store_unfinished(self, recording: Recording) -> None:
        secrets = {"label": None, "harm": "", "entered_at": None, "changed_checks": ()}
        recording.stop_agent_clock()
        public = replace(
            recording, verdict=None, steps=[step.model_copy(update=secrets) for step in recording.steps]
        )
        self._store(public, Ended("agent_failed", UNFINISHED))

    def _store(self, recording: Recording, ended: Ended) -> Result:
        played = recording.end(ended)
        self._folder.add(played.result, played.trace, played.screenshots)
        self._results[recording.key] = played.result
        return played.result

    def _finish(self, ended: Ended) -> ToolResult:
        assert self._episode
        recording, key = self._episode.recording, self._waiting[0]
        if ended.ending == "error":
            return self._after_fault(recording, ended)
        self._store(recording, ended)
        self._journal(key).remove()
        self._episode, self._is_resuming = None, False
        self._waiting.popleft()
        why = "Its steps are used up" if ended.ending == "out_of_steps" else "It is recorded"
        return ToolResult(f"The task has ended. {why}. {self._what_next()}")

    def _after_fault(self, recording: Recording, ended: Ended) -> ToolResult:
        """Records an error but keeps the journal, so that the episode goes on from the same step."""
        print(f"{recording.key.name}: {ended.error}", file=sys.stderr)
        # A traceback can quote the instance, and the verdict so far names what is expected.
        error = "The browser or the portal failed. The server's standard error has the cause."
        self._store(replace(recording, verdict=None, steps=[]), Ended("error", error))
        self._episode, self._is_resuming = None, False
        self._faults[recording.key] += 1
        if self._faults[recording.key] == MOST_FAULTS:
            self._waiting.popleft()
            outcome = f"It is set aside. {self._what_next()}"
        else:
            outcome = "Your work is kept. Call get_task to go on."
        return ToolResult(f"A fault that is not yours interrupted the task. {outcome}", is_error=True)

    def _what_next(self) -> str:
        return "Call get_task for the next one." if self._waiting else ALL_DONE

    def _shown(self, turn: Turn, complaint: str = "") -> ToolResult:
        is_error = bool(turn.history and turn.history[-1].error)
        if turn.tools:
            return ToolResult(turn.observation.result, is_error=is_error)
        agent, fresh = self._settings.agent, replace(turn, history=())
        text = f"Error: {complaint}\n\n{page_turn(fresh, agent)}" if complaint else page_turn(turn, agent)
        return ToolResult(text, page_image(turn, agent), is_error)
