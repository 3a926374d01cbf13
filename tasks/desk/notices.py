"""The notices, mail and waivers that override a handbook, and the many that don't."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.words import DEPARTMENTS, LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Value
from workarena_pp.portal.store import FIRST_ID, Row
from workarena_pp.portal.tables.desk import NOTICE
from workarena_pp.portal.tables.organization import REGIONS
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.runbooks.handbook import EVERYONE, Amendable, Handbook, Override, Standing
from workarena_pp.tasks.runbooks.parameters import Term
from workarena_pp.tasks.runbooks.part import spell
from workarena_pp.tasks.runbooks.runbook import Target
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.world import World

MOST_PER_ARTICLE = 16
"""Of notices that have not run out. The rest of an article's share have."""
DAYS = [str(TODAY + timedelta(days=offset)) for offset in (*range(400), *range(-800, 0))]
"""Each day's text, by its distance from today."""


def another_value(dice: Dice, target: Target, *besides: Any) -> Any:
    if not isinstance(target, Term):
        return False
    others = [each for each in target.options if each != target.value]
    return dice.pick([each for each in others if each not in besides] or others or [target.value])


def ruling(dice: Dice, article: Amendable, override: Override) -> str:
    """A clause that says what is overridden, such as "step 3 of HB-120 is left out"."""
    target = override.target
    place = f"{article.places[target]} of {article.number}"
    if not isinstance(target, Term):
        return dice.pick(wordings.SUSPENSIONS).format(place=place)
    return dice.pick(wordings.REPLACEMENTS).format(
        place=place, label=target.label, value=spell(override.value, target.type)
    )


def issue_notices(world: World, book: Handbook, count: int) -> None:
    articles: list[Amendable] = [*book.procedures.values(), *book.schedules.values()]
    dice, share = world.dice, -(-count // len(articles))
    leads = {
        name: world.store.named("user", name)[0] for people in world.staff.values() for name in people[:5]
    }
    ids, issuers = iter(dice.shuffled(range(FIRST_ID, FIRST_ID + share * len(articles)))), list(leads)
    rows, entries = [], []
    for article in articles:
        live = min(share, dice.between(MOST_PER_ARTICLE // 2, MOST_PER_ARTICLE))
        # No two start on one day, so the later one is never in doubt.
        starts = dice.sample(range(-120, -4), live + 2)
        for at in range(share):
            id, issuer = next(ids), dice.pick(issuers)
            if at >= live:
                end = -dice.between(1, 500)
                start = end - dice.between(20, 200)
            else:
                start, end = starts[at] if dice.chance(0.88) else dice.between(1, 30), dice.between(0, 200)
            override = _override(dice, article) if dice.chance(0.6 if at < live else 0.2) else None
            text = _text(dice, book, article, override)
            rows.append(
                (id, _row(dice, id, article, text, (start, end), issuer) | {"issued_by": leads[issuer]})
            )
            if override and at < live and start < 0:
                entries += [(id, *each) for each in _aftermath(dice, book, override, issuer, issuers, start)]
        if book.owners_may_mail and article.places and dice.chance(0.5):
            _mail(world, book, article, TODAY + timedelta(days=starts[-1]), issuers)
    world.store.load("notice", rows)
    world.add_entries([(f"notice/{id}", time, author, text) for id, time, author, text in entries])


def stage_waiver(scene: Scene, article: Amendable) -> None:
    """Gives the person concerned a waiver, which half of the time fails in one way."""
    dice, person = scene.dice, scene.person()
    override = _override(dice, article)
    if override is None:
        return
    flaw = dice.pick(("state", "expired", "revoked", "revoked")) if dice.chance(0.5) else ""
    text = dice.pick(wordings.WAIVERS).format(ruling=ruling(dice, article, override))
    scene.book.meanings[text], decider = override, scene.someone(is_lead=True)
    waiver = scene.add(
        "waiver",
        person=person,
        article=article.number,
        state=dice.phrase("Requested", "Refused") if flaw == "state" else "Granted",
        valid_until=dice.day(TODAY, *((-20, -1) if flaw == "expired" else (0, 120))),
        decided_by=decider,
        text=text,
    )
    if flaw == "revoked" or dice.chance(0.3):
        author = decider if flaw == "revoked" else scene.someone()
        scene.note(waiver, author, dice.pick(wordings.WITHDRAWALS), Standing(stands=False), days_ago=(2, 30))


def _override(dice: Dice, article: Amendable) -> Override | None:
    terms = [each for each in article.places if isinstance(each, Term)]
    targets = terms if terms and dice.chance(0.75) else list(article.places)
    return Override(target := dice.pick(targets), another_value(dice, target)) if targets else None


def _text(dice: Dice, book: Handbook, article: Amendable, override: Override | None) -> str:
    if override:
        point = f"{dice.pick(wordings.LEAD_INS)} {ruling(dice, article, override)}."
    else:
        place = dice.pick(list(article.places.values()) or ["the opening"])
        point = dice.pick(wordings.REMINDERS).format(place=f"{place} of {article.number}")
    text = f"{dice.pick(wordings.BACKGROUNDS)} {point} {dice.pick(wordings.CLOSINGS)}"
    if override:
        book.meanings[text] = override
    return text


def _row(dice: Dice, id: int, article: Amendable, text: str, days: tuple[int, int], issuer: str) -> Row:
    region = getattr(article, "region", "")
    sites = [site for site, (_, each) in LOCATIONS.items() if region in ("", each)]
    scopes = dice.pick(([EVERYONE], [region] if region else REGIONS, sites, sites, DEPARTMENTS, DEPARTMENTS))
    issued = f"{DAYS[min(days[0], -1) - 3]} 09:00"
    row: dict[str, Value] = {
        "number": NOTICE.number(id),
        "title": dice.pick(wordings.TITLES),
        "article": article.number,
        "applies_to": dice.pick(scopes),
        "effective_from": DAYS[days[0]],
        "effective_until": DAYS[days[1]],
        "text": text,
    }
    return row | {"created": issued, "created_by": issuer, "updated": issued, "updated_by": issuer}


def _aftermath(
    dice: Dice, book: Handbook, override: Override, issuer: str, others: list[str], start: int
) -> Iterator[tuple[str, str, str]]:
    """The time, author and text of the entries that bear on a notice, or seem to."""
    target, count = override.target, dice.pick((0, 1, 1, 1, 2, 2))
    is_withdrawn = False
    for day in sorted(dice.sample(range(start, 0), count)):
        author = issuer if dice.chance(0.7) else dice.pick(others)
        kind = (
            "reinstated" if is_withdrawn else dice.phrase("withdrawn", "withdrawn", "corrected", "exempted")
        )
        if kind == "corrected" and isinstance(target, Term):
            value = another_value(dice, target, override.value)
            text, said = (
                dice.pick(wordings.CORRECTIONS).format(spell(value, target.type)),
                Standing(value=value),
            )
        elif kind == "exempted":
            site = dice.pick(list(LOCATIONS))
            text, said = dice.pick(wordings.EXEMPTIONS).format(site), Standing(exempt=site)
        else:
            is_withdrawn = kind != "reinstated"
            text = dice.pick(wordings.WITHDRAWALS if is_withdrawn else wordings.REINSTATEMENTS)
            said = Standing(stands=not is_withdrawn)
        book.meanings[text] = said
        yield f"{DAYS[day]} {dice.between(10, 17)}:{dice.pick(('00', '15', '30', '45'))}", author, text


def _mail(world: World, book: Handbook, article: Amendable, day: date, others: list[str]) -> None:
    dice, override = world.dice, _override(world.dice, article)
    assert override
    sender = article.owner if dice.chance(0.5) else dice.pick(others)
    point = f"{dice.pick(wordings.LEAD_INS)} {ruling(dice, article, override)}."
    body = f"Hello,\n\n{dice.pick(wordings.BACKGROUNDS)} {point}\n\n{sender.split()[0]}"
    book.meanings[body], time = override, dice.moment(day, 0, 0)
    given = {
        "folder": "Inbox",
        "kind": "New",
        "original": None,
        "time": time,
        "created": time,
        "updated": time,
    }
    world.add(
        "email", correspondent=address_of(sender), subject=dice.pick(wordings.TITLES), body=body, **given
    )
