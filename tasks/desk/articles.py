"""A handbook as articles."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice

from workarena_pp.common.dice import Dice
from workarena_pp.knowledge_base.editions import write_articles
from workarena_pp.knowledge_base.pages import FOLDER, load_page
from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.library import Article
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.tables.organization import REGIONS
from workarena_pp.tasks.desk.dial import Setting
from workarena_pp.tasks.desk.overriding import ruling
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.runbooks import handbook
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.handbook import Amendable, Handbook, Procedure, Schedule, link_to
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import listed
from workarena_pp.tasks.runbooks.parts import allocating, checking, computing, precedent, statements
from workarena_pp.tasks.runbooks.runbook import Runbook

CATEGORY = "Desk handbook"
GENERAL = {
    "records": (handbook.RECORDS, "set"),
    "approvals": (handbook.APPROVALS, "authority"),
    "exceptions": (handbook.EXCEPTIONS, "exception"),
    "asking": (handbook.ASKING, "ask"),
    "notices": (handbook.NOTICES, "amendment"),
    "news": (handbook.NEWS, "planted"),
    "save-rules": (handbook.SAVE_RULES, "cascade"),
    "statements": (handbook.STATEMENTS, "messy"),
    "precedent": (handbook.PRECEDENT, "precedent"),
    "sharing": (handbook.SHARING, "scarcity"),
    "working-days": (handbook.WORKING_DAYS, ""),
}
"""Each page's title, and the mechanism without which a handbook lacks it."""
DEFINED_IN = {
    checking.MayAsk: handbook.APPROVALS,
    checking.NeedsApproval: handbook.APPROVALS,
    computing.WorkingDaysAfter: handbook.WORKING_DAYS,
    statements.CardSpend: handbook.STATEMENTS,
    statements.Settled: handbook.STATEMENTS,
    precedent.AsBefore: handbook.PRECEDENT,
    allocating.Allocate: handbook.SHARING,
}
LEAST_WORDS = 20_000
"""The least size of a handbook that notices can change, which retired editions pad out."""
Text = tuple[str, str, str, str]
"""A number, a title, a summary and a body."""


def reserve_numbers(book: Handbook) -> None:
    for title in (*(title for title, _ in GENERAL.values()), *map(handbook.site_guide, LOCATIONS)):
        book.number(title)


def write_handbook(seed: int, book: Handbook, themes: Sequence[Theme], setting: Setting) -> list[Article]:
    """The handbook's articles, and the company's other ones, which bear on no ticket."""
    dice, by_name = Dice("handbook", seed), {theme.name: theme for theme in themes}
    texts = [
        *_general(book, by_name),
        *(_procedure(book, each, by_name[each.theme]) for each in book.procedures.values()),
        *(_schedule(each) for each in book.schedules.values()),
        *(_site_guide(dice, book, site) for site in book.local_rules),
    ]
    retired = _retired(dice, book, by_name, setting, taken={number for number, *_ in texts})
    texts += islice(retired, len(book.procedures) * setting.regional)
    missing = LEAST_WORDS * ("amendment" in book.mechanisms) - sum(len(body.split()) for *_, body in texts)
    while missing > 0:
        texts.append(next(retired))
        missing -= len(texts[-1][-1].split())
    return [
        *(
            Article(
                number, title, CATEGORY, summary, body.strip(), str(dice.day(TODAY, -400, -130)), region=""
            )
            for number, title, summary, body in texts
        ),
        *write_articles(seed, []),
    ]


def _general(book: Handbook, themes: dict[str, Theme]) -> Iterator[Text]:
    lagging: dict[str, list[str]] = {}
    for table, name in book.lagging:
        lagging.setdefault(table, []).append(TABLES[table][name].label)
    editions: dict[Theme, dict[str, str]] = {}
    for (theme, region), procedure in book.procedures.items():
        editions.setdefault(themes[theme], {})[region] = link_to(procedure.number)
    values = {
        "book": book,
        "link": {name.replace("-", "_"): book.link(title) for name, (title, _) in GENERAL.items()},
        "editions": sorted(editions.items(), key=lambda each: each[0].title),
        "regional": any(region for _, region in book.procedures),
        "sites": {region: [site for site, at in LOCATIONS.items() if at[1] == region] for region in REGIONS},
        "guides": {site: book.link(handbook.site_guide(site)) for site in LOCATIONS},
        "lagging": [
            (TABLES[table].plural, listed(names), STEWARDS[table]) for table, names in lagging.items()
        ],
        "precedence": [each for each in book.precedence if handbook.mechanism_of(each) in book.mechanisms],
    }
    for name, (title, mechanism) in {"start": ("", ""), **GENERAL}.items():
        if mechanism in ("", *book.mechanisms):
            page = load_page(FOLDER / "desk" / f"{name}.md")
            number = book.number(title) if title else handbook.START
            yield number, page.title, page.summary, page.render(values)


def _procedure(
    book: Handbook, procedure: Procedure, theme: Theme, number: str = "", warning: str = ""
) -> Text:
    where = f" This edition is for people based in {procedure.region}." if procedure.region else ""
    body = (
        f"{warning}This procedure covers {theme.covers}. The person concerned is {theme.person or 'the requester'}."
        f"{where}{_inputs(procedure.runbook, theme)}\n\n"
        f"{procedure.runbook.text}\n\n{_definitions(book, procedure.runbook)}{_owner(procedure)}"
    )
    return number or procedure.number, theme.title, "A procedure of the service desk.", body


def _inputs(runbook: Runbook, theme: Theme) -> str:
    parts = (part for each in (*runbook.actions, *runbook.circumstances) for part in each.walk())
    nouns = dict.fromkeys(
        filter(None, [theme.person, *(each.noun for each in parts if isinstance(each, Given))])
    )
    return f" The ticket's description gives {listed(list(nouns))}." if nouns else ""


def _definitions(book: Handbook, runbook: Runbook) -> str:
    titles = dict.fromkeys(DEFINED_IN[type(part)] for part in runbook.parts if type(part) in DEFINED_IN)
    links = [f'"{title}" ({book.link(title)})' for title in titles]
    return f"The terms used here are defined in {listed(links)}. " if links else ""


def _owner(article: Amendable) -> str:
    return f"Owner of this article: {article.owner} ({address_of(article.owner)})."


def _schedule(schedule: Schedule) -> Text:
    rows = "\n".join(f"| {key} | {term.words.strip(chr(34))} |" for key, term in schedule.rows.items())
    rounding = "\n\nMultiply each amount by its rate, and round it to the cent. USD needs no conversion."
    body = f"| {' | '.join(schedule.headings)} |\n|---|---|\n{rows}{rounding * (schedule.title == handbook.RATES)}"
    summary = "A schedule that procedures refer to."
    return schedule.number, schedule.title, summary, f"{body}\n\n{_owner(schedule)}"


def _site_guide(dice: Dice, book: Handbook, site: str) -> Text:
    rules = []
    for rule in book.local_rules[site]:
        clause = ruling(dice, book.articles[rule.override.target], rule.override)
        rules.append(
            f"Where {rule.condition.words}, {clause}." if rule.condition else f"At this site, {clause}."
        )
    page, title = load_page(FOLDER / "desk" / "site-guide.md"), handbook.site_guide(site)
    values = {
        "site": site,
        "rules": dice.shuffled(rules),
        "floor": dice.between(1, 4),
        "closes": dice.between(16, 18),
    }
    return book.number(title), title, page.summary, page.render(values)


def _retired(
    dice: Dice, book: Handbook, themes: dict[str, Theme], setting: Setting, taken: Collection[str]
) -> Iterator[Text]:
    """Yields retired editions without end, which are numbered and titled like the current ones."""
    numbers = (each for each in handbook.article_numbers(dice) if each not in taken)
    spare = replace(book, free_numbers=numbers, articles={})
    spare.schedules, spare.numbers, spare.draw_owner = dict(book.schedules), dict(book.numbers), str
    for current in cycle(book.procedures.values()):
        theme = themes[current.theme]
        runbook = theme.runbook(Draft(dice, spare, extras=setting.extras, nesting=setting.nesting))
        warning = f"This edition is retired. {link_to(current.number)} has replaced it.\n\n"
        yield _procedure(spare, replace(current, runbook=runbook), theme, next(spare.free_numbers), warning)
