"""The manual stays short, and whatever it points to exists."""

import csv
import re
import runpy
from collections import defaultdict
from itertools import pairwise
from statistics import fmean

import pytest
import tomlkit

from tests.manual.pages import PAGES, ROOT, inline_code, shell_lines, tokens
from workarena_pp import curriculum, list_tasks

MOST_PAGES = 16
FOLDERS = (
    "benchmarks",
    "docs",
    "examples",
    "knowledge_base",
    "make",
    "oracle",
    "tasks",
    "tests",
    "workarena_pp",
)
INSPECT_TASK = "workarena_pp/benchmark"


def links(page):
    found = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(PAGES[page])]
    found += re.findall(r'<img src="(.*?)"', PAGES[page])
    return [each for each in found if each and not each.startswith("https://")]


def anchors(path):
    """The ids that GitHub gives to a page's headings."""
    pairs = pairwise(tokens(path.read_text(encoding="utf-8")))
    headings = (text.content.lower() for opening, text in pairs if opening.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading).replace(" ", "-") for heading in headings}


def code(page):
    return "\n".join([*inline_code(page), *shell_lines(page)])


def test_the_readme_lists_every_page_and_there_are_few():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", PAGES["README.md"].partition("## Manual")[2], re.MULTILINE)
    assert sorted(listed) == sorted(page for page in PAGES if page.startswith("docs/"))
    assert len(listed) <= MOST_PAGES


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_image_is_shown():
    shown = {link.rpartition("/")[2] for page in PAGES for link in links(page)}
    assert {path.name for path in (ROOT / "docs").iterdir() if path.suffix in (".png", ".jpg")} <= shown


def test_paths_exist():
    pattern = rf"(?<![\w/])(?:{'|'.join(FOLDERS)})/[\w./-]*"
    named = {path for page in PAGES for path in re.findall(pattern, code(page))} - {INSPECT_TASK}
    assert "workarena_pp/portal/" in named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_source_names_only_pages_that_exist():
    paths = [
        path for folder in FOLDERS for kind in ("py", "mk") for path in (ROOT / folder).rglob(f"*.{kind}")
    ]
    named = {page for path in paths for page in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert "docs/results.md" in named
    assert named <= set(PAGES)


def test_make_targets_exist():
    rules = "".join(path.read_text("utf-8") for path in [ROOT / "Makefile", *ROOT.glob("make/*.mk")])
    named = {name for page in PAGES for name in re.findall(r"^make (\S+)", code(page), re.MULTILINE)}
    assert "demo" in named
    assert named <= set(re.findall(r"^([\w./-]+):", rules, re.MULTILINE))


def test_extras_exist():
    project = tomlkit.parse((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    named = {name for page in PAGES for name in re.findall(r"'\.\[(.*?)\]'", code(page))}
    assert "training" in named
    assert named <= set(project["optional-dependencies"])


def test_the_task_catalog_is_current():
    page, rewritten = PAGES["docs/tasks.md"], runpy.run_path(ROOT / "docs/catalog.py")["rewritten"]
    assert rewritten(re.sub(r"^\| [a-z].*\n", "", page, flags=re.MULTILINE)) == page, "Run `make docs`."
    atomic, workflows = list_tasks(1, suite="core"), list_tasks(2, suite="core")
    assert f"{len(atomic)} atomic tasks, and {len(workflows)} workflows" in page
    assert f"{len({task.family for task in workflows})} families" in page
    assert "{}, {} and {} episodes".format(*(len(curriculum(level)) for level in (1, 2, 3))) in page


def test_the_rates_won_by_heart_are_the_measured_ones():
    family_of, rates = {task.id: task.family for task in list_tasks(3)}, defaultdict(list)
    for row in csv.DictReader((ROOT / "docs/by-heart.csv").read_text("utf-8").splitlines()):
        rates[family_of[f"workarena_pp.{row['task']}"]].append(int(row["wins"]) / int(row["seeds"]))
    first, second, third, *_ = sorted(((fmean(each), name) for name, each in rates.items()), reverse=True)
    page = " ".join(PAGES["docs/results.md"].split())
    assert "wins {:.0%} of `{}` and {:.0%} of `{}`".format(*first, *second) in page
    assert f"at most {third[0]:.0%} of any other" in page
