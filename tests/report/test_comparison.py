"""Several runs in one table and one plot."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

from workarena_pp.report.comparison import side_by_side
from workarena_pp.report.figure import MOST_RUNS, draw
from workarena_pp.report.statistics import difference_interval, wilson
from workarena_pp.report.summary import summarise
from workarena_pp.traces.folder import Run

ROOT = Path(__file__).parents[2]
BLIND_PLAY, FORMAT_1 = ROOT / "benchmarks/blind-play", ROOT / "tests/runs/sample_v1"
AWKWARD = ["_a_b 50% $x^$ c|d", r"[t]\input{x} #1 ~&<b> --y", "*é β ~~z~~ `q` Ж"]


def wins(won, of=8, task="L1-a", **fields):
    return [(task, seed, "success" if seed < won else "failure", fields) for seed in range(of)]


def shifts(difficulty, won, level=3):
    return wins(won, task=f"L{level}-desk-{difficulty}", suite="desk", difficulty=difficulty)


def naming(*names):
    return [word for name in names for word in ("--name", name)]


def markdown_rows(path):
    html = MarkdownIt().enable(["table", "strikethrough"]).render(Path(path).read_text("utf-8"))
    rows = BeautifulSoup(html, "html.parser").find_all("tr")
    return [[cell.get_text() for cell in row.find_all(["th", "td"])] for row in rows]


def figure_of(**folders):
    reports = {name: summarise(Run(folder)) for name, folder in folders.items()}
    return draw(side_by_side(reports, next(iter(folders))))


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def three(make_run):
    return [
        make_run(wins(won) + wins(won - 1, task="L2-b"), name, name)
        for name, won in (("a", 2), ("b", 4), ("c", 8))
    ]


def test_each_run_has_a_row_and_each_but_the_first_a_difference(three, report):
    def difference(before, after):
        low, high = difference_interval(*([seed < won for seed in range(8)] for won in (before, after)))
        return f"{(after - before) * 12.5:+.1f} ({low * 100:+.1f}, {high * 100:+.1f}) 8 pairs".replace(
            "-", "−"
        )

    assert "+75.0" in report(*three, "--markdown", "runs.md")
    assert markdown_rows("runs.md") == [
        ["Run", "L1 n=8", "L2 n=8"],
        ["a", "25.0 (7.1–59.1)", "12.5 (2.2–47.1)"],
        ["b", "50.0 (21.5–78.5)", "37.5 (13.7–69.4)"],
        ["c", "100.0 (67.6–100.0)", "87.5 (52.9–97.8)"],
        ["b − a", "+25.0 (−12.6, +53.9) 8 pairs", difference(1, 3)],
        ["c − a", difference(2, 8), difference(1, 7)],
    ]
    assert "†" not in Path("runs.md").read_text("utf-8")


@pytest.mark.parametrize(("words", "order"), [("a b c --against ./b", "abc"), ("a c --against b", "bac")])
def test_against_names_the_baseline(three, report, words, order):
    found = json.loads(report(*words.split(), "--json", "--csv", "scores.csv"))
    rows = found["tables"][0]["rows"]
    assert (found["baseline"], "".join(rows), "".join(found["runs"])) == ("b", order, order)
    paired = {name: row["groups"]["L1"]["paired"] for name, row in rows.items()}
    assert (paired["a"]["difference"], paired["b"], paired["c"]["difference"]) == (-0.25, None, 0.5)
    assert paired["a"] == json.loads(report("a", "--against", "b", "--json"))["comparison"]["1"]
    scores = csv.DictReader(Path("scores.csv").read_text().splitlines())
    assert {row["run"]: row["successes"] for row in scores if row["group"] == "L1"} == {
        "a": "2",
        "b": "4",
        "c": "8",
    }


def test_repeats_are_one_pair_and_only_shared_episodes_count(make_run, report):
    first = [*wins(2, 4), ("L1-a", 4, "success"), ("L1-a", 5, "success")]
    second = [*wins(3, 4), *wins(2, 4, repeat=1), ("L1-a", 4, "error"), ("L1-a", 9, "failure")]
    rows = json.loads(report(make_run(first, "a", "a"), make_run(second, "b", "b"), "--json"))["tables"][0][
        "rows"
    ]
    paired = rows["b"]["groups"]["L1"]["paired"]
    assert (paired["pairs"], paired["unpaired"], paired["difference"]) == (4, 3, 0.125)
    assert paired["ci95"] == list(difference_interval([1, 1, 0, 0], [1, 1, 0.5, 0]))


def test_an_instance_is_paired_only_in_the_skins_that_both_graded(make_run, report):
    first = make_run([*wins(8), *wins(0, skin="modern")], "a")
    second = make_run([*wins(8), *(("L1-a", seed, "error", {"skin": "modern"}) for seed in range(8))], "b")
    paired = json.loads(report(second, "--against", first, "--json"))["comparison"]["1"]
    assert (paired["pairs"], paired["difference"]) == (8, 0)


@pytest.mark.parametrize(
    ("episodes", "settings", "kind", "said"),
    [
        (wins(4), {"version": 2}, "other suite version", "used suite version 1"),
        (wins(4), {"interface": "tools"}, "other interface", "the tools interface"),
        (wins(4), {"agent": "openai", "actions": "coord"}, "other action set", "coord actions"),
        (wins(4, skin="modern"), {}, "other skins", "the skin modern"),
        (wins(4, 6), {}, "other episodes", "both have 6"),
        (wins(4, task="L2-b", suite="office"), {}, "other episodes", "both have 0"),
        ([*wins(4, 7), ("L1-a", 7, "error")], {}, "incomplete", "1 ended in an error"),
        (wins(4), {"waiting": [("L3-c", 0)]}, "incomplete", "1 have not been run"),
        (wins(4, steps_by_oracle=1), {"takeover_rate": 0.1}, "helped by the oracle", "took 8 of 80 steps"),
    ],
)
def test_unlike_runs_are_never_compared_in_silence(make_run, report, episodes, settings, kind, said):
    base, odd = make_run(wins(2), "base"), make_run(episodes, "odd", **settings)
    words = [base, odd, *naming("base", "odd")]
    texts = [report(*words, "--markdown", "md", "--latex", "tex"), report(*words, "--json")]
    texts += [Path(name).read_text("utf-8") for name in ("md", "tex")]
    for text in (*texts, report(odd, "--against", base)):
        assert said in text
    assert "†" in report(odd, base)
    assert "odd†" in [row[0] for row in markdown_rows("md")]
    assert f"odd † {kind}" in [
        each.get_text() for each in figure_of(base=base, odd=odd).legends[0].get_texts()
    ]


def test_a_name_has_the_reasoning_effort(make_run, report):
    runs = [
        make_run(wins(1), each, "openai", "m", interface="tools", effort=each) for each in ("low", "high")
    ]
    assert list(json.loads(report(*runs, "--json"))["runs"]) == [
        "m (tools, effort low)",
        "m (tools, effort high)",
    ]


def test_runs_of_one_agent_are_told_apart_by_folder(make_run, report):
    for folder in ("x/run", "y/run", "z"):
        make_run(wins(1), folder, "m")
    make_run(wins(1), "other", "n")
    names = json.loads(report("x/run", "y/run", "z", "other", "--json"))["runs"]
    assert list(names) == ["m in x/run", "m in y/run", "m in z", "n"]
    assert list(json.loads(report("z", "x/run", *naming("-", "a\n\x1b[2Jb"), "--json"))["runs"]) == [
        "m",
        "a [2Jb",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a b --name x --name x", "2 runs are named 'x'"),
        ("a b --name x --name ' '", "cannot be empty"),
        ("a b --name x", "once for each folder"),
        ("a b ./a", "given twice"),
        ("a nowhere", "not a run folder"),
        ("a b --html x", "--html is for the report of one run"),
        ("a b --oracle c", "--oracle is for the report of one run"),
        ("a b --latex x --plot plot.jpg", "ends in .pdf, .png or .svg"),
        ("a b --latex b/manifest.json --overwrite", "belongs to the run"),
        ("empty --latex x --plot x.png", "nothing to plot"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(three, make_run, report, words, cause):
    make_run([], "empty")
    with pytest.raises(ValueError, match=cause):
        report(*shlex.split(words))
    assert not list(Path().glob("x*"))


def test_only_latex_and_plots_need_the_extra(three):
    script = "import sys; sys.modules.update(matplotlib=None, tabulate=None); from workarena_pp.cli import main; main()"
    command = [sys.executable, "-c", script, "report", "a", "b", "--markdown", "md"]
    refused = subprocess.run([*command, "--latex", "tex"], capture_output=True, text=True)
    assert (refused.returncode, Path("md").exists()) == (2, False)
    assert "pip install '.[paper]'" in refused.stderr
    subprocess.run(command, check=True, capture_output=True)
    assert len(markdown_rows("md")) == 4


def test_a_desk_run_has_difficulties_and_a_horizon_and_a_run_of_format_1_its_own_table(report):
    report(BLIND_PLAY, FORMAT_1, *naming("blind", "old"), "--markdown", "md", "--plot", "plot.png")
    core, _, old, desk, blind, _ = markdown_rows("md")
    own = json.loads(report(BLIND_PLAY, "--json"))["levels"]["3"]
    assert (core, old) == (["Run", "L1 n=2"], ["old†", "100.0 (34.2–100.0)"])
    assert [each.split()[0] for each in desk] == ["Run", *own["difficulties"], "Week", "All", "Horizon"]
    scores = [*own["difficulties"].values(), own["long_shifts"]["week"], own]
    assert [each.split()[0] for each in blind[1:-1]] == [
        f"{each['success_rate'] * 100:.1f}" for each in scores
    ]
    assert blind[-1].startswith(f"{own['long_shifts']['week']['horizon']['median']:g} (")


def test_levels_of_the_desk_and_kinds_of_seed_are_never_pooled(make_run, report):
    held_out = [(task, seed + 1_000_000, *rest) for task, seed, *rest in shifts(1, 1)]
    episodes = [*shifts(1, 8, level=2), *shifts(1, 4), *held_out]
    tables = json.loads(report(make_run(episodes, "a", "a"), make_run(episodes, "b", "b"), "--json"))[
        "tables"
    ]
    assert [
        (each["seeds"], each["level"], each["rows"]["b"]["groups"]["1"]["successes"]) for each in tables
    ] == [
        ("curriculum", 3, 1),
        ("other", 2, 8),
        ("other", 3, 4),
    ]


def test_the_plot_has_each_rate_and_difference_with_its_interval(make_run):
    first, second = (make_run(shifts(2, won) + shifts(7, won - 2), f"r{won}") for won in (4, 6))
    success, difference = figure_of(first=first, second=second).axes
    marks = {line.get_label(): line for line in success.lines}
    assert [round(x) for x in marks["second"].get_xdata()] == [2, 7, 9]
    assert [list(marks[name].get_ydata()) for name in ("first", "second")] == [[50, 25, 37.5], [75, 50, 62.5]]
    assert success.collections[1].get_segments()[0][:, 1] / 100 == pytest.approx(wilson(6, 8))
    assert [list(line.get_ydata()) for line in difference.lines if line.get_label() == "second"] == [[25] * 3]
    bounds = difference_interval([1] * 4 + [0] * 4, [1] * 6 + [0] * 2)
    assert difference.collections[1].get_segments()[0][:, 1] / 100 == pytest.approx(bounds)


def test_runs_look_different_in_grey_up_to_the_limit(make_run, report):
    folders = {f"r{at}": make_run(wins(1, 1), f"r{at}") for at in range(MOST_RUNS + 1)}
    with pytest.raises(ValueError, match=f"at most {MOST_RUNS} runs"):
        report(*folders, "--plot", "plot.png")
    folders.popitem()
    handles = figure_of(**folders).legends[0].legend_handles
    assert len({(each.get_marker(), each.get_markerfacecolor() == "white") for each in handles}) == MOST_RUNS


def test_names_stay_text_and_a_report_replaces_only_its_own_files(three, report):
    files = ["--markdown", "md", "--latex", "tex", "--plot", "p.pdf", "--plot", "p.png", "--plot", "p.svg"]
    report(*three, *naming(*AWKWARD), *files)
    assert [row[0] for row in markdown_rows("md")[1:4]] == AWKWARD
    latex = Path("tex").read_text("utf-8")
    assert r"{\_a\_b 50\% \$x\^{}\$ c\textbar{}d}" in latex
    assert (
        r"{[t]\textbackslash{}input\{x\} \#1 \textasciitilde{}\&\ensuremath{<}b\ensuremath{>} -{}-y}" in latex
    )
    assert f"<!-- {AWKWARD[0]} -->" in Path("p.svg").read_text("utf-8")
    assert Image.open("p.png").width == 990
    assert b"/Type3" not in Path("p.pdf").read_bytes()

    before = {name: Path(name).read_bytes() for name in files[1::2]}
    report(*three, *naming(*AWKWARD), *files)
    assert {name: Path(name).read_bytes() for name in before} == before
    Image.new("L", (9, 9)).save("p.png")
    Path("p.pdf").write_bytes(b"%PDF-1.5\n% A paper that includes the plot\n" + before["p.pdf"])
    Path("p.svg").write_text("<svg/>")
    Path("tex").write_text("% My paper\n")
    for option, name in zip(files[2::2], files[3::2], strict=True):
        with pytest.raises(ValueError, match="add --overwrite"):
            report(*three, option, name)


def test_latex_makes_no_longer_dash_of_two_in_a_name(three, report):
    report("a", "--name", "a–-b c––d e-–f ,,g", "--latex", "tex")
    assert "{a--{}-b c--{}--d e-{}--f ,{},g}" in Path("tex").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(three, report):
    report(*three, BLIND_PLAY, *naming(*AWKWARD, "試験 ą \"'"), "--latex", "table.tex")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{lmodern,booktabs,graphicx}\begin{document}\input{table}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], capture_output=True)
    assert done.returncode == 0, done.stdout


def test_the_manual_s_commands_work(make_run, report):
    usage = {"input_tokens": 100, "output_tokens": 10}
    manual = (ROOT / "docs/reports.md").read_text("utf-8").replace("\\\n", "")
    commands = re.findall(r"^workarena-pp report (.*)", manual, re.MULTILINE)
    for name in {name for command in commands for name in re.findall(r"runs/(\w+)", command)}:
        make_run(wins(len(name), usage=usage), f"runs/{name}", name)
    for command in commands:
        assert "L1" in report(*shlex.split(command, comments=True))
    assert Path("table.tex").exists()
