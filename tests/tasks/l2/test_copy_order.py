import re

import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.addresses import slug
from workarena_pp.portal.query import where
from workarena_pp.steps import Finish, Order
from workarena_pp.tasks.l2.copy_order import WORKFLOWS


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda each: each.name)
@pytest.mark.parametrize("seed", range(2))
def test_only_a_copy_of_the_named_order_passes(workflow, seed):
    episode = build_episode(f"L2-{workflow.name}", seed)
    goal = episode.instance.goal
    orders = episode.portal.store.select(
        "request", where(requested_for=re.search(r"Requested for is (\w+ \w+)", goal)[1])
    )
    extreme, field = re.search(r"the one with the (\w+) (\w+)", goal).groups()
    original = (min if extreme == "earliest" else max)(orders, key=lambda each: each[field.lower()])
    delivery = {
        "quantity": re.search(r"\d+", goal)[0],
        "requested_for": re.search(r"(\w+ \w+) as Requested for", goal)[1],
        "shipping": re.search(r'Shipping "(.+?)"', goal)[1],
        "charge_to": re.search(r'Charge to "(.+?)"', goal)[1],
    }

    def passes(order):
        options = dict(line.split(": ") for line in (order["options"] or "").splitlines())
        return episode.grader.rehearse([Order(order["item"], delivery, options), Finish()]).success

    assert [each for each in orders if passes(each)] == [original]
    assert workflow.name == f"copy-order-{slug(original['item'])}"
    assert original["item"] not in goal
