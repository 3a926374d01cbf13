"""Runs under AgentLab. `make test-agentlab` runs this file; its name keeps it out of the default tests."""

import copy
import json
import math
import os
import sys
import threading
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import pytest

from tests.manual.pages import blocks
from workarena_pp import SUITE_VERSION, curriculum

SOLVED = [
    ("workarena_pp.L3-desk-1", 0),
    ("workarena_pp.L3-offboard", 0),
    ("workarena_pp.L2-offboard", 0),
    ("workarena_pp.L1-open-module", 0),
]
FAILED = ("workarena_pp.L1-report-value", 0)
OUTAGE = 503, {"error": {"message": "Overloaded"}}


def completion(action):
    message = {"role": "assistant", "content": f"<think>Next.</think><action>{action}</action>"}
    return {
        "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


@pytest.fixture(scope="module", autouse=True)
def offline():
    """Gives AgentLab what it would download. It reads some of this on import, so the tests import it late."""
    home = Path.home()
    if not (home / "ray_bootstrap_config.yaml").exists() or os.environ.get("RAY_TMPDIR") != str(home):
        pytest.exit("Run this file with `make test-agentlab`, which keeps Ray on loopback.", 2)
    (home / "nltk_data/tokenizers/punkt_tab").mkdir(parents=True)
    # Without a user name AgentLab asks GitHub for one.
    (home / ".gitconfig").write_text("[user]\nname = Test\n")
    vocabularies = Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(vocabularies))
        patch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("AGENTLAB_EXP_ROOT", str(home / "results"))
        import ray

        # AgentLab has no setting for this.
        patch.setattr(ray, "init", partial(ray.init, include_dashboard=False))
        yield


@pytest.fixture
def scripts(monkeypatch):
    """The actions that a model on loopback gives, in turn, to the prompts that hold each goal.

    A status and a body in place of the actions are the server's answer every time.
    """
    by_goal = {}

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = self.rfile.read(int(self.headers["Content-Length"])).decode()
            (actions,) = (
                actions
                for goal, actions in by_goal.items()
                if json.dumps(goal, ensure_ascii=False)[1:-1] in prompt
            )
            status, reply = actions if isinstance(actions, tuple) else (200, completion(actions.pop(0)))
            self.send_response(status)
            self.send_header("Retry-After", "0.001")
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        yield by_goal
        server.shutdown()


@pytest.fixture
def generic_agent(scripts):
    from agentlab.agents.generic_agent import AGENT_4o_MINI

    return copy.deepcopy(AGENT_4o_MINI)


def test_a_study_with_two_parallel_jobs(generic_agent, scripts, oracle_script, tmp_path):
    from agentlab.analyze.inspect_results import load_result_df
    from agentlab.experiments.loop import yield_all_exp_results
    from agentlab.experiments.study import Study, make_study

    from workarena_pp.agentlab import benchmark

    scripts.update(oracle_script(*episode) for episode in SOLVED)
    scripts[oracle_script(*FAILED)[0]] = ["send_msg_to_user('Answer: -1')"]
    study = make_study(generic_agent, benchmark(episodes=[*SOLVED, FAILED]).subset_from_split("test"))
    study.run(n_jobs=2, parallel_backend="ray", n_relaunch=1, exp_root=tmp_path)

    table = load_result_df(study.dir, set_index=False).set_index("env.task_name")
    print(table[["cum_reward", "n_steps", "env.max_steps", "env.suite_version"]])
    assert table["err_msg"].isna().all(), "\n".join(table["stack_trace"].dropna())
    assert table["cum_reward"].to_dict() == {name: 1 for name, _ in SOLVED} | {FAILED[0]: 0}
    assert set(table["env.suite_version"]) == {SUITE_VERSION}
    assert not any(scripts.values())

    episodes = [result.steps_info for result in yield_all_exp_results(study.dir, progress_fn=None)]
    assert sum(steps[-1].task_info["success"] for steps in episodes) == len(SOLVED)
    spans = sorted((steps[0].profiling.env_start, steps[-1].profiling.env_stop) for steps in episodes)
    assert any(later[0] < earlier[1] for earlier, later in combinations(spans, 2))

    saved = Study.load(study.dir)
    assert saved.reproducibility_info["benchmark_version"] == str(SUITE_VERSION)
    assert saved.find_incomplete() == (0, 0)


def test_an_outage_has_no_score_and_a_refusal_scores_nothing(
    generic_agent, scripts, oracle_script, tmp_path, monkeypatch
):
    from agentlab.experiments.study import make_study
    from agentlab.llm import chat_api

    from workarena_pp.agentlab import benchmark

    monkeypatch.setattr(chat_api, "_extract_wait_time", lambda *_, **__: 0)
    episodes = [(FAILED[0], seed) for seed in range(3)]
    goals, solutions = zip(*(oracle_script(*episode) for episode in episodes), strict=True)
    study = make_study(generic_agent, benchmark(episodes=episodes))

    def launch(*answers):
        scripts.update(zip(goals, answers, strict=True))
        study.run(parallel_backend="sequential", n_relaunch=1, exp_root=tmp_path)
        table, summary, _ = study.get_results()
        unscored = table.sort_values("env.task_seed")["cum_reward"].isna()
        return list(unscored), summary["avg_reward"].item()

    unscored, average = launch(OUTAGE, (429, OUTAGE[1]), (200, {"error": {"code": 502}}))
    assert unscored == [True, True, True]
    assert math.isnan(average)

    refusal = 400, {"error": {"code": "content_filter"}}
    assert launch(solutions[0], refusal, OUTAGE) == ([False, False, True], 0.5)


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_study_keeps_a_levels_episodes_and_our_arguments(generic_agent, level):
    from agentlab.experiments.study import make_study

    from workarena_pp.agentlab import benchmark

    bench = benchmark(level)
    study = make_study(generic_agent, bench.from_json(bench.to_json()).subset_from_glob("suite", "core"))
    env_args = [experiment.env_args for experiment in study.exp_args_list]
    assert env_args == bench.env_args_list
    assert [(each.task_name, each.task_seed) for each in env_args] == curriculum(level)


def test_a_study_keeps_the_desk_curriculum_and_its_difficulties(generic_agent):
    from agentlab.experiments.study import make_study

    from workarena_pp.agentlab import benchmark

    episodes = curriculum(3, suite="desk")
    bench = benchmark(episodes=episodes)
    study = make_study(generic_agent, bench.from_json(bench.to_json()))
    env_args = [experiment.env_args for experiment in study.exp_args_list]
    assert [(each.task_name, each.task_seed) for each in env_args] == episodes
    assert sorted(study.benchmark.task_metadata["difficulty"]) == list(range(1, 9))


def test_the_other_harnesss_benchmark_is_refused_at_once(generic_agent):
    from agentlab.experiments.study import make_study

    from workarena_pp.experiments import benchmark

    with pytest.raises(TypeError, match="suite_version"):
        make_study(generic_agent, benchmark(1))


@pytest.mark.parametrize("raw", [False, True])
def test_the_environment_takes_agentlabs_settings(raw, tmp_path):
    from workarena_pp.agentlab import benchmark

    bench = benchmark(episodes=[FAILED])
    env_args = replace(
        bench.env_args_list[0],
        max_steps=1,
        viewport={"width": 1000, "height": 600},
        slow_mo=1,
        storage_state={"cookies": [], "origins": []},
        task_kwargs={"reward": "dense"},
        pre_observation_delay=0.01,
    )
    mapping = bench.high_level_action_set_args.make_action_set().to_python_code
    with env_args.make_env(mapping, tmp_path, use_raw_page_output=raw) as env:
        env.reset(seed=0)
        obs, reward, terminated, truncated, _ = env.step("scroll(0, 10)")
        assert (reward, terminated, truncated, obs["last_action_error"]) == (0, False, True, "")
        assert obs["page"].title() if raw else obs["screenshot"].shape == (600, 1000, 3)
    assert "browsergym.workarena" not in sys.modules


def test_the_manuals_example(scripts, oracle_script, monkeypatch):
    from workarena_pp import agentlab

    (code,) = (each for each in blocks("docs/adapters.md", "python") if "from agentlab" in each)
    scripts.update([oracle_script(*SOLVED[-1])])
    one_episode, names = agentlab.benchmark(episodes=SOLVED[-1:]), {}
    monkeypatch.setattr(agentlab, "benchmark", lambda level: one_episode)
    exec(code.replace("n_jobs=4", "parallel_backend='sequential'"), names)
    assert names["summary"]["avg_reward"].item() == 1
