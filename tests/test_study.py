"""The parts of examples/fine_tune that need no model."""

import importlib
import json
from argparse import Namespace
from pathlib import Path

import pytest

OPTIONS = {
    "task": ["L1-impersonate"],
    "seeds": "0-1",
    "test_seeds": "1000000-1000001,1000005",
    "mistakes": 0,
    "observation": "compact",
    "max_output_tokens": 64,
    "rows": 3,
    "scored_steps": 1,
}
DESK_OPTIONS = {
    "desk_shifts": 1,
    "desk_test_seeds": 2,
    "desk_harder_seeds": 1,
    "desk_scored_steps": 1,
    "desk_token_budget": 1,
    "desk_output_tokens": 1,
}


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples" / "fine_tune")
    return Namespace(
        **{name: importlib.import_module(name) for name in ("accuracy", "design", "table", "traces")}
    )


def write(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))


def step(seed, skin="default", task="L1-impersonate"):
    return {"source": {"task": task, "seed": seed, "skin": skin}}


def test_every_model_gets_as_many_rows_and_is_tested_in_skins_that_it_had(example, tmp_path):
    study = example.design.browser_study(Namespace(**OPTIONS))
    write(tmp_path / "oracle/format.jsonl", [step(0)] * 9)
    write(tmp_path / "oracle/one-skin.jsonl", [step(0)] * 2)
    write(tmp_path / "oracle/shuffled.jsonl", [step(seed, f"shuffled-{seed}") for seed in (9, 8, 7)])
    traces = example.traces.Traces(study, tmp_path, jobs=1)
    assert [len(example.traces.read(file)) for file in traces.training_rows().values()] == [2, 2, 2]
    commands = study.tests["trained-on"](traces.sources_of)
    assert [(each[-3], each[-1]) for each in commands] == [
        ("1000000", "shuffled-7"),
        ("1000001", "shuffled-8"),
        ("1000005", "shuffled-7"),
    ]


def test_a_trained_skin_is_tested_with_the_task_that_was_trained_in_it(example):
    sources = [step(0, "shuffled-1", "one"), step(0, "shuffled-2", "other"), step(1, "shuffled-3", "one")]
    study = example.design.browser_study(Namespace(**OPTIONS))
    commands = study.tests["trained-on"](lambda _: [each["source"] for each in sources])
    assert [(each[3], each[-1][-1]) for each in commands] == [
        *(("one", number) for number in "131"),
        *(("other", number) for number in "222"),
    ]


def test_the_desk_is_tested_on_shapes_that_were_trained_and_on_shapes_that_were_not(example):
    def shapes(episodes):
        ((*_, task, _, seeds, _, _),) = episodes
        return [example.design.shapes_of(task, int(seed)) for seed in seeds.split(",")]

    study = example.design.desk_study(Namespace(**DESK_OPTIONS | {"desk_shifts": 8}))
    trained = set().union(*shapes(study.models["tuned"].traces))
    assert {
        test: [bool(each & trained) for each in shapes(episodes(lambda _: [{"seed": n} for n in range(8)]))]
        for test, episodes in study.tests.items()
    } == {"trained-shapes": [True, True], "held-out-shapes": [False, False], "held-out-harder": [False]}


def test_the_tested_tasks_cannot_be_those_of_the_format_only_model(example):
    with pytest.raises(SystemExit, match="cannot include L1-create-problem"):
        example.design.browser_study(Namespace(**OPTIONS | {"task": ["L1-create-*"]}))


def call(arguments):
    return {"tool_calls": [{"function": {"name": "record_get", "arguments": arguments}}]}


@pytest.mark.parametrize(
    ("reply", "wanted", "is_right"),
    [
        ({"content": 'Thought: click(1)\nAction: click( "a1" )'}, {"content": "Action: click('a1')"}, True),
        ({"content": "Action: click('a2')"}, {"content": "Action: click('a1')"}, False),
        (call('{"b":2,"a":1}'), call('{"a": 1, "b": 2}'), True),
        (call('{"a": 1'), call('{"a": 1}'), False),
        ({"error": "No call could be parsed."}, call("{}"), False),
    ],
)
def test_only_the_same_action_is_right(example, tmp_path, reply, wanted, is_right):
    write(tmp_path / "replies.jsonl", [{"episode": 1, "reply": reply, "wanted": wanted}])
    assert example.accuracy.by_episode(tmp_path / "replies.jsonl") == [is_right]


def test_the_table_gives_wins_by_task_and_the_share_of_success_that_is_kept(example, tmp_path):
    study = example.design.desk_study(Namespace(**DESK_OPTIONS))
    write(tmp_path / "tuned/train.jsonl", [step(0), step(0), step(1)])
    for model, wins in {"untuned": (0, 0, 0), "tuned": (8, 2, 1)}.items():
        for test, won in zip(study.tests, wins, strict=True):
            results = [
                {"task": f"task-{seed // 5}", "seed": seed, "status": "success" if seed < won else "failure"}
                for seed in range(10)
            ]
            write(tmp_path / model / test / "results.jsonl", results)
            write(
                tmp_path / model / f"{test}-replies.jsonl",
                [{"episode": 1, "reply": {}, "wanted": call("{}")}],
            )
    table = example.table.compare(study, tmp_path)
    assert (
        "| tuned | trained-shapes | 0% (0–79) | 8 of 10, 80% (49–94) | 5 of 5, 100% (57–100) | 3 of 5,"
        in table
    )
    assert "| tuned | 3 | 2 | 1 | held-out-shapes / trained-shapes = 0.25 (0.0" in table

    write(
        tmp_path / "tuned/held-out-shapes/results.jsonl", [{"task": "task-0", "seed": 0, "status": "error"}]
    )
    with pytest.raises(SystemExit, match="ended in an error"):
        example.table.compare(study, tmp_path)
