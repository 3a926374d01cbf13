"""What the oracle thinks aloud before an action."""

from workarena_pp.oracle.thoughts.moment import Moment

__all__ = ["Moment", "think"]


def think(moment: Moment, about_the_action: str) -> str:
    """The thought for an action, which the driver describes in a plain sentence."""
    return " ".join([*(step.why for step in moment.begun if step.why), about_the_action])
