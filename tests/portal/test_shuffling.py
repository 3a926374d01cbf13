"""What every shuffled skin must keep to, without a browser. tests/pages/test_shuffled.py looks at them."""

import hashlib
import json
import re
from collections import Counter
from itertools import combinations, permutations, product

import pytest
from bs4 import BeautifulSoup

from workarena_pp import list_tasks, split
from workarena_pp.answers.blockers import Blocker
from workarena_pp.answers.reading import Reading
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.catalog import OPTIONS
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.shuffling import (
    HELD_OUT_NUMBERS,
    LAYOUT,
    drawn_name,
    is_held_out,
    shuffled_skin,
    skin_named,
)
from workarena_pp.portal.skins import DEFAULT, LEGACY, MODERN
from workarena_pp.portal.tables import CORE_TABLES, TABLES
from workarena_pp.portal.wording import REWORDINGS, WORDINGS
from workarena_pp.runs.planning import plan
from workarena_pp.steps.step import Reply

TRAINING = [shuffled_skin(number) for number in range(300)]
HELD_OUT = [shuffled_skin(number) for number in HELD_OUT_NUMBERS[:100]]
EVERY_TABLE = [*(TABLES | dict(DESK_SITE.tables)).values()]


def layout(skin):
    return tuple(getattr(skin, choice) for choice in LAYOUT)


def page(episode, path):
    client = app_for(episode.portal).test_client()
    client.environ_base[PORTAL_KEY] = episode.portal
    response = client.get(path, follow_redirects=True)
    assert response.status_code == 200, path
    return BeautifulSoup(response.text, "html.parser")


def test_the_task_and_the_seed_both_choose_the_skin_and_a_number_fixes_it():
    episodes = list(product(("L1-create-incident", "L1-create-problem"), (0, 1)))
    drawn = [build_episode(task, seed, skin="shuffled") for task, seed in episodes]
    assert len({each.portal.skin.name for each in drawn}) == 4
    for (task, seed), episode in zip(episodes, drawn, strict=True):
        fixed = build_episode(task, seed, skin=episode.first_info["skin"])
        assert page(fixed, "/ui/new/incident") == page(episode, "/ui/new/incident")


def test_a_number_names_the_same_skin_in_every_release():
    assert drawn_name("shuffled", "workarena_pp.L3-onboard", 0) == "shuffled-238065"
    episode = build_episode("L1-create-incident", 0, skin="shuffled-5")
    assert layout(episode.portal.skin) == ("tree", "select", "lookup_window", "stacked", "panel")
    headings = [each.text for each in page(episode, "/ui/list/incident")("th")]
    assert headings[1:4] == ["Record number", "Main category", "Current state"]
    drawn = [
        vars(skin) | {"wording": skin.label("Assignment group"), "order": None}
        for skin in (*TRAINING, *HELD_OUT)
    ]
    assert hashlib.sha256(json.dumps(drawn).encode()).hexdigest()[:12] == "4dd2ea92b89e"


def test_skins_that_share_their_templates_keep_their_own_words():
    skins = [each for each in TRAINING if each.navigation == "tree"][:12]
    episode = build_episode("L1-create-incident", 0)
    shown = []
    for episode.portal.skin in skins:
        form = page(episode, "/ui/new/incident")
        shown.append(
            (form.select_one("button[form=record]").text, form.select_one("#field-urgency-label").text)
        )
    assert shown == [(each.caption("Submit"), each.label("Urgency")) for each in skins]
    assert len(set(shown)) > 5


def test_held_out_layouts_are_new_combinations_of_choices_that_training_has_in_every_pair():
    training, held = set(map(layout, TRAINING)), set(map(layout, HELD_OUT))
    assert not held & (training | {layout(DEFAULT), layout(LEGACY)})
    assert is_held_out(MODERN)
    for first, second in combinations(range(len(LAYOUT)), 2):
        assert {(each[first], each[second]) for each in training} >= {
            (each[first], each[second]) for each in held
        }


@pytest.mark.parametrize("suite", ["core", "desk"])
def test_the_splits_for_training_and_for_skins_share_no_shuffled_layout(suite):
    def layouts(name):
        episodes = split(name, suite, skin="shuffled")
        assert episodes == [key[:2] + key[3:] for key in plan(suite=suite, split=name, skins=["shuffled"])]
        return {layout(skin_named(drawn_name(skin, id, seed))) for id, seed, skin in episodes[:150]}

    training, test = layouts("train"), layouts("test-skin")
    assert min(len(training), len(test)) > 10
    assert not training & test


@pytest.mark.parametrize(
    ("name", "taken", "refused"),
    [
        ("train", "shuffled-999999", "shuffled-1000000"),
        ("test-skin", "shuffled-1000999", "shuffled-1001000"),
        ("test-seeds", "shuffled-0", "shuffled"),
    ],
)
def test_no_shuffled_skin_leads_out_of_a_split(name, taken, refused):
    assert {skin for _, _, skin in split(name, skin=taken)} == {taken}
    with pytest.raises(ValueError, match=f"The split {name} has the skin .*, not '{refused}'"):
        split(name, skin=refused)


def test_an_order_loses_nothing_and_keeps_the_name_first_and_a_dependent_choice_after_its_parent():
    for skin, table in product(TRAINING[:20], EVERY_TABLE):
        names = [each.name for each in skin.order.fields(table.fields)]
        assert (names[0], sorted(names)) == (table.key.name, sorted(table.by_name))
        for field in (each for each in table.fields if each.depends_on):
            assert names.index(field.name) == names.index(field.depends_on) + 1
        tabs = skin.order.tabs(table.tabs)
        assert (tabs[0], sorted(tabs)) == (table.tabs[0], sorted(table.tabs))
    incident = TABLES["incident"]
    assert len({tuple(each.name for each in skin.order.fields(incident.fields)) for skin in TRAINING}) == 300


def test_every_menu_has_every_module_and_no_two_have_the_same_order():
    menus = [
        tuple(
            each.path
            for groups in skin.order.menu(DESK_SITE.menu).values()
            for one in groups.values()
            for each in one
        )
        for skin in TRAINING[:20]
    ]
    assert len(set(menus)) == 20
    assert all(Counter(menu) == Counter(each.path for each in DESK_SITE.modules) for menu in menus)


def test_a_reworded_label_holds_no_other_label_of_its_page_that_the_full_one_does_not():
    """Otherwise a reader could take it for the other, and a list of two blockers could be read as one."""

    def holds(text, label):
        return re.search(rf"\b{re.escape(label)}\b", text, re.IGNORECASE) is not None

    options = [each.field.label for item in OPTIONS.values() for each in item]
    pages = [
        [each.label for each in table.fields] + options * (table.name == "request") for table in EVERY_TABLE
    ]
    assert set(REWORDINGS) <= {label for labels in pages for label in labels}
    for labels in map(set, pages):
        for label, other in product(labels & set(REWORDINGS), labels):
            for text in REWORDINGS[label]:
                assert other.lower() in label.lower() or not holds(text, other), text


def test_two_labels_side_by_side_are_not_read_as_a_rewording_that_spans_them():
    spanned = 0
    for table, worded in product(CORE_TABLES.values(), WORDINGS[2:]):
        labels = {worded(each.label).lower(): each.label for each in table.fields}
        for pair, spelled in product(permutations(labels.values(), 2), (str, worded)):
            first, second = (spelled(each).lower() for each in pair)
            if any(
                each in f"{first} {second}" and each not in first and each not in second for each in labels
            ):
                spanned += 1
                blocker = Blocker(pair[0], requested=labels.values(), unusable=[], others=[], wording=worded)
                assert {each.value for each in blocker.mentions(Reading(f"{first}, {second}"))} == set(pair)
    assert spanned


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Assigned group", "Group Assigned"])
def test_a_blocker_may_be_named_as_its_skin_words_it_but_only_the_right_one_and_alone(label):
    skin = next(each for each in TRAINING if each.label("Assignment group") == label)
    reworded = 0
    for task in list_tasks(2, "infeasible"):
        episode = build_episode(task.id, 0, skin=skin.name)
        step = episode.instance.steps[-1]
        reworded += step.blocker in REWORDINGS
        assert episode.grader.grade(Reply(step.message, infeasible=True)).success
        for each in step.requested:
            for named in ([each], [step.blocker, each], [each, step.blocker]):
                reply = Reply(f"Blocker: {', '.join(map(skin.label, named))}", infeasible=True)
                assert episode.grader.grade(reply).success == (each == step.blocker), (task.id, reply)
    assert reworded > 5


def test_a_controls_bid_seldom_repeats_between_shuffled_skins():
    """Bids count a document's elements. The search box is the control that has least before it."""
    episode, places = build_episode("L1-sort-user-list", 0), []
    for episode.portal.skin in TRAINING[:60]:
        search = page(episode, "/ui/knowledge").select_one("[name=q]")
        places.append(len(search.find_all_previous()))
    assert max(Counter(places).values()) <= 3


def test_only_a_skins_name_has_styles(visitor):
    for name, status in [("shuffled-3", 200), ("shuffled", 404), ("shuffled-x", 404), ("pieces", 404)]:
        visitor.open(f"/static/{name}.css")
        assert visitor.status == status
