"""Writes a report's files: all of them or none, and over nothing but an earlier report."""

import contextlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from workarena_pp.traces.destinations import check_destinations, drafting, holds_data
from workarena_pp.traces.folder import Run

CREATOR = "workarena_pp report"
# How each kind of file begins, in every release.
_REPORT = re.compile(
    r"\s*<!doctype html>\s*<html lang=\"en\">\s*<head>[^\0]*?workarena_pp report</title>"
    r"|# .*\n\nSuite version \d+( and \d+)*\.\n"
    r"|suite,level,by,group,episodes,successes,errors,success_rate,"
    r"|task,seed,repeat,skin,suite,level,skill,family,status,ending,reason,"
    rf"|% {CREATOR}\."
    rf"|.PNG(?s:.{{,40}})tEXtSoftware\0{CREATOR}"
    rf"|<\?xml[^>]*>\s*<!DOCTYPE svg[^>]*>\s*<svg[^>]*>\s*<metadata>[^\0]*?<dc:title>{CREATOR}<"
)
_START = 10_000
# A PDF names its creator last. So may a paper that includes a plot, but only matplotlib's files begin like this.
_PDF = re.compile(rb"%%PDF-1.4\n%%\xac\xdc \xab\xba\n.*/Creator \(%b\)" % CREATOR.encode(), re.DOTALL)


def check_files(paths: Sequence[Path], runs: Sequence[Run], overwrite: bool) -> None:
    check_destinations(paths, runs)
    for path in paths:
        if holds_data(path) and not overwrite and not _is_report(path):
            raise ValueError(f"{path} exists and is not a report. Choose another name, or add --overwrite.")


def write_files(writers: Sequence[tuple[Path, Callable[[Path], None]]]) -> None:
    with contextlib.ExitStack() as drafts:
        for path, write in writers:
            write(drafts.enter_context(drafting(path)))


def _is_report(path: Path) -> bool:
    with path.resolve().open(encoding="utf-8", errors="replace") as file:
        start = file.read(_START)
    return bool(_PDF.match(path.read_bytes()) if start.startswith("%PDF") else _REPORT.match(start))
