import math
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from browsergym.experiments import get_exp_result

from tests.manual.pages import blocks
from workarena_pp import SUITE_VERSION, InfrastructureError, curriculum, list_tasks
from workarena_pp.experiments import benchmark

OPEN_MODULE = "workarena_pp.L1-open-module"

# A worker of the harness: it is handed a pickle, and nothing tells it to import us.
WORKER = """
import builtins, pickle, sys, types
import tiktoken
from browsergym.experiments import AbstractAgentArgs, Agent, ExpArgs

# The harness counts tokens with a vocabulary that it would download.
tiktoken.encoding_for_model = lambda model: types.SimpleNamespace(encode=str.split)
env_args, action_set_args = pickle.load(sys.stdin.buffer)

class Solver(Agent):
    action_set = action_set_args.make_action_set()
    def obs_preprocessor(self, obs):
        return obs
    def get_action(self, obs):
        if script[0].endswith("Error"):
            raise getattr(builtins, script[0])("ConnectionError")
        return script.pop(0), {}

class SolverArgs(AbstractAgentArgs):
    def make_agent(self):
        return Solver()

script = sys.argv[2:]
experiment = ExpArgs(SolverArgs(), env_args, enable_debug=False)
experiment.prepare(sys.argv[1])
experiment.run()
"""


def python(code, *arguments, **options):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def pairs(bench):
    return [(each.task_name, each.task_seed) for each in bench.env_args_list]


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_level_is_its_curriculum_with_each_tasks_own_budget(level):
    bench, tasks = benchmark(level), {task.id: task for task in list_tasks(level)}
    assert bench.name == f"workarena_pp_l{level}"
    assert pairs(bench) == curriculum(level)
    assert all(each.max_steps == tasks[each.task_name].max_steps for each in bench.env_args_list)
    rows = bench.task_metadata.itertuples()
    assert all(
        (row.skill, row.family) == (tasks[row.task_name].skill, tasks[row.task_name].family) for row in rows
    )
    assert not any(bench.dependency_graph_over_tasks().values())
    bench.prepare_backends()


def test_agents_may_report_infeasibility_and_take_one_action_a_step():
    actions = benchmark(2).high_level_action_set_args.make_action_set()
    actions.to_python_code("report_infeasible('Blocker: none')")
    with pytest.raises(ValueError, match="multi-action"):
        actions.to_python_code("go_back()\ngo_back()")


@pytest.mark.parametrize(
    "derive",
    [
        lambda bench: bench.subset_from_split("test"),
        lambda bench: bench.subset_from_list([OPEN_MODULE]),
        lambda bench: bench.subset_from_glob("task_name", "*open*"),
        lambda bench: bench.subset_from_regexp("level", "1").subset_from_list([OPEN_MODULE]),
        lambda bench: bench.subset_from_task_ratio(0.5, seed=0),
        lambda bench: pickle.loads(pickle.dumps(bench)),
        lambda bench: bench.from_json(bench.to_json()),
    ],
    ids=["split", "list", "glob", "twice", "ratio", "pickle", "json"],
)
def test_a_subset_or_copy_is_still_ours(derive):
    bench = benchmark(1)
    derived = derive(bench)
    assert derived.get_version() == str(SUITE_VERSION)
    assert derived.env_args_list
    assert all(each in bench.env_args_list for each in derived.env_args_list)


def test_a_random_subset_is_the_same_in_another_process():
    code = (
        "from workarena_pp.experiments import benchmark\n"
        "print(*(each.task_name for each in benchmark(1).subset_from_task_ratio(0.5, 7).env_args_list))"
    )
    here = [name for name, _ in pairs(benchmark(1).subset_from_task_ratio(0.5, 7))]
    assert len(set(here)) == len(list_tasks(1, suite="core")) // 2
    assert python(code, env=os.environ | {"PYTHONHASHSEED": "123"}).split() == here


def test_chosen_episodes_may_mix_levels_and_leave_out_the_prefix():
    bench = benchmark(episodes=iter([("L3-offboard", 0), (OPEN_MODULE, 5), (OPEN_MODULE, 6)]))
    assert pairs(bench) == [("workarena_pp.L3-offboard", 0), (OPEN_MODULE, 5), (OPEN_MODULE, 6)]
    assert list(bench.task_metadata["level"]) == [3, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a level"),
        ({"level": 1, "episodes": [(OPEN_MODULE, 0)]}, "either a level"),
        ({"level": "l2"}, "no level 'l2'"),
        ({"episodes": []}, "at least one episode"),
        ({"episodes": [("L1-open-modul", 0)]}, f"nearest are {OPEN_MODULE}"),
        ({"episodes": [(OPEN_MODULE, None)]}, "whole number"),
        ({"episodes": [(OPEN_MODULE, -1)]}, "whole number"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        benchmark(**arguments)


def test_an_experiment_of_another_suite_version_is_refused(tmp_path):
    stale = replace(benchmark(1).env_args_list[0], suite_version=SUITE_VERSION - 1)
    with pytest.raises(InfrastructureError, match="suite version"):
        stale.make_env(action_mapping=None, exp_dir=tmp_path)


def test_the_harnesses_are_optional():
    code = """
import importlib, sys
import workarena_pp
assert not {"agentlab", "browsergym.experiments", "inspect_ai", "pandas"} & set(sys.modules)
sys.modules["agentlab"] = sys.modules["inspect_ai"] = sys.modules["pandas"] = None
for extra in ("experiments", "agentlab", "inspect_ai"):
    try:
        importlib.import_module("workarena_pp." + extra)
    except ImportError as error:
        print(error)
"""
    experiments, agentlab, inspect = python(code).splitlines()
    assert "pip install '.[experiments]'" in experiments
    assert "pip install '.[agentlab]'" in agentlab
    assert "pip install '.[inspect]'" in inspect


@pytest.mark.parametrize(
    "task", [OPEN_MODULE, pytest.param("workarena_pp.L3-desk-1", marks=pytest.mark.slow)]
)
def test_a_worker_that_never_imported_us_runs_an_episode(task, tmp_path, oracle_script):
    bench = benchmark(episodes=[(task, 0)])
    handed = pickle.dumps((bench.env_args_list[0], bench.high_level_action_set_args))
    _, actions = oracle_script(task, 0)
    python(WORKER, tmp_path, *actions, input=handed)

    (folder,) = tmp_path.iterdir()
    result = get_exp_result(folder)
    assert result.summary_info["err_msg"] is None, result.summary_info["stack_trace"]
    assert (result.summary_info["cum_reward"], result.summary_info["n_steps"]) == (1, len(actions))
    assert result.get_step_info(len(actions)).task_info["success"]


@pytest.mark.slow
@pytest.mark.parametrize(("raised", "is_scored"), [("ConnectionRefusedError", False), ("ValueError", True)])
def test_of_an_agents_exceptions_only_an_outage_has_no_score(tmp_path, raised, is_scored):
    bench = benchmark(episodes=[(OPEN_MODULE, 0)])
    handed = pickle.dumps((bench.env_args_list[0], bench.high_level_action_set_args))
    python(WORKER, tmp_path, raised, input=handed)

    (folder,) = tmp_path.iterdir()
    summary = get_exp_result(folder).summary_info
    assert raised in summary["err_msg"]
    assert summary["cum_reward"] == 0 if is_scored else math.isnan(summary["cum_reward"])


@pytest.mark.slow
def test_the_manuals_example(tmp_path):
    (code,) = (each for each in blocks("docs/adapters.md", "python") if "ExpArgs" in each)
    bench = benchmark(episodes=[(OPEN_MODULE, 0)])
    handed = pickle.dumps((None, bench.high_level_action_set_args))
    agent = WORKER.partition("experiment = ")[0] + "my_agent_args = SolverArgs()\n"
    program = agent + code.replace(".env_args_list:", ".env_args_list[:1]:")
    assert float(python(program, "", "send_msg_to_user('done')", input=handed, cwd=tmp_path).split()[-1]) == 0
    (folder,) = (tmp_path / "results").iterdir()
    assert get_exp_result(folder).summary_info["err_msg"] is None
