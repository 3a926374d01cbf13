"""A shift's goal."""

from collections.abc import Sequence

from workarena_pp.portal.library import Library
from workarena_pp.steps import Finish
from workarena_pp.tasks.goals import closing
from workarena_pp.tasks.instance import Task
from workarena_pp.tasks.runbooks.handbook import START

_TOO_FEW = " That is too few to read everything."


def with_budget(goal: str, task: Task, steps: int, unit: str, *, is_raised: bool) -> str:
    """The goal with this budget in the place of the task's own. A raised one may be enough to read everything."""
    budget = f"You have {steps} {unit}, the last message included."
    return goal.replace(_stated_budget(task) + _TOO_FEW, budget if is_raised else budget + _TOO_FEW)


def _stated_budget(task: Task) -> str:
    return (
        f"You have {task.max_calls} function calls, or {task.max_steps} actions if you work on web pages, the last "
        "message included."
    )


def write_goal(task: Task, library: Library, given: Sequence[str]) -> str:
    """The goal's text. `given` has the numbers of the articles that an L2 goal prints."""
    where = (
        "The articles that you need are printed below."
        if given
        else f"It is in the knowledge base, and starts at article {START}."
    )
    more = f" Some {task.tickets} tickets come in all: more arrive whenever your queue is empty." * bool(
        task.tickets
    )
    goal = (
        'You are on the service desk. Handle every ticket in your queue ("Service desk > My queue"), exactly as '
        f"the desk handbook requires. {where}{more} All of the tickets must be right.\n\n"
        f"{_stated_budget(task)}{_TOO_FEW}\n\n{closing(Finish())}"
    )
    articles = (library.articles[number] for number in given)
    return "\n\n".join([goal, *(f"# {each.number}: {each.title}\n\n{each.body}" for each in articles)])
