"""Prints docs/tasks.md from the registry."""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from workarena_pp import curriculum, list_tasks
from workarena_pp.suites.core import CORE
from workarena_pp.suites.suite import PREFIX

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
    """From the first line of the family's file."""
    module = sys.modules[f"workarena_pp.tasks.l2.{family.replace('-', '_')}"]
    text = module.__doc__.splitlines()[0].split(": ", 1)[-1]
    return text[0].upper() + text[1:]


def budgets(tasks):
    low, high = min(task.max_steps for task in tasks), max(task.max_steps for task in tasks)
    return str(low) if low == high else f"{low}–{high}"


def names(tasks):
    return ", ".join(f"`{task.id.removeprefix(PREFIX)[3:]}`" for task in tasks)


def lines():
    tasks = defaultdict(list)
    for task in list_tasks(suite="core"):
        tasks[task.level, task.family].append(task)
    families = sorted({workflow.family for workflow in CORE.workflows})
    family_of = {task.id: task.family for task in list_tasks(2)}
    drawn = Counter(family_of[id] for id, _ in curriculum(2))

    yield "<!-- Written by `make docs`. -->\n# Tasks\n"
    yield (
        f"The core suite has {len(list_tasks(1, suite='core'))} atomic tasks of {len(KINDS)} kinds, and "
        f"{len(CORE.workflows)} workflows that each come at L2 and at L3. Those workflows are variants of "
        f"{len(families)} families: variants of one family share their procedure and differ in a product, a size or "
        "a rule, so count families when you speak of diversity. Every seed draws new rows, values and policy "
        "parameters.\n\n"
        "An id is `workarena_pp.L<level>-<name>`. `curriculum(level)` is the standard evaluation: "
        f"{len(curriculum(1))}, {len(curriculum(2))} and {len(curriculum(3))} episodes on seeds from 1,000,000 to "
        "1,000,999, which `seed=None` never draws. L2 and L3 use the same workflows and seeds.\n"
    )
    yield "## Level 1\n\n| Kind | Request | Step budget | Names |\n|---|---|---|---|"
    for kind, request in KINDS.items():
        yield f"| {kind} | {request} | {budgets(tasks[1, kind])} | {names(tasks[1, kind])} |"
    yield (
        "\n## Levels 2 and 3\n\n"
        "At L2 the goal gives the procedure. At L3 the goal points to a ticket that states the need, and the "
        "procedure is a policy in the knowledge base. Search also returns a superseded edition and one for another "
        "region, and following either fails.\n\n"
        "| Family | Request | Skills | Variants | In the curriculum | Budget, L2 | Budget, L3 |\n"
        "|---|---|---|---|---|---|---|"
    )
    for family in families:
        skills = ", ".join(dict.fromkeys(task.skill for task in tasks[2, family]))
        counts = f"{len(tasks[2, family])} | {drawn[family]}"
        steps = f"{budgets(tasks[2, family])} | {budgets(tasks[3, family])}"
        yield f"| {family} | {summary(family)} | {skills} | {counts} | {steps} |"
    yield "\n`workarena-pp list` prints every id."
    yield from by_heart(tasks)


def by_heart(tasks):
    with Path(__file__).with_name("by-heart.csv").open(encoding="utf-8") as file:
        rows = {PREFIX + row["task"]: row for row in csv.DictReader(file)}
    yield (
        "\n## Won without the policy\n\n"
        "Some core policies have few editions, so an agent can win at L3 without opening the one in force. These "
        "are the win rates of one that follows [the best policy known by heart](grading.md#the-audit) and makes "
        "no other mistake. [by-heart.csv](by-heart.csv) has every task, and `make by-heart` measures them again.\n\n"
        "| Family | Seeds a task | Won | Most often won |\n|---|---|---|---|"
    )
    for family in sorted(family for level, family in tasks if level == 3):
        (seeds,) = {int(rows[task.id]["seeds"]) for task in tasks[3, family]}
        rates = {task.id: int(rows[task.id]["wins"]) / seeds for task in tasks[3, family]}
        worst = max(tasks[3, family], key=lambda task: rates[task.id])
        most = f"{names([worst])}, {rates[worst.id]:.0%}" if rates[worst.id] else ""
        yield f"| {family} | {seeds} | {fmean(rates.values()):.0%} | {most} |"


if __name__ == "__main__":
    print("\n".join(lines()))
