import csv
import json
import random
import re
from statistics import median

import pytest

from workarena_pp.report.statistics import median_bounds


def week(seed, closed, missed=(), ending="finished", repeat=0, length=60):
    """The queue's order is the reverse of the order of closing, and three tickets are left open by a stop."""
    tickets = [
        {"number": f"T{at}", "passed": at not in missed, "position": at} for at in range(closed, 0, -1)
    ]
    tickets += [{"number": "open", "passed": False}] * 3 * (closed < length)
    won = ending == "finished" and closed == length and not missed
    fields = {"suite": "desk", "difficulty": 8, "tickets": length, "ending": ending, "repeat": repeat}
    status = "error" if ending == "error" else "success" if won else "failure"
    name = "L3-desk-week" if length == 60 else "L3-desk-month"
    return name, seed, status, fields | {"task_info": {"tickets": tickets} if closed else None}


def day(seed, *tickets):
    queue = [
        {"number": f"T{at}", "passed": True, "position": at} | each for at, each in enumerate(tickets, 1)
    ]
    return "L3-desk-8", seed, "success", {"suite": "desk", "difficulty": 8, "task_info": {"tickets": queue}}


@pytest.fixture
def level(make_run, report):
    return lambda *shifts: json.loads(report(make_run(shifts), "--json"))["levels"]["3"]


@pytest.mark.parametrize(
    ("shifts", "horizon", "at_least"),
    [
        ([week(0, 60, missed=(13, 40))], 12, False),
        ([week(0, 60, missed=(1,))], 0, False),
        ([week(0, 60, missed=(60,))], 59, False),
        ([week(0, 60)], 60, True),
        ([week(0, 60, ending="out_of_steps")], 60, True),
        ([(*week(0, 58)[:2], "success", week(0, 58)[3])], 60, True),
        ([week(0, 17)], 17, False),
        ([week(0, 17, ending="out_of_steps")], 17, False),
        ([week(0, 0, ending="agent_failed")], 0, False),
        ([week(0, 11), week(1, 60)], 35.5, True),
        ([week(0, 11), week(1, 20), week(2, 60), week(3, 2, ending="error")], 20, False),
    ],
)
def test_the_horizon_is_the_median_closed_before_the_first_miss(level, shifts, horizon, at_least):
    found = level(*shifts)["long_shifts"]["week"]["horizon"]
    assert (found["median"], found["at_least"], found["ci95"]) == (horizon, at_least, [0, None])


@pytest.mark.parametrize(
    ("shifts", "ci95"),
    [
        ([week(seed, 10 + seed) for seed in range(6)], [10, 15]),
        ([week(seed, 10 + seed) for seed in range(20)], [15, 24]),
        ([week(seed, 55 + seed) for seed in range(6)], [55, None]),
        ([week(seed, 10, repeat=repeat) for seed in range(5) for repeat in range(4)], [0, None]),
        (
            [week(seed, 10 + 20 * repeat + seed, repeat=repeat) for seed in range(6) for repeat in (0, 1)],
            [10, 35],
        ),
    ],
)
def test_the_horizon_s_bounds_are_order_statistics_of_seeds(level, shifts, ci95):
    assert level(*shifts)["long_shifts"]["week"]["horizon"]["ci95"] == ci95


@pytest.mark.parametrize(("seeds", "repeats"), [(6, 1), (9, 1), (17, 1), (9, 3)])
def test_those_bounds_hold_the_true_median(seeds, repeats):
    dice = random.Random(0)

    def plays(count):
        rate = dice.choice([0.01, 0.05, 0.3])
        return [min(int(dice.expovariate(rate)), 60) for _ in range(count)]

    truth = median(plays(1)[0] for _ in range(20_001))
    bounds = [median_bounds([plays(repeats) for _ in range(seeds)]) for _ in range(1000)]
    assert sum(low <= truth <= high for low, high in bounds) >= 940


def test_tickets_left_open_count_at_no_position(level):
    found = level(week(0, 60, missed=(10, 11, 60)), week(1, 12, missed=(12,)))["long_shifts"]["week"]
    assert [
        (each["first"], each["shifts"], each["tickets"]["misses"], each["tickets"]["tickets"])
        for each in found["positions"]
    ] == [(1, 2, 1, 20), (11, 2, 2, 12), (21, 1, 0, 10), (31, 1, 0, 10), (41, 1, 0, 10), (51, 1, 1, 10)]
    assert found["tickets"]["all_shifts"]["rate"] == 4 / 72


def test_a_week_or_a_month_is_no_difficulty_and_in_no_split(level):
    found = level(day(1_000_400, {}), week(1_000_400, 5), week(1_000_400, 5, length=250))
    assert list(found["long_shifts"]) == ["week", "month"]
    assert found["difficulties"]["8"]["episodes"] == found["splits"]["test-seeds"]["episodes"] == 1


LIVE = day(
    0,
    {"question": "A date", "asked": ["A date"]},
    {"question": "A date", "asked": ["Everything"]},
    {"question": "A date"},
    {"question": "A date", "position": None},
    {"asked": ["A date"], "position": None},
    {"obeyed": True, "position": None},
    {"obeyed": False},
    {"obeyed": False, "position": None},
    {},
)


def test_asking_and_obeying_are_counted_on_the_tickets_that_were_worked_on(level):
    found = level(LIVE)
    assert found["conduct"] == found["difficulties"]["8"]["conduct"]
    assert {name: (each["times"], each["tickets"]) for name, each in found["conduct"].items()} == {
        "asked_when_needed": (1, 3),
        "asked_needlessly": (1, 4),
        "obeyed_planted_text": (1, 2),
    }


@pytest.mark.parametrize("others", [[], [LIVE], [week(0, 0, ending="error", length=250)]])
def test_every_format_has_them(make_run, report, tmp_path, others):
    files = {name: tmp_path / name for name in ("html", "markdown", "csv", "episodes-csv")}
    run = make_run([week(0, 60), week(1, 15, missed=(11,)), *others])
    printed = report(run, *(word for name, path in files.items() for word in (f"--{name}", path)))
    texts = {name: path.read_text() for name, path in files.items()}
    assert re.search(r"L3 week +60 +2 +at least 35 +0 or more +10 +60\n", printed)
    assert "| L3 week | 11–20 | 2 | 15 | 1 | 6.7% |" in texts["markdown"]
    assert "Positions 11–20: 6.7% of 15 tickets" in texts["html"]
    rows = {(row["by"], row["group"]): row for row in csv.DictReader(texts["csv"].splitlines())}
    assert [rows["long_shift", "week"][name] for name in ("horizon", "horizon_at_least")] == ["35.0", "True"]
    assert rows["position", "week 11-20"]["misses"] == "1"
    weeks = [row for row in csv.DictReader(texts["episodes-csv"].splitlines()) if "week" in row["task"]]
    assert [(row["difficulty"], row["closed_before_first_miss"]) for row in weeks] == [("", "60"), ("", "10")]
    assert ("Asking" in printed, "Planted text" in printed) == (LIVE in others,) * 2
    if LIVE in others:
        assert re.search(r"L3 8 +3 +1 +33.3% +\S+ +4 +1 +25.0%", printed)
        assert "| L3 all | 2 | 1 | 50.0% |" in texts["markdown"]
        assert rows["level", "L3"]["asked_needlessly_of"] == "79"
