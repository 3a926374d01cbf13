"""The oracle by mouse and keyboard. `make sweep-computer` has every family."""

import gymnasium as gym
import pytest

from tests.oracle.takeover import play
from workarena_pp.common.calls import parse_call
from workarena_pp.oracle import Oracle


def solve(task, *, mistakes=0.0, **arguments):
    """Each step's call, thought and whether it was a slip."""
    with gym.make(f"workarena_pp.{task}", screenshot=False, **{"actions": "grid"} | arguments) as env:
        obs, _ = env.reset(seed=0)
        oracle, steps, over = Oracle(env, mistakes=mistakes), [], False
        while not over:
            action = oracle.act(obs)
            assert mistakes or Oracle(env).act(obs) == action
            steps.append((parse_call(action).kwargs, oracle.thought, oracle.slipped))
            obs, reward, terminated, truncated, _ = env.step(action)
            assert obs["last_action_error"] == ""
            over = terminated or truncated
    assert reward == 1
    assert all(thought for _, thought, _ in steps)
    return steps


def test_in_a_small_window_it_scrolls_through_what_it_reads_before_it_answers():
    steps = solve("L1-knowledge-search", viewport={"width": 800, "height": 240})
    *_, (reading, why, _), (answer, _, _) = steps
    assert (reading["scroll_direction"], why) == ("down", "The page has more to read, so I scroll down.")
    assert answer["text"].startswith("Answer")


@pytest.mark.slow
def test_it_scrolls_to_a_target_and_sideways_through_a_list_that_is_too_wide():
    steps = solve("L2-warranty-lookup", viewport={"width": 640, "height": 300})
    assert any("is not in view" in thought for _, thought, _ in steps)
    assert any("more to read, so I scroll right" in thought for _, thought, _ in steps)


@pytest.mark.slow
@pytest.mark.parametrize("skin", ["legacy", "modern"])
def test_it_uploads_and_picks_from_lists(skin):
    assert any(call.get("action") == "double_click" for call, _, _ in solve("L2-import-hires", skin=skin))


@pytest.mark.slow
def test_a_slip_that_takes_several_actions_is_made_whole_and_then_repaired():
    steps = solve("L1-sort-user-list", mistakes=1, actions="pixels")
    after_slips = [steps[at + 1][1] for at, (_, _, slipped) in enumerate(steps) if slipped]
    assert any("which is a mistake" in thought for thought in after_slips)


@pytest.mark.slow
@pytest.mark.parametrize("number", [0, 6])
def test_it_takes_over_after_random_clicks_and_keys(number):
    outcome = play("browser", number, "grid")
    assert (outcome.verdict, bool(outcome.meddled)) == ("won", True), outcome.log
