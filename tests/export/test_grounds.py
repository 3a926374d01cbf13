"""No reply is learnt that rests on something which its prompt lacks."""

from types import SimpleNamespace

import pytest

from workarena_pp.export.examples import LeftOut
from workarena_pp.export.grounds import CHOICE, CITED, ELEMENT, VALUE
from workarena_pp.export.kinds import steps
from workarena_pp.export.pages import PagePrompter
from workarena_pp.export.tools import ToolPrompter
from workarena_pp.traces.format import AgentSettings, Observation, Trace, TraceStep

FACTS = 'Hires of Ada Okafor get Express shipping, 256 GB, a Case, $1,200.00, 78 hours and "Loaner kit".'
POLICY = Observation(url="policy", axtree=f"[p1] article ''\n\tStaticText {FACTS!r}", html=f"<p>{FACTS}</p>")
FORM = Observation(
    url="form",
    axtree="""[a1] textbox 'Name'
[a2] combobox 'Shipping' value='Standard'
\t[a3] option 'Standard', selected=True
\t[a4] option 'Express', selected=False
[a5] LabelText ''
\t[a6] radio '256 GB (+$150)', checked='false'
\tStaticText '256 GB (+$150)'
[a7] checkbox 'Case', checked='false'
[a8] combobox 'Sort key 1 direction' value='ascending'
\t[a9] option 'descending', selected=False""",
    html="""<input bid="a1"/>\n<select bid="a2">\n<option bid="a4">\nExpress\n</option>\n</select>
<input bid="a6" type="radio"/>\n256 GB (+$150)\n<input bid="a7" type="checkbox"/>\nCase""",
)
RESTING_ON_THE_POLICY = [
    ("select_option('a2', 'Express')", "", CHOICE),
    ("click('a6')", "", CHOICE),
    ("click('a7')", "", CHOICE),
    ("fill('a1', 'Ada Okafor')", "", VALUE),
    ("fill('a1', '1200')", "", VALUE),
    ("send_msg_to_user('Answer: Loaner kit')", "", VALUE),
    ("click('a1')", 'It is for the "Loaner kit".', CITED),
    ("click('a1')", "That is for Ada Okafor.", CITED),
    ("click('a1')", "It takes 78 hours.", CITED),
]


def verdict(action, thought="", *, first=POLICY, note="", page=FORM, observation="compact", skin="default"):
    """Why the last step is left out, five steps after the first page."""
    before = [TraceStep(observation=first, thought=f"{note} I go on.", action="noop()")]
    before += [TraceStep(observation=page, action="noop()")] * 4
    trace = Trace(goal="Order.", steps=[*before, TraceStep(observation=page, thought=thought, action=action)])
    settings = AgentSettings(name="oracle", observation=observation)
    *_, last = steps(PagePrompter(None, SimpleNamespace(shown_skin=skin), trace, settings))
    return str(last) if isinstance(last, LeftOut) else None


@pytest.mark.parametrize(("action", "thought", "why"), RESTING_ON_THE_POLICY)
def test_a_fact_of_an_earlier_page_must_be_in_the_history_or_the_notes(action, thought, why):
    assert verdict(action, thought) == why
    assert verdict(action, thought, note=FACTS) is None
    assert verdict(action, thought, observation="axtree") is None


@pytest.mark.parametrize("observation", ["axtree", "compact", "html"])
@pytest.mark.parametrize("action", [each for each, _, why in RESTING_ON_THE_POLICY if why == CHOICE])
def test_being_listed_now_or_earlier_is_no_reason_for_a_choice(action, observation):
    earlier = FORM.model_copy(update={"url": "earlier", "axtree": FORM.axtree.replace("Case", "Bag")})
    assert (
        verdict(action, "It is Express, with 256 GB and a Case.", first=earlier, observation=observation)
        == CHOICE
    )


@pytest.mark.parametrize(("skin", "label"), [("legacy", "Asgmt grp"), ("shuffled-5", "Assigned group")])
def test_a_field_that_is_asked_for_may_be_chosen_in_the_skins_words(skin, label):
    choice, note = f"select_option('a2', {label!r})", 'I sort by "Assignment group".'
    page = Observation(url="list", axtree=f"[a2] combobox 'Sort by'\n\t[a3] option {label!r}")
    assert verdict(choice, page=page, note=note, skin=skin) is None
    assert verdict(choice, page=page, skin=skin) == CHOICE
    assert verdict(choice, page=FORM, note=note, skin=skin) == CHOICE
    assert verdict(choice, page=page, note=note) == CHOICE


def test_the_portals_own_words_need_no_source_but_an_element_must_be_there():
    assert verdict("select_option('a8', 'descending')") is None
    assert verdict("click('a')") == ELEMENT
    assert "no screenshot" in verdict("scroll(0, 500)", observation="axtree")
    assert "no screenshot" in verdict("hover('a1')", observation="axtree")
    assert verdict("fill('a1', 'Grace')", observation="axtree") == VALUE


def test_a_phrase_of_the_agents_own_is_learnt_unless_it_takes_words_from_a_lost_page():
    assert verdict("fill('a1', 'Raised by the desk')") is None
    assert verdict("fill('a1', 'Raised for Ada Okafor today')") == VALUE
    assert verdict("fill('a1', 'They all get express shipping, 256 GB')") == VALUE


def test_a_new_figure_needs_its_operands_or_a_whole_prompt():
    action, working = "fill('a1', '2400')", "Twice $1,200.00 is 2400."
    assert verdict(action, working, note=FACTS) is None
    assert verdict(action, working) == VALUE
    assert verdict(action, "It is 2400.", note=FACTS) == VALUE
    assert verdict(action, observation="axtree") is None


def test_a_row_is_picked_by_its_name_or_with_all_its_rivals_in_sight():
    def table(length):
        rows = (f"\n\t[r{n}] row ''\n\t\t[c{n}] cell ''\n\t\t\t[a{n}] link 'INC{n}'" for n in range(length))
        return Observation(axtree="[t] table ''" + "".join(rows))

    assert verdict("click('a1')", page=table(5)) is None
    assert verdict("click('a1')", page=table(50)) == CHOICE
    assert verdict("click('a1')", page=table(50), note="It is INC1.") is None


@pytest.mark.parametrize(
    ("result", "why"), [('{"choices": ["Express"]}', CHOICE), ('{"body": "Express"}', None)]
)
def test_by_tools_a_listed_choice_is_no_reason_either(result, why):
    order = "catalog_order(item='Tablet', values={'shipping': 'Express'})"
    taken = [
        TraceStep(observation=Observation(result=seen), action=action)
        for seen, action in (("{}", "catalog_get(item='Tablet')"), (result, order))
    ]
    trace, settings = Trace(goal="Order a Tablet.", steps=taken), AgentSettings(name="oracle")
    _, last = steps(ToolPrompter(None, SimpleNamespace(suite="core", shown_skin="default"), trace, settings))
    assert (str(last) if isinstance(last, LeftOut) else None) == why
