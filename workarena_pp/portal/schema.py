"""The types that the data dictionary is written in, and how each kind of value is read and shown."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from functools import cached_property
from typing import Any

Value = str | int | float | bool | None
Values = dict[str, Any]
"""A record's fields as a person would give them, with references by name."""
DELETED = "(deleted record)"


class Kind(str, Enum):
    TEXT = "text"
    LONG_TEXT = "long_text"
    CHOICE = "choice"
    REFERENCE = "reference"
    BOOLEAN = "boolean"
    DATE = "date"
    DATETIME = "datetime"
    INTEGER = "integer"
    MONEY = "money"


class InvalidValue(ValueError):
    """A value that its field cannot hold. The message is for the person who typed it."""


MAX_LENGTH = {Kind.LONG_TEXT: 8000}
MAX_LINE_LENGTH = 200
LONGEST_NAME = 2 * MAX_LINE_LENGTH + 1
"""The length of a person's name whose first and last part each fill a line."""
DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
DATETIME_FORMATS = tuple(
    f"{day}{gap}{time}" for day in DATE_FORMATS for gap in " T" for time in ("%H:%M", "%H:%M:00")
)
PLAIN_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( (?:[01][0-9]|2[0-3]):[0-9]{2}(?::00)?)?")
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
AMOUNT = re.compile(r"-?([0-9]{1,3}(,[0-9]{3})+|[0-9]+)(\.[0-9]{1,2})?")


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind = Kind.TEXT
    choices: tuple[str, ...] = ()
    target: str = ""
    """The table that a reference points into."""
    depends_on: str = ""
    choices_by_parent: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    default: Value = None
    mandatory: bool = False
    unique: bool = False
    pattern: str = ""
    bounds: tuple[int, int] = (0, 100_000_000)
    max_length: int = 0
    """The longest text allowed. 0 stands for the kind's usual limit."""
    read_only: bool = False
    action: str = ""
    """The button that sets this field, which the form then only displays."""
    bookkeeping: bool = False
    """Whether the store sets the field itself, so that a change to it is no side effect."""
    derive: Callable[[Mapping[str, Value]], Value] | None = None
    tab: str = ""

    @property
    def automatic(self) -> bool:
        return self.bookkeeping or self.derive is not None

    @property
    def editable(self) -> bool:
        return not (self.automatic or self.read_only or self.action)

    @property
    def starred(self) -> bool:
        """Marked as mandatory on the form, which cannot be saved until someone fills it in."""
        return self.mandatory and self.default is None

    @property
    def initial(self) -> Value:
        """What a new record holds."""
        return bool(self.default) if self.kind is Kind.BOOLEAN else self.default

    def __hash__(self) -> int:
        return hash(self.name)

    def parse(self, given: object) -> Value:
        """The stored form of typed text or of a Python value. References stay names."""
        text = self._clean("" if given is None else str(given))
        if self.kind is Kind.BOOLEAN:
            if text.lower() not in ("", "yes", "no", "true", "false"):
                raise InvalidValue(f"{self.label} must be Yes or No.")
            return text.lower() in ("yes", "true")
        if not text:
            return None
        match self.kind:
            case Kind.CHOICE if text not in self.choices:
                raise InvalidValue(f'"{text}" is not a choice for {self.label}.')
            case Kind.DATE:
                return self._parse_time(text, DATE_FORMATS, "YYYY-MM-DD").date().isoformat()
            case Kind.DATETIME:
                return self._parse_time(text, DATETIME_FORMATS, "YYYY-MM-DD HH:MM").isoformat(" ", "minutes")
            case Kind.INTEGER | Kind.MONEY:
                return self._parse_number(text)
        return text

    def show(self, value: Value) -> str:
        """The text on a page, which `parse` reads back."""
        if self.kind is Kind.BOOLEAN:
            return "Yes" if value else "No"
        if value is None:
            return ""
        return f"${value:,.2f}" if self.kind is Kind.MONEY else str(value)

    def _clean(self, text: str) -> str:
        limit = self.max_length or MAX_LENGTH.get(self.kind, MAX_LINE_LENGTH)
        if len(text) > limit:
            raise InvalidValue(f"{self.label} may hold {limit:,} characters at most.")
        if CONTROL_CHARACTERS.search(text):
            raise InvalidValue(f"{self.label} contains a control character.")
        if self.kind is Kind.LONG_TEXT:
            return "\n".join(line.rstrip() for line in text.strip().splitlines())
        return " ".join(text.split())

    def _parse_time(self, text: str, formats: tuple[str, ...], hint: str) -> datetime:
        # Stored values come back in this form, and strptime takes twenty times as long over it.
        if (plain := PLAIN_TIME.fullmatch(text)) and bool(plain[1]) == (formats is DATETIME_FORMATS):
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        for layout in formats:
            try:
                return datetime.strptime(text, layout)
            except ValueError:
                continue
        raise InvalidValue(f'{self.label} must be a real date, written {hint}; "{text}" is not.')

    def _parse_number(self, text: str) -> int | float:
        digits = text.removeprefix("$").strip() if self.kind is Kind.MONEY else text
        if not AMOUNT.fullmatch(digits):
            raise InvalidValue(f'{self.label} must be a number such as 1200; "{text}" is not.')
        number = float(digits.replace(",", ""))
        low, high = self.bounds
        if not low <= number <= high:
            raise InvalidValue(f"{self.label} must be between {low:,} and {high:,}.")
        if self.kind is Kind.MONEY:
            return number
        if not number.is_integer():
            raise InvalidValue(f"{self.label} must be a whole number.")
        return int(number)


@dataclass(frozen=True)
class Table:
    name: str
    singular: str
    plural: str
    fields: tuple[Field, ...]
    """The fields, of which the first names a record wherever it is referred to."""
    columns: tuple[str, ...]
    """The fields that the list shows and its search box searches."""
    prefix: str = ""
    """What the records' numbers start with, where the store numbers them."""
    creatable: bool = True
    deletable: bool = True
    chooser: str = ""
    """A choice that is made on a page of its own before a new record's form opens."""
    ordered: tuple[tuple[str, str], ...] = ()
    """Pairs of dates of which the second may not come before the first."""
    void_when: tuple[str, str] | None = None
    """The field and value that withdraw a record which cannot be deleted."""
    scratch: bool = False
    """Whether the table holds working material, such as saved files, so that no write to it is a change."""

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {each.name: each for each in self.fields}

    @cached_property
    def tabs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.tab for each in self.fields if each.tab))

    @property
    def column_fields(self) -> list[Field]:
        return [self[name] for name in self.columns]

    @cached_property
    def key(self) -> Field:
        return self.fields[0]

    def number(self, id: int) -> str:
        return f"{self.prefix}{id:07d}"

    def __getitem__(self, name: str) -> Field:
        if name not in self.by_name:
            raise KeyError(f"{self.plural} have no field {name!r}; they have {', '.join(self.by_name)}.")
        return self.by_name[name]


@dataclass(frozen=True, eq=False)
class Record(Mapping[str, Any]):
    """A row as it stood when it was read, with references as the names of their targets."""

    table: Table = field(repr=False)
    id: int
    cells: Mapping[str, Value] = field(repr=False)

    @property
    def name(self) -> str:
        return str(self.cells[self.table.key.name])

    @property
    def table_and_id(self) -> tuple[str, int]:
        return self.table.name, self.id

    def show(self, name: str) -> str:
        return self.table[name].show(self.cells[name])

    def __getitem__(self, name: str) -> Any:
        return self.cells[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        return self.name
