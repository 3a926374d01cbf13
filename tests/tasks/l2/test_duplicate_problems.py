import re
from collections import Counter
from itertools import permutations

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.steps import Finish, Update
from workarena_pp.tasks.l2.duplicate_problems import WORKFLOWS


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", [0, 1])
def test_only_the_links_that_the_goal_permits_pass(workflow, seed):
    episode = build_episode(f"L2-{workflow.name}", seed)
    tag, code = (re.search(shape, episode.instance.goal)[0] for shape in (r"#\w\w-\d{4}", r"DUP-\d{4}"))
    word = re.search(r'single word "(\w+)"', episode.instance.goal)[1]
    problems = episode.portal.store.select("problem", Query(search=tag))
    statements = Counter(each["problem_statement"] for each in problems)
    assert sorted(statements.values()) == [1] * (len(problems) - 2) + [2]
    assert len(problems) == {"small": 4, "medium": 6, "large": 8}[workflow.name.split("-")[-1]]

    for duplicate, original in permutations(problems, 2):
        ranks = int(duplicate["priority"][0]), int(original["priority"][0])
        values = {"duplicate_of": original.name, "work_notes": code}
        in_order = (
            ranks[0] >= ranks[1] if "the less urgent one" in episode.instance.goal else ranks[0] <= ranks[1]
        )
        linkable = duplicate["problem_statement"] == original["problem_statement"] and in_order
        for reworded in (False, True):
            step = Update(duplicate, values | ({"description": word} if reworded else {}))
            right = linkable and reworded == (ranks == (1, 1))
            assert episode.grader.rehearse([step, Finish()]).success == right
