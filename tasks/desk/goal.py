"""A shift's goal."""

from collections.abc import Sequence

from workarena_pp.portal.library import Library
from workarena_pp.steps import Finish
from workarena_pp.tasks.goals import closing
from workarena_pp.tasks.instance import Task
from workarena_pp.tasks.runbooks.handbook import START


def stated_budget(task: Task) -> str:
    return (
        f"You have {task.max_calls} function calls, or {task.max_steps} actions if you work on web pages, the last "
        "message included."
    )


def write_goal(task: Task, library: Library, given: Sequence[str]) -> str:
    """`given` has the numbers of the articles that an L2 goal prints."""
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
        f"{stated_budget(task)} That is too few to read everything.\n\n{closing(Finish())}"
    )
    articles = (library.articles[number] for number in given)
    return "\n\n".join([goal, *(f"# {each.number}: {each.title}\n\n{each.body}" for each in articles)])
