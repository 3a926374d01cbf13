import re
from itertools import combinations

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.query import Query
from workarena_pp.steps.step import Reply
from workarena_pp.tasks.l2.investment_choice import LINES, WORKFLOWS


def subsets(items):
    return [set(each) for size in range(len(items) + 1) for each in combinations(items, size)]


@pytest.mark.parametrize(
    ("seed", "workflow"), list(enumerate(WORKFLOWS)), ids=[each.name for each in WORKFLOWS]
)
def test_the_brute_force_optimum_passes_and_its_neighbors_fail(seed, workflow):
    episode = build_episode(f"L2-{workflow.name}", seed)
    goal, store = episode.instance.goal, episode.portal.store
    *_, deliverable, size = workflow.name.split("-")
    budget = int(re.search(r"at most \$([\d,]*\d)", goal)[1].replace(",", ""))
    barred, code = re.search(r'Category is "(\w+)"', goal)[1], re.search(r"FND-\d{4}", goal)[0]
    lines = {each.name: each for each in store.select("expense", Query(search=re.search(r"#\S{7}", goal)[0]))}
    costs = {name: line["amount"] for name, line in lines.items()}
    gains = {name: int(re.sub(r".*\$|,| #.*", "", line["short_description"])) for name, line in lines.items()}
    eligible = {name for name, line in lines.items() if line["category"] != barred}
    assert len(eligible) == len(lines) - 1
    assert LINES[size][0] <= len(eligible) <= LINES[size][1]

    def gain(chosen):
        return sum(map(gains.get, chosen))

    def passes(chosen, code=code):
        parts = [f"${gain(chosen):,}"] * (deliverable in ("total", "both"))
        parts += [", ".join(sorted(chosen))] * (deliverable in ("lines", "both"))
        with episode.portal.rehearsal():
            for name in lines.keys() - chosen if deliverable == "delete" else ():
                store.delete("expense", lines[name].id)
            return episode.grader.grade(Reply("Answer: " + "; ".join([*parts, code]))).success

    affordable = [each for each in subsets(list(lines)) if sum(map(costs.get, each)) <= budget]
    most = max(gain(each) for each in affordable if each <= eligible)
    best = [each for each in affordable if each <= eligible and gain(each) == most]
    assert max(map(gain, affordable)) > most, "the ineligible line must be tempting"
    assert (len(best) > 1) == ("identical" in workflow.name)
    assert (best[0] == eligible) == ("all-fit" in workflow.name)
    if "one-fits" in workflow.name:
        assert len(best[0]) == 1
    if "some-fit" in workflow.name:
        assert len(best[0]) == (2 if size == "small" else 3)

    assert all(map(passes, best[:: 1 + len(best) // 8]))
    assert not passes(best[0], "FND-0000")
    assert not passes(max(affordable, key=gain))
    assert not any(passes(best[-1] ^ {name}) for name in lines)
