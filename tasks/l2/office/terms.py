"""How requests speak of time, and the definitions that they come with."""

from datetime import date, timedelta

from workarena_pp.portal.clock import NOW, TODAY, WEEKDAYS


def days_ago(days: int) -> date:
    return TODAY - timedelta(days=days)


def days_ahead(days: int) -> date:
    return TODAY + timedelta(days=days)


def spoken(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]}, {day}"


def last_days(days: object) -> str:
    return f"The last {days} days are the {days} whole days that end with yesterday."


def reckoning(days: int) -> str:
    """The oracle's thought before it uses such a period."""
    return f"The last {days} days run from {days_ago(days)} to {YESTERDAY}."


YESTERDAY, TOMORROW = days_ago(1), days_ahead(1)
CLOCK = f"It is now {NOW:%H:%M} on {spoken(TODAY)}."
CANCEL = "To cancel a meeting, delete it from the calendar; nobody has to be told."
FREE = (
    "A slot is free if it lies between 09:00 and 18:00 and overlaps no meeting in the calendar; "
    "it may begin just as one ends, or end just as one begins."
)
OVERDUE = 'A task is overdue if its due date is before today and its stage is not "Done".'
UNFINISHED = 'A task is unfinished if its stage is not "Done".'
VERBATIM = "Use the quoted text as it stands, with no greeting or signature added."
