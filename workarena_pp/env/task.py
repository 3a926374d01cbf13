"""A task as BrowserGym sees it."""

import re
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from browsergym.core.task import AbstractBrowserTask
from playwright.sync_api import Page

from workarena_pp.common.seeds import choose_seed
from workarena_pp.env.cheat import cheat, subtasks
from workarena_pp.env.files import Folder
from workarena_pp.episodes.episode import Episode, check_reward
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.server import COOKIE, STABLE_ORIGIN, shared_server
from workarena_pp.portal.shuffling import check_skin
from workarena_pp.portal.state import Portal
from workarena_pp.steps.step import Reply
from workarena_pp.suites.registry import build_instance, find_task
from workarena_pp.tasks.instance import Task

GREETING = "Hi! I am your UI assistant, I can perform web tasks for you. What can I help you with?"
"""BrowserGym's own first message."""
PAGE_LOAD_TIMEOUT_MS = 120_000
Messages = list[Any]


class PortalTask(AbstractBrowserTask):
    spec: ClassVar[Task]

    def __init__(self, seed: int | None = None, reward: str = "sparse", skin: str = "default") -> None:
        check_reward(reward)
        check_skin(skin)
        self.seed: int = choose_seed(seed, np.random.default_rng())
        super().__init__(self.seed % 2**32)
        self.slow_mo = 0
        self.locale: Any = "en-US"
        self.timezone_id: Any = "UTC"
        self.stable_address: bool = False
        """Set by an environment whose browser uses the portal as its proxy and is confined already."""
        self._folder: Folder = Folder()
        self._skin: str = skin
        self._reward: str = reward
        self._episode: Episode | None = None
        self._token: str = ""

    @classmethod
    def get_task_id(cls) -> str:
        return cls.spec.id

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            instance = build_instance(self.spec.id, self.seed)
            self._episode = Episode(instance, skin=self._skin, reward=self._reward)
        return self._episode

    @episode.setter
    def episode(self, episode: Episode) -> None:
        self._episode = episode

    @property
    def origin(self) -> str:
        return STABLE_ORIGIN if self.stable_address else shared_server().origin

    @property
    def files_dir(self) -> Path | None:
        """A folder with the portal's Files as they are now, until the episode ends, if it has any."""
        if self._episode is None or not self._episode.portal.site.has_files:
            return None
        with self._episode.portal.lock:
            return self._folder.holding(all_files(self._episode.portal.store))

    def setup(self, page: Page) -> tuple[str, dict[str, Any]]:
        if self._token:
            self.teardown()
        self.connect(page, self.episode.portal)
        if not self.stable_address:
            elsewhere = re.compile(f"^(?!({'|'.join(re.escape(origin) for origin in _origins())})/)")
            page.context.route(elsewhere, lambda route: route.abort("blockedbyclient"))
        self.open_first_page(page)
        return self.episode.instance.goal, self.episode.first_info

    def connect(self, page: Page, portal: Portal) -> None:
        """Makes this portal answer the requests of the page's context from now on."""
        shared_server().remove(self._token)
        self._token = shared_server().add(portal)
        page.context.add_cookies(
            [{"name": COOKIE, "value": self._token, "url": url, "httpOnly": True} for url in _origins()]
        )

    def open_first_page(self, page: Page) -> None:
        page.goto(f"{self.origin}/nav/{self.episode.instance.page}", timeout=PAGE_LOAD_TIMEOUT_MS)

    def validate(self, page: Page | None, chat_messages: Messages) -> tuple[float, bool, str, dict[str, Any]]:
        reward, info = self.episode.judge(first_reply(chat_messages))
        return reward, self.episode.ended, "", info

    def verdict(self) -> dict[str, Any]:
        """The whole `task_info` as things stand, which names the expected records and values."""
        return self.episode.verdict()

    def cheat(self, page: Page, chat_messages: Messages, subtask_idx: int | None = None) -> None:
        """Has the oracle do the task on `page`, or only one of its `len(task)` parts, which go in order."""
        parts = subtasks(self.episode.instance.steps)
        if subtask_idx is not None and not 0 <= subtask_idx < len(parts):
            raise IndexError(f"This task has the subtasks 0 to {len(parts) - 1}, not {subtask_idx}.")
        cheat(
            self.episode,
            page,
            chat_messages,
            origin=self.origin,
            stop_at=[step for part in parts[subtask_idx + 1 :] for step in part]
            if subtask_idx is not None
            else (),
            task=self,
        )

    def teardown(self) -> None:
        shared_server().remove(self._token)
        self._folder.remove()
        if self._episode:
            self._episode.close()
        self._episode, self._token = None, ""

    def __len__(self) -> int:
        return len(subtasks(self.episode.instance.steps))

    def __bool__(self) -> bool:
        # BrowserEnv tests `if self.task`, which would otherwise build an episode to count its parts.
        return True


def _origins() -> tuple[str, str]:
    return STABLE_ORIGIN, shared_server().origin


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
