"""Rewrites the tables of tasks in docs/tasks.md from the registry."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from workarena_pp import curriculum, list_tasks
from workarena_pp.suites.suite import PREFIX

PAGE = Path(__file__).with_name("tasks.md")
KINDS = {
    "menu": "Open a module from the menu, or impersonate a person.",
    "form": "Create a record with 5 to 26 given values, across tabs, look-ups, dependent selects and dates.",
    "filter": "Filter a list by 2 to 5 conditions, joined by AND or by OR.",
    "sort": "Sort a list by 1 to 3 keys.",
    "catalog": "Order a product with a quantity and options.",
    "knowledge": "Find one fact in the knowledge base.",
    "chart": "Read a value or an extreme from a report or a dashboard.",
}


def summary(family):
    """Describes a family by the first line of its module's docstring."""
    module = sys.modules[f"workarena_pp.tasks.l2.{family.replace('-', '_')}"]
    text = module.__doc__.splitlines()[0].split(": ", 1)[-1]
    return text[0].upper() + text[1:]


def budgets(tasks):
    low, high = min(task.max_steps for task in tasks), max(task.max_steps for task in tasks)
    return str(low) if low == high else f"{low}–{high}"


def by_family(level):
    families = defaultdict(list)
    for task in list_tasks(level, suite="core"):
        families[task.family].append(task)
    return families


def kind_rows():
    for kind, tasks in sorted(by_family(1).items(), key=lambda each: list(KINDS).index(each[0])):
        names = ", ".join(f"`{task.id.removeprefix(PREFIX + 'L1-')}`" for task in tasks)
        yield f"| {kind} | {KINDS[kind]} | {budgets(tasks)} | {names} |\n"


def family_rows():
    at_l3, drawn = by_family(3), Counter(id for id, _ in curriculum(2))
    for family, tasks in sorted(by_family(2).items()):
        skills = ", ".join(dict.fromkeys(task.skill for task in tasks))
        counts = f"{len(tasks)} | {sum(drawn[task.id] for task in tasks)}"
        yield f"| {family} | {summary(family)} | {skills} | {counts} | {budgets(tasks)} | {budgets(at_l3[family])} |\n"


def rewritten(page):
    """Replaces the rows of the tables whose first headings are Kind and Family."""
    rows = {"Kind": kind_rows(), "Family": family_rows()}
    table = r"^(\| (Kind|Family) \|.*\n.*\n)(?:\|.*\n)*"
    return re.sub(table, lambda found: found[1] + "".join(rows[found[2]]), page, flags=re.MULTILINE)


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
