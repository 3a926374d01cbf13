"""The audit over the built-in tasks. `make audit` and `make audit-browser` go further."""

from itertools import groupby

import pytest

from workarena_pp import list_tasks
from workarena_pp.audit.sweep import audit_episode

BY_FAMILY = {
    f"L{level}-{family}": list(tasks)
    for (level, family), tasks in groupby(
        sorted(list_tasks(), key=lambda task: (task.level, task.family)),
        key=lambda task: (task.level, task.family),
    )
}


def failures(findings):
    return [finding for finding in findings if finding.status == "failed"]


@pytest.mark.parametrize("family", BY_FAMILY)
def test_every_verdict_is_right(family):
    assert {task.id: found for task in BY_FAMILY[family] if (found := failures(audit_episode(task, 0)))} == {}


# An office workflow's L3 only adds a ticket and a policy, so one of them stands for all.
OFFICE_L3 = [
    family for family, tasks in BY_FAMILY.items() if (tasks[0].suite, tasks[0].level) == ("office", 3)
]


@pytest.mark.parametrize("family", [each for each in BY_FAMILY if each not in OFFICE_L3[1:]])
def test_the_oracle_wins_honestly_in_a_browser(family):
    findings = audit_episode(BY_FAMILY[family][0], 1, browser=True)
    assert failures(findings) == []
    assert [finding.status for finding in findings[-3:]] == ["passed"] * 3
