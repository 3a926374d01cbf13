"""The notices and mail that change a handbook, and the many that don't."""

from collections.abc import Iterator, Sequence
from functools import partial

from workarena_pp.portal.background.office_rows import address_of, received_at
from workarena_pp.portal.clock import NOW, TODAY
from workarena_pp.portal.query import where
from workarena_pp.portal.store import FIRST_ID, Row
from workarena_pp.portal.tables.desk import NOTICE
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.issuers import DAYS, Issuers, Remark
from workarena_pp.tasks.desk.overriding import another_value, ruling
from workarena_pp.tasks.desk.scopes import draw_scope, exemptible
from workarena_pp.tasks.runbooks.handbook import Amendable, Handbook, Override, Procedure
from workarena_pp.tasks.runbooks.part import Action
from workarena_pp.tasks.runbooks.parts.checking import Passable
from workarena_pp.tasks.runbooks.runbook import Target
from workarena_pp.tasks.world import World


class Noticeboard:
    def __init__(self, world: World, book: Handbook, setting: Setting) -> None:
        self._world, self._dice, self._book, self._setting = world, world.dice, book, setting
        self._issuers = Issuers(world, book)
        self._notices: list[tuple[Row, list[Remark]]] = []

    def fill(self, busy: Sequence[Procedure]) -> None:
        """Adds the notices: live ones on the `busy` procedures, and expired ones up to the dial's number."""
        dice, book, most = self._dice, self._book, self._setting.notices_per_step
        if book.owners_may_mail:
            self._issuers.appoint_deputies()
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

    def announce(self, article: Amendable) -> None:
        """Adds a notice that takes effect today, unless the article has one such already."""
        store, by_place = self._world.store, _targets(article)
        today = store.cells("notice", ["concerns"], where(article=article.number, effective_from=TODAY))
        if not today:
            place = self._dice.pick(list(by_place))
            self._issue(article, place, by_place[place], self._override(by_place[place]), 0)
            (row, _), id = self._notices.pop(), store.next_id("notice")
            issued = NOW.isoformat(" ", "minutes")
            store.load(
                "notice", [(id, row | {"number": NOTICE.number(id), "created": issued, "updated": issued})]
            )

    def _old_notices(self, count: int) -> Iterator[Row]:
        """Yields reminders that have expired."""
        picks, book = partial(self._dice.picks, count=count), self._book
        subjects = [
            (article, place, draw_scope(self._dice, article))
            for article in (*book.procedures.values(), *book.schedules.values())
            for place in dict.fromkeys(article.places.values())
        ]
        phrases = map(picks, (wordings.TITLES, wordings.BACKGROUNDS, wordings.REMINDERS, wordings.CLOSINGS))
        drawn = zip(picks(subjects), picks(range(-500, 0)), picks(self._issuers.names), *phrases, strict=True)
        for (article, place, scope), end, issuer, title, background, reminder, closing in drawn:
            text = f"{background} {reminder.format(place=f'{place} of {article.number}')} {closing}"
            yield self._row(
                article, place, scope, days=(end - 90, end), issuer=issuer, title=title, text=text
            )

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
                    self._issue(article, place, targets, Override(guard, False), newest)
            for start in starts:
                override = self._override(targets)
                self._issue(article, place, targets, override, start if dice.chance(0.9) else -start)
            if place == mailed:
                self._mail(article, self._override(targets), mailed_on)

    def _override(self, targets: list[Target]) -> Override:
        dice = self._dice
        # A step that is left out leaves little to get wrong.
        changes = [each for each in targets if not isinstance(each, Action)]
        target = dice.pick(changes if changes and dice.chance(0.85) else targets)
        restores = dice.chance(0.6 if isinstance(target, Action) else 0.15)
        return Override(target, True if restores else another_value(dice, target), restores)

    def _announcement(self, article: Amendable, override: Override) -> str:
        return f"{self._dice.pick(wordings.LEAD_INS)} {ruling(self._dice, article, override)}."

    def _issue(
        self, article: Amendable, place: str, targets: list[Target], override: Override, start: int
    ) -> None:
        """Adds a notice. Some only quote a change and many carry a reminder, so wording alone does not sort them."""
        dice, pick, issuer = self._dice, self._dice.pick, self._dice.pick(self._issuers.names)
        is_freeze = override.target in self._book.freezes
        is_made = is_freeze or dice.chance(0.75)
        points, concerns = [self._announcement(article, override)] if is_made else [], [place]
        if not is_made or dice.chance(0.2):
            idea = self._override(targets) if is_made else override
            is_same = (idea.target, idea.value) == (override.target, override.value) or (
                idea.restores and override.restores
            )
            if not (is_made and is_same):
                points.insert(0, pick(wordings.IDEAS).format(ruling=ruling(dice, article, idea)))
        other = pick(list(article.places.values()))
        if other != place and not is_freeze and dice.chance(0.3):
            concerns.append(other)
            points.insert(
                dice.between(0, 1), pick(wordings.REMINDERS).format(place=f"{other} of {article.number}")
            )
        text = " ".join([pick(wordings.BACKGROUNDS), *points, pick(wordings.CLOSINGS)])
        scope, end = draw_scope(dice, article, is_wide=is_freeze or start == 0), dice.between(80, 300)
        places, title = ", ".join(sorted(concerns)), pick(wordings.TITLES)
        row = self._row(article, places, scope, days=(start, end), issuer=issuer, title=title, text=text)
        entries: list[Remark] = []
        if is_made:
            self._book.meanings[text] = override
            if start < 0:
                entries += self._issuers.remarks(override, issuer, start, exemptible(article, scope))
        self._notices.append((row, entries))

    def _row(
        self,
        article: Amendable,
        place: str,
        scope: str,
        *,
        days: tuple[int, int],
        issuer: str,
        title: str,
        text: str,
    ) -> Row:
        """A notice that is in effect from the first of the `days` to the second, counted from today."""
        start, end = days
        issued = f"{DAYS[min(start, -1) - 3]} 09:00"
        return {
            "title": title,
            "article": article.number,
            "concerns": place,
            "applies_to": scope,
            "effective_from": DAYS[start],
            "effective_until": DAYS[end],
            "issued_by": self._issuers.ids[issuer],
            "text": text,
            "created": issued,
            "created_by": issuer,
            "updated": issued,
            "updated_by": issuer,
        }

    def _mail(self, article: Amendable, override: Override, day: int) -> None:
        dice = self._dice
        sender = article.owner if dice.chance(0.6) else dice.pick(self._issuers.names)
        text = f"{dice.pick(wordings.BACKGROUNDS)} {self._announcement(article, override)}"
        body = f"Hello,\n\n{text}\n\n{sender.split()[0]}"
        self._book.meanings[body], time = override, dice.moment(TODAY, day, day)
        self._world.put(
            "email",
            correspondent=address_of(sender),
            subject=dice.pick(wordings.TITLES),
            body=body,
            **received_at(time),
        )


def _targets(article: Amendable) -> dict[str, list[Target]]:
    by_place: dict[str, list[Target]] = {}
    for target, place in article.places.items():
        by_place.setdefault(place, []).append(target)
    return by_place
