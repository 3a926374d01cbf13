"""The episodes that a person plays: their order, their verdicts and their record."""

import re
import secrets
import threading
import time
from collections.abc import Callable, Sequence

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.episodes.episode import build_episode
from workarena_pp.runs.events import Ended, Recording
from workarena_pp.steps.step import Reply
from workarena_pp.traces.folder import RunWriter
from workarena_pp.traces.format import AgentSettings, EpisodeKey, Result, RunSettings, Trace

HUMAN = RunSettings(agent=AgentSettings(name="human"), screenshots=False)
VERDICTS = {
    "success": "Solved.",
    "failure": "Not solved.",
    "error": "The portal failed, so this one does not count. The same command offers it again.",
}


class Attempt:
    """An episode under way. Its clock starts when it is made."""

    def __init__(self, key: EpisodeKey) -> None:
        self.token = secrets.token_hex(8)
        """Tells this attempt's pages from those of any other."""
        self.episode = build_episode(key.task, key.seed, skin=key.skin)
        self.page = self.episode.instance.page
        """Where the person is, to come back to after a reload."""
        self._recording = Recording(key, HUMAN, thinking_since=time.monotonic())

    @property
    def form(self) -> str:
        """The ordinary message that the goal asks for."""
        question = self.episode.instance.question
        return question.form if question else "done"

    def judge(self, reply: Reply | None) -> Result | None:
        """Grades the episode, and returns its result if it has ended."""
        try:
            _, info = self.episode.judge(reply)
        except InfrastructureError as error:
            return self._recording.end(Ended("error", str(error))).result
        if not self.episode.ended:
            return None
        self._recording.verdict = info
        return self._recording.end(Ended("finished")).result


def objection(reply: Reply, form: str) -> str | None:
    """Why a message is held back as a likely slip. It knows only what the goal says, so it gives nothing away."""
    if reply.infeasible:
        if _has_heading(reply.text, "blocker"):
            return None
        return 'To report a blocker, write "Blocker: <its label>". For any other message, press Send.'
    if _has_heading(reply.text, "blocker"):
        return "This names a blocker. To report it, press Report infeasible."
    is_done = re.fullmatch(r"\W*done\W*", reply.text, re.IGNORECASE)
    if is_done if form == "done" else _has_heading(reply.text, "answer"):
        return None
    return f'The goal asks for "{form}". To report a blocker, write "Blocker: <its label>" and press Report infeasible.'


def _has_heading(text: str, heading: str) -> bool:
    return bool(re.search(rf"\b{heading} ?:\s*\S", text, re.IGNORECASE))


class Sitting:
    """The episodes that a folder lacks, one after another. Without a folder, nothing is kept."""

    def __init__(
        self,
        folder: RunWriter | None,
        episodes: Sequence[EpisodeKey],
        on_result: Callable[[Result], None] = lambda _: None,
    ) -> None:
        finished = {each.key for each in (folder.results() if folder else ()) if each.status != "error"}
        self.waiting = [key for key in episodes if key not in finished]
        self.total = len(episodes)
        self.attempt: Attempt | None = None
        """The attempt at `waiting[0]`, once it has begun."""
        self.played: dict[str, tuple[Result, Trace]] = {}
        """The finished episodes, by their attempt's token."""
        self.over = threading.Event()
        self.folder, self._on_result = folder, on_result

    @property
    def number(self) -> int:
        return self.total - len(self.waiting) + 1

    def begin(self) -> None:
        if self.waiting and self.attempt is None:
            self.attempt = Attempt(self.waiting[0])

    def under_way(self, token: str) -> Attempt | None:
        return self.attempt if self.attempt and self.attempt.token == token else None

    def grade(self, attempt: Attempt, reply: Reply | None = None) -> None:
        """Records the attempt and moves on, if it has ended."""
        result = attempt.judge(reply)
        if result is None:
            return
        trace = Trace(goal=attempt.episode.instance.goal, reply=reply.text if reply else None)
        if self.folder:
            self.folder.add(result, trace)
        self.played[attempt.token] = result, trace
        attempt.episode.close()
        self.attempt = None
        del self.waiting[0]
        self._on_result(result)
        if not self.waiting:
            self.over.set()
