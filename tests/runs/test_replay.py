import pytest

from workarena_pp.runs.replay import replay
from workarena_pp.runs.runner import run
from workarena_pp.traces.folder import Run, write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings

KEY = EpisodeKey("workarena_pp.L1-open-module", 0)


@pytest.mark.parametrize("agent", ["oracle", "random"])
def test_a_run_replays_the_same(backend, tmp_path, agent):
    results = run(tmp_path, [KEY], RunSettings(agent=AgentSettings(name=agent)), backend)
    assert results[0].steps > 1
    assert list(replay(Run(tmp_path), results, backend)) == [(results[0], [])]


def test_a_recovery_trace_in_another_skin_replays_to_a_win(backend, tmp_path):
    settings = RunSettings(agent=AgentSettings(name="oracle", mistakes=1), screenshots=False)
    (result,) = run(tmp_path, [KEY._replace(skin="modern")], settings, backend)
    steps = Run(tmp_path).trace(result).steps
    assert (result.reward, result.skin) == (1, "modern")
    assert [step.slip for step in steps] == [True, True, False, False]
    assert "menubar" in steps[0].observation.axtree
    assert list(replay(Run(tmp_path), [result], backend)) == [(result, [])]


def test_another_action_shows_in_the_page_and_the_verdict(backend, tmp_path):
    (result,) = run(
        tmp_path, [KEY], RunSettings(agent=AgentSettings(name="oracle"), screenshots=False), backend
    )
    with write_run(tmp_path, Run(tmp_path).manifest) as folder:
        trace = folder.trace(result)
        steps = (*trace.steps[:-1], trace.steps[-1].model_copy(update={"action": "send_msg_to_user('done')"}))
        folder.add(result, trace.model_copy(update={"steps": steps}))
    ((_, differences),) = replay(Run(tmp_path), [result], backend)
    assert differences[0].startswith("the address at the end had")
    assert differences[1] == "the reward was 1, and is now 0"
    assert "success" in differences[2]
