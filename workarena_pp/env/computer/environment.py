"""The browser environment for `actions="pixels"` and `actions="grid"`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import gymnasium as gym
import numpy as np
from PIL import Image, ImageOps

from workarena_pp.common.screens import Screen
from workarena_pp.env.browsers import WarmBrowser
from workarena_pp.env.computer import chooser
from workarena_pp.env.computer.device_state import DeviceState
from workarena_pp.env.computer.devices import make_gesture
from workarena_pp.env.computer.envelopes import SentAction, actions_in, as_text
from workarena_pp.env.computer.gestures import Gesture
from workarena_pp.env.computer.strokes import strokes_of
from workarena_pp.env.computer.tool import computer_tools
from workarena_pp.env.computer.vocabulary import gestures_of
from workarena_pp.env.environment import PortalEnv, Transition
from workarena_pp.episodes.adapter import Observation, View
from workarena_pp.episodes.episode import Episode
from workarena_pp.tasks.goals import UPLOADS

CHOOSER = (
    "To upload a file, click its field and choose the file by the name that it has in the portal's Files."
)
FRAMES = 3
"""The frames to wait after an action, since the document learns of scrolling only after the compositor has."""


@dataclass(frozen=True)
class _BatchItem:
    """One action of a batch, or the error that made the whole batch unreadable."""

    sent: SentAction | ValueError
    text: str
    made: list[Gesture]
    """The strokes so far, in a list that the items of a batch share."""


class ComputerEnv(PortalEnv):
    """Takes what a computer-use model sent. Each action of a batch is a step."""

    view_name = "computer"

    def __init__(self, task_id: str, *, actions: str, **arguments: Any) -> None:
        for name in ("action_mapping", "resizeable_window", "use_raw_page_output"):
            if arguments.get(name):
                raise ValueError(f"{name} cannot be used with actions={actions!r}.")
        super().__init__(task_id, **arguments)
        self.actions = actions
        self._devices = DeviceState()
        spaces: Any = self.observation_space
        spaces["cursor_position"] = gym.spaces.MultiDiscrete([side + 1 for side in self.screen.extent])

    @property
    def screen(self) -> Screen:
        return Screen(self.actions, **(self.viewport or {}))

    @property
    def computer_tools(self) -> list[dict[str, Any]]:
        return computer_tools(self.screen)

    @property
    def is_zoomed(self) -> bool:
        return bool(self._devices.zoom)

    def step(self, action: Any) -> Transition:
        text, total = as_text(action), 0.0
        batch: list[SentAction | ValueError]
        try:
            batch = [*actions_in(text)]
        except ValueError as error:
            batch = [error]
        made: list[Gesture] = []
        for number, sent in enumerate(batch, 1):
            item: Any = _BatchItem(sent, text, made)
            observation, reward, terminated, truncated, info = super().step(item)
            total += reward
            if self.last_action_error and len(batch) > 1:
                self.last_action_error = observation["last_action_error"] = (
                    f"Action {number} of {len(batch)} failed, and none after it was taken. {self.last_action_error}"
                )
            is_out_of_steps = self.step_limit and self._started("step").steps_taken >= self.step_limit
            if terminated or self.last_action_error or is_out_of_steps:
                break
        return observation, total, terminated, truncated, info | {"actions_taken": number}

    def observe(self) -> Observation:
        observation = super().observe()
        if self.is_zoomed and self.screenshot:
            observation["screenshot"] = self._enlarged(observation["screenshot"])
        return observation | {"cursor_position": np.asarray(self.screen.coordinate(self._devices.pointer))}

    def _carry_out(self, action: Any, **callbacks: Callable[[str], None]) -> None:
        """Takes an item of a batch, or on restoring a snapshot the gestures that were recorded for one."""
        gestures = (
            self._gestures(action) if isinstance(action, _BatchItem) else [Gesture(**each) for each in action]
        )
        self._trail.actions.append([asdict(each) for each in gestures])
        for at, gesture in enumerate(gestures):
            if at:
                self.settle()
            self._frames_to_wait = 1 if gesture.kind in ("type", "look") or at < len(gestures) - 1 else FRAMES
            if gesture.kind == "answer":
                callbacks["send_message_to_user"](gesture.text)
            elif gesture.kind == "infeasible":
                callbacks["report_infeasible_instructions"](gesture.text)
            else:
                make_gesture(gesture, self.page)

    def settle(self) -> None:
        super().settle()
        if self._has_files:
            chooser.answer_chooser(self.page, self.task)

    def _gestures(self, item: _BatchItem) -> list[Gesture]:
        self.last_action, self._devices.zoom = item.text, ()
        if isinstance(item.sent, ValueError):
            raise item.sent
        strokes = strokes_of(gestures_of(item.sent, self.screen), item.made)
        item.made.extend(strokes)
        return [self._devices.complete(each) for each in strokes]

    def _enlarged(self, screenshot: Any) -> Any:
        first, last = self._devices.zoom
        whole = Image.fromarray(screenshot)
        part = whole.crop((int(first[0]), int(first[1]), int(last[0]) + 1, int(last[1]) + 1))
        return np.array(ImageOps.pad(part, whole.size, Image.Resampling.LANCZOS, "gray", centering=(0, 0)))

    @property
    def _has_files(self) -> bool:
        return self._started("step").portal.site.has_files

    def _enter_fresh_context(self, warm: WarmBrowser) -> None:
        super()._enter_fresh_context(warm)
        self._devices = DeviceState()
        if self._has_files:
            self.context.add_init_script(chooser.SCRIPT)

    def _goal(self, interface: str, actions: str | None = None) -> str:
        return super()._goal(interface, self.actions).replace(UPLOADS, CHOOSER)

    def _view(self) -> View:
        return {name: saved | {"devices": asdict(self._devices)} for name, saved in super()._view().items()}

    def _restore(self, episode: Episode, saved: View) -> None:
        super()._restore(episode, saved)
        if saved:
            self._devices = DeviceState(**saved["devices"])
            self.page.mouse.move(*self._devices.pointer)  # Restores any hover effect.
