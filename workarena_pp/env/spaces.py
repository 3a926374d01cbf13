"""An action space that Gymnasium's tools can sample from."""

from typing import Any

from browsergym.core.spaces import Unicode


class ActionText(Unicode):
    """Any string. A sample is an action that every high-level action set accepts and that changes nothing."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return f"noop({self.np_random.integers(10)})"
