import csv
import json

import pytest

from workarena_pp.report.spending import money

PRICES = {"input": 2, "output": 10, "cached": 0.5}
USAGE = {
    "input_tokens": 1_000_000,
    "cached_tokens": 400_000,
    "output_tokens": 50_000,
    "reasoning_tokens": 30_000,
}
COST = 0.6 * 2 + 0.4 * 0.5 + 0.05 * 10
EPISODES = [
    ("L1-a", 0, "success", {"usage": USAGE}),
    ("L1-a", 1, "failure"),
    ("L1-a", 2, "failure", {"usage": {}}),
    ("L1-a", 3, "error", {"usage": USAGE}),
    ("L2-b", 0, "failure"),
]


def test_every_format_has_the_cost_and_unknown_usage_is_not_free(make_run, report, tmp_path):
    files = {name: tmp_path / name for name in ("html", "markdown", "csv", "episodes-csv")}
    folder = make_run(EPISODES, prices=PRICES)
    found = json.loads(
        report(folder, "--json", *(word for name in files for word in (f"--{name}", files[name])))
    )
    assert [level["cost"] for level in found["levels"].values()] == [pytest.approx(COST), None]
    assert found["total_cost"] == pytest.approx(2 * COST)
    wanted = {"episodes": 1, "input": 1e6, "cached": 4e5, "cache_write": 0, "output": 5e4, "reasoning": 3e4}
    assert found["levels"]["1"]["tokens"] == wanted
    for text in (report(folder), files["html"].read_text("utf-8"), files["markdown"].read_text("utf-8")):
        for part in (
            "400,000",
            "30,000",
            "1.90",
            "cost 3.80 in all",
            "3 of the 5 episodes reported no tokens",
        ):
            assert part in text
    scores, episodes = (
        list(csv.DictReader(files[name].read_text().splitlines())) for name in list(files)[2:]
    )
    assert [row["cost"] for row in scores if row["by"] == "level"] == ["1.9", ""]
    assert [(row["cost"], row["reasoning_tokens"]) for row in episodes[:3]] == [
        ("1.9", "30000"),
        ("", ""),
        ("", ""),
    ]


def test_without_prices_there_is_no_cost(make_run, report):
    folder = make_run(EPISODES)
    found = json.loads(report(folder, "--json"))
    assert (found["total_cost"], found["levels"]["1"]["cost"]) == (None, None)
    assert "Cost" not in report(folder)


def test_prices_can_be_given_to_the_report_and_leave_the_folder_alone(make_run, report):
    own, bare = make_run(EPISODES, "a", "a", prices=PRICES), make_run(EPISODES, "b", "b")
    before = (bare / "manifest.json").read_bytes()
    prices = ["--input-price", 1, "--output-price", 4]
    assert json.loads(report(own, *prices, "--json"))["levels"]["1"]["cost"] == pytest.approx(1.2)
    found = json.loads(report(own, bare, "--input-price", "-", "--output-price", "-", *prices, "--json"))
    assert [row["cost"] for row in found["tables"][0]["rows"].values()] == pytest.approx([COST, 1.2])
    assert (bare / "manifest.json").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--input-price 1", "needs both"),
        ("--input-price $1 --output-price 1", "--input-price takes a number"),
        ("--input-price 1 --output-price nan", "--output-price must be a number"),
        ("--input-price 1 --output-price 1 --cached-price -1", "--cached-price must be a number"),
        ("--input-price 1 --input-price 2", "once for each folder"),
    ],
)
def test_bad_prices_are_refused(make_run, report, words, cause):
    with pytest.raises(ValueError, match=cause):
        report(make_run(EPISODES), *words.split())


def test_each_of_several_runs_has_its_own_cost(make_run, report, tmp_path):
    runs = [make_run(EPISODES, "a", "a", prices=PRICES), make_run(EPISODES, "b", "b")]
    report(*runs, "--markdown", tmp_path / "md")
    text = (tmp_path / "md").read_text("utf-8")
    for cost in ("1.90", "–"):
        assert f"| 1,000,000 (40% cached) | 50,000 (60% reasoning) | {cost} |" in text
    assert "Those of a cover the 1 of 4 episodes" in text


@pytest.mark.parametrize(("amount", "text"), [(0, "0.00"), (0.00001234, "0.0000123"), (1234.567, "1,234.57")])
def test_a_small_cost_is_not_rounded_to_nothing(amount, text):
    assert money(amount) == text
