"""Which of a server's errors the fine-tuning study counts against the model."""

import importlib
from pathlib import Path

import pytest

STEP = {"episode": 1, "messages": [{"role": "user", "content": "Go."}, {"content": "Action: click('1')"}]}


@pytest.fixture
def ask(server, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "fine_tune")
    accuracy = importlib.import_module("accuracy")

    def ask(status, detail):
        server.script = [(status, {"detail": detail})]
        accuracy.ask([STEP], tmp_path / "replies.jsonl", url=server.url, model="m", max_tokens=9, jobs=1)
        return accuracy.by_episode(tmp_path / "replies.jsonl")

    return ask


def test_a_call_that_the_server_cannot_parse_is_wrong_and_its_reason_is_kept(ask, tmp_path):
    assert ask(400, "json parser could not parse region as JSON.") == [0]
    assert "could not parse region" in (tmp_path / "replies.jsonl").read_text()


def test_a_request_that_the_model_never_got_is_not_scored(ask, tmp_path):
    with pytest.raises(SystemExit, match="Server is pinned"):
        ask(400, "Server is pinned to 'a'; requested 'm'.")
    assert not (tmp_path / "replies.jsonl").read_text()
