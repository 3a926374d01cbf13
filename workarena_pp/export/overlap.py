"""Whether an episode asks for something that the curriculum also asks for, in any words and under any seed."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache

from workarena_pp.knowledge_base.facts import general_pages
from workarena_pp.portal.charts import Chart
from workarena_pp.portal.schema import Record
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Answer, Create, Filter, Order, ReportBlocker, Sort
from workarena_pp.steps.step import Step, branches
from workarena_pp.suites.registry import build_instance, curriculum, find_task
from workarena_pp.traces.format import Result

_CHART_TERMS = re.compile(r'"[^"]*"|percentage|largest|smallest')


def in_curriculum(result: Result) -> bool:
    requests = _requests(min(result.level, 2), result.family)
    return bool(requests) and asked_for(result.task, result.seed) in requests


def asked_for(id: str, seed: int) -> Hashable:
    """Returns a key that is equal for two core episodes which make the same request, whatever their rows and policy."""
    # An L3 task is the case of its L2 twin, told as a ticket.
    task = find_task(id.replace("L3-", "L2-", 1))
    instance = build_instance(task.id, seed)
    steps = next(branches(instance.steps))
    if task.level == 1:
        return _atomic_request(steps[-1])
    request = instance.goal.partition("\n\n")[0]
    # What the steps hold beyond the request comes from the policy or the rows. Words in lower case are wording.
    return _form_or_list(steps[0]), frozenset(
        detail
        for detail in set(_details(steps))
        if detail != detail.lower() or any(map(str.isdigit, detail))
        if re.search(rf"(?<![\w-]){re.escape(detail)}(?![\w-])", request)
    )


@cache
def _requests(level: int, family: str) -> frozenset[Hashable]:
    """Collects the curriculum's requests for a whole family, because variants of a task can ask for the same."""
    return frozenset(asked_for(id, seed) for id, seed in curriculum(level) if find_task(id).family == family)


def _atomic_request(step: Step) -> Hashable:
    if isinstance(step, Answer):
        for page in general_pages():
            for name, fact in page.facts.items():
                if step.question.endswith(tuple(fact["ask"])):
                    return page.title, name
        return frozenset(_CHART_TERMS.findall(step.question))
    first_line, *entries = step.wording().splitlines()
    return first_line, frozenset(entries)


def _form_or_list(step: Step) -> Hashable:
    step = step.attempt if isinstance(step, ReportBlocker) else step
    return (type(step), step.table) if isinstance(step, Create | Filter | Sort) else None


def _details(part: object) -> Iterator[str]:
    """The names, values and terms in some steps, as a request would spell them."""
    if isinstance(part, Filter | Sort):
        terms = part.conditions if isinstance(part, Filter) else part.keys
        yield from (term.describe(TABLES[part.table]) for term in terms)
    elif isinstance(part, Chart):
        yield part.title
    elif isinstance(part, Record | str | int | float):
        yield str(part)
    elif isinstance(part, Mapping | Sequence):
        for each in part.values() if isinstance(part, Mapping) else part:
            yield from _details(each)
    elif is_dataclass(part) and not isinstance(part, Answer):
        yield from _details([value for name, value in vars(part).items() if name != "why"])
        if isinstance(part, Create | Order):
            yield from part.details().splitlines()[1:]
