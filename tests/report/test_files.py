"""What `report` may write over."""

import os
import shutil
from pathlib import Path

import pytest

EPISODES = [("L1-a", 0, "success")]
OPTIONS = ("--html", "--markdown", "--csv", "--episodes-csv")
RELEASED = Path(__file__).with_name("released")
"""The first lines of each file, as version 0.1.0 wrote them."""


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def run(make_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_run(EPISODES)


@pytest.mark.parametrize(
    "path",
    [
        "run/results.jsonl",
        "run/manifest.json",
        "run/.lock",
        "run/traces/L1-a_s0_r0/trace.json.gz",
        "run/traces/new/report.html",
        "run/nowhere/../results.jsonl",
        "to-file",
        "to-traces/../manifest.json",
        "unstarted/results.jsonl",
        "other/results.jsonl",
        "other/traces/L1-a_s0_r0/trace.json.gz",
        "big-disk/L1-a_s0_r0/trace.json.gz",
    ],
)
def test_no_runs_own_file_is_written_even_when_asked(run, make_run, report, tmp_path, path):
    make_run([], "unstarted")
    other = make_run(EPISODES, "other")
    (other / "traces").rename("big-disk")
    (other / "traces").symlink_to(tmp_path / "big-disk")
    Path("to-file").symlink_to(run / "results.jsonl")
    Path("to-traces").symlink_to(run / "traces")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="belongs to the run"):
        report(run, "--against", other, "--overwrite", "--html", "fine.html", "--csv", path)
    assert contents(tmp_path) == before


def test_a_hard_link_does_not_lead_into_a_run(run, report):
    before = contents(run)
    os.link(run / "results.jsonl", "link")
    report(run, "--csv", "link", "--overwrite")
    assert contents(run) == before


@pytest.mark.parametrize("option", OPTIONS)
@pytest.mark.parametrize(
    "text", ["# Notes\n\nMine.\n", "task,seed\nL1-a,0\n", '<!doctype html>\n<html lang="en">\n<head>']
)
def test_another_file_is_replaced_only_when_asked(run, report, option, text):
    Path("mine").write_text(text)
    Path("mine").chmod(0o600)
    with pytest.raises(ValueError, match="add --overwrite"):
        report(run, option, "mine")
    assert Path("mine").read_text() == text
    report(run, option, "mine", "--overwrite")
    assert "L1" in Path("mine").read_text("utf-8")
    assert Path("mine").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("option", OPTIONS)
def test_a_report_replaces_an_earlier_one_of_any_release(run, make_run, report, option):
    shutil.copy(RELEASED / f"{option[2:]}.txt", run / "report")
    report(run, option, run / "report")
    report(make_run([("L3-b", 0, "success")], "later"), option, run / "report")
    assert "L3" in (run / "report").read_text("utf-8")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("./out", "both"),
        ("link", "both"),
        ("out/below", "both"),
        ("run", "a folder"),
        ("file/below", "File exists"),
    ],
)
def test_one_bad_destination_leaves_every_file_as_it_was(run, report, tmp_path, second, cause):
    Path("link").symlink_to("out")
    Path("file").touch()
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises((ValueError, OSError), match=cause):
        report(run, "--html", "out", "--csv", second)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_pipe_is_written_to_and_not_replaced(run, report):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        report(run, "--csv", "pipe")
        assert pipe.read().startswith("suite,level")
