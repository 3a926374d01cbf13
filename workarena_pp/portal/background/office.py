"""The rows that office episodes have on top of the company's."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import product

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background import office_words as words
from workarena_pp.portal.background.ledger import ledger_contents
from workarena_pp.portal.background.office_rows import address_of, working_days
from workarena_pp.portal.background.words import FIRST_NAMES, LAST_NAMES
from workarena_pp.portal.clock import NOW
from workarena_pp.portal.schema import Values

MEETINGS, MESSAGES, PROJECT_TASKS, CUSTOMERS, VISITS = 300, 500, 300, 200, 1000


def office_contents(dice: Dice) -> Iterator[tuple[str, Sequence[Values]]]:
    """Each table after those it refers to, with the values that are not left to chance."""
    colleagues = [
        {
            "name": name,
            "email": address_of(name),
            "team": team,
            "job_title": dice.pick(words.JOB_TITLES[team]),
        }
        for team, names in words.COLLEAGUES.items()
        for name in names
    ]
    yield "colleague", colleagues
    yield "email", [{"folder": "Inbox" if dice.chance(0.75) else "Sent"} for _ in range(MESSAGES)]
    yield "event", dice.sample(_meetings(dice), MEETINGS)
    yield "project_task", [{}] * PROJECT_TASKS
    people = dice.sample(product(FIRST_NAMES, LAST_NAMES), CUSTOMERS)
    yield "customer", [{"name": " ".join(name)} for name in people]
    yield "visit", [{"engaged": dice.chance(0.5)} for _ in range(VISITS)]
    yield from ledger_contents()


def _meetings(dice: Dice) -> Iterator[Values]:
    """More meetings than are needed, all in working hours and none overlapping."""
    for day in working_days(-84, 36):
        start = datetime.combine(day, time(9)) + timedelta(minutes=dice.between(0, 60, 30))
        while True:
            minutes = dice.pick((30, 30, 60, 60, 90, 120))
            end = start + timedelta(minutes=minutes)
            if end > datetime.combine(day, time(18)):
                break
            if start != NOW:
                yield {"start": start, "minutes": minutes}
            start = end + timedelta(minutes=dice.between(0, 60, 30))
