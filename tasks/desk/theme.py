"""What a theme is: a kind of request, and the grammar of the runbooks that handle it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


@dataclass(frozen=True, eq=False, kw_only=True)
class Theme:
    name: str
    title: str
    """The title of its procedure, in the handbook's words."""
    covers: str
    """The end of the sentence "This procedure covers …", which must tell its tickets from every other theme's."""
    person: str = ""
    """What the procedure calls the person whom its tickets are about. Empty where that is the requester."""
    subjects: Sequence[str]
    requests: Sequence[str]
    """Descriptions in a requester's words. Each has a {field} for every fact, and {person} if there is one."""
    runbook: Callable[[Draft], Runbook]
    stage: Callable[[Scene], Mapping[str, Any]] = lambda scene: {}
    """Adds the records that a ticket names, and gives its facts."""
    offers: Collection[str] = ()
    """Which of "messy", "precedent" and "scarcity" its runbooks have wherever the dial allows."""
