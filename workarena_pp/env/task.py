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
from workarena_pp.oracle.cheat import cheat, subtasks
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.server import COOKIE, STABLE_ORIGIN, shared_server
from workarena_pp.portal.skins import Skin, find_skin
from workarena_pp.referee import Referee, check_reward
from workarena_pp.registry import CURRICULUM_SEEDS, Task, build_episode, find_task
from workarena_pp.scenario import Reply
from workarena_pp.version import SUITE_VERSION

GREETING = "Hi! I am your UI assistant, I can perform web tasks for you. What can I help you with?"
"""BrowserGym's own first message."""
PAGE_LOAD_TIMEOUT_MS = 120_000
Messages = list[Any]


class PortalTask(AbstractBrowserTask):
    spec: ClassVar[Task]

    def __init__(self, seed: int | None = None, reward: str = "sparse", skin: str = "default") -> None:
        check_reward(reward)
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
        self._reward: str = reward
        self._episode: Episode | None = None
        self._token: str = ""
        self._referee: Referee | None = None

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
    def referee(self) -> Referee:
        if self._referee is None:
            self._referee = Referee(self.episode, level=self.spec.level, reward=self._reward)
        return self._referee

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
        reward, info = self.referee.judge(first_reply(chat_messages))
        return reward, self.referee.ended, "", info

    def verdict(self) -> dict[str, Any]:
        """The whole `task_info` as things stand, which names the expected records and values."""
        return self.referee.verdict()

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
        self._episode, self._token, self._referee = None, "", None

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
