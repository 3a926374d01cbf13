"""What the oracle has before it when it chooses an action."""

from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.portal.store import Store
from workarena_pp.steps.step import Step
from workarena_pp.tasks.instance import Instance


@dataclass
class Bookmark:
    """How far the story of the desk ticket in hand has been told."""

    story: object = None
    told: int = 0


@dataclass(frozen=True, kw_only=True)
class Moment:
    instance: Instance
    """The instance, which in a week or a month is cut down to the batch in hand."""
    store: Store
    """The rows as they are now."""
    route: Sequence[Step]
    """The plain steps of the way being taken, in order, reads included."""
    read: Sequence[Step]
    """The reading steps that the present observation is the first to show, whole or one page or tab of them."""
    page: str
    """The present observation's text, with white space collapsed. For tools, the result's values."""
    begun: Sequence[Step]
    """The steps whose `why` is due: `step` at its first move, after any steps with no action before it."""
    step: Step
    """The step that the action belongs to. A repair is not in `route`."""
    remaining: Sequence[Step]
    """What is still to do after `step`, in order, reads included."""
    steps_taken: int
    bookmark: Bookmark
    """Where the ticket's story was left off. `think` moves it forward."""
