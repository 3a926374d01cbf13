import re
from collections import Counter
from datetime import date

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.steps import Delete, Finish, Update
from workarena_pp.tasks.l2.duplicate_expenses import WORKFLOWS


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", range(3))
def test_the_ladder_decides_and_its_lower_rungs_disagree(workflow, seed):
    episode = build_episode(f"L2-{workflow.name}", seed)
    tag, code = (re.search(shape, episode.instance.goal)[0] for shape in (r"#\w\w-\d{4}", r"AUD-\d{4}"))
    lines = episode.portal.store.select("expense", Query(search=tag))
    (repeated, count), *single = Counter(each["short_description"] for each in lines).most_common()
    assert [times for _, times in single] == [1] * count
    copies = [each for each in lines if each["short_description"] == repeated]

    def best(first_rung):
        def rank(line):
            day = date.fromisoformat(line["date"]).toordinal()
            return (
                not line["linked_change"],
                day if "earliest Date" in episode.instance.goal else -day,
                line["amount"] if "lowest Amount" in episode.instance.goal else -line["amount"],
            )[first_rung:]

        return [each.name for each in copies if rank(each) == min(map(rank, copies))]

    passing = [
        kept.name
        for kept in copies
        if episode.grader.rehearse(
            [Update(kept, {"notes": code}), *(Delete(each) for each in copies if each is not kept), Finish()]
        ).success
    ]
    assert passing == best(0)
    assert len(passing) == (count if "keep-any" in workflow.name else 1)
    if "by-link" in workflow.name:
        assert best(1) != passing
    if "keep-any" not in workflow.name and not workflow.name.endswith("by-amount-small"):
        assert best(2) != passing
