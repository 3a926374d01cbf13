import re
from collections import Counter

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.charts import chart_of
from workarena_pp.portal.query import Query
from workarena_pp.steps import Finish, Update
from workarena_pp.tasks.l2.workload_balancing import WORKFLOWS


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", range(3))
def test_one_handover_passes_and_the_report_shows_which(workflow, seed):
    episode = build_episode(f"L2-{workflow.name}", seed)
    store = episode.portal.store
    tag, code = (re.search(shape, episode.instance.goal)[0] for shape in (r"#\w\w-\d{4}", r"HND-\d{4}"))
    problems = store.select("problem", Query(search=tag))
    loads = Counter(each["assigned_to"] for each in problems)
    (report,) = store.select("report", Query(search=tag))
    assert {point.label: point.value for point in chart_of(store, report).points} == loads

    (busiest,) = (name for name, load in loads.items() if load == max(loads.values()))
    (idlest,) = (name for name, load in loads.items() if load == min(loads.values()))
    priorities = [each["priority"] for each in problems if each["assigned_to"] == busiest]
    wanted = max(priorities) if "find the least urgent" in episode.instance.goal else min(priorities)
    passing = [
        (problem["assigned_to"], problem["priority"], agent)
        for problem in problems
        for agent in loads
        if episode.grader.rehearse(
            [Update(problem, {"assigned_to": agent, "work_notes": code}), Finish()]
        ).success
    ]
    assert passing == [(busiest, wanted, idlest)]
