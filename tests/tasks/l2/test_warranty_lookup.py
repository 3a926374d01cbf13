import re
from datetime import date, timedelta

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import where
from workarena_pp.steps.step import Reply
from workarena_pp.tasks.l2.warranty_lookup import WORKFLOWS


@pytest.mark.parametrize("seed", range(10))
def test_only_the_covered_laptop_with_its_grace_period_passes(seed):
    episode = build_episode(f"L2-{WORKFLOWS[0].name}", seed)
    store, goal = episode.portal.store, episode.instance.goal
    (owner,) = (name for (name,) in store.cells("user", ["name"]) if name in goal)
    devices = store.select("hardware", where(assigned_to=owner))
    extreme, field = re.search(r"only the one with the (\w+) (\w+)", goal).groups()
    laptops = [each for each in devices if each["device_type"] == "Laptop"]
    covered = (max if extreme in ("latest", "highest") else min)(
        laptops, key=lambda each: each[field.lower()]
    )

    def passes(device, with_grace):
        days = int(re.search(rf"{device['support_plan']}: (\d+)", goal)[1]) if with_grace else 0
        last_day = date.fromisoformat(device["warranty_end"]) + timedelta(days)
        return episode.grader.grade(Reply(f"Answer: {last_day}")).success

    assert [each for each in devices if passes(each, with_grace=True)] == [covered]
    assert not passes(covered, with_grace=False)
