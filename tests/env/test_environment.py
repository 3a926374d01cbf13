import asyncio
import warnings
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import playwright.sync_api
import pytest
from browsergym.core.env import BrowserEnv
from gymnasium.utils.env_checker import check_env

from workarena_pp.common.seeds import CURRICULUM_SEEDS, choose_seed
from workarena_pp.env.environment import PortalEnv
from workarena_pp.oracle import Oracle

TASK = "workarena_pp.L1-open-module"


def solve(env, seed=0):
    obs, _ = env.reset(seed=seed)
    oracle, terminated = Oracle(env), False
    while not terminated:
        obs, reward, terminated, _, _ = env.step(oracle.act(obs))
    return reward


def test_it_is_a_browser_env_that_passes_gymnasiums_checks():
    with gym.make(TASK) as env, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert isinstance(env.unwrapped, BrowserEnv)
        check_env(env.unwrapped)


def test_without_screenshots_the_key_holds_an_empty_image(start):
    session = start(screenshot=False)
    assert session.obs["screenshot"].shape == (0, 0, 3)
    assert session.obs in session.env.observation_space


@pytest.mark.parametrize(
    "argument",
    [
        {"skin": "classic"},
        {"reward": "shaped"},
        {"interface": "api"},
        {"render_mode": "ansi"},
        {"pw_context_kwargs": {"proxy": {}}},
    ],
)
def test_an_unknown_choice_is_refused_by_name(argument):
    with pytest.raises(ValueError, match=next(iter(argument))):
        gym.make(TASK, **argument)


def test_drawn_seeds_are_reported_and_follow_from_the_last_given_one(start):
    session, drawn = start(seed=2**40), []
    assert session.info["task_info"]["seed"] == 2**40
    for seed in (None, np.int64(2**40), None):
        session.reset(seed)
        drawn.append(session.info["task_info"]["seed"])
    assert drawn[0] == drawn[2] != 2**40


@pytest.mark.parametrize("draw", [999_999, 1_000_000, 1_000_999])
def test_a_drawn_seed_is_never_the_curriculums(draw):
    loaded = type("Loaded", (), {"integers": lambda self, limit: draw})()
    assert choose_seed(None, loaded) not in CURRICULUM_SEEDS


def test_stepping_outside_an_episode_asks_for_a_reset():
    with PortalEnv(TASK, screenshot=False) as env:
        with pytest.raises(gym.error.ResetNeeded, match="No episode"):
            env.step("noop(0)")
        solve(env)
        with pytest.raises(gym.error.ResetNeeded, match="has ended"):
            env.step("noop(0)")


def test_episodes_share_the_browser_and_nothing_else(start):
    first, second = start(), start()
    assert first.env.unwrapped.browser is second.env.unwrapped.browser
    first.page.evaluate("localStorage.left = 'behind'")
    first.do("fill", "textbox", "Short description", "only here")
    second.step("noop(0)")
    assert "only here" in first.screen.text
    assert "only here" not in second.screen.text
    old_page = first.page
    first.reset()
    assert old_page.is_closed()
    assert first.page.evaluate("localStorage.length") == 0


def test_it_runs_under_an_event_loop_and_in_threads_at_once():
    def episode(seed):
        with gym.make(TASK, screenshot=False) as env:
            return solve(env, seed)

    async def in_a_notebook():
        return episode(0)

    with ThreadPoolExecutor(2) as pool:
        rewards = [pool.submit(asyncio.run, in_a_notebook()), pool.submit(episode, 1)]
    assert [reward.result() for reward in rewards] == [1, 1]


@pytest.mark.parametrize(
    "mode",
    [
        {"vectorization_mode": "sync"},
        {"vectorization_mode": "async"},
        pytest.param(
            {"vectorization_mode": "async", "vector_kwargs": {"context": "spawn"}}, marks=pytest.mark.slow
        ),
    ],
    ids=["sync", "async", "spawned"],
)
def test_vector_environments_step_and_start_again(mode):
    envs = gym.make_vec(TASK, num_envs=2, screenshot=False, **mode)
    try:
        _, info = envs.reset(seed=5)
        assert list(info["task_info"]["seed"]) == [5, 6]
        _, _, terminated, _, _ = envs.step(("noop(0)", "send_msg_to_user('done')"))
        assert list(terminated) == [False, True]
        obs, *_ = envs.step(("noop(0)", "noop(0)"))
        assert obs["last_action"] == ("noop(0)", "")
    finally:
        envs.close()


def test_the_page_is_a_playwright_page_for_any_thread(start):
    session = start(TASK.split(".")[1])
    env, page = session.env.unwrapped, session.page
    assert isinstance(page, playwright.sync_api.Page)
    assert page.context.pages == [page]
    titles = []
    page.expose_function("tellTitle", lambda: titles.append(page.title()))
    with page.expect_console_message(lambda message: message.text == "told") as told:
        page.evaluate("tellTitle().then(() => console.log('told'))")
    assert told.value.page is page
    assert titles == [*session.obs["open_pages_titles"]]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(env.task.cheat, page, env.chat.messages).result()
    session.step("noop(0)")
    assert session.reward == 1


def test_browser_env_arguments_are_honoured(start):
    session = start(screenshot=True, viewport={"width": 900, "height": 500}, timezone_id="Asia/Tokyo")
    assert session.obs["screenshot"].shape == (500, 900, 3)
    assert session.page.evaluate("new Date(0).getHours()") == 9
    session.page._bgym_scale_factor = 2
    session.step("noop(0)")
    assert session.obs["screenshot"].shape == (1000, 1800, 3)
    assert session.page.evaluate("innerWidth") == 900


def test_raw_pages_and_python_actions(start):
    session = start(use_raw_page_output=True, action_mapping=None)
    assert session.obs["page"] is session.page
    assert session.step("send_message_to_user(page.title())") == ""
    assert session.obs["chat_messages"][-1]["message"] == session.page.title()


def test_a_waiting_chat_takes_the_users_message(start):
    with ThreadPoolExecutor(1) as pool:
        session = start(wait_for_user_message=True)
        chat = session.env.unwrapped.chat.page
        chat.evaluate("USER_MESSAGE_RECEIVED = true")
        step = pool.submit(session.step, "send_msg_to_user('done')")
        chat.wait_for_function("!USER_MESSAGE_RECEIVED", timeout=60_000)
        chat.fill("textarea", "thank you")
        chat.press("textarea", "Enter")
        step.result()
    assert [message["message"] for message in session.obs["chat_messages"][-2:]] == ["done", "thank you"]
