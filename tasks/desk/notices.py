"""The notices and mail that change a handbook, and the many that don't."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.words import DEPARTMENTS, LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.store import FIRST_ID, Row
from workarena_pp.portal.tables.desk import NOTICE
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.overriding import another_value, ruling
from workarena_pp.tasks.runbooks.handbook import (
    EVERYONE,
    Amendable,
    Handbook,
    Override,
    Procedure,
    Standing,
    covers,
)
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import Action, spell
from workarena_pp.tasks.runbooks.parts.checking import Passable
from workarena_pp.tasks.runbooks.runbook import Target
from workarena_pp.tasks.world import World

ISSUERS = 5
DAYS = [str(TODAY + timedelta(days=offset)) for offset in (*range(400), *range(-800, 0))]
"""Each day's text, by its distance from today."""


class Noticeboard:
    def __init__(self, world: World, book: Handbook, setting: Setting) -> None:
        self._world, self._dice, self._book, self._setting = world, world.dice, book, setting
        self._issuers = world.dice.sample(
            (name for each in world.staff.values() for name in each[5:8]), ISSUERS
        )
        self._ids = {name: world.store.named("user", name)[0] for name in self._issuers}
        self._deputies: dict[str, list[tuple[str, range]]] = {}
        """Who stood in for each issuer, and on which days."""
        self._notices: list[tuple[Row, list[tuple[str, str, str]]]] = []

    def fill(self, busy: Sequence[Procedure]) -> None:
        """Procedures that are in use get the most notices. Old ones on any article make up the dial's number."""
        dice, book, most = self._dice, self._book, self._setting.notices_per_step
        if book.owners_may_mail:
            self._appoint_deputies()
        # The first ones are there for a mechanism that only their later steps have.
        guards = [
            [each for each in article.steps if isinstance(each, Passable)] for article in reversed(busy)
        ]
        book.freezes = {dice.pick(each) for each in list(filter(None, guards))[: self._setting.freezes]}
        for article in (*busy, *book.schedules.values()):
            self._amend(article, most if article in busy else 2)
        old = list(self._old_notices(max(0, self._setting.notices - len(self._notices))))
        ids = range(FIRST_ID, FIRST_ID + len(old) + len(self._notices))
        live = dict(zip(dice.sample(ids, len(self._notices)), self._notices, strict=True))
        rows = [(id, live[id][0] if id in live else old.pop()) for id in ids]
        for id, row in rows:
            row["number"] = NOTICE.number(id)
        self._world.store.load("notice", rows)
        self._world.add_entries(
            (f"notice/{id}", *each) for id, (_, entries) in live.items() for each in entries
        )

    def _old_notices(self, count: int) -> Iterator[Row]:
        """Reminders that have run out."""
        picks, book = partial(self._dice.picks, count=count), self._book
        subjects = [
            (article, place, self._scope(article))
            for article in (*book.procedures.values(), *book.schedules.values())
            for place in dict.fromkeys(article.places.values())
        ]
        phrases = map(picks, (wordings.TITLES, wordings.BACKGROUNDS, wordings.REMINDERS, wordings.CLOSINGS))
        drawn = zip(picks(subjects), picks(range(-500, 0)), picks(self._issuers), *phrases, strict=True)
        for (article, place, scope), end, issuer, title, background, reminder, closing in drawn:
            text = f"{background} {reminder.format(place=f'{place} of {article.number}')} {closing}"
            yield self._row(article, place, scope, end - 90, end, issuer, title, text)

    def _appoint_deputies(self) -> None:
        dice = self._dice
        for issuer in self._issuers:
            first, self._deputies[issuer] = dice.between(-60, -45), []
            for deputy in dice.sample([each for each in self._issuers if each != issuer], 2):
                days = range(first, first := first + dice.between(12, 25))
                self._deputies[issuer].append((deputy, days))
                period = {
                    "starts": DAYS[days[0]],
                    "ends": DAYS[days[-1]],
                    "created": f"{DAYS[days[0] - 2]} 09:00",
                }
                self._world.put("delegation", delegator=issuer, delegate=deputy, **period)

    def _amend(self, article: Amendable, most: int) -> None:
        dice = self._dice
        by_place = _targets(article)
        mailed = dice.maybe(list(by_place), 0.8) if self._book.owners_may_mail and by_place else None
        for place, targets in by_place.items():
            # No two start on one day, so the later one is never in doubt.
            mailed_on, *starts = dice.sample(range(-75, -4), 1 + dice.between(most // 3, most))
            for guard in self._book.freezes:
                if article.steps.get(guard) == place:
                    starts.remove(newest := max(starts))
                    self._issue(article, place, Override(guard, False), newest)
            for start in starts:
                self._issue(article, place, self._override(targets), start if dice.chance(0.9) else -start)
            if place == mailed:
                self._mail(article, self._override(targets), mailed_on)

    def _override(self, targets: list[Target]) -> Override:
        dice = self._dice
        # A step that is left out leaves little to get wrong.
        changes = [each for each in targets if not isinstance(each, Action)]
        target = dice.pick(changes if changes and dice.chance(0.85) else targets)
        restores = dice.chance(0.6 if isinstance(target, Action) else 0.15)
        return Override(target, True if restores else another_value(dice, target), restores)

    def _point(self, article: Amendable, override: Override) -> str:
        return f"{self._dice.pick(wordings.LEAD_INS)} {ruling(self._dice, article, override)}."

    def _issue(self, article: Amendable, place: str, override: Override, start: int) -> None:
        """Reminders come with changes, and changes are quoted without being made, so no keyword sorts them."""
        dice, pick, issuer = self._dice, self._dice.pick, self._dice.pick(self._issuers)
        is_freeze = override.target in self._book.freezes
        is_made = is_freeze or dice.chance(0.75)
        points = [self._point(article, override)] if is_made else []
        if not is_made or dice.chance(0.2):
            idea = self._override(_targets(article)[place]) if is_made else override
            if not (is_made and idea.target is override.target and idea.value == override.value):
                points.insert(0, pick(wordings.IDEAS).format(ruling=ruling(dice, article, idea)))
        other = pick(list(article.places.values()))
        is_reminded = other != place and not is_freeze and dice.chance(0.3)
        if is_reminded:
            points.insert(
                dice.between(0, 1), pick(wordings.REMINDERS).format(place=f"{other} of {article.number}")
            )
        concerns = ", ".join(sorted((place, other))) if is_reminded else place
        text, scope = (
            " ".join([pick(wordings.BACKGROUNDS), *points, pick(wordings.CLOSINGS)]),
            self._scope(article, is_wide=is_freeze),
        )
        row = self._row(
            article, concerns, scope, start, dice.between(80, 300), issuer, pick(wordings.TITLES), text
        )
        if is_made:
            self._book.meanings[text] = override
        entries = (
            self._aftermath(override, issuer, start, _exemptible(article, scope))
            if is_made and start < 0
            else ()
        )
        self._notices.append((row, list(entries)))

    def _scope(self, article: Amendable, *, is_wide: bool = False) -> str:
        dice, sites = self._dice, _sites(article)
        whole = dice.pick((EVERYONE, LOCATIONS[dice.pick(sites)][1]))
        match dice.between(0, 1 if is_wide else 5):
            case 0:
                return whole
            case 1:
                return f"{whole} except {dice.pick(dice.pick((_within(sites, whole), DEPARTMENTS)))}"
            case 2 | 3:
                return ", ".join(dice.sample(sites, dice.between(1, 2)))
            case 4:
                return ", ".join(dice.shuffled([dice.pick(sites), dice.pick(DEPARTMENTS)]))
            case _:
                return ", ".join(dice.sample(DEPARTMENTS, dice.between(1, 3)))

    def _row(
        self,
        article: Amendable,
        place: str,
        scope: str,
        start: int,
        end: int,
        issuer: str,
        title: str,
        text: str,
    ) -> Row:
        issued = f"{DAYS[min(start, -1) - 3]} 09:00"
        return {
            "title": title,
            "article": article.number,
            "concerns": place,
            "applies_to": scope,
            "effective_from": DAYS[start],
            "effective_until": DAYS[end],
            "issued_by": self._ids[issuer],
            "text": text,
            "created": issued,
            "created_by": issuer,
            "updated": issued,
            "updated_by": issuer,
        }

    def _aftermath(
        self, override: Override, issuer: str, start: int, sites: Sequence[str]
    ) -> Iterator[tuple[str, str, str]]:
        """The time, author and text of the entries that bear on a notice, or seem to."""
        dice, target, is_withdrawn = self._dice, override.target, False
        counts = (0, 0, 1, 2) if target in self._book.freezes else (0, 1, 1, 2, 2, 3)
        for day in sorted(dice.sample(range(start, 0), dice.pick(counts))):
            others = [name for name, _ in self._deputies.get(issuer, ())] or self._issuers
            author = issuer if dice.chance(0.6) else dice.pick(others)
            kind = (
                "reinstated"
                if is_withdrawn
                else dice.phrase("withdrawn", "withdrawn", "corrected", "exempted")
            )
            if kind == "corrected" and isinstance(target, Term) and not override.restores:
                value = another_value(dice, target, override.value)
                if value == override.value:
                    continue
                text, said = (
                    dice.pick(wordings.CORRECTIONS).format(spell(value, target.type)),
                    Standing(value=value),
                )
            elif kind == "exempted" and sites:
                site = dice.pick(sites)
                text, said = dice.pick(wordings.EXEMPTIONS).format(site), Standing(exempt=site)
            else:
                is_withdrawn = kind != "reinstated"
                text = dice.pick(wordings.WITHDRAWALS if is_withdrawn else wordings.REINSTATEMENTS)
                said = Standing(stands=not is_withdrawn)
            self._book.meanings[text] = said
            yield f"{DAYS[day]} {dice.between(10, 17)}:{dice.pick(('00', '15', '30', '45'))}", author, text

    def _mail(self, article: Amendable, override: Override, day: int) -> None:
        dice = self._dice
        sender = article.owner if dice.chance(0.6) else dice.pick(self._issuers)
        body = f"Hello,\n\n{dice.pick(wordings.BACKGROUNDS)} {self._point(article, override)}\n\n{sender.split()[0]}"
        self._book.meanings[body], time = override, dice.moment(TODAY, day, day)
        given = {
            "folder": "Inbox",
            "kind": "New",
            "original": None,
            "time": time,
            "created": time,
            "updated": time,
        }
        self._world.put(
            "email", correspondent=address_of(sender), subject=dice.pick(wordings.TITLES), body=body, **given
        )


def _targets(article: Amendable) -> dict[str, list[Target]]:
    by_place: dict[str, list[Target]] = {}
    for target, place in article.places.items():
        by_place.setdefault(place, []).append(target)
    return by_place


def _sites(article: Amendable) -> list[str]:
    """Those for which the article is written."""
    return _within(list(LOCATIONS), article.region if isinstance(article, Procedure) else "")


def _within(sites: list[str], whole: str) -> list[str]:
    return [each for each in sites if whole in ("", EVERYONE, LOCATIONS[each][1])]


def _exemptible(article: Amendable, scope: str) -> list[str]:
    """The sites at which a notice applies to someone, if there are several."""
    groups = [] if scope.partition(" except ")[2] else DEPARTMENTS
    sites = [each for each in _sites(article) if covers(scope, {EVERYONE, LOCATIONS[each][1], each, *groups})]
    return sites if len(sites) > 1 else []
