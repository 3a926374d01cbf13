import csv
import json
import shutil

import pytest
from markdown_it import MarkdownIt

from workarena_pp.report.statistics import wilson
from workarena_pp.traces.format import Observation, Trace

USAGE = {"input_tokens": 1000, "output_tokens": 50}
MIXED = [
    ("L1-a", 0, "success", {"task_info": {"progress": 1}, "usage": USAGE, "steps": 6}),
    (
        "L1-a",
        1,
        "failure",
        {"task_info": {"side_effects": ["Deleted"], "failure": "side_effect"}, "steps": 2},
    ),
    ("L1-b", 0, "failure", {"task_info": {"progress": 0.5, "failure": "wrong_value"}, "steps": 4}),
    ("L1-b", 1, "error"),
    ("L2-c", 0, "error"),
]


def test_errors_are_left_out_of_every_rate_and_flagged(make_run, report):
    folder = make_run(MIXED)
    levels = json.loads(report(folder, "--json"))["levels"]
    wanted = {"episodes": 4, "successes": 1, "errors": 1, "success_rate": 1 / 3, "ci95": list(wilson(1, 3))}
    wanted |= {"incomplete": True, "side_effect_rate": 1 / 3, "progress": 0.5, "steps": 4}
    assert wanted.items() <= levels["1"].items()
    assert levels["1"]["tokens"].items() >= {"episodes": 1, "input": 1000, "output": 50}.items()
    assert [(each["success_rate"], each["incomplete"]) for each in levels["1"]["families"].values()] == [
        (0.5, False),
        (0, True),
    ]
    assert (levels["2"]["success_rate"], levels["2"]["ci95"]) == (None, None)
    text = report(folder)
    assert "33.3%*" in text
    assert "2 ended in an error" in text


def test_an_interrupted_run_is_incomplete(make_run, report):
    folder = make_run([("L1-a", 0, "success"), ("L2-c", 0, "success")], waiting=[("L2-d", 0)])
    summary = json.loads(report(folder, "--json"))
    assert [level["incomplete"] for level in summary["levels"].values()] == [False, True]
    assert summary["not_run"] == 1


def test_a_run_with_no_results_yet_has_a_report(make_run, report, tmp_path):
    folder = make_run([], waiting=[("L1-a", 0)])
    files = [
        word
        for name in ("html", "markdown", "csv", "episodes-csv")
        for word in (f"--{name}", tmp_path / name)
    ]
    assert "1 have not been run" in report(folder, *files)
    assert json.loads(report(folder, "--json"))["levels"] == {}


def test_suites_are_never_pooled(make_run, report):
    summary = json.loads(
        report(make_run([("L2-a", 0, "success", {"suite": "acme"}), ("L2-b", 0, "failure")]), "--json")
    )
    assert (summary["suite"], summary["levels"]["2"]["success_rate"]) == ("core", 0)
    assert summary["other_suites"]["acme"]["levels"]["2"]["success_rate"] == 1


def test_repeats_give_pass_k(make_run, report):
    outcomes = {0: ["success", "success"], 1: ["success", "failure"], 2: ["failure", "failure"]}
    folder = make_run(
        [("L1-a", seed, each, {"repeat": at}) for seed in outcomes for at, each in enumerate(outcomes[seed])]
    )
    level = json.loads(report(folder, "--json"))["levels"]["1"]
    assert (level["instances"], level["pass_k"]) == (3, {"1": 0.5, "2": 1 / 3})
    assert "pass^2" in report(folder)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"task_info": {"failure": "wrong_value", "policy_opened": True}, "action_errors": 1}, "wrong_value"),
        ({"task_info": {"failure": "wrong_value", "policy_opened": False}}, "policy_never_opened"),
        ({"task_info": {"failure": "false_infeasible", "policy_opened": False}}, "false_infeasible"),
        ({"task_info": {"failure": "missed_infeasible"}, "ending": "out_of_steps"}, "out_of_steps"),
        ({"ending": "out_of_steps", "action_errors": 5}, "action_error"),
        ({"ending": "agent_failed", "steps": 0}, "agent_failed"),
        ({"ending": "out_of_time"}, "out_of_time"),
        ({"task_info": {"failure": "format", "policy_opened": False}}, "format"),
        ({"ending": "refused", "task_info": {"policy_opened": False}, "action_errors": 9}, "refused"),
    ],
)
def test_each_failure_has_one_reason(make_run, report, fields, reason):
    failures = json.loads(report(make_run([("L3-a", 0, "failure", fields)]), "--json"))["levels"]["3"][
        "failures"
    ]
    assert {name: count for name, count in failures.items() if count} == {reason: 1}


def test_steps_are_compared_with_the_oracles_on_the_same_successes(make_run, report):
    folder = make_run([*MIXED, ("L1-a", 7, "success", {"steps": 99})])
    oracle = make_run(
        [("L1-a", seed, "success", {"steps": 3 + seed}) for seed in range(3)], "oracle", "oracle"
    )
    summary = json.loads(report(folder, "--oracle", oracle, "--json"))
    assert summary["levels"]["1"]["against_oracle"] == {
        "episodes": 1,
        "steps": 6,
        "oracle_steps": 3,
        "ratio": 2,
    }
    assert "leave out 1 successes" in summary["notes"][-1]
    assert "Steps are not compared with the oracle's" in report(folder)
    with pytest.raises(ValueError, match="not of the oracle"):
        report(oracle, "--oracle", folder)


def test_the_drop_to_l3_counts_pairs_only(make_run, report):
    level_2 = [("L2-a", seed, "success") for seed in range(4)]
    level_3 = [("L3-a", 0, "success"), ("L3-a", 1, "failure"), ("L3-a", 2, "error"), ("L3-b", 3, "failure")]
    drop = json.loads(report(make_run(level_2 + level_3), "--json"))["l2_to_l3"]
    assert (drop["pairs"], drop["unpaired"], drop["difference"], drop["worse"]) == (2, 3, -0.5, 1)


def test_two_runs_are_compared_pair_by_pair(make_run, report):
    old = make_run([("L1-a", seed, "failure") for seed in range(8)], "old", version=0)
    new = make_run([("L1-a", seed, "success" if seed < 6 else "failure") for seed in range(9)])
    paired = json.loads(report(new, "--against", old, "--json"))["comparison"]["1"]
    assert (paired["pairs"], paired["difference"], paired["p_value"]) == (8, 0.75, 2 / 64)
    assert [change["seed"] for change in paired["changes"]] == list(range(6))
    assert "used suite version 0" in report(new, "--against", old)
    assert "nothing is compared" in report(new, "--against", make_run([("L1-b", 0, "success")], "other"))


def test_a_narrow_terminal_clips_no_figure(make_run, report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    row = next(line for line in report(make_run(MIXED)).splitlines() if line.startswith("L1"))
    assert row.split() == ["L1", "4", "33.3%*", "6.1–79.2", "1", "33.3%", "50.0%", "4.0", "1,000", "50"]


def test_markdown_has_tables_and_no_markup_of_the_runs(make_run, report, tmp_path):
    report(
        make_run(MIXED, agent="openai", model="<b>a|b</b> *c*"), "--markdown", tmp_path / "new" / "report.md"
    )
    html = MarkdownIt().enable("table").render((tmp_path / "new" / "report.md").read_text(encoding="utf-8"))
    assert "<h1>&lt;b&gt;a|b&lt;/b&gt; *c* (axtree, bid)</h1>" in html
    assert ">33.3%*</td>" in html


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", 'plain, "é"\r\n=1'])
def test_agent_text_stays_text_in_csv(make_run, report, tmp_path, text):
    folder = make_run([("L1-a", 0, "failure", {"error": text, "task_info": {"side_effects": [text]}})])
    report(folder, "--episodes-csv", tmp_path / "episodes.csv")
    with (tmp_path / "episodes.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["error"] == row["side_effects"] == (text if text.startswith("plain") else f"'{text}")


def test_the_csv_of_scores_has_a_row_for_each_group(make_run, report, tmp_path):
    report(make_run(MIXED[:3]), "--csv", tmp_path / "scores.csv")
    rows = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    assert [(row["by"], row["group"], row["successes"], row["wrong_value"]) for row in rows] == [
        ("level", "L1", "1", "1"),
        ("skill", "memory", "1", "1"),
        ("family", "a", "1", "0"),
        ("family", "b", "0", "1"),
        ("skin", "default", "1", "1"),
    ]


def test_skins_are_reported_apart_paired_and_not_taken_for_repeats(make_run, report):
    def episodes(**wins):
        return [
            ("L1-open-module", seed, "success" if seed < won else "failure", {"skin": skin})
            for skin, won in wins.items()
            for seed in range(4)
        ]

    run, other = make_run(episodes(default=4, modern=1)), make_run(episodes(modern=0), "other")
    found = json.loads(report(run, "--json", "--against", other))
    level = found["levels"]["1"]
    assert {skin: each["success_rate"] for skin, each in level["skins"].items()} == {
        "default": 1,
        "modern": 0.25,
    }
    assert (level["episodes"], level["instances"], level["pass_k"]) == (8, 4, {})
    assert found["from_default_skin"]["1"]["modern"]["difference"] == -0.75
    assert found["comparison"]["1"]["difference"] == 0.25
    assert "L1 modern" in report(run)
    assert "By skin" not in report(make_run(episodes(default=1), "plain"))


def test_the_curriculums_seeds_are_never_pooled_with_others(make_run, report, tmp_path):
    def episodes(by_heart, held_out):
        statuses = {0: by_heart, 1: by_heart, 7: by_heart, 1_000_000: held_out}
        return [
            (task, seed, status, {"skin": skin})
            for task in ("L2-a", "L3-a")
            for seed, status in statuses.items()
            for skin in ("default", "modern")
        ]

    run = make_run(episodes("success", "failure"), waiting=[("L2-a", 8)])
    other = make_run(episodes("failure", "failure"), "other")
    files = [word for name in ("html", "markdown", "csv") for word in (f"--{name}", tmp_path / name)]
    found = json.loads(report(run, "--against", other, "--json", *files))
    for part, seeds, ranges, rate, pairs in (
        (found, "curriculum", [[1_000_000, 1_000_000]], 0, 1),
        (found["other_seeds"], "other", [[0, 1], [7, 7]], 1, 3),
    ):
        level = part["levels"]["2"]
        assert (part["seeds"], part["seed_ranges"]) == (seeds, ranges)
        assert (level["success_rate"], level["incomplete"]) == (rate, seeds == "other")
        paired = part["l2_to_l3"], part["comparison"]["2"], part["from_default_skin"]["2"]["modern"]
        assert [(each["pairs"], each["after"]) for each in paired] == [(pairs, rate)] * 3
    rows = csv.DictReader((tmp_path / "csv").read_text().splitlines())
    assert {(row["seeds"], row["success_rate"]) for row in rows} == {("curriculum", "0.0"), ("other", "1.0")}
    for text in (report(run), *((tmp_path / name).read_text("utf-8") for name in ("html", "markdown"))):
        assert "seed 1000000 of the curriculum" in text
        assert "seeds 0-1, 7 outside the curriculum" in text
        assert "75.0%" not in text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"interface": "tools"}, "--interface browser"), ({"mistakes": 0.2}, "--mistakes")],
)
def test_an_oracle_run_that_is_no_yardstick_is_refused(make_run, report, settings, cause):
    with pytest.raises(ValueError, match=cause):
        report(make_run(MIXED), "--oracle", make_run(MIXED, "oracle", "oracle", **settings))


@pytest.mark.parametrize("agent", ["oracle", "mine:Agent"])
@pytest.mark.parametrize("interface", ["browser", "tools"])
def test_a_run_is_not_named_after_a_model_that_it_never_used(make_run, report, tmp_path, agent, interface):
    folder = make_run(MIXED, agent=agent, model="gpt-x", interface=interface)
    text = report(folder, "--against", folder, "--html", tmp_path / "html")
    assert text.startswith(agent)
    assert "gpt-x" not in text + (tmp_path / "html").read_text("utf-8") + report(folder, "--json")


def test_a_persons_report_has_time_and_no_steps(make_run, report):
    episodes = [("L1-a", seed, "success", {"steps": 0, "seconds": 40 + 20 * seed}) for seed in (0, 1)]
    folder, oracle = make_run(episodes, agent="human"), make_run(MIXED, "oracle", "oracle")
    level = json.loads(report(folder, "--json", "--oracle", oracle))["levels"]["1"]
    assert (level["steps"], level["against_oracle"], level["seconds"]) == (None, None, 50)
    assert "Seconds" in report(folder)
    assert "Steps" not in report(folder)


def test_damaged_traces_and_screenshots_are_named(make_run, report, tmp_path):
    trace = Trace(final=Observation(screenshot="0.png"))
    folder = make_run([("L1-a", seed, "success") for seed in range(4)], trace=trace)
    cut, gone, _, _ = sorted(folder.glob("traces/*/trace.json.gz"))
    picture = folder / "traces" / "L1-a_s2_r0" / "0.png"
    for file in (cut, picture):
        file.write_bytes(file.read_bytes()[:-20])
    gone.unlink()
    assert f"{cut} is missing or damaged" in report(folder)
    found = json.loads(report(folder, "--json", "--html", tmp_path / "html"))
    assert (found["damaged"], found["levels"]["1"]["successes"]) == ([str(cut), str(gone), str(picture)], 4)
    assert f"{picture} is missing or damaged" in (tmp_path / "html").read_text("utf-8")
    shutil.rmtree(folder / "traces")
    assert "damaged" not in report(folder)


def test_a_report_points_to_tracebacks_and_prints_no_escape_code(make_run, report, tmp_path):
    error = (
        'Traceback (most recent call last):\n  File "mine.py", line 7, in get_action\nKeyError: \x1b[2Joops'
    )
    folder = make_run([("L1-a", 0, "failure", {"ending": "agent_failed", "error": error})])
    said = report(folder, "--episodes-csv", tmp_path / "episodes.csv")
    assert "An exception ended 1 of the episodes" in said
    assert "L1-a_s0_r0: KeyError:  [2Joops" in said
    assert 'mine.py"", line 7' in (tmp_path / "episodes.csv").read_text()


@pytest.mark.parametrize(("second", "mean"), [({"partial_credit": 0.75}, 0.5), ({}, None)])
def test_partial_credit_is_given_only_if_every_verdict_has_it(make_run, report, second, mean):
    infos = [{"partial_credit": 0.75}, second, None]
    folder = make_run([("L1-a", seed, "failure", {"task_info": info}) for seed, info in enumerate(infos)])
    assert json.loads(report(folder, "--json"))["levels"]["1"]["partial_credit"] == mean
    assert ("Partial" in report(folder)) == bool(mean)
