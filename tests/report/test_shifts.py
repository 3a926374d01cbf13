import csv
import json
import random
import re
from xml.etree import ElementTree

import pytest

from workarena_pp.report.statistics import Tally, success_interval, wilson


def shift(difficulty, seed, tickets, ending="finished", steps=10, level=3):
    """`tickets` is such as "set+ -": each one's mechanisms, and whether it passed."""
    queue = [
        {"number": f"T{at}", "passed": each[-1] == "+", "theme": "leaver", "mechanisms": each[:-1].split(",")}
        for at, each in enumerate(tickets.split())
    ]
    queue = [each | {"mechanisms": list(filter(None, each["mechanisms"]))} for each in queue]
    won = ending == "finished" and "-" not in tickets
    status = "error" if ending == "error" else "success" if won else "failure"
    fields = {"suite": "desk", "difficulty": difficulty, "ending": ending, "steps": steps}
    fields |= {"max_steps": 20 * difficulty, "task_info": {"tickets": queue} if queue else None}
    return f"L{level}-desk-{difficulty}", seed, status, fields


SHIFTS = [
    shift(1, 0, "+", steps=8),
    shift(2, 0, "+ set+", steps=30),
    shift(2, 1, "+ set+", steps=12),
    shift(2, 2, "+ set,amendment-"),
    shift(2, 3, "- set-", "out_of_steps", steps=40),
    shift(2, 4, "", "agent_failed", steps=0),
    shift(2, 5, "- set-", "error"),
    shift(3, 0, "", "error"),
]


def test_shifts_are_counted_by_how_they_ended_and_tickets_by_mechanism(make_run, report):
    level = json.loads(report(make_run(SHIFTS), "--json"))["levels"]["3"]
    second = level["difficulties"]["2"]
    counts = [second[name] for name in ("successes", "wrong_outcome", "out_of_steps", "stopped", "errors")]
    assert (counts, second["max_steps"]) == ([2, 1, 1, 1, 1], 40)
    assert second["won_within"] == {"12": 0.2, "30": 0.4}

    def misses(tickets):
        return [(each["misses"], each["tickets"]) for each in tickets.values()]

    assert misses(second["tickets"]) == [(3, 8), (1, 6)]
    assert {name: misses(each) for name, each in level["mechanisms"].items()} == {
        "none": [(1, 5), (0, 4)],
        "amendment": [(1, 1), (1, 1)],
        "set": [(2, 4), (1, 3)],
    }


def test_tickets_that_fail_together_count_as_one_shift(make_run, report):
    run = make_run([shift(8, seed, ("- " if seed < 2 else "+ ") * 12) for seed in range(8)])
    tickets = json.loads(report(run, "--json"))["levels"]["3"]["difficulties"]["8"]["tickets"]
    assert tickets["all_shifts"]["ci95"] == pytest.approx(wilson(2, 8))


@pytest.mark.parametrize("correlation", [0.05, 0.5])
def test_the_miss_rate_s_interval_holds_the_true_rate(correlation):
    dice, rate, size, held = random.Random(0), 0.1, 1 / correlation - 1, 0
    for _ in range(500):
        rates = [dice.betavariate(rate * size, (1 - rate) * size) for _ in range(8)]
        low, high = success_interval([Tally(sum(dice.random() < p for _ in range(12)), 12) for p in rates])
        held += low <= rate <= high
    assert held >= 0.92 * 500


def test_every_format_has_the_desk_s_figures_and_no_other_suite_gains_any(make_run, report, tmp_path):
    core = [("L1-won", 0, "success")]
    files = {name: tmp_path / name for name in ("html", "markdown", "csv", "episodes-csv")}
    options = [word for name, path in files.items() for word in (f"--{name}", path)]
    mixed = make_run([*core, *SHIFTS, shift(1, 0, "<b>-", level=2)])
    printed = report(mixed, "--against", mixed, *options)
    assert re.search(r"L3 2 +5 +40.0%\* +\S+ +37.5% +\S+ +1 +1 +1 +18.4 +40\n", printed)
    assert "| L3 set | 4 | 2 | 50.0% |" in files["markdown"].read_text()
    rows = {(row["by"], row["group"]): row for row in csv.DictReader(files["csv"].read_text().splitlines())}
    assert rows["difficulty", "2"]["miss_rate"] == "0.375"
    assert (rows["mechanism", "set"]["finished_misses"], rows["level", "L1"]["tickets"]) == ("1", "")
    assert "T1 leaver set amendment" in files["episodes-csv"].read_text()
    page = files["html"].read_text()
    pictures = map(ElementTree.fromstring, re.findall(r"<svg.*?</svg>", page, re.DOTALL))
    described = {each.get("aria-label"): "".join(each.itertext()) for each in pictures}
    assert "L3 at difficulty 2: 40.0%" in described["Shifts won by difficulty"]
    assert "40.0% won within the budget of 40" in described["L3 shifts won within a number of steps"]
    assert "L2 &lt;b&gt;" in page

    plain = make_run(core, "core")
    texts = [report(plain, *options), report(plain, "--json"), *(each.read_text() for each in files.values())]
    assert not re.search("difficult|mechanism|tickets", "".join(texts), re.IGNORECASE)


def test_each_test_split_has_its_own_figures(make_run, report, tmp_path):
    played = {0: "-", 1_000_000: "-", 1_000_400: "+", 1_000_599: "+", 1_000_600: "+ -", 1_000_799: "+ +"}
    run = make_run([shift(2, seed, tickets) for seed, tickets in played.items()])
    figures = json.loads(report(run, "--json"))
    assert figures["other_seeds"]["levels"]["3"]["splits"] == {}
    assert {
        name: (each["episodes"], each["success_rate"], each["tickets"]["all_shifts"]["rate"])
        for name, each in figures["levels"]["3"]["splits"].items()
    } == {"test-seeds": (2, 1, 0), "test-shapes": (2, 0.5, 0.25)}
    assert re.search(r"L3 test-shapes +2 +50.0% +\S+ +25.0%", report(run, "--csv", tmp_path / "csv"))
    assert all(each in report(run) for each in ("1000799 for testing", "seed 0 for training"))
    assert "desk,3,split,test-shapes,2,1," in (tmp_path / "csv").read_text()
