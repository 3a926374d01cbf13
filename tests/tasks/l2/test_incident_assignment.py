import re

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.steps import Finish, Update
from workarena_pp.tasks.l2.incident_assignment import WORKFLOWS


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", [0, 1])
def test_exactly_the_people_whom_the_goal_permits_pass(workflow, seed):
    episode = build_episode(f"L2-{workflow.name}", seed)
    goal, store = episode.instance.goal, episode.portal.store
    roster = {category: people.split(", ") for category, people in re.findall(r"^- (\w+): (.*)", goal, re.M)}
    incidents = [store.select("incident", Query(search=each))[0] for each in re.findall(r"INC\d{7}", goal)]
    assert all(each["state"] == "New" and each["assigned_to"] is None for each in incidents)

    def permitted(incident):
        crew = re.search(rf"{incident['priority']}: (\w+)", goal)
        return [each for each in roster[incident["category"]] if not crew or f"({crew[1]} crew)" in each]

    def assign(incident, person):
        group = re.search(rf"[(;] ?{incident['category']}: ([\w ]+)", goal)[1]
        return Update(incident, {"assigned_to": person.split(" (")[0], "assignment_group": group})

    for incident in incidents:
        assert len(permitted(incident)) == (1 if "by-priority" in workflow.name else 2)
        rest = [assign(each, permitted(each)[-1]) for each in incidents if each is not incident]
        for person in (each for people in roster.values() for each in people):
            verdict = episode.grader.rehearse([assign(incident, person), *rest, Finish()])
            assert verdict.success == (person in permitted(incident))
