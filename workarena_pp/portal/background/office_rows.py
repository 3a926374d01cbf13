"""What makes a row of an office table plausible, for the background and for tasks alike."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background import office_words as words
from workarena_pp.portal.background.words import FIRST_NAMES, LAST_NAMES
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Values

TRAFFIC_DAYS = 90


def address_of(name: str) -> str:
    return f"{name.lower().replace(' ', '.')}@norvale.example"


def customer_address(dice: Dice, name: str) -> str:
    return f"{name.lower().replace(' ', '.')}@{dice.pick(words.CUSTOMER_DOMAINS)}.example"


def phone(dice: Dice) -> str:
    return f"+1 {dice.between(201, 989)} 555 01{dice.code('##')}"


def first_name_in(address: str) -> str:
    return address.split(".")[0].capitalize()


def working_days(earliest: int, latest: int) -> list[date]:
    """The weekdays from `earliest` to `latest` days after today."""
    days = (TODAY + timedelta(days=offset) for offset in range(earliest, latest + 1))
    return [day for day in days if day.weekday() < 5]


def received_at(moment: datetime) -> Values:
    """The cells of a new message that came into the inbox then."""
    times = dict.fromkeys(("time", "created", "updated"), moment)
    return {"folder": "Inbox", "kind": "New", "original": None, **times}


def _message(dice: Dice, row: Values) -> Values:
    address = row.get("correspondent") or address_of(dice.pick(words.EVERYONE))
    subject = row.get("subject") or dice.pick(tuple(words.TOPICS))
    name, matter = first_name_in(address), words.TOPICS.get(subject, "This")
    news = f"{matter} {dice.pick(words.NEWS)}. {dice.pick(words.SIGN_OFFS)}"
    return {
        "correspondent": address,
        "subject": subject,
        "time": datetime.combine(dice.pick(_MAIL_DAYS), time(dice.between(8, 17), dice.between(0, 59))),
        "kind": "New",
        "original": None,
        "body": f"Hello,\n\n{news}\n\n{name}" if row["folder"] == "Inbox" else f"Hello {name},\n\n{news}",
    }


def _event(dice: Dice, row: Values) -> Values:
    return {"title": dice.pick(words.MEETING_TITLES)}


def _project_task(dice: Dice, row: Values) -> Values:
    earliest, latest = (-60, 5) if row["stage"] == "Done" else (-8, 45)
    return {
        "name": f"{dice.pick(words.TASK_VERBS)} {dice.pick(words.TASK_OBJECTS[row['board']])}",
        "assignee": dice.pick(words.COLLEAGUES["Product"]),
        "due_date": dice.day(TODAY, earliest, latest),
    }


def _customer(dice: Dice, row: Values) -> Values:
    name = row.get("name") or f"{dice.pick(FIRST_NAMES)} {dice.pick(LAST_NAMES)}"
    return {
        "name": name,
        "email": customer_address(dice, name),
        "phone": phone(dice),
        "owner": dice.pick(words.COLLEAGUES["Sales"]),
        "last_contact": dice.day(TODAY, -70, -1),
        "follow_up_date": None if row["status"] in ("Won", "Lost") else dice.day(TODAY, 1, 30),
        "notes": dice.maybe(words.CUSTOMER_NOTES, 0.4),
    }


def _visit(dice: Dice, row: Values) -> Values:
    views = dice.between(3, 14) if row["engaged"] else dice.between(1, 3)
    return {
        "date": dice.day(TODAY, -TRAFFIC_DAYS, -1),
        "page_views": views,
        "seconds": views * dice.between(8, 45),
    }


_MAIL_DAYS = working_days(-60, -1)
OFFICE_DETAILS: dict[str, Callable[[Dice, Values], Values]] = {
    "email": _message,
    "event": _event,
    "project_task": _project_task,
    "customer": _customer,
    "visit": _visit,
}
