"""Every Python example in the manual is run, here or by the test that `ELSEWHERE` names."""

import re
import shutil

import pytest

from tests.manual.pages import PAGES, ROOT, blocks
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.description import describe

ELSEWHERE = {
    "wa.register": "tests/test_authoring.py",
    "desk.register_themes": "tests/manual/test_commands.py",
    "class Agent": "tests/manual/test_commands.py",
    'actions="pixels"': "tests/computer/test_environment.py",
    "make_vec": "tests/episodes/test_vectors.py",
    "load_dataset": "tests/harnesses/grpo_check.py",
    "GRPOTrainer": "tests/harnesses/grpo_check.py",
    "from agentlab": "tests/harnesses/agentlab_check.py",
    "from browsergym.experiments": "tests/harnesses/test_experiments.py",
    "from inspect_ai": "tests/harnesses/inspect_check.py",
    "from openenv": "tests/servers/serve_check.py",
}
HERE = ("agent.act(obs)", "def play", "unwrapped.tools", "Unrecoverable", "snapshot()", "gzip.open")
EXAMPLES = [(page, code) for page in PAGES for code in blocks(page, "python")]


def run(marker):
    """Runs the example that has this text, and returns its variables."""
    (code,) = (code for _, code in EXAMPLES if marker in code)
    exec(code, names := {})
    return names


def test_no_example_is_left_out():
    for page, code in EXAMPLES:
        compile(code, page, "exec")
        (marker,) = (each for each in (*HERE, *ELSEWHERE) if each in code)
        assert marker in HERE or page.removeprefix("docs/") in (ROOT / ELSEWHERE[marker]).read_text("utf-8")


@pytest.mark.slow
def test_the_readmes_oracle_wins():
    assert run("agent.act(obs)")["reward"] == 1


def test_the_walkthrough_prints_what_it_shows(capsys):
    run("def play")
    _, won, lost = blocks("docs/walkthrough.md", "text")
    printed = re.sub(r" +\n", "\n", capsys.readouterr().out)
    assert printed.startswith(won + lost)


def test_the_walkthrough_quotes_its_instance():
    page, shown = PAGES["docs/walkthrough.md"], describe(build_instance("L3-offboard", 0), with_answer=False)
    assert " ".join(re.findall(r"^> (.*)", page, re.MULTILINE)) in shown
    assert blocks("docs/walkthrough.md", "text")[0] in shown
    editions = re.findall(r"^\| (KB.*) \|$", page, re.MULTILINE)
    assert len(editions) == 3
    for number, *cells in (edition.split(" | ") for edition in editions):
        article = shown.partition(number)[2].partition("Remove the account")[0]
        assert all(cell in article for cell in cells)


def test_function_calls_find_a_policy():
    assert "When an employee leaves" in run("unwrapped.tools")["obs"]["result"]


def test_the_oracle_names_what_cannot_be_taken_back(capsys):
    assert "label" not in run("Unrecoverable")
    assert "Wesley Fairbanks" in capsys.readouterr().out


def test_a_snapshot_is_restored():
    obs = run("snapshot()")["obs"]
    assert (obs["last_action"], obs["last_action_error"]) == ("table_describe('user')", "")


def test_a_run_folder_is_read(tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(ROOT / "benchmarks/blind-play", tmp_path / "runs/demo")
    min((folder / "traces").iterdir()).rename(folder / "traces/L3-onboard_s0_r0")
    monkeypatch.chdir(tmp_path)
    assert ("workarena_pp.L3-desk-1", 1_000_070, 0, "default") in run("gzip.open")["results"]
    assert "send_msg_to_user" in capsys.readouterr().out
