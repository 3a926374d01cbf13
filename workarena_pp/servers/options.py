"""What a client of `serve` may choose at a reset."""

from collections.abc import Mapping
from typing import Annotated

import pydantic

from workarena_pp.episodes.episode import check_reward
from workarena_pp.portal.shuffling import check_skin
from workarena_pp.suites.registry import check_interface, find_task
from workarena_pp.traces.format import ActionKind, AgentSettings, RunSettings


class ResetOptions(pydantic.BaseModel):
    """The only options that a client can set. A snapshot is not one, as it would let the client write any row."""

    model_config = pydantic.ConfigDict(extra="forbid", strict=True, frozen=True, str_max_length=255)

    task: str = ""
    seed: Annotated[int, pydantic.Field(ge=0, lt=10**18)] | None = None
    interface: str = "browser"
    skin: str = "default"
    reward: str = "sparse"
    actions: ActionKind = "bid"
    screenshot: bool = False
    episode_id: str | None = None

    @property
    def settings(self) -> RunSettings:
        return RunSettings(
            agent=AgentSettings(name="openenv", actions=self.actions), interface=self.interface
        )

    @property
    def shows_screenshots(self) -> bool:
        return self.screenshot or self.actions != "bid"

    def overridden(self, given: Mapping[str, object]) -> "ResetOptions":
        """A checked copy with the given options, among which a null counts as left out."""
        try:
            options = ResetOptions.model_validate(
                self.model_dump() | {name: value for name, value in given.items() if value is not None}
            )
        except pydantic.ValidationError as invalid:
            first = invalid.errors(include_input=False)[0]
            name = ascii("".join(map(str, first["loc"][:1]))[:50])
            takes = ", ".join(ResetOptions.model_fields)
            raise ValueError(f"Option {name}: {first['msg']}. A reset takes {takes}.") from None
        check_skin(options.skin)
        check_reward(options.reward)
        if options.task:
            check_interface(find_task(options.task), options.interface)
        return options
