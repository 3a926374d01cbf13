"""A task as BrowserGym sees it."""

import re
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from browsergym.core.task import AbstractBrowserTask
from playwright.sync_api import Page

from workarena_pp.env.files import Folder
from workarena_pp.episode import Episode
from workarena_pp.errors import InfrastructureError
from workarena_pp.grading import Verdict
from workarena_pp.oracle.cheat import cheat, subtasks
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.server import COOKIE, STABLE_ORIGIN, shared_server
from workarena_pp.portal.skins import Skin, find_skin
from workarena_pp.registry import CURRICULUM_SEEDS, Task, build_episode, find_task
from workarena_pp.scenario import Reply
from workarena_pp.tasks.l1.steps import Answer
from workarena_pp.version import SUITE_VERSION

GREETING = "Hi! I am your UI assistant, I can perform web tasks for you. What can I help you with?"
"""BrowserGym's own first message."""
REWARDS = ("sparse", "dense")
PAGE_LOAD_TIMEOUT_MS = 120_000
Messages = list[Any]


class PortalTask(AbstractBrowserTask):
    spec: ClassVar[Task]

    def __init__(self, seed: int | None = None, reward: str = "sparse", skin: str = "default") -> None:
        if reward not in REWARDS:
            raise ValueError(f"There is no reward {reward!r}. Choose from {', '.join(REWARDS)}.")
        if seed is None:
            seed = int(np.random.default_rng().integers(CURRICULUM_SEEDS.stop, 2**31))
        if not isinstance(seed, Integral) or seed < 0:
            raise ValueError(f"The seed must be a whole number from 0 up, not {seed!r}.")
        self.seed: int = int(seed)
        super().__init__(self.seed % 2**32)
        self.slow_mo = 0
        self.locale = "en-US"
        self.timezone_id = "UTC"
        self.stable_address: bool = False
        """Set by an environment whose browser uses the portal as its proxy and is confined already."""
        self._folder: Folder = Folder()
        self._skin: Skin = find_skin(skin, self.spec.suite)
        self._dense: bool = reward == "dense"
        self._episode: Episode | None = None
        self._token: str = ""
        self._final: Verdict | None = None
        self._progress: float = 0.0

    @classmethod
    def get_task_id(cls) -> str:
        return cls.spec.id

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            self._episode = build_episode(self.spec.id, self.seed)
            self._episode.portal.skin = self._skin
        return self._episode

    @property
    def files_dir(self) -> Path | None:
        """A folder with the portal's Files as they are now, until the episode ends. Only office tasks have one."""
        if self._episode is None or self._episode.portal.suite != "office":
            return None
        with self._episode.portal.lock:
            return self._folder.holding(all_files(self._episode.portal.store))

    def setup(self, page: Page) -> tuple[str, dict[str, Any]]:
        if self._token:
            self.teardown()
        server = shared_server()
        self._token = server.add(self.episode.portal)
        origins = (STABLE_ORIGIN, server.origin)
        page.context.add_cookies(
            [{"name": COOKIE, "value": self._token, "url": url, "httpOnly": True} for url in origins]
        )
        if not self.stable_address:
            elsewhere = re.compile(f"^(?!({'|'.join(re.escape(origin) for origin in origins)})/)")
            page.context.route(elsewhere, lambda route: route.abort("blockedbyclient"))
        origin = STABLE_ORIGIN if self.stable_address else server.origin
        page.goto(f"{origin}/nav/{self.episode.page}", timeout=PAGE_LOAD_TIMEOUT_MS)
        return self.episode.goal, {"task_id": self.spec.id, "seed": self.seed, "suite_version": SUITE_VERSION}

    def validate(self, page: Page | None, chat_messages: Messages) -> tuple[float, bool, str, dict[str, Any]]:
        episode, reply = self.episode, first_reply(chat_messages)
        with episode.portal.lock:
            if episode.portal.fault:
                raise InfrastructureError("The portal failed during this episode.") from episode.portal.fault
            verdict = self._final or episode.grader.grade(reply)
            info = verdict.as_info()
            if self.spec.level == 3:
                info["policy_opened"] = episode.policy_opened
        asks_nothing = self.spec.level == 1 and not isinstance(episode.steps[-1], Answer)
        if reply or (asks_nothing and verdict.checks_hold):
            self._final = verdict
        gained, self._progress = verdict.progress - self._progress, verdict.progress
        return gained if self._dense else float(verdict.success), self._final is not None, "", info

    def cheat(self, page: Page, chat_messages: Messages, subtask_idx: int | None = None) -> None:
        """Has the oracle do the task on `page`, or only one of its `len(task)` parts, which go in order."""
        parts = subtasks(self.episode.steps)
        if subtask_idx is not None and not 0 <= subtask_idx < len(parts):
            raise IndexError(f"This task has the subtasks 0 to {len(parts) - 1}, not {subtask_idx}.")
        steps = self.episode.steps if subtask_idx is None else parts[subtask_idx]
        cheat(steps, self._skin, page, chat_messages, lambda: None if self.stable_address else self.files_dir)

    def teardown(self) -> None:
        shared_server().remove(self._token)
        self._folder.remove()
        if self._episode:
            self._episode.portal.close()
        self._episode, self._token, self._final, self._progress = None, "", None, 0.0

    def __len__(self) -> int:
        return len(subtasks(self.episode.steps))

    def __bool__(self) -> bool:
        # BrowserEnv tests `if self.task`, which would otherwise build an episode to count its parts.
        return True


def first_reply(messages: Messages) -> Reply | None:
    for index, message in enumerate(messages):
        is_greeting = index == 0 and message["message"].startswith(GREETING.partition(",")[0])
        if message["role"] in ("assistant", "infeasible") and not is_greeting:
            return Reply(message["message"], message["role"] == "infeasible")
    return None


def task_class(id: str) -> type[PortalTask]:
    return _class_for(find_task(id))


@cache
def _class_for(task: Task) -> type[PortalTask]:
    name = "".join(word.capitalize() for word in task.id.split(".")[-1].split("-"))
    return type(name, (PortalTask,), {"spec": task, "__module__": __name__})


def context_kwargs() -> dict[str, dict[str, str]]:
    return {"proxy": {"server": shared_server().origin, "bypass": "<-loopback>"}}
