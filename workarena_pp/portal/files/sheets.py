"""CSV as spreadsheets save it, and as they can safely open it."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

SEPARATORS = ",;\t|"
FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r", "\n")
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
SAMPLE_CHARACTERS = 20_000


class UnreadableFile(ValueError):
    """Worded for the person who chose the file."""


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet would number it."""
    cells: tuple[str, ...]
    """Without the empty ones at the end."""


def decode(content: bytes) -> str:
    if content.startswith(WORKBOOK_MARKS):
        raise UnreadableFile("This is a workbook or an archive. Save the sheet as CSV and choose that file.")
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            # DOS programs end a file with Ctrl-Z.
            return text.removeprefix("\ufeff").removesuffix("\x1a")
    raise UnreadableFile('This file cannot be read as text. Save the sheet as "CSV UTF-8".')


def read_rows(content: bytes) -> list[Row]:
    """The rows that hold anything."""
    text = decode(content)
    if declared := re.match(r'"?sep=(.)"?(\r\n|\r|\n)', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(text[:SAMPLE_CHARACTERS], each))
    rows, number = [], 0
    try:
        for number, cells in enumerate(_reader(text, separator, strict=True), 1):
            tidy = [_tidy(cell) for cell in cells]
            while tidy and not tidy[-1]:
                tidy.pop()
            if tidy:
                rows.append(Row(number, tuple(tidy)))
    except csv.Error as error:
        raise UnreadableFile(
            f"Row {number + 1} cannot be read: a quotation mark is not closed, or a cell is far too long."
        ) from error
    return rows


def write_rows(rows: Iterable[Sequence[str | int | Decimal]]) -> bytes:
    """With a byte-order mark, without which Excel does not take the file for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_MARKS) else text


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell.translate(INVISIBLE)).strip()
    # The two ways of making a spreadsheet keep a cell as text.
    if quoted := re.fullmatch(r'="([^"]*)"', text):
        return quoted[1]
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(FORMULA_MARKS) else text


def _encodings(content: bytes) -> tuple[str, ...]:
    for marks, encoding in BYTE_ORDER_MARKS:
        if content.startswith(marks):
            return (encoding,)
    if b"\x00" in content[:2]:
        return ("utf-16-le" if content[0] else "utf-16-be",)
    return "utf-8", "cp1252"


def _reader(text: str, separator: str, *, strict: bool) -> Iterable[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )


def _fit(sample: str, separator: str) -> int:
    """How many separators stand in rows of one width. `csv.Sniffer` is misled by titles above the table."""
    widths = Counter(len(cells) for cells in _reader(sample, separator, strict=False))
    return max(((width - 1) * count for width, count in widths.items()), default=0)
