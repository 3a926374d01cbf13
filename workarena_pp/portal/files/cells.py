"""What a spreadsheet's cell means for a field. Where it could mean two things, the reader says so."""

import re
from datetime import date
from typing import Literal

from workarena_pp.portal.clock import MONTHS
from workarena_pp.portal.schema import Field, InvalidValue, Kind

DateOrder = Literal["Day first", "Month first"] | None
DATE_ORDERS: tuple[DateOrder, ...] = ("Day first", "Month first")
FLAGS = dict.fromkeys(("yes", "y", "true", "1"), "Yes") | dict.fromkeys(("no", "n", "false", "0"), "No")
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|SPILL|DIV/0)!|#{2,})")
SCIENTIFIC = re.compile(r"[0-9][.,][0-9]+E\+[0-9]{1,2}")
TIME_OF_DAY = re.compile(r"[ T][0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?( ?[AP]M|Z)?$", re.IGNORECASE)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.IGNORECASE)
MONTH_NUMBERS = {name[:length].lower(): at for at, name in enumerate(MONTHS, 1) for length in (3, 4, 9)}
LAST_SHORT_YEAR = 68
"""Two digits up to this are a year after 2000, as in POSIX."""


def read_cell(field: Field, text: str, order: DateOrder = None) -> str:
    """The cell as it would be typed into the field's form."""
    text = " ".join(text.split())
    if SPREADSHEET_ERROR.fullmatch(text):
        raise InvalidValue(f'{field.label} holds the spreadsheet error "{text}".')
    if field.kind is Kind.TEXT and SCIENTIFIC.fullmatch(text):
        raise InvalidValue(f'{field.label} "{text}" was rounded by a spreadsheet. Enter all of its digits.')
    match field.kind:
        case Kind.DATE:
            return _read_date(field, text, order).isoformat()
        case Kind.CHOICE:
            return next((choice for choice in field.choices if choice.lower() == text.lower()), text)
        case Kind.BOOLEAN:
            return FLAGS.get(text.lower(), text)
        case Kind.INTEGER if SCIENTIFIC.fullmatch(text):
            return f"{float(text.replace(',', '.')):.15g}"
        case Kind.INTEGER:
            return re.sub(r"[.,]00?$", "", text)
    return text


def _read_date(field: Field, text: str, order: DateOrder) -> date:
    bare = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", WEEKDAY.sub("", TIME_OF_DAY.sub("", text)).lower())
    if compact := re.fullmatch(r"([0-9]{4})([0-9]{2})([0-9]{2})", bare):
        bare = " ".join(compact.groups())
    readings = sorted(
        {day for parts in _readings(re.findall(r"[^-/., ]+", bare), order) if (day := _day(*parts))}
    )
    if len(readings) == 1:
        return readings[0]
    if readings:
        meanings = " or ".join(f"{MONTHS[each.month - 1]} {each.day}, {each.year}" for each in readings)
        raise InvalidValue(f'{field.label} "{text}" could be {meanings}. Write it as YYYY-MM-DD.')
    read_as = f" when read {order.lower()}" if order else ""
    raise InvalidValue(f'{field.label} "{text}" is not a date{read_as}. Write it as YYYY-MM-DD.')


def _readings(parts: list[str], order: DateOrder) -> list[tuple[str, str, str]]:
    """Each year, month and day that the parts could be."""
    if len(parts) != 3:
        return []
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        return [(first, second, third)]
    day_first, month_first = (third, second, first), (third, first, second)
    if first in MONTH_NUMBERS or second in MONTH_NUMBERS:
        return [day_first, month_first]
    if order:
        return [day_first if order == "Day first" else month_first]
    return [day_first, month_first, *([(first, second, third)] if len(first) == 2 else [])]


def _day(year: str, month: str, day: str) -> date | None:
    month = str(MONTH_NUMBERS.get(month, month))
    if not re.fullmatch(r"([0-9]{2}|[12][0-9]{3}) [0-9]{1,2} [0-9]{1,2}", f"{year} {month} {day}"):
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) <= LAST_SHORT_YEAR else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None
