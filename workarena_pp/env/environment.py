"""The environment that `gym.make` returns: a BrowserEnv with the same observations, in less time."""

import contextlib
import copy
import functools
import re
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from browsergym.core.env import BrowserEnv
from browsergym.core.observation import extract_screenshot
from playwright.async_api import Error as PlaywrightError

from workarena_pp.common.calls import action_text
from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.surrogates import encodable
from workarena_pp.env import actions, upstream
from workarena_pp.env.blocking import blocking
from workarena_pp.env.browsers import WarmBrowser, warm_browser
from workarena_pp.env.chat import ChatWindow, WindowlessChat
from workarena_pp.env.devtools import Json, ProtocolError
from workarena_pp.env.driver import driver
from workarena_pp.env.lent_context import LentContext
from workarena_pp.env.observation import PageView, Wanted, empty_screenshot, glance, view_at_rest
from workarena_pp.env.spaces import ActionText
from workarena_pp.env.tabs import TOO_MANY_TABS
from workarena_pp.env.task import GREETING, context_kwargs, task_class
from workarena_pp.env.trail import Trail, digest, episode_at, moment_of
from workarena_pp.episodes.adapter import EpisodeAdapter, Observation, View
from workarena_pp.episodes.episode import Episode, Info
from workarena_pp.episodes.vectors import Observations
from workarena_pp.oracle.page import note_tabs

Transition = tuple[Observation, float, bool, bool, Info]
CUT_SHORT = "The episode was cut short"
OTHER_PAGE = (
    "The restored page differs from the snapshot's, though rows, session and steps are the same. "
    "docs/environment.md says what can cause that."
)


class PortalEnv(EpisodeAdapter, upstream.HookedBrowserEnv):
    """One task of the suite, in a browser that stays warm between episodes.

    Takes every argument of `BrowserEnv`; `pre_observation_delay` is 0 unless given, because the environment
    knows when the portal has come to rest. With `screenshot=False` that key holds an empty image,
    and with `dom=False` the keys `dom_object` and `extra_element_properties` are empty.
    `reset` and `step` raise `InfrastructureError` when the browser or the portal fails.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 2}  # noqa: RUF012
    view_name = "browser"
    """The key of the pages in a snapshot. They are restored only under the same key and in the same skin."""

    # All None between episodes.
    task: Any
    browser: Any
    context: Any
    page: Any
    chat: Any
    action_mapping: Any

    def __init__(
        self,
        task_id: str,
        *,
        screenshot: bool = True,
        dom: bool = True,
        skin: str = "default",
        reward: str = "sparse",
        render_mode: str | None = None,
        pre_observation_delay: float = 0.0,
        **browser_env_arguments: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}.")
        upstream.warn_of_broken_assumptions()
        BrowserEnv.__init__(
            self,
            task_class(task_id),
            pre_observation_delay=pre_observation_delay or 0.0,
            **browser_env_arguments,
        )
        if "proxy" in self.pw_context_kwargs:
            raise ValueError("pw_context_kwargs cannot set a proxy: the portal is the browser's proxy.")
        chosen = {"skin": skin, "reward": reward, **self.task_kwargs}
        EpisodeAdapter.__init__(self, task_id, **chosen)
        self.screenshot, self.dom = screenshot, dom
        self.render_mode = render_mode
        self.action_space = ActionText()  # type: ignore[no-untyped-call]
        self.observation_space = Observations(self.observation_space.spaces)  # type: ignore[attr-defined]
        self._cannot_step: str | None = "No episode has started"
        self._frames_to_wait = 0

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        episode, view = self._begin(seed, options)
        self.task = task_class(self.task_id)(seed=episode.instance.seed, reward=self.reward, skin=self.skin)
        self.task.episode = episode
        self.task.stable_address = True
        with self._browser_failures_as_infrastructure_errors():
            warm = warm_browser(
                self.headless, self._setting("slow_mo"), self._setting("viewport"), **self.pw_chromium_kwargs
            )
            self._enter_fresh_context(warm)
            recording_start_time = time.time()
            self._start_chat(self._goal("browser"))
            self.last_action = self.last_action_error = ""
            self.infeasible_message_received = False
            self._trail = Trail(moment_of(episode))
            saved = view.get(f"{self.view_name} {episode.portal.skin.name}", {})
            if view:
                self._restore(episode, saved)
            else:
                self.task.setup(page=self.page)
                self.settle()
            self.start_time = time.time()
            observation = self.observe()
            if saved and saved["digest"] != digest(self._axtree):
                warnings.warn(OTHER_PAGE, RuntimeWarning, stacklevel=2)
            info: Info = {"task_info": episode.first_info}
            if self.record_video_dir:
                info["recording_start_time"] = recording_start_time
                info["recording_file"] = str(self.page.video.path())
                info["chat"] = {
                    "recording_start_time": self.chat.recording_start_time,
                    "recording_file": str(self.chat.page.video.path()),
                }
            if self._keeps_spares:
                driver().run(warm.contexts.prepare_spare(self._context_options()))
        self._cannot_step = None
        return observation, info

    def step(self, action: str) -> Transition:
        if self._cannot_step:
            raise gym.error.ResetNeeded(f"{self._cannot_step}: call reset() before step().")
        with self._browser_failures_as_infrastructure_errors():
            observation, reward, terminated, truncated, info = self.post_step(self._perform(action))
        if terminated:
            self._cannot_step = "The episode has ended"
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        return extract_screenshot(self.page) if self.render_mode == "rgb_array" and self.page else None

    def close(self) -> None:
        """End the episode. The browser stays warm for the next one, until the process ends."""
        is_sound, self._cannot_step = self._cannot_step != CUT_SHORT, "No episode has started"
        task, chat, context = self.task, self.chat, self.context
        self.episode = self.task = self.chat = self.context = self.page = self.browser = None
        self.page_history = {}
        if context is not None:
            self._lent.give_back(may_reuse=is_sound and self._keeps_spares)
        if chat is not None:
            with contextlib.suppress(Exception):  # After a crash there is nothing left to close.
                chat.close()
        if task is not None:
            task.teardown()

    def _perform(self, action: str) -> Info:
        self.last_action, self.last_action_error = action_text(action), ""
        info, send_message, report_infeasible = self.pre_step()
        try:
            with self._lent.allowance.step():
                self._carry_out(
                    action,
                    send_message_to_user=send_message,
                    report_infeasible_instructions=report_infeasible,
                )
        except Exception as error:
            # The observation decides whose fault it was: if the browser died or hangs, that fails too.
            # A click that closes its own window has worked, though the answer to it may be lost.
            if type(error).__name__ != upstream.TAB_CLOSED:
                self.last_action_error = f"{type(error).__name__}: {error}"
            if timeout := re.match(r"TimeoutError: .*Timeout (\d+)ms exceeded", self.last_action_error):
                info["action_exec_timeout"] = int(timeout[1]) / 1000
        self.last_action, self.last_action_error = map(encodable, (self.last_action, self.last_action_error))
        return info

    def _carry_out(self, action: Any, **callbacks: Callable[[str], None]) -> None:
        code = actions.code_for(action, self.action_mapping)
        self._trail.actions.append(action)
        self._frames_to_wait = actions.frames_to_take_effect(code)
        actions.execute(code, self.page, self._tabs, **callbacks)

    def _view(self) -> View:
        if self._cannot_step == CUT_SHORT:
            raise gym.error.ResetNeeded(f"{CUT_SHORT}: call reset() before snapshot().")
        shown = {"last_action": self.last_action, "last_action_error": self.last_action_error}
        skin = self._started("snapshot").portal.skin.name
        return {
            f"{self.view_name} {skin}": {
                "trail": asdict(self._trail),
                "digest": digest(self._axtree),
                **shown,
            }
        }

    def _restore(self, episode: Episode, saved: View) -> None:
        """Reopens a snapshot's pages on copies of the episode, so that its own rows and session do not change."""
        trail = self._trail = Trail(**saved["trail"]) if saved else self._trail
        to_repeat, trail.actions, messages = trail.actions, [], list(self.chat.messages)
        with contextlib.ExitStack() as copies:

            def serve(moment: Json) -> Episode:
                earlier = copies.enter_context(contextlib.closing(episode_at(moment, episode)))
                self.task.connect(self.page, earlier.portal)
                return earlier

            if trail.documents:
                trail.reopen(self._tabs, self.page, self.tags_to_mark, serve)
            if to_repeat or not trail.documents:
                earlier = serve(trail.moment)
            if not trail.documents:
                self.task.open_first_page(self.page)
            self.settle()
            for action in to_repeat:
                self._tabs.run(self.page, glance, self.tags_to_mark)
                self._perform(action)
                self.settle()
                self._trail.shorten(moment_of(earlier), self._tabs, list(self.page_history))
            self.task.connect(self.page, episode.portal)
        # A repeated action may get further than it did, and its message would end the episode.
        self.chat.messages, self.infeasible_message_received = messages, False
        if saved:
            self.last_action, self.last_action_error = saved["last_action"], saved["last_action_error"]

    def _setting(self, name: str) -> Any:
        """The environment's value where it was given one, else the task's."""
        value = getattr(self, name)
        return getattr(self.task, name) if value is None else value

    def _context_options(self) -> dict[str, Any]:
        viewport = self._setting("viewport")
        options = {"locale": self._setting("locale"), "timezone_id": self._setting("timezone_id")}
        options |= {"no_viewport": True} if self.resizeable_window else {"viewport": viewport}
        if self.record_video_dir:
            options["record_video_dir"] = Path(self.record_video_dir) / "task_video"
            options["record_video_size"] = viewport
        return options | self.pw_context_kwargs | context_kwargs()

    @property
    def _keeps_spares(self) -> bool:
        """Whether a context may wait unused, which must not open a window or write a video or other file."""
        return self.headless and not self.record_video_dir and not self.pw_context_kwargs

    def _enter_fresh_context(self, warm: WarmBrowser) -> None:
        self._lent = LentContext(warm.contexts, self._context_options(), self.task)
        self._tabs, self.context, self.page = self._lent.tabs, self._lent.context, self._lent.first_page
        self.browser = blocking(warm.browser, {})
        self.context.set_default_timeout(self._setting("timeout"))

    def _start_chat(self, goal: str) -> None:
        if self.headless and not self.record_video_dir and not self.wait_for_user_message:
            self.chat = WindowlessChat()
        else:
            height = max(self._setting("viewport")["height"], 800)
            self.chat = ChatWindow(self.browser, height, self.record_video_dir)
        self.goal_object = [{"type": "text", "text": goal}]
        self.chat.add_message(role="assistant", msg=GREETING)
        self.chat.add_message(role="user", msg=goal)

    @contextlib.contextmanager
    def _browser_failures_as_infrastructure_errors(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._cannot_step = CUT_SHORT
            # Playwright reports the death of its driver process with a bare Exception.
            if isinstance(error, PlaywrightError | ProtocolError) or type(error) is Exception:
                raise InfrastructureError(f"The browser failed: {error}") from error
            raise

    def settle(self) -> None:
        pages = self._lent.settle(self._frames_to_wait)
        self._frames_to_wait = 0
        if self._tabs.take_refusal():
            self.last_action_error = f"PastLimit: {TOO_MANY_TABS}"
        self.page_history = dict.fromkeys(pages)
        self.page = pages[-1]

    def observe(self) -> Observation:
        now, view = functools.partial(moment_of, self.task.episode), None
        if not self.use_raw_page_output:
            wanted = Wanted(
                self.tags_to_mark,
                screenshot=self.screenshot and not self._is_rescaled(),
                dom=self.dom,
                scale_factor=upstream.scale_factor(self.page),
            )
            view = self._tabs.run(self.page, view_at_rest, wanted, now)
        observation = self._observation_of(view) if view else self.stock_observation()
        if not self.screenshot and "screenshot" in observation:
            observation["screenshot"] = empty_screenshot()
        if not self.dom and "dom_object" in observation:
            observation |= {"dom_object": {}, "extra_element_properties": {}}
        self._axtree = observation.get("axtree_object", {})
        if self._axtree:
            note_tabs(self.task.episode.portal, observation)
        self._trail.shorten(now(), self._tabs, list(self.page_history), view)
        return observation

    def _is_rescaled(self) -> bool:
        return (
            upstream.scale_factor(self.page) != 1 or self.pw_context_kwargs.get("device_scale_factor", 1) != 1
        )

    def _observation_of(self, view: PageView) -> Observation:
        pages = self.context.pages
        return {
            "chat_messages": tuple(dict(message) for message in self.chat.messages),
            "goal": self.goal_object[0]["text"],
            "goal_object": tuple(copy.deepcopy(self.goal_object)),
            "open_pages_urls": tuple(page.url for page in pages),
            "open_pages_titles": tuple(view.title if page is self.page else page.title() for page in pages),
            "active_page_index": np.asarray([pages.index(self.page)]),
            "url": self.page.url,
            "screenshot": extract_screenshot(self.page)
            if self.screenshot and self._is_rescaled()
            else view.screenshot,
            "dom_object": view.dom,
            "axtree_object": view.axtree,
            "extra_element_properties": view.element_properties,
            "focused_element_bid": view.focused_bid,
            "last_action": self.last_action,
            "last_action_error": self.last_action_error,
            "elapsed_time": np.asarray([time.time() - self.start_time]),
        }
