"""One task at one seed, ready to be played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workarena_pp.dice import Dice
from workarena_pp.grading import Grader
from workarena_pp.knowledge_base.editions import Edition
from workarena_pp.portal.state import Portal
from workarena_pp.scenario import Decision, Redraw, Step
from workarena_pp.tasks.l1.steps import Answer
from workarena_pp.world import World

MAX_DRAWS = 200
UPLOADS = "To upload a file, give the upload action the name that the file has in the portal's Files."
"""Ends the goal of a task that needs that action, which is how a prompt knows to offer it."""


@dataclass
class Episode:
    portal: Portal
    goal: str
    steps: Sequence[Step]
    page: str = "home"
    editions: Sequence[Edition] = ()
    """Of the task's own policy: the current one, then the decoys."""
    also_right: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    wrong: Mapping[str, Sequence[Step]] = field(default_factory=dict)
    """These two are named solutions for the audit to try."""
    decisions: Sequence[Decision] = ()
    follow: Callable[[Mapping[str, Any]], Sequence[Step]] | None = None
    """The steps that a policy with these parameters would lead to."""
    grader: Grader = field(init=False)

    def __post_init__(self) -> None:
        self.grader = Grader(self.portal, self.steps)

    @property
    def policy_opened(self) -> bool:
        """Whether the current edition of the task's policy was ever on screen."""
        wanted = [(each.pages[0].title, each.region, False) for each in self.editions[:1]]
        opened = (self.portal.library.articles[number] for number in self.portal.session.articles_opened)
        return any((each.title, each.region, each.superseded) in wanted for each in opened)


def redrawing(name: str, seed: int, attempt: Callable[[World], Episode], suite: str = "core") -> Episode:
    """The first draw that is well-posed."""
    reason = None
    for draw in range(MAX_DRAWS):
        try:
            episode = attempt(World(seed, Dice(name, seed, draw), suite))
        except Redraw as redraw:
            reason = redraw
        else:
            return episode
    raise RuntimeError(
        f"{name} drew no well-posed instance for seed {seed} in {MAX_DRAWS} tries. Last: {reason}"
    )


def closing(last: Step, *, has_forms: bool = True) -> str:
    """How every goal ends, in words that suit both a browser and function calls."""
    fields = ": any field that is not mentioned keeps its present or default value" if has_forms else ""
    opening = f"Change nothing else{fields}. Your first message to the user ends the episode"
    if not isinstance(last, Answer):
        return f'{opening}: when you have finished, send "done".'
    graded = "value at its start is" if len(last.expected) == 1 else "values at its start are"
    return (
        f'{opening}: when you have finished, reply with one line in the form "{last.form}". '
        f"Only the exact {graded} graded, so put any remark at its end, in parentheses."
    )
