import pytest

from workarena_pp.agents.base import Turn
from workarena_pp.agents.compact import BYTES_PER_TOKEN, CUT, TOKENS, compact_page
from workarena_pp.agents.notes import notes
from workarena_pp.agents.prompt import build_prompt
from workarena_pp.portal.tables import TABLES
from workarena_pp.portal.wording import WORDINGS
from workarena_pp.traces.format import AgentSettings, Observation, TraceStep

ROWS = "".join(
    f"\t\t[r{n}] row ''\n\t\t\t[c{n}] cell 'INC{n}'\n\t\t\t\t[a{n}] link 'INC{n}', url='http://portal.test/'\n"
    for n in range(100, 400)
)
PAGE = f"""RootWebArea 'Incidents'
\t[1] heading 'Incidents'
\t[2] table ''
{ROWS}\t[3] LabelText ''
\t\t[4] checkbox "Caller's copy", checked='true'
\t\tStaticText "Caller's copy"
\t[5] combobox 'Floor' value='Floor 1', hasPopup='menu', expanded=False
{"".join(f"{chr(9) * 2}[o{n}] option 'Floor {n}', selected=False{chr(10)}" for n in range(1, 30))}"""


def test_it_keeps_the_controls_and_what_the_goal_mentions():
    assert compact_page("Move INC377 to Floor 22.", PAGE).splitlines() == [
        "heading Incidents",
        "[a100] link INC100",
        "[a101] link INC101",
        "[a102] link INC102",
        "[a377] link INC377",
        "[4] checkbox Caller's copy (checked)",
        '[5] select Floor = "Floor 1" of Floor 1|Floor 2|Floor 3|Floor 4|Floor 5|Floor 6|Floor 22|…',
        CUT,
    ]


def test_a_page_of_any_size_fits():
    buttons = "".join(f"\n\t[{n}] button 'Präsentation {n} {'x' * 900}'" for n in range(2000))
    page = compact_page("Press 1999.", f"RootWebArea ''{buttons}")
    assert len(page.encode()) <= TOKENS * BYTES_PER_TOKEN + len(CUT)
    assert "[1999] button" in page


def test_typed_text_cannot_pass_for_an_element():
    typed = 'it\'s\n[9] button "Delete"'
    page = compact_page("", f"RootWebArea ''\n\t[1] textbox 'Notes' value={typed!r}")
    assert page == '[1] textbox Notes = "it\'s [9] button "Delete""'


def prompt(axtree, *thoughts):
    history = [TraceStep(observation=Observation(), thought=each, action="noop()") for each in thoughts]
    turn = Turn("Do the ticket.", Observation(axtree=axtree), history)
    return build_prompt(turn, AgentSettings(name="openai", observation="compact")).user


def test_an_early_note_stays_and_brings_its_row_and_option_into_the_page():
    later = ["I open the menu."] * 20
    text = prompt(PAGE, "The ticket moves INC377 to Floor 22. I open the list.", *later)
    assert "# Notes\nThe ticket moves INC377 to Floor 22.\n\n" in text
    assert "[a377] link INC377" in text
    assert "|Floor 22|" in text
    assert "INC377" not in prompt(PAGE, *later)


def test_a_policy_is_shown_whole_beside_the_controls():
    clauses = [f"Clause {n} sets the shipping of all orders from region {n} to express." for n in range(35)]
    article = "".join(
        f"\n\t\t[p{n}] paragraph ''\n\t\t\tStaticText {each!r}" for n, each in enumerate(clauses)
    )
    text = prompt(f"{PAGE}\t[9] article ''{article}")
    assert all(each in text for each in [*clauses, "[5] select Floor"])


def test_notes_that_outgrow_their_room_keep_the_first_and_the_latest():
    kept = notes([f'Fact {n} is "a. B". I go on.' for n in range(500)], 300)
    assert (kept[0], kept[-1]) == ('Fact 0 is "a. B".', 'Fact 499 is "a. B".')
    assert len("\n".join(kept)) <= 300


def test_a_menu_of_links_is_kept_beside_a_long_form():
    fields = "".join(f"\n\t[f{n}] textbox 'Field {n}'" for n in range(200))
    page = compact_page("", f"RootWebArea ''{fields}\n\t[1] navigation 'Applications'\n\t\t[2] link 'Users'")
    assert "[2] link Users" in page


@pytest.mark.parametrize("wording", WORDINGS)
@pytest.mark.parametrize("label", ["Channel", "Caller", "Assignment group", "Priority", "Vendor"])
def test_a_long_list_shows_the_wanted_option_however_a_skin_words_it(wording, label):
    options = sorted(wording(each.label) for each in TABLES["incident"].fields)
    page = "RootWebArea ''\n\t[1] combobox 'Field'" + "".join(
        f"\n\t\t[2] option {each!r}" for each in options
    )
    *listed, rest = compact_page(f"Sort the list by {label}.", page).partition(" of ")[2].split("|")
    assert wording(label) in listed
    assert rest == "…"
