"""The manual's pages, and the code in them."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
}


def tokens(text):
    """Every Markdown token, those within paragraphs and table cells included."""
    parsed = MarkdownIt().enable("table").parse(text)
    return [each for token in parsed for each in (token, *(token.children or ()))]


def blocks(page, language):
    return [each.content for each in tokens(PAGES[page]) if each.type == "fence" and each.info == language]


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def inline_code(page):
    return [each.content for each in tokens(PAGES[page]) if each.type == "code_inline"]


def files(page):
    """The blocks that stand under a file's name, by that name."""
    return dict(re.findall(r"^`([\w.]+)`\n\n```\w+\n(.*?)```", PAGES[page], re.DOTALL | re.MULTILINE))
