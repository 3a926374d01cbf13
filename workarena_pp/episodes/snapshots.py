"""An episode's state as JSON: what was done since its instance's start."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from workarena_pp.common.version import SUITE_VERSION
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.query import Query
from workarena_pp.portal.state import UserSession

SNAPSHOT_FORMAT = 1
Snapshot = dict[str, Any]
_KEYS = ("format", "suite_version", "task", "seed", "state")


@dataclass(frozen=True)
class State:
    """What an episode holds beyond its instance."""

    goal_digest: str
    steps_taken: int
    writes: list[Any]
    session: dict[str, Any]

    @classmethod
    def of(cls, episode: Episode) -> "State":
        with episode.portal.lock:
            writes, session = episode.portal.store.history(), session_of(episode)
        return cls(_digest(episode.instance.goal), episode.steps_taken, writes, session)

    def restore(self, episode: Episode) -> None:
        """Puts this state into an episode in which nothing has been done."""
        if self.goal_digest != _digest(episode.instance.goal):
            raise ValueError(
                f"The snapshot is of another goal: {episode.instance.task.id} has changed since."
            )
        portal, session = episode.portal, self.session
        lists = {
            name: Query.decode(portal.site.tables[name], text) for name, text in session["lists"].items()
        }
        with portal.lock:
            portal.store.replay(self.writes)
            portal.session = replace(
                UserSession(**session), lists=lists, articles_opened=set(session["articles_opened"])
            )
        episode.resume(self.steps_taken)


def session_of(episode: Episode) -> dict[str, Any]:
    session = episode.portal.session
    return asdict(session) | {
        "lists": {table: query.encode() for table, query in session.lists.items()},
        "articles_opened": sorted(session.articles_opened),
    }


def write_snapshot(episode: Episode, view: Mapping[str, Any]) -> Snapshot:
    """The episode's snapshot, with the `view` that its interface needs to show the same observation again."""
    if episode.ended or episode.out_of_steps:
        raise ValueError("The episode has ended, so there is nothing to go on from.")
    # As one string, which no other program's JSON reader will reorder or round.
    state = json.dumps({"episode": asdict(State.of(episode)), "view": view}, separators=(",", ":"))
    values = [SNAPSHOT_FORMAT, SUITE_VERSION, episode.instance.task.id, episode.instance.seed, state]
    return {**dict(zip(_KEYS, values, strict=True)), "digest": _digest(json.dumps(values))}


def read_snapshot(snapshot: object, task_id: str) -> tuple[int, State, dict[str, Any]]:
    """Checks a snapshot, and gives its seed, state and view."""
    if not isinstance(snapshot, Mapping) or "format" not in snapshot:
        raise ValueError(
            f"A snapshot is the dict that env.unwrapped.snapshot() gave, and this {type(snapshot).__name__} is none."
        )
    if snapshot["format"] != SNAPSHOT_FORMAT:
        raise ValueError(
            f"The snapshot has format {snapshot['format']!r}, and this release reads {SNAPSHOT_FORMAT}."
        )
    for key, here in (("suite_version", SUITE_VERSION), ("task", task_id)):
        if snapshot.get(key, here) != here:
            raise ValueError(f"The snapshot is of {key.replace('_', ' ')} {snapshot[key]}, not {here}.")
    if snapshot.get("digest") != _digest(json.dumps([snapshot.get(key) for key in _KEYS], default=repr)):
        raise ValueError("The snapshot is damaged: it is not as it was taken.")
    state = json.loads(snapshot["state"])
    return snapshot["seed"], State(**state["episode"]), state["view"]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
