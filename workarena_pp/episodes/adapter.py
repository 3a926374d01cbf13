"""What every environment does alike: starting episodes, and giving their verdicts and snapshots."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from workarena_pp.common.seeds import choose_seed
from workarena_pp.episodes.episode import Episode, Info, check_reward
from workarena_pp.episodes.snapshots import Snapshot, read_snapshot, write_snapshot
from workarena_pp.portal.looks import Looks
from workarena_pp.portal.shuffling import check_skin
from workarena_pp.suites.registry import build_instance, find_task
from workarena_pp.tasks.desk.goal import with_budget
from workarena_pp.tasks.instance import Instance

Observation = dict[str, Any]
View = dict[str, Any]
"""What an interface keeps in a snapshot, under its own name, to show the same observation again."""


class EpisodeAdapter(gym.Env[Observation, Any]):
    step_limit: int | None = None
    """The budget that `gym.make` enforces, which a batch of actions must keep to as well."""

    def __init__(self, task_id: str, *, skin: str, reward: str) -> None:
        task = find_task(task_id)
        check_skin(skin)
        check_reward(reward)
        self.task_id, self.skin, self.reward = task.id, skin, reward
        self.episode: Episode | None = None
        self._instance: Instance | None = None
        """The last instance drawn, kept so that a restore draws nothing anew."""

    def verdict(self) -> Info:
        """The whole `task_info` as things stand, which names the expected records and values."""
        return self._started("verdict").verdict()

    def snapshot(self) -> Snapshot:
        """The episode's state as JSON, for `reset(options={"snapshot": ...})` in any process."""
        episode = self._started("snapshot")
        looks = episode.portal.looks
        return write_snapshot(episode, self._view() | {"looks": [looks.taken, looks.latest]})

    @abstractmethod
    def _view(self) -> View: ...

    def _begin(self, seed: int | None, options: Mapping[str, Any] | None) -> tuple[Episode, View]:
        """Starts an episode, and gives its snapshot's view or an empty one. A refusal leaves the last one open."""
        state, view = None, View()
        if seed is not None:
            seed = choose_seed(seed, self.np_random)
        if options and "snapshot" in options:
            saved_seed, state, view = read_snapshot(options["snapshot"], self.task_id)
            if seed not in (None, saved_seed):
                raise ValueError(f"The snapshot is of seed {saved_seed}, not {seed}. Leave the seed out.")
        gym.Env.reset(self, seed=seed)
        seed = saved_seed if state else choose_seed(seed, self.np_random)
        if not state:
            self.close()  # Nothing can be refused any more, and a browser tidies up while the instance is drawn.
        if self._instance is None or self._instance.seed != seed:
            self._instance = build_instance(self.task_id, seed)
        episode = Episode(self._instance, skin=self.skin, reward=self.reward)
        if state:
            state.restore(episode)
            episode.portal.looks = Looks(*view.get("looks", ()))
            self.close()
        self.episode = episode
        return episode, view

    def _goal(self, interface: str, actions: str | None = None) -> str:
        """The instance's goal, in which a desk shift states the budget that applies."""
        instance = self._started("step").instance
        usual = instance.task.budget(interface, actions)
        steps = self.step_limit or usual
        if steps == usual and not actions:
            return instance.goal
        unit = "function calls" if interface == "tools" else "actions"
        return with_budget(instance.goal, instance.task, steps, unit, is_raised=steps > usual)

    def _started(self, call: str) -> Episode:
        if self.episode is None:
            raise gym.error.ResetNeeded(f"No episode has started: call reset() before {call}().")
        return self.episode
