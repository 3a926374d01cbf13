from workarena_pp import curriculum, list_tasks
from workarena_pp.runs.long_shifts import DESK_TOKEN_BUDGET, length_warnings, with_default_token_budget
from workarena_pp.runs.planning import plan
from workarena_pp.traces.format import AgentSettings, RunSettings


def test_a_level_alone_is_its_curriculum():
    assert plan(level=1) == [(task, seed, 0, "default") for task, seed in curriculum(1)]


def test_a_level_with_seeds_is_every_core_task():
    assert plan(level=1, seeds="3") == [(task.id, 3, 0, "default") for task in list_tasks(1, suite="core")]


def test_repeats_come_round_by_round_and_duplicates_once(tmp_path):
    (tmp_path / "list.csv").write_text("task,seed\nL3-onboard,5\nL3-onboard,2\nworkarena_pp.L3-onboard,5\n")
    assert [key[1:3] for key in plan(file=tmp_path / "list.csv", repeats=2)] == [
        (5, 0),
        (2, 0),
        (5, 1),
        (2, 1),
    ]


def test_the_longest_shift_decides_what_a_run_is_told():
    planned, settings = plan(["L3-desk-8", "L3-desk-month"]), RunSettings(agent=AgentSettings(name="openai"))
    deadline, screenshots = length_warnings(planned, settings)
    assert "steps of workarena_pp.L3-desk-month" in deadline
    assert "--no-screenshots" in screenshots
    assert not list(
        length_warnings(planned, settings.model_copy(update={"deadline": 1e6, "screenshots": False}))
    )


def test_only_a_model_on_desk_shifts_gets_the_larger_budget():
    def budget(task, agent):
        settings = RunSettings(agent=AgentSettings(name=agent))
        return with_default_token_budget(plan([task, "L3-onboard"]), settings).agent.token_budget

    assert budget("L3-desk-1", "openai") == budget("L3-desk-week", "openai") == DESK_TOKEN_BUDGET
    assert budget("L2-onboard", "openai") == budget("L3-desk-8", "oracle") == 32_000
