"""Whole tasks, by mouse and keyboard alone. PIXEL_TASKS=all plays every L1 task."""

import os

import pytest

from workarena_pp import list_tasks

TASKS = [task.id.removeprefix("workarena_pp.") for task in list_tasks(level=1)]
if os.environ.get("PIXEL_TASKS") != "all":
    KINDS = (
        "open-module",
        "impersonate",
        "create-change",
        "filter-hardware",
        "sort-user",
        "order-corvid-pro-14",
    )
    KINDS += ("knowledge-search", "report-value", "dashboard-extreme")
    TASKS = [task for task in TASKS if task.removeprefix("L1-").startswith(KINDS)]


def test_every_kind_is_played():
    played = {task.family for task in list_tasks(level=1) if task.id.removeprefix("workarena_pp.") in TASKS}
    assert played == {task.family for task in list_tasks(level=1)}


@pytest.mark.slow
@pytest.mark.parametrize("skin", ["default", "legacy", "modern"])
@pytest.mark.parametrize("task", TASKS)
def test_an_agent_that_uses_pixels_alone_wins(start, task, skin):
    assert start(task, skin, seed=8).solve() == 1
