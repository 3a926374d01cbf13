"""The tasks by function calls, as a class for the `environment_factory` of TRL's `GRPOTrainer`."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

import gymnasium

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.episodes.episode import Info, check_reward
from workarena_pp.suites.registry import find_suite, find_task
from workarena_pp.tools.catalog import schemas_of

__all__ = ["environment_class"]

INSTRUCTIONS = (
    "You do office work for a company by calling functions, one at a time. "
    "The user sees only what you send with send_msg_to_user: a reply without a function call gives the task up."
)
ENDED = '{"error": "The episode has ended. Make no more calls."}'


def environment_class(suite: str, *, reward: str = "sparse") -> type["_Environment"]:
    """The class whose tools are the suite's. Each row of the dataset names its `task` and `seed`."""
    check_reward(reward)
    schemas = json.loads(schemas_of(find_suite(suite).site))
    members = {name: _method(name) for name in (schema["function"]["name"] for schema in schemas)}
    settings = {"_suite": suite, "_reward": reward, "_schemas": schemas}
    return type(f"{suite.title().replace('-', '')}Environment", (_Environment,), members | settings)


class _Environment:
    """Plays one rollout at a time. TRL offers the model every public method but `reset` and `get_reward`."""

    _suite: ClassVar[str]
    _reward: ClassVar[str]
    _schemas: ClassVar[list[dict[str, Any]]]

    def __init__(self) -> None:
        self._env: gymnasium.Env[Any, Any] | None = None
        for schema in self._schemas:
            name = schema["function"]["name"]
            setattr(self, name, _Tool(schema, getattr(self, name)))

    def reset(self, *, task: str, seed: int, held_out: bool = False, **other_columns: object) -> str:
        """Starts the row's episode, and returns its prompt."""
        found = find_task(task)
        if found.suite != self._suite:
            raise ValueError(f"{found.id} needs environment_class({found.suite!r}), not {self._suite!r}.")
        if seed is None:
            raise ValueError(
                "Each row needs a seed, or the rollouts of a group would get different instances."
            )
        if seed in CURRICULUM_SEEDS and not held_out:
            raise ValueError(
                f"The seed {seed} is held out for evaluation. Train on seeds outside {CURRICULUM_SEEDS[0]:,} to "
                f"{CURRICULUM_SEEDS[-1]:,}, and give the rows of an eval_dataset held_out=True."
            )
        env = gymnasium.make(found.id, interface="tools", reward=self._reward, disable_env_checker=True)
        observation, _ = env.reset(seed=seed)
        if self._env:
            self._env.close()
        self._env, self._return, self._is_over = env, 0.0, False
        self._fault: Exception | None = None
        return f"{INSTRUCTIONS}\n\n{observation['result']}\n\n{observation['goal']}"

    def get_reward(self) -> float:
        """The sum of the episode's rewards."""
        self._intact_env()
        return self._return

    @property
    def verdict(self) -> Info:
        """The whole `task_info` as things stand."""
        return dict(self._intact_env().get_wrapper_attr("verdict")())

    def _call(self, name: str, arguments: dict[str, object]) -> str:
        env = self._intact_env()
        if self._is_over:
            return ENDED
        try:
            observation, reward, terminated, truncated, _ = env.step({"name": name, "arguments": arguments})
        except Exception as fault:
            # TRL would show it to the model and score the rollout as lost, so `get_reward` raises it again.
            self._fault = fault
            raise
        self._return += float(reward)
        self._is_over = terminated or truncated
        return str(observation["result"])

    def _intact_env(self) -> gymnasium.Env[Any, Any]:
        if self._env is None:
            raise gymnasium.error.ResetNeeded("No episode has started: call reset() first.")
        if self._fault:
            raise InfrastructureError("The environment failed during this rollout.") from self._fault
        return self._env


def _method(name: str) -> Callable[..., str]:
    def call(self: _Environment, /, **arguments: object) -> str:
        return self._call(name, arguments)

    return call


class _Tool(dict[str, Any]):
    """A schema that can be called.

    TRL lists tools on the class but takes them from the instance. A chat template gets a dict as it is, whereas the
    schema of a function cannot have the nested objects that a filter needs.
    """

    def __init__(self, schema: dict[str, Any], method: Callable[..., str]) -> None:
        super().__init__(schema)
        self.__name__, self._method = schema["function"]["name"], method

    def __call__(self, /, **arguments: object) -> str:
        return self._method(**arguments)
