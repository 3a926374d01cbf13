import json

import gymnasium as gym
import pytest

from workarena_pp.episodes.episode import build_episode
from workarena_pp.steps.mistakes import edit
from workarena_pp.steps.step import Reply

NOTHING_DONE = {
    "success": False,
    "progress": 0.0,
    "side_effects": [],
    "checks": [
        {
            "name": "Do the task",
            "passed": False,
            "detail": "The details come when the episode ends, or from env.unwrapped.verdict().",
        }
    ],
    "failure": "missing_step",
    "partial_credit": None,
}


@pytest.mark.parametrize(
    "task",
    ["L1-create-user", "L2-close-stale-proposals", "L2-infeasible-create-incident-absent", "L2-onboard"],
)
def test_info_is_the_same_for_every_task_until_something_is_done(task):
    episode = build_episode(task, 0)
    assert episode.judge(None) == (0, NOTHING_DONE)
    whole = episode.judge(Reply("done"))[1]
    assert whole == episode.verdict()
    assert whole["checks"] != NOTHING_DONE["checks"]


def test_a_wrong_value_does_not_name_the_record_or_the_right_value():
    episode = build_episode("L2-close-stale-proposals", 0)
    update = next(step for step in episode.instance.steps if hasattr(step, "values"))
    edit(update.record, {"status": "Lead"}).perform(episode.portal)
    info = episode.judge(None)[1]
    assert (info["failure"], info["side_effects"]) == ("side_effect", ["A change that nobody asked for"])
    for secret in (update.record.name, *update.values.values()):
        assert secret in json.dumps(episode.verdict())
        assert secret not in json.dumps(info)


@pytest.mark.parametrize(("interface", "action"), [("tools", "directory_search()"), ("browser", "noop(0)")])
def test_the_step_limit_brings_the_whole_verdict(interface, action):
    with gym.make("workarena_pp.L2-close-stale-proposals", interface=interface, max_episode_steps=2) as env:
        with pytest.raises(gym.error.ResetNeeded):
            env.unwrapped.verdict()
        env.reset(seed=0)
        assert env.step(action)[-1]["task_info"] == NOTHING_DONE
        *_, truncated, info = env.step(action)
        assert truncated
        assert info["task_info"] == env.unwrapped.verdict()
        assert info["task_info"]["checks"][0]["name"].startswith("Update")


def test_an_atomic_task_goes_on_while_a_side_effect_stands_so_that_it_can_be_repaired():
    episode = build_episode("L1-order-slate-pro-tablet", 612)
    portal, order = episode.portal, episode.instance.steps[-1]
    order.perform(portal)
    wrong = portal.store.get("request", portal.store.next_id("request") - 1)
    edit(wrong, {"quantity": wrong["quantity"] + 1}).perform(portal)
    order.perform(portal)
    assert (episode.judge(None)[0], episode.ended) == (0, False)
    edit(wrong, {"state": "Canceled"}).perform(portal)
    assert (episode.judge(None)[0], episode.ended) == (1, True)


@pytest.mark.parametrize(
    ("interface", "actions"),
    [
        (
            "tools",
            [{"name": "x\ud800", "arguments": {}}, {"name": "knowledge_get", "arguments": {"\ud800": 1}}],
        ),
        ("browser", ["click('\ud800')", "send_msg_to_user('Answer: \ud800')"]),
    ],
)
def test_half_a_surrogate_pair_never_comes_back(interface, actions):
    with gym.make("workarena_pp.L2-close-stale-proposals", interface=interface, screenshot=False) as env:
        env.reset(seed=0)
        for action in actions:
            obs, *_, info = env.step(action)
            shown = [obs.get(key) for key in ("result", "last_action", "last_action_error")]
            assert "\ud800" not in json.dumps([shown, info["task_info"]], ensure_ascii=False)
