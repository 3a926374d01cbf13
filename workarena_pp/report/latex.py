"""Several runs as LaTeX tables, to be input into a paper."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from tabulate import LATEX_ESCAPE_RULES, DataRow, Line, TableFormat, tabulate

from workarena_pp.report.comparison import Comparison, Section
from workarena_pp.report.comparison_table import comparison_table
from workarena_pp.report.table import one_line

MOST_COLUMNS_IN_A_COLUMN = 5
HEAD = r"""% workarena_pp report. It needs \usepackage{booktabs,graphicx}.
\providecommand{\ppcell}[3]{\begin{tabular}[t]{@{}#1@{}}#2#3\end{tabular}}
\providecommand{\ppsmall}[1]{\tabularnewline[-0.4ex]{\scriptsize #1}}
% pdfLaTeX stops at a character that it has no glyph for, so there the code point is printed.
\providecommand{\ppchar}[2]{\ifdefined\Umathcode#1\else\ifcsname u8:\detokenize{#1}\endcsname
  {\ifnum\pdfstrcmp{\encodingdefault}{OT1}=0 \fontencoding{T1}\selectfont\fi#1}\else[U+#2]\fi\fi}
"""
_GREEK = {
    letter: rf"\ensuremath{{\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}}}"
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_ESCAPES = (
    LATEX_ESCAPE_RULES
    | _GREEK
    | {"|": r"\textbar{}", '"': r"\UseTextSymbol{T1}{\textquotedbl}", "`": r"\textasciigrave{}"}
    | {"'": r"\textquotesingle{}", "–": "--", "−": "$-$", "†": r"\textdagger{}"}
)
_ROW = DataRow("", "&", r"\\")
# The format that tabulate has for booktabs would escape the cells' own markup.
_BOOKTABS = TableFormat(
    lineabove=Line(r"\toprule", "", "", ""),
    linebelowheader=Line(r"\midrule", "", "", ""),
    linebetweenrows=None,
    linebelow=Line(r"\bottomrule", "", "", ""),
    headerrow=_ROW,
    datarow=_ROW,
    padding=1,
    with_header_hide=None,
)


def write_latex(comparison: Comparison, path: Path) -> None:
    floats = (_float(comparison, section) for section in comparison.sections)
    path.write_text("\n".join([HEAD, *floats]), encoding="utf-8")


def _float(comparison: Comparison, section: Section) -> str:
    table = comparison_table(comparison, section)
    rows = list(map(_cells, table.rows))
    if differences := rows[len(section.rows) :]:
        differences[0][0] = rf"\midrule {differences[0][0]}"
    kind = "table*" if len(table.header) > MOST_COLUMNS_IN_A_COLUMN else "table"
    label = re.sub(r"[^a-z0-9]+", "-", f"{section.title} {section.seeds.kind}".lower())
    lines = [
        rf"\begin{{{kind}}}[t]",
        r"\centering",
        rf"\caption[{{{_text(table.title)}}}]{{{_text(f'{table.title}. {table.note}')}}}",
        rf"\label{{tab:{label}}}",
        r"\smallskip\small\setlength{\tabcolsep}{4pt}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        tabulate(rows, _cells(table.header), _BOOKTABS, stralign=None, disable_numparse=True),
        r"\end{tabular}}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _cells(row: Sequence[str]) -> list[str]:
    return [_cell(text, "r" if at else "l") for at, text in enumerate(row)]


def _cell(text: str, side: str) -> str:
    first, *rest = map(_text, text.split("\n"))
    small = "".join(rf"\ppsmall{{{line}}}" for line in rest)
    # In braces, a leading [ or * cannot be read as an argument of the row's end above it.
    return rf"\ppcell{{{side}}}{{{first}}}{{{small}}}" if rest else f"{{{first}}}"


def _text(text: str) -> str:
    # An empty group keeps two dashes or two commas from becoming one sign.
    pieces = re.split(r"(?<=[-–])(?=[-–])|(?<=,)(?=,)", one_line(text))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(character: str) -> str:
    if character.isascii() or character in _ESCAPES:
        return _ESCAPES.get(character, character)
    return rf"\protect\ppchar{{{character}}}{{{ord(character):04X}}}"
