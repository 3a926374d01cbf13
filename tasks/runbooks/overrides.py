"""What is in force in place of a printed term or step: the trails through waivers, site guides, notices and mail."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import EVERYTHING, Condition, Query, where
from workarena_pp.portal.schema import Record
from workarena_pp.tasks.runbooks.handbook import (
    APPROVALS,
    EVERYONE,
    Amendable,
    Override,
    covers,
    mechanism_of,
    site_guide,
)
from workarena_pp.tasks.runbooks.meanings import Standing
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.reader import Reader
from workarena_pp.tasks.runbooks.runbook import Target

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.work import Work

Claim = tuple[Any, Any]
"""The value that an override claims, and the value that stands (None if the override fails)."""
UNEXPIRED = Condition("effective_until", "is after", str(TODAY - timedelta(days=1)))
BEGUN = Condition("effective_from", "is before", str(TODAY + timedelta(days=1)))
NOTICE_COLUMNS = ("applies_to", "effective_from", "issued_by", "concerns")
NEW_NOTICES = Query((Condition("effective_from", "is on", str(TODAY)),))


@dataclass
class Listed:
    """The lists that one `Work` has read, and need not read again after its own writes."""

    waivers: dict[tuple[str, str], list[Ref]] | None = None
    notices: dict[tuple[Amendable, Ref], dict[str, list[Ref]]] = field(default_factory=dict)
    """The notices and mail by article and person, then by step, newest first."""
    standing: dict[Hashable, Any] = field(default_factory=dict)
    mail: list[Ref] | None = None


class Overrides:
    def __init__(self, work: "Work", listed: Listed) -> None:
        self._work, self._listed = work, listed

    def in_force(self, target: Target, printed: Any) -> Any:
        """The target's value from the strongest source that overrides it, or else `printed`."""
        work, article = self._work, self._work.book.articles[target]
        trails = {"waiver": self._waivers, "site guide": self._local_rules, "notice": self._amendments}
        for source in work.book.precedence:
            mechanism = mechanism_of(source)
            is_unheeded = source == "notice" and work.approach.naive == mechanism
            if mechanism in work.book.mechanisms and not is_unheeded:
                for claimed, stands in trails[source](article, target):
                    if (value := work.choose(mechanism, stands, naive=None, wary=claimed)) is not None:
                        return value
        return printed

    def _waivers(self, article: Amendable, target: Target) -> Iterator[Claim]:
        work, cell = self._work, self._work.reader.cell
        person = work.person()
        if self._listed.waivers is None:
            # Over many batches, the whole list would grow too long to read each time.
            query = where(person=person) if work.book.in_batches else EVERYTHING
            self._listed.waivers = list_waivers(work.reader, query)
        if not (waivers := self._listed.waivers.get((person.name, article.number), ())):
            work.think("[{0} has no waiver for {1}|No waiver of {1} is for {0}].", person, article.number)
        for waiver in waivers:
            work.think("{} has the waiver {} for {}.", person, waiver, article.number)
            is_valid = cell(waiver, "state") == "Granted" and cell(waiver, "valid_until") >= TODAY
            if not is_valid:
                work.met.add("exception")
                flaw = "has run out" if cell(waiver, "state") == "Granted" else "was not granted"
                work.think("{} {}, so it counts for nothing.", waiver, flaw)
            if is_valid or work.approach.wary == "exception":
                override = work.book.meanings.get(cell(waiver, "text"))
                if isinstance(override, Override) and override.target is target:
                    stands = standing(work, waiver, "decided_by", override.value) if is_valid else None
                    yield override.value, stands

    def _local_rules(self, article: Amendable, target: Target) -> Iterator[Claim]:
        work = self._work
        site = work.site()
        work.consult(site_guide(site))
        for rule in work.book.local_rules.get(site, ()):
            if rule.override.target is target:
                work.think("The guide of {} has a rule on {}.", site, article.steps[target])
                value = rule.override.value if not rule.condition or work.value(rule.condition) else None
                if value is None:
                    work.think("So that rule on {} does not apply.", article.steps[target])
                yield rule.override.value, value

    def _amendments(self, article: Amendable, target: Target) -> Iterator[Claim]:
        """Yields the change made by the newest notice or mail that stands on the target's step, if it makes one."""
        work, cell, place = self._work, self._work.reader.cell, article.steps[target]
        if (key := (article, work.person())) not in self._listed.notices:
            by_place = self._listed.notices[key] = {}
            for _, concerns, ref in sorted(
                [*self._read_notices(article), *self._read_mail(article)], reverse=True
            ):
                for each in concerns.split(", "):
                    by_place.setdefault(each, []).append(ref)
        refs = self._listed.notices[key].get(place, [])
        if not self._listed.notices[key]:
            work.think("So no notice on {} counts here.", article.number)
        elif refs:
            order = ", newest first" * (len(refs) > 1)
            work.think("[{1} may change {0}|For {0} I must weigh {1}]{2}.", place, refs, order)
        for ref in refs:
            override = work.book.meanings.get(cell(ref, "text" if ref.table == "notice" else "body"))
            if not isinstance(override, Override) or article.steps[override.target] != place:
                work.think("[{} makes no change to {}|{} does not actually change {}].", ref, place)
                continue
            changes_it = override.target is target and not override.restores
            if not changes_it and ref is refs[-1]:
                # It has no earlier one to sweep away, so whether it stands doesn't matter.
                if override.restores:
                    work.think("{} only puts {} back as printed.", ref, place)
                return
            if ref.table == "notice":
                if (ref, key) not in self._listed.standing:
                    self._listed.standing[ref, key] = standing(work, ref, "issued_by", override.value)
                value = self._listed.standing[ref, key]
            else:
                value = override.value if cell(ref, "correspondent") == address_of(article.owner) else None
                work.think(
                    "{} is {}from the article's owner, {}.", ref, "not " * (value is None), article.owner
                )
            if (value := work.choose("amendment", value, naive=None, wary=override.value)) is not None:
                if ref is not refs[-1]:
                    work.think(
                        "{} is the latest that counts for {}, so it sweeps the earlier ones away.", ref, place
                    )
                if changes_it:
                    yield value, value
                return

    def _read_notices(self, article: Amendable) -> Iterator[tuple[date, str, Ref]]:
        work = self._work
        work.think("[A notice may have changed {}|{} may have been changed by a notice].", article.number)
        scopes = scopes_of(work)
        work.think("For {}, one counts if it applies to {}, {}, {} or {}.", work.person(), *scopes)
        query = Query((Condition("article", "is", article.number), UNEXPIRED, BEGUN))
        why = (
            f"To be in effect today, {TODAY}, it must begin before {BEGUN.value} and run until after "
            f"{UNEXPIRED.value}."
        )
        notices = work.reader.listing("notice", query, NOTICE_COLUMNS, why)
        if work.book.in_batches:
            notices += (each for each in list_new_notices(work.reader) if each["article"] == article.number)
        for notice in {each.name: each for each in notices}.values():
            if covers(notice["applies_to"], scopes):
                starts = date.fromisoformat(notice["effective_from"])
                yield starts, notice["concerns"], Ref("notice", notice.name)

    def _read_mail(self, article: Amendable) -> Iterator[tuple[date, str, Ref]]:
        work, cell = self._work, self._work.reader.cell
        if self._listed.mail is None:
            why = (
                'Its owner may have changed it by a mail, which would quote a number that starts with "HB-".'
            )
            self._listed.mail = (
                work.reader.rows("email", Query(search="HB-"), why) if work.book.owners_may_mail else []
            )
        for message in self._listed.mail:
            override = work.book.meanings.get(cell(message, "body"))
            if isinstance(override, Override) and override.target in article.places:
                yield cell(message, "time"), article.places[override.target], message


def scopes_of(work: "Work") -> tuple[str, ...]:
    """What a notice can name so as to apply to the person concerned."""
    site = work.site()
    with work.as_found():
        return EVERYONE, LOCATIONS[site][1], site, work.field(work.person(), "department").name


def list_new_notices(reader: Reader) -> list[Record]:
    why = f"A notice that has come in during the shift takes effect today, {TODAY}."
    return reader.listing("notice", NEW_NOTICES, ("article", *NOTICE_COLUMNS), why)


def list_waivers(reader: Reader, query: Query = EVERYTHING) -> dict[tuple[str, str], list[Ref]]:
    """The waivers by person and article. Most shifts have so few that one list serves every ticket."""
    found: dict[tuple[str, str], list[Ref]] = {}
    for each in reader.listing("waiver", query, ("person", "article")):
        found.setdefault((each["person"], each["article"]), []).append(Ref("waiver", each.name))
    return found


def acts_for(work: "Work", deputy: Ref, principal: Ref, day: date) -> bool:
    """Whether `deputy` is the principal, or holds a delegation from them on that day."""
    if deputy == principal:
        return True
    work.think("{} is not {}, and so would have to be their deputy on {}.", deputy, principal, day)
    work.consult(APPROVALS)
    cell = work.reader.cell
    is_deputy = any(
        cell(each, "delegate") == deputy and cell(each, "starts") <= day <= cell(each, "ends")
        for each in work.reader.rows("delegation", where(delegator=principal))
    )
    work.think("{} delegation from {} to {} covers {}.", "A" if is_deputy else "No", principal, deputy, day)
    return is_deputy


def standing(work: "Work", ref: Ref, speaker: str, value: Any) -> Any:
    """The value once the entries by the record's own `speaker` are applied, or None if it no longer stands."""
    principal, stands, is_exempt = work.reader.cell(ref, speaker), True, False
    deputies_count = ref.table == "notice" and work.book.owners_may_mail
    for entry, said in reversed(work.meant(ref, Standing)):
        author, day = Ref("user", entry.author), date.fromisoformat(entry.time[:10])
        if said.exempt and said.exempt != work.site():
            work.think("The exemption from {} is for {}, not {}.", ref, said.exempt, work.site())
            continue
        if author == principal or (deputies_count and acts_for(work, author, principal, day)):
            stands = stands if said.stands is None else said.stands
            value = value if said.value is None else said.value
            is_exempt |= bool(said.exempt)
            finding = "The entry of {} by {} counts, as {} is for {} to change."
        else:
            finding = "The entry of {} by {} does not count, as {} is for {} to change."
        work.think(finding, day, author, ref, principal)
    if is_exempt:
        work.think("So {} is exempt from {}.", work.site(), ref)
    else:
        work.think(
            "[No withdrawal holds, so {} stands|{} stands]." if stands else "So {} no longer stands.", ref
        )
    return value if stands and not is_exempt else None
