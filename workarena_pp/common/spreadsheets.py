"""CSV as spreadsheets save it, and as they can safely open it."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import charset_normalizer

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "utf_32"]
# Text that has apostrophes already gets one more, so that it reads back as it was.
FORMULA = re.compile(r"'*([\t\r\n]|\s*[=+@-])")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
SAMPLE_CHARACTERS = 20_000


class UnreadableFile(ValueError):
    """A file cannot be read. The message is for the person who chose it."""


@dataclass(frozen=True)
class Row:
    number: int
    """The row's number in a spreadsheet."""
    cells: tuple[str, ...]
    """The cells, less the empty ones at the end."""
    line: int
    """The number of the line on which the row ends in a text editor."""


def decode(content: bytes) -> str:
    if content.startswith(WORKBOOK_MARKS):
        raise UnreadableFile("This is a workbook or an archive. Save it as CSV and choose that file.")
    encodings = ENCODINGS if content.startswith(BYTE_ORDER_MARKS) else [*ENCODINGS, "cp1252"]
    # Names do not look like prose, so the library is given no sample to judge: the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()
    # DOS programs end a file with Ctrl-Z.
    if match is None or "\0" in (text := str(match).removeprefix("\ufeff").rstrip("\x1a\0")):
        raise UnreadableFile('This file cannot be read as text. Save the sheet as "CSV UTF-8".')
    return text


def read_rows(content: bytes, is_header: Callable[[list[str]], object] = bool) -> list[Row]:
    """The rows that hold anything. A separator that gives a row which `is_header` is preferred."""
    text = decode(content)
    if declared := re.match(r'"?sep=([^"\r\n])"?(\r\n|\r|\n)', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(text[:SAMPLE_CHARACTERS], each, is_header))
    reader = _reader(text, separator, strict=True)
    rows, number = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            tidy = [_tidy(cell) for cell in cells]
            while tidy and not tidy[-1]:
                tidy.pop()
            if tidy:
                rows.append(Row(number, tuple(tidy), line=reader.line_num + bool(declared)))
    except csv.Error as error:
        raise UnreadableFile(
            f"Row {number + 1} cannot be read: a quotation mark is not closed, or a cell is far too long."
        ) from error
    return rows


def write_rows(rows: Iterable[Iterable[object]], encoding: str = "utf-8-sig") -> bytes:
    """The rows as CSV. The default encoding has the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode(encoding)


def _inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return ("'" if FORMULA.match(text) else "") + text.replace("\0", "\ufffd")


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", cell.translate(INVISIBLE)).strip()
    # The two ways of making a spreadsheet keep a cell as text.
    if quoted := re.fullmatch(r'="([^"]*)"', text):
        return quoted[1]
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def _reader(text: str, separator: str, *, strict: bool) -> "Reader":
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )


def _fit(sample: str, separator: str, is_header: Callable[[list[str]], object]) -> tuple[bool, int]:
    """Whether there is a header, and how many separators stand in rows of one width. Titles mislead `csv.Sniffer`."""
    rows = list(_reader(sample, separator, strict=False))
    widths = Counter(map(len, rows))
    return any(map(is_header, rows)), max(((width - 1) * count for width, count in widths.items()), default=0)
