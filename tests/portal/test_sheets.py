import csv
import io
from decimal import Decimal
from itertools import product

import pytest

from workarena_pp.common.spreadsheets import UnreadableFile, read_rows, write_rows
from workarena_pp.portal.files.cabinet import plain_name
from workarena_pp.portal.files.cells import read_cell
from workarena_pp.portal.schema import InvalidValue
from workarena_pp.portal.tables.organization import USER

TABLE = [("Name", "Title", "Hours"), ("Zoë", "Engineer, Firmware", "40"), ("Seán", 'The "fixer"', "24")]
PLAIN = 'Name,Title,Hours\nZoë,"Engineer, Firmware",40\nSeán,"The ""fixer""",24\n'
SEMICOLONS = 'Name;Title;Hours\nZoë;Engineer, Firmware;40\nSeán;"The ""fixer""";24\n'
SAVED = {
    "plain": PLAIN.encode(),
    "Excel's UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows": PLAIN.encode("cp1252"),
    "old Mac line ends": PLAIN.replace("\n", "\r").encode(),
    "semicolons": SEMICOLONS.encode(),
    "declared separator": f"sep=;\r\n{SEMICOLONS}".encode(),
    "Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "empty rows and columns": (",,,,\n" + PLAIN.replace("\n", ",,\n\n")).encode(),
    "padding": PLAIN.replace('ë,"', 'ë\u00a0, "').encode(),
    "decomposed accents": PLAIN.replace("ë", "e\u0308").encode(),
    "kept as text": PLAIN.replace("40", '="40"').encode(),
}


def cells(content):
    return [row.cells for row in read_rows(content)]


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_a_sheet_gives_its_cells(way):
    assert cells(SAVED[way]) == TABLE


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-32"])
def test_short_lists_of_names_keep_their_accents(encoding):
    names = ("Zoë", "Núñez", "Müller", "François", "Søren", "Åsa", "O’Neil", "Šimon", "Weiß", "Ægir", "João")
    for first, last in product(names, repeat=2):
        content = f"First name;Last name\r\n{first};{last}\r\n".encode(encoding)
        assert cells(content) == [("First name", "Last name"), (first, last)]


def test_a_short_sheet_is_never_taken_for_another_encoding():
    names = (
        "Zoë",
        "Œuvre",
        "Łukasz",
        "Dvořák",
        "Şahin",
        "Nguyễn",
        "田中",
        "Иван",
        "Μαρία",
        "محمد",
        "김민",
        "Ann",
    )
    for row in product(names, repeat=2):
        assert cells(f"First name,Last name\n{','.join(row)}\n".encode())[1] == row
    assert cells("Núñez,Zoë\n".encode("cp1252")) == [("Núñez", "Zoë")]


@pytest.mark.parametrize("line", ["sep=", 'sep="'])
def test_a_line_end_or_quotation_mark_is_no_separator(line):
    assert cells(f"{line}\r\n{PLAIN}".encode()) == [(line,), *TABLE]


def test_rows_are_numbered_as_in_the_spreadsheet():
    assert [row.number for row in read_rows(b'a,b\n\n"two\nlines",c\nd,e')] == [1, 3, 4]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04rest", "workbook"),
        (b"abc\x00\x01", "as text"),
        (PLAIN.encode("utf-16-le"), "CSV UTF-8"),
        ("Name\n".encode("utf-8-sig") + "Zoë".encode("cp1252"), "CSV UTF-8"),
        ("田中".encode("utf-16")[:-1], "CSV UTF-8"),
        (b'a,b\nc,"d\ne,f\n', "Row 2 .* quotation"),
    ],
)
def test_what_is_no_sheet_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_rows(content)


@pytest.mark.parametrize("text", [" =1+1", "\t=1+1", "\n@SUM(A1)", "\u00a0-1"])
def test_white_space_hides_no_formula(text):
    assert next(csv.reader(io.StringIO(write_rows([[text]], "utf-8").decode()))) == [f"'{text}"]


def test_no_written_text_runs_as_a_formula_and_all_of_it_reads_back():
    texts = ("=1+1", "+1 555 0100", "-2+3", "@SUM(A1)", "'=already", '="quoted"', "'plain", "a,=b")
    content = write_rows([texts, [Decimal("-12.50"), -3, *"cdefgh"]])
    written, numbers = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in written)
    assert numbers[:2] == ["-12.50", "-3"]
    assert cells(content)[0] == texts


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2025-04-28",
            "2025/4/28",
            "20250428",
            "2025-04-28 00:00:00",
            "28/04/2025",
            "4/28/2025",
            "28.04.2025",
        ),
        *("4/28/25 12:00 AM", "28-Apr-25", "April 28th, 2025", "Monday, April 28, 2025"),
    ],
)
def test_a_date_with_one_meaning_is_read(text):
    assert read_cell(USER["start_date"], text) == "2025-04-28"


@pytest.mark.parametrize("text", ["04/07/2025", "4.7.2025", "4/7/25", "28/04/25"])
def test_an_ambiguous_date_is_never_guessed(text):
    with pytest.raises(InvalidValue, match=r"could be .* or .*YYYY-MM-DD"):
        read_cell(USER["start_date"], text)


def test_a_stated_order_settles_a_date_and_is_held_to():
    start = USER["start_date"]
    assert read_cell(start, "04/07/2025", "Day first") == "2025-07-04"
    assert read_cell(start, "04/07/2025", "Month first") == "2025-04-07"
    with pytest.raises(InvalidValue, match="when read day first"):
        read_cell(start, "04/28/2025", "Day first")


@pytest.mark.parametrize(
    ("field", "text"),
    [("start_date", "45796"), ("start_date", "2025-02-30"), ("job_title", "#N/A"), ("desk", "1.23457E+11")],
)
def test_a_cell_that_lost_its_value_is_rejected(field, text):
    with pytest.raises(InvalidValue, match=USER[field].label):
        read_cell(USER[field], text)


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("employment_type", "FULL-TIME", "Full-time"),
        ("vip", "TRUE", "Yes"),
        ("vip", "0", "No"),
        ("weekly_hours", "40,00", "40"),
        ("weekly_hours", "3.6E+01", "36"),
        ("employee_number", "00123", "00123"),
    ],
)
def test_a_spreadsheets_spelling_becomes_the_forms(field, text, value):
    assert read_cell(USER[field], text) == value


@pytest.mark.parametrize(
    ("given", "name"), [("../../a.csv", "a.csv"), ("C:\\x\\New hires.csv", "New-hires.csv"), ("..", "file")]
)
def test_a_files_name_has_no_folder(given, name):
    assert plain_name(given) == name
