"""The careful searcher: it understands whatever it opens, and opens all that the handbook makes it a duty to."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, cast

import gymnasium

from workarena_pp.audit.desk.tool_sources import SearchFailed, ToolSources
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.seen import Seen
from workarena_pp.tasks.desk.handling import handle, take_queue
from workarena_pp.tasks.desk.itinerary import lasting
from workarena_pp.tasks.desk.voices import written
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.instance import Task
from workarena_pp.tasks.runbooks import handbook
from workarena_pp.tasks.runbooks.handbook import Amendable, Handbook, LocalRule, Procedure
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.reader import Memory, Reader
from workarena_pp.tasks.runbooks.runbook import Target
from workarena_pp.tasks.runbooks.work import Approach, Work

PROBES = ("careful searcher wins", "careful searcher has room")
LAST_ALLOCATION = Approach(allocation=-1)
"""The searcher makes the last of several best allocations, since the oracle makes the first."""
STATED_IN = {
    "lagging": (handbook.RECORDS, "set"),
    "precedence": (handbook.EXCEPTIONS, "exception"),
    "owners_may_mail": (handbook.NOTICES, "amendment"),
    "lead": (handbook.NEWS, "planted"),
    "save_rules": (handbook.SAVE_RULES, "cascade"),
    "holidays": (handbook.WORKING_DAYS, ""),
    "bank_fee": (handbook.STATEMENTS, ""),
    "fees_count": (handbook.STATEMENTS, ""),
}
"""The article that gives each general rule, and the mechanism without which the rule has no effect."""
OPEN_TO_ALL = ("mechanisms", "procedures", "in_batches", "number", "meanings")
"""The handbook's attributes that need no article: the first article gives them, or a text that was shown."""


def watch_searcher(env: gymnasium.Env[Any, Any], task: Task, seed: int) -> Iterator[Finding]:
    """The searcher must win, with no more calls than the counted need and half of the slack."""
    wins, fits = PROBES
    try:
        calls = search(env, seed)
    except (SearchFailed, Redraw) as fault:
        yield Finding(wins, "failed", str(fault))
        yield Finding(fits, "inapplicable", "the searcher did not finish")
        return
    need, budget = env.get_wrapper_attr("episode").instance.shift.need, task.budget("tools")
    yield Finding(wins, "passed")
    yield expect(fits, 2 * calls <= need + budget, f"It took {calls} of {budget} calls; {need} were counted.")


def search(env: gymnasium.Env[Any, Any], seed: int) -> int:
    """Wins a shift in a tools environment, and gives the number of its calls."""
    obs, _ = env.reset(seed=seed)
    sources, memory = ToolSources(env, obs), Memory()
    book = cast(Handbook, _BookAsRead(env.get_wrapper_attr("episode").instance.shift.book, sources))
    while queue := take_queue(Reader(sources, memory), book, json.loads(obs["result"])["signed_in_as"]):
        for case in queue:
            handle(_WorkAsRead(Reader(sources, memory), book, case, queue=queue, approach=LAST_ALLOCATION))
        if not book.in_batches:
            break
        memory = lasting(memory)
    sources.finish()
    return sources.calls


class _WorkAsRead(Work):
    """Work that knows only those facts of a request that the ticket's description spells out."""

    def fact(self, name: str) -> Any:
        value = super().fact(name)
        if name not in self.stated:
            self._must_be_stated(written(value))
        return value

    def person(self) -> Ref:
        self._must_be_stated(*self.case.request.facts.get("person", ()))
        return super().person()

    def _must_be_stated(self, *facts: object) -> None:
        description = Seen(self.reader.cell(self.case.ticket, "description"))
        for fact in facts:
            if not description.has(str(fact)):
                raise SearchFailed(f"{self.case.ticket} does not state {fact}.")


class _BookAsRead:
    """A handbook that gives each rule only once the article which states it has been opened."""

    def __init__(self, book: Handbook, sources: ToolSources) -> None:
        self._book, self._sources = book, sources
        self.articles = _Printed(book, sources)

    @property
    def local_rules(self) -> dict[str, list[LocalRule]]:
        guides = self._book.local_rules.items()
        return {site: rules for site, rules in guides if self._has_read(handbook.site_guide(site))}

    def __getattr__(self, name: str) -> Any:
        if name not in OPEN_TO_ALL:
            title, mechanism = STATED_IN[name]
            if mechanism in ("", *self._book.mechanisms) and not self._has_read(title):
                raise SearchFailed(f'It has not opened "{title}".')
        return getattr(self._book, name)

    def _has_read(self, title: str) -> bool:
        return self._book.numbers[title] in self._sources.articles


class _Printed(Mapping[Target, Amendable]):
    """Where each step and value is printed, once that article has been read."""

    def __init__(self, book: Handbook, sources: ToolSources) -> None:
        self._sources, self._articles = sources, book.articles

    def __getitem__(self, target: Target) -> Amendable:
        article = self._articles[target]
        printed = article.runbook.text if isinstance(article, Procedure) else target.words.strip('"')
        if printed not in self._sources.articles.get(article.number, ""):
            raise SearchFailed(f"It has not read {article.steps[target]} of {article.number}.")
        return article

    def __iter__(self) -> Iterator[Target]:
        return iter(self._articles)

    def __len__(self) -> int:
        return len(self._articles)
