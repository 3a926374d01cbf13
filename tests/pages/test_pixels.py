"""Whole tasks, by mouse and keyboard alone. PIXEL_TASKS=all plays every L1 task."""

import os

import pytest

from workarena_pp import list_tasks

SAMPLE = (
    "L1-open-module",
    "L1-impersonate",
    "L1-create-change",
    "L1-filter-hardware",
    "L1-sort-user",
    "L1-order-corvid-pro-14",
    "L1-knowledge-search",
    "L1-report-value",
    "L1-dashboard-extreme",
)
TASKS = [task.id.removeprefix("workarena_pp.") for task in list_tasks(level=1)]
if os.environ.get("PIXEL_TASKS") != "all":
    TASKS = [task for task in TASKS if task.startswith(SAMPLE)]


def test_every_kind_is_played():
    played = {task.family for task in list_tasks(level=1) if task.id.removeprefix("workarena_pp.") in TASKS}
    assert played == {task.family for task in list_tasks(level=1)}


@pytest.mark.slow
@pytest.mark.parametrize("skin", ["default", "legacy", "modern"])
@pytest.mark.parametrize("task", TASKS)
def test_an_agent_that_uses_pixels_alone_wins(start, task, skin):
    assert start(task, skin, seed=8).solve() == 1
