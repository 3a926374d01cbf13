import io
from dataclasses import replace

import pytest
from PIL import Image

from workarena_pp.agents.base import AgentMisconfigured, Turn
from workarena_pp.agents.prompt import CUT, build_prompt, check_settings
from workarena_pp.agents.sizes import BYTES_PER_TOKEN
from workarena_pp.traces.format import AgentSettings, Observation, OpenTab, TraceStep

TICKET = """RootWebArea 'Ticket'
\t[15] navigation 'Applications'
\t\t[18] link 'Stock'
\t[a20] LabelText ''
\t\tStaticText 'State'
\t[a21] combobox 'State' value='Open', hasPopup='menu'
\t\tMenuListPopup ''
\t\t\t[a23] option 'Closed', selected=False
\t[a42] note 'Description'
\t\tStaticText "Order Ada O'Neil a laptop."
\t[a50] row ''
\t\t[a51] cell 'Design'
\t\t\t[a52] link 'Design'
\t\t[a53] cell ''
\t\t[a54] cell 'Corvid Air'"""


def settings(**fields):
    return AgentSettings(name="openai", **fields)


def page(number, lines=1):
    tree = "\n".join(f"[a{line}] link 'Fact {number}.{line} é'" for line in range(lines))
    return Observation(url=f"http://portal.test/{number}", axtree=tree)


def blank_png():
    png = io.BytesIO()
    Image.new("RGB", (200, 100), "white").save(png, "PNG")
    return png.getvalue()


def test_the_history_holds_what_was_read_and_what_went_wrong():
    ticket = Observation(url="http://portal.test/ticket", axtree=TICKET)
    history = [
        TraceStep(
            observation=ticket, thought="Try it.", action="click('9')", error="No such bid\nCall log: …"
        ),
        TraceStep(observation=ticket, action="click('18')"),
    ]
    assert build_prompt(Turn("Do it.", page(1), history), settings()).user == (
        "# Goal\nDo it.\n\n# Earlier steps\n\n"
        "Step 1\nThought: Try it.\nAction: click('9')\nError: No such bid\n\n"
        "Seen at step 2:\nState value='Open'\nDescription\nOrder Ada O'Neil a laptop.\n| Design |  | Corvid Air |\n\n"
        "Step 2\nAction: click('18')\n\n"
        "# Current page\nURL: http://portal.test/1\n[a0] link 'Fact 1.0 é'"
    )


@pytest.mark.parametrize("budget", [800, 1500, 4000, 32_000])
@pytest.mark.parametrize("lines", [1, 5000])
def test_a_prompt_stays_within_its_budget(budget, lines):
    history = [
        TraceStep(observation=page(at, 40), thought="I go on.", action="click('a1')") for at in range(60)
    ]
    prompt = build_prompt(Turn("Do it.", page(99, lines), history), settings(token_budget=budget))
    assert len((prompt.system + prompt.user).encode()) <= budget * BYTES_PER_TOKEN
    assert "Step 60\n" in prompt.user
    assert "Fact 99.0" in prompt.user
    assert prompt.user.endswith(f"é'\n{CUT}") == (lines > 1)


def test_the_first_and_last_pages_outlast_those_between():
    history = [TraceStep(observation=page(at, 40), action="click('a1')") for at in range(60)]
    user = build_prompt(Turn("Do it.", page(99), history), settings(token_budget=4000)).user
    assert [f"Fact {at}.0" in user for at in (0, 30, 59)] == [True, False, True]


def test_a_budget_too_small_for_any_page_names_one_that_works():
    turn = Turn("Do it.", page(1))
    with pytest.raises(AgentMisconfigured, match="must be") as refusal:
        build_prompt(turn, settings(token_budget=100))
    assert "Fact 1.0" in build_prompt(turn, settings(token_budget=int(str(refusal.value).split()[-3]))).user


def test_each_observation_shows_its_own_things():
    now = page(1).model_copy(update={"html": "<p>\n   Hello\n</p>", "marks": {"a0": (20, 20, 100, 40)}})
    turn = Turn("Do it.", now, [TraceStep(observation=page(0), action="noop()")], blank_png())

    def shown(observation):
        prompt = build_prompt(turn, settings(observation=observation))
        image = prompt.image and ("plain" if prompt.image == turn.screenshot else "marked")
        return "Fact 0.0" in prompt.user, "Fact 1.0" in prompt.user, "<p>\nHello" in prompt.user, image

    assert shown("axtree") == (True, True, False, None)
    assert shown("html") == (True, False, True, None)
    assert shown("screenshot") == (False, False, False, "plain")
    assert shown("axtree+screenshot") == (True, True, False, "plain")
    assert shown("som") == (True, True, False, "marked")
    marked = Image.open(io.BytesIO(build_prompt(turn, settings(observation="som")).image))
    assert marked.getpixel((21, 60)) == (0, 0, 0)
    with pytest.raises(AgentMisconfigured, match="needs a run with screenshots"):
        build_prompt(replace(turn, screenshot=None), settings(observation="som"))


def test_several_tabs_are_listed():
    tabs = (
        OpenTab(title="One", url="http://portal.test/1"),
        OpenTab(title="Two", url="http://portal.test/2"),
    )
    user = build_prompt(Turn("Do it.", Observation(tabs=tabs, active_tab=1)), settings()).user
    assert user.endswith("Tab 0: One, http://portal.test/1\nTab 1 (active): Two, http://portal.test/2")


@pytest.mark.parametrize(("observation", "actions"), [("axtree", "coord"), ("screenshot", "bid")])
def test_actions_that_the_observation_cannot_support_are_refused(observation, actions):
    with pytest.raises(AgentMisconfigured):
        check_settings(settings(observation=observation, actions=actions))
