"""The episode's folder, and uploads from it in a real browser."""

import gymnasium as gym

import workarena_pp
from workarena_pp.agents.base import Turn, action_set
from workarena_pp.agents.prompt import build_prompt
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.screen import read_screen
from workarena_pp.portal.files.cabinet import File, save_file
from workarena_pp.portal.server import MAX_REQUEST_BYTES
from workarena_pp.traces.format import AgentSettings, Observation


def test_the_folder_is_made_on_demand_follows_files_and_goes_with_the_episode():
    task = workarena_pp.task_class("L2-import-hires")(seed=0)
    assert task.files_dir is None
    save_file(task.episode.portal, File("../a.csv", b"a"), "A test")
    folder = task.files_dir
    save_file(task.episode.portal, File("A.csv", b"b"), "A test")
    assert {path.name: path.read_bytes() for path in task.files_dir.iterdir()} == {
        "a.csv": b"a",
        "A-2.csv": b"b",
    }
    task.teardown()
    assert not folder.exists()


def test_a_core_task_has_no_folder():
    task = workarena_pp.task_class("L1-open-module")(seed=0)
    assert task.episode.instance.goal
    assert task.files_dir is None


def test_the_oracle_uploads_by_name_and_no_observation_shows_the_folder():
    with gym.make("workarena_pp.L2-import-hires", screenshot=False) as env:
        obs, _ = env.reset(seed=0)
        oracle, seen, over = Oracle(env), "", False
        while not over:
            obs, reward, over, _, _ = env.step(oracle.act(obs))
            if obs["last_action"].startswith("upload_file"):
                seen = repr(obs)
        folder = env.unwrapped.task.files_dir
    assert reward == 1
    assert "spring-hires.csv" in seen
    assert folder.name not in seen
    assert not folder.exists()


def test_an_unsaved_name_and_a_file_that_the_server_would_cut_off_each_get_a_message():
    with gym.make("workarena_pp.L2-import-hires", screenshot=False) as env:
        env.reset(seed=0)
        obs, *_ = env.step("goto('http://portal.test/nav/import')")

        def button(name):
            return read_screen(obs["axtree_object"]).get("button", name).bid

        obs, *_ = env.step(f"upload_file({button('Sheet')!r}, 'spring-hires.csv')")
        assert "nothing has been saved to Files yet" in obs["last_action_error"]
        (env.unwrapped.task.files_dir / "large.csv").write_bytes(b"a" * 2 * MAX_REQUEST_BYTES)
        obs, *_ = env.step(f"upload_file({button('Sheet')!r}, 'large.csv')")
        obs, *_ = env.step(f"click({button('Import')!r})")
        assert "larger than 1 MB" in read_screen(obs["axtree_object"]).get("alert").text


def test_only_a_task_with_uploads_is_offered_the_action():
    assert set(action_set("bid", True).action_set) - set(action_set("bid").action_set) == {"upload_file"}
    for task, offered in (("L3-export-backlog", True), ("L3-import-hires", True), ("L2-onboard", False)):
        turn = Turn(build_episode(task, 0).instance.goal, Observation())
        assert ("upload_file(" in build_prompt(turn, AgentSettings(name="openai")).system) == offered
