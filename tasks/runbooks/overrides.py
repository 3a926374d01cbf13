"""What is in force in place of a printed term or step: the trails through waivers, site guides, notices and mail."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Condition, Query, where
from workarena_pp.tasks.runbooks.handbook import EVERYONE, Amendable, Override, Standing, site_guide
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.runbook import Target

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.work import Work

Claim = tuple[Any, Callable[[], Any]]
"""The value that a text gives on its face, and a check that gives the value which stands, or None."""
UNEXPIRED = Condition("effective_until", "is after", str(TODAY - timedelta(days=1)))


class Overrides:
    def __init__(self, work: "Work") -> None:
        self._work = work
        self._held: dict[Ref, list[Ref]] = {}
        self._notices: dict[tuple[Amendable, Ref], list[tuple[date, Override, Ref]]] = {}

    def in_force(self, target: Target, printed: Any) -> Any:
        """Each source is consulted only while no stronger one has settled the matter."""
        work, article = self._work, self._work.book.articles[target]
        trails = {"waiver": self._waivers, "site guide": self._local_rules, "notice": self._amendments}
        for source in work.book.precedence:
            mechanism = "amendment" if source == "notice" else "exception"
            if mechanism in work.book.mechanisms:
                for claimed, check in trails[source](article, target):
                    if (value := work.choose(mechanism, check(), naive=None, wary=claimed)) is not None:
                        return value
        return printed

    def _waivers(self, article: Amendable, target: Target) -> Iterator[Claim]:
        work, cell = self._work, self._work.reader.cell
        if (person := work.person()) not in self._held:
            self._held[person] = work.reader.rows("waiver", where(person=person))
        for waiver in self._held[person]:
            if cell(waiver, "article") != article.number:
                continue
            is_valid = cell(waiver, "state") == "Granted" and cell(waiver, "valid_until") >= TODAY
            if not is_valid:
                work.met.add("exception")
            if is_valid or work.approach.wary == "exception":
                override = work.book.meanings.get(cell(waiver, "text"))
                if isinstance(override, Override) and override.target is target:
                    yield self._claim(waiver, "decided_by", override)

    def _local_rules(self, article: Amendable, target: Target) -> Iterator[Claim]:
        work = self._work
        site = work.site()
        work.consult(site_guide(site))
        for rule in work.book.local_rules.get(site, ()):
            if rule.override.target is target:
                value = rule.override.value if not rule.condition or work.value(rule.condition) else None
                yield rule.override.value, lambda value=value: value  # type: ignore[misc]

    def _amendments(self, article: Amendable, target: Target) -> Iterator[Claim]:
        key = article, self._work.person()
        if key not in self._notices:
            found = [*self._read_notices(article), *self._read_mail(article)]
            self._notices[key] = sorted(found, key=lambda each: each[0], reverse=True)
        for _, override, ref in self._notices[key]:
            if override.target is not target:
                continue
            if ref.table == "notice":
                yield self._claim(ref, "issued_by", override)
            else:
                is_owner = self._work.reader.cell(ref, "correspondent") == address_of(article.owner)
                value = override.value if is_owner else None
                yield override.value, lambda value=value: value  # type: ignore[misc]

    def _read_notices(self, article: Amendable) -> Iterator[tuple[date, Override, Ref]]:
        work, cell = self._work, self._work.reader.cell
        site, department = (work.field(work.person(), name).name for name in ("location", "department"))
        scopes = (EVERYONE, LOCATIONS[site][1], site, department)
        query = Query((Condition("article", "is", article.number), UNEXPIRED))
        for notice in work.reader.rows("notice", query):
            starts = cell(notice, "effective_from")
            if starts <= TODAY and cell(notice, "applies_to") in scopes:
                cell(notice, "issued_by")
                if isinstance(override := work.book.meanings.get(cell(notice, "text")), Override):
                    yield starts, override, notice

    def _read_mail(self, article: Amendable) -> Iterator[tuple[date, Override, Ref]]:
        work, cell = self._work, self._work.reader.cell
        if work.book.owners_may_mail:
            for message in work.reader.rows("email", Query(search=article.number)):
                if isinstance(override := work.book.meanings.get(cell(message, "body")), Override):
                    yield cell(message, "time"), override, message

    def _claim(self, ref: Ref, speaker: str, override: Override) -> Claim:
        return override.value, lambda: standing(self._work, ref, speaker, override.value)


def standing(work: "Work", ref: Ref, speaker: str, value: Any) -> Any:
    """The value once the entries by the record's own `speaker` are applied, or None if it no longer stands."""
    author, stands, is_exempt = work.reader.cell(ref, speaker).name, True, False
    for entry, said in reversed(work.meant(ref, Standing)):
        if entry.author == author:
            stands = stands if said.stands is None else said.stands
            value = value if said.value is None else said.value
            is_exempt |= bool(said.exempt) and said.exempt == work.site()
    return value if stands and not is_exempt else None
