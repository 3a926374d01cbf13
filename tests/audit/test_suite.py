"""The audit over the core and office tasks. `make audit` and `make audit-browser` go further."""

from itertools import groupby

import pytest

from workarena_pp import list_tasks
from workarena_pp.audit.sweep import audit_episode

BY_FAMILY = {
    f"L{level}-{family}": list(tasks)
    for (level, family), tasks in groupby(
        sorted(
            (task for task in list_tasks() if task.suite != "desk"),
            key=lambda task: (task.level, task.family),
        ),
        key=lambda task: (task.level, task.family),
    )
}


def failures(findings):
    return [finding for finding in findings if finding.status == "failed"]


@pytest.mark.parametrize("family", BY_FAMILY)
def test_every_verdict_is_right(family):
    assert {task.id: found for task in BY_FAMILY[family] if (found := failures(audit_episode(task, 0)))} == {}


def families(suite, level):
    return [name for name, tasks in BY_FAMILY.items() if (tasks[0].suite, tasks[0].level) == (suite, level)]


# A family's L2 and L3 do the same work on the same pages, so each runs at one level, and a few at both.
IN_A_BROWSER = [*families("core", 1), *families("core", 3), *families("office", 2)]
IN_A_BROWSER += ["L2-onboard", "L2-infeasible", families("office", 3)[0]]


@pytest.mark.parametrize("family", IN_A_BROWSER)
def test_the_oracle_wins_honestly_in_a_browser(family):
    findings = audit_episode(BY_FAMILY[family][0], 1, browser=True)
    assert failures(findings) == []
    assert [finding.status for finding in findings[-4:]] == ["passed"] * 4
