from pathlib import Path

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
    assert [step.slip for step in steps] == [False, True, False, False]
    assert "menubar" in steps[0].observation.axtree
    assert list(replay(Run(tmp_path), [result], backend)) == [(result, [])]


def test_shuffled_episodes_say_which_skin_they_drew_and_replay_in_it(backend, tmp_path):
    keys = [KEY._replace(seed=seed, skin="shuffled") for seed in (0, 1)]
    settings = RunSettings(agent=AgentSettings(name="oracle"), screenshots=False)
    results = run(tmp_path / "drawn", keys, settings, backend)
    assert len({each.drawn_skin for each in results}) == 2
    assert all(not differences for _, differences in replay(Run(tmp_path / "drawn"), results, backend))
    assert [each.key for each in Run(tmp_path / "drawn").results()] == keys

    first = results[0]
    (fixed,) = run(tmp_path / "fixed", [first.key._replace(skin=first.drawn_skin)], settings, backend)
    pages = [
        [step.observation.axtree for step in Run(tmp_path / name).trace(result).steps]
        for name, result in (("drawn", first), ("fixed", fixed))
    ]
    assert (fixed.reward, pages[0]) == (1, pages[1])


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


def test_a_version_1_run_replays_to_the_same_verdicts_and_its_changed_goals_are_reported(backend):
    released = Run(Path(__file__).with_name("sample_v1"))
    found = [differences for _, differences in replay(released, released.results(), backend)]
    assert [[each.partition(" had ")[0] for each in differences] for differences in found] == [
        ["the goal"]
    ] * 2
