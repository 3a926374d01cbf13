"""Long episodes, in each of the three forms of prompt."""

import json
import random
from itertools import pairwise

import pytest

from workarena_pp.agents.base import Turn
from workarena_pp.agents.fitting import FittedPrompt
from workarena_pp.traces.format import AgentSettings, Observation, TraceStep

GOAL = "Handle every ticket."
TOOLS = [{"type": "function", "function": {"name": "record_get"}}]
FORMS = ("tools", "page", "conversation")
ARTICLE_AT, NOTE_AT = 100, 110


def episode(form, length, scale=1):
    dice, steps = random.Random(form), []
    for at in range(length):
        fact, filler = f'Fact {at}. é"', "x" * dice.randrange(100, 900) * (scale if at else 1)
        thought = f"Thinking {at}." + '\n**Note:** the rate is "7".' * (at == NOTE_AT)
        if form == "tools":
            action = "knowledge_get(number='HB-1')" if at == ARTICLE_AT - 1 else "record_get()"
            steps.append(
                TraceStep(observation=Observation(result=fact + filler), action=action, thought=thought)
            )
        else:
            url = f"http://portal.test/{'knowledge/HB-1' if at == ARTICLE_AT else at}"
            seen = Observation(url=url, axtree=f"[a1] link {fact!r}\n[a2] link {filler!r}")
            steps.append(TraceStep(observation=seen, action="click('a1')", thought=thought))
    return steps


def prompt(form, steps, at, budget):
    turn = Turn(GOAL, steps[at].observation, steps[:at], tools=TOOLS * (form == "tools"))
    settings = AgentSettings(name="openai", token_budget=budget, conversation=form == "conversation")
    return FittedPrompt(turn, settings)


def as_text(form, fitted):
    if form == "tools":
        return json.dumps(fitted.messages, ensure_ascii=False)
    return "".join(each["content"] for each in fitted.messages)


@pytest.mark.parametrize("form", FORMS)
def test_a_long_episode_is_cut_seldom_and_keeps_its_goal_notes_and_articles(form):
    steps = episode(form, 420, scale=2)
    texts = [as_text(form, prompt(form, steps, at, 64_000)) for at in range(360, 420)]
    for at, text in enumerate(texts, 360):
        assert 64_000 < len(text.encode()) <= 64_000 * 2.5
        assert all(each in text for each in (GOAL, "the rate is", f"Fact {ARTICLE_AT}.", f"Fact {at}."))
        assert f"Fact {at - 5}." in text
        assert f"Thinking {NOTE_AT + 1}." not in text
    cuts = sum(not later.startswith(earlier[:-4000]) for earlier, later in pairwise(texts))
    assert 1 <= cuts <= 3


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("budget", [2500, 20_000, 60_000])
@pytest.mark.parametrize("scale", [1, 40])
def test_no_prompt_is_over_its_budget(form, budget, scale):
    steps = episode(form, 130, scale)
    for at in (1, 2, 30, 128, 129):
        text = as_text(form, prompt(form, steps, at, budget))
        assert len(text.encode()) <= budget * 2.5
        assert all(each in text for each in (GOAL, f"Fact {at}."))
        assert ("the rate is" in text) == (at > NOTE_AT)


@pytest.mark.parametrize("form", FORMS)
def test_notes_cannot_crowd_out_the_rest(form):
    steps = [
        each.model_copy(update={"thought": f"Note: {at} " + "y" * 500})
        for at, each in enumerate(episode(form, 200))
    ]
    text = as_text(form, prompt(form, steps, 199, 24_000))
    assert len(text.encode()) <= 24_000 * 2.5
    assert all(each in text for each in ("- 180 y", "Note: 195 y", "Fact 199."))
    assert "- 1 y" not in text


@pytest.mark.parametrize("form", FORMS)
def test_a_prompt_is_shortened_until_it_cannot_be(form):
    fitted = prompt(form, episode(form, 130), 129, 32_000)
    sizes = [len(as_text(form, fitted))]
    while fitted.shorten():
        sizes.append(len(as_text(form, fitted)))
        assert GOAL in as_text(form, fitted)
    assert 5 < len(sizes) < 30
    assert sizes[1] < 0.85 * sizes[0]


def test_a_page_that_is_read_again_much_later_is_remembered_again():
    steps = episode("page", 500)
    steps[495] = steps[150]
    assert "Fact 150." in as_text("page", prompt("page", steps, 499, 32_000))
