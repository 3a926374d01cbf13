import errno
import json
from pathlib import Path

import pytest
from PIL import Image

from workarena_pp.traces.folder import Run, write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, Paused, Prices, RunSettings, Usage

SAMPLE = Path(__file__).with_name("sample_v1")
FIRST, SECOND = (EpisodeKey("workarena_pp.L1-open-module", seed) for seed in (0, 1))


@pytest.fixture
def folder(tmp_path, manifest, outcome):
    with write_run(tmp_path, manifest.model_copy(update={"episodes": [FIRST]})) as writer:
        writer.add(outcome(FIRST).result, outcome(FIRST).trace)
    return tmp_path


def test_a_version_1_run_opens_whole():
    """Never write this sample again: it stands for the runs that people have on their disks."""
    run = Run(SAMPLE)
    results = run.results()
    assert (run.manifest.format_version, run.manifest.settings.agent.name) == (1, "oracle")
    assert [each.key for each in results] == sorted(run.manifest.episodes)
    assert [(each.status, each.skin) for each in results] == [("success", "default"), ("success", "legacy")]
    assert [[step.slip for step in run.trace(each).steps] for each in results] == [
        [True, True, False],
        [False],
    ]
    for result in results:
        trace = run.trace(result)
        assert trace.goal
        assert len(trace.steps) == result.steps
        assert all(check.passed for check in result.task_info.checks)
        assert all(step.thought and step.action for step in trace.steps)
        for seen in (*(step.observation for step in trace.steps), trace.final):
            assert seen.axtree.startswith("RootWebArea")
            assert seen.marks
            with Image.open(run.screenshot(result, seen)) as image:
                assert image.size == (1280, 720)


def test_version_2_runs_open_whole():
    """Nor are these samples ever written again."""
    model, own = (Run(SAMPLE.with_name("sample_v2") / name) for name in ("model", "own"))
    for run in (model, own):
        assert run.manifest.format_version == 2
        assert [each.key for each in run.results()] == run.manifest.episodes
        assert all(len(run.trace(each).steps) == each.steps for each in run.results())
    assert own.manifest.settings.agent == AgentSettings(name="mine:Agent")
    assert (list(own.manifest.agent_code), model.manifest.agent_code) == (["mine"], {})

    finished, refused = model.results()
    assert (refused.status, refused.ending, refused.usage.input_tokens) == ("failure", "refused", 9000)
    search, reply = model.trace(finished).steps
    assert (search.echo["reasoning_content"], reply.echo) == ("A plan.", None)
    assert search.echo["tool_call"]["extra_content"] == {"google": {"thought_signature": "SIG"}}
    assert "Annika Rourke" in reply.observation.result


def test_an_unfinished_line_is_ignored_wherever_it_was_cut(folder, manifest, outcome):
    file = folder / "results.jsonl"
    line = file.read_bytes()
    for cut in (1, len(line) // 2, len(line) - 1):
        file.write_bytes(line + line.replace(b'"seed":0', b'"seed":1')[:cut])
        assert [each.key for each in Run(folder).results()] == [FIRST]
        with write_run(folder, manifest) as writer:
            writer.add(outcome(SECOND).result)
        assert [each.key for each in Run(folder).results()] == [FIRST, SECOND]


def test_more_episodes_may_be_added(folder, manifest):
    with write_run(folder, manifest.model_copy(update={"episodes": [SECOND, FIRST]})):
        assert Run(folder).manifest.episodes == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"settings": RunSettings(agent=AgentSettings(name="random"))}, "agent was 'noop', not 'random'"),
        (
            {"settings": RunSettings(agent=AgentSettings(name="noop"), screenshots=False)},
            "screenshots was True",
        ),
        ({"suite_checksum": "def"}, "suite_checksum was 'abc', not 'def'"),
    ],
)
@pytest.mark.parametrize("afresh", [False, True])
def test_other_settings_are_refused(folder, manifest, change, message, afresh):
    with (
        pytest.raises(ValueError, match=message),
        write_run(folder, manifest.model_copy(update=change), afresh),
    ):
        pass
    assert len(Run(folder).results()) == 1


def test_prices_may_change_and_are_kept_until_they_do(folder, manifest):
    low, high = Prices(input=1, output=2), Prices(input=3, output=4, cached=0)
    for given, recorded in ((low, low), (None, low), (high, high)):
        settings = manifest.settings.model_copy(update={"prices": given})
        with write_run(folder, manifest.model_copy(update={"settings": settings})) as writer:
            assert (writer.manifest.settings.prices, len(writer.results())) == (recorded, 1)


def test_each_token_is_priced_once():
    usage = Usage(input_tokens=4_000_000, cached_tokens=2_000_000, cache_write_tokens=500_000)
    usage += Usage(input_tokens=1_000_000, output_tokens=1_000_000, reasoning_tokens=900_000)
    assert Prices(input=2, output=10).cost(usage) == 10 + 10
    assert Prices(input=2, output=10, cached=0, cache_write=4).cost(usage) == 5 + 0 + 2 + 10


def test_afresh_discards_the_same_run(folder, manifest):
    with write_run(
        folder, manifest.model_copy(update={"episodes": [FIRST], "suite_checksum": "def"}), afresh=True
    ):
        assert Run(folder).results() == []


def test_a_run_with_nothing_but_errors_gives_up_its_folder(tmp_path, manifest, outcome):
    with write_run(tmp_path, manifest) as writer:
        writer.add(outcome(FIRST, "error").result)
    other = RunSettings(agent=AgentSettings(name="random"))
    with write_run(tmp_path, manifest.model_copy(update={"settings": other})) as writer:
        assert (writer.manifest.settings, writer.results()) == (other, [])


def test_a_second_writer_is_refused(folder, manifest):
    with (
        write_run(folder, manifest),
        pytest.raises(ValueError, match="Another process"),
        write_run(folder, manifest),
    ):
        pass


def test_a_folder_of_other_files_is_left_alone(tmp_path, manifest):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(ValueError, match="other files"), write_run(tmp_path, manifest):
        pass
    assert [each.name for each in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("manifest.json", json.dumps({"format_version": 3}), "newer version"),
        ("manifest.json", "[]", "damaged"),
        ("results.jsonl", "{}\n", "Line 1"),
        (f"traces/{FIRST.name}/trace.json.gz", "", "missing or damaged"),
    ],
)
def test_damage_is_named(folder, name, text, message):
    (folder / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        Run(folder).trace(Run(folder).results()[0])


def test_a_pause_that_cannot_be_written_leaves_the_last_one(tmp_path, manifest, outcome, monkeypatch):
    def fill_the_disk(file, data):
        file.write_bytes(data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    steps = outcome(FIRST).trace.steps
    with write_run(tmp_path, manifest) as writer:
        writer.pause(FIRST, Paused(steps=steps))
        monkeypatch.setattr("workarena_pp.traces.folder._write", fill_the_disk)
        with pytest.raises(OSError, match="No space"):
            writer.pause(FIRST, Paused(steps=steps * 2))
    assert Run(tmp_path).paused(FIRST).steps == steps
