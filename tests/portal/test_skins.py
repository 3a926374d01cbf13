"""What the skins must share, without a browser. tests/env/test_skins.py operates them."""

import re

import pytest

from workarena_pp import list_tasks
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.app import create_app
from workarena_pp.portal.menu import MODULES
from workarena_pp.portal.skins import LEGACY, MODERN, SKINS
from workarena_pp.portal.tables import CORE_TABLES
from workarena_pp.portal.wording import ABBREVIATIONS
from workarena_pp.steps.step import Reply


@pytest.fixture
def wearing(visitor):
    def wear(skin):
        visitor.portal.skin = skin
        return type(visitor)(create_app(skin), visitor.portal)

    return wear


@pytest.mark.parametrize("skin", [LEGACY, MODERN], ids=lambda skin: skin.name)
def test_every_application_and_form_opens_and_sends_the_same_values(wearing, visitor, skin):
    store = visitor.portal.store
    forms = [
        f"/ui/record/{each.name}/{ids[0]}" for each in CORE_TABLES.values() if (ids := store.ids(each.name))
    ]
    usual = [visitor.filled_in(visitor.open(path)) for path in forms]
    dressed = wearing(skin)
    assert [dressed.filled_in(dressed.open(path)) for path in forms] == usual
    for module in (each for each in MODULES if not each.group):
        assert dressed.open(f"/ui/module/{module.slug}").h1.text
        assert dressed.status == 200, module.path


def test_the_skins_differ_in_structure(wearing):
    shells = {name: wearing(skin).open("/nav/record/user/1") for name, skin in SKINS.items()}
    tags = {name: [each.name for each in page("iframe") + page("frame")] for name, page in shells.items()}
    assert tags == {"default": ["iframe"], "legacy": ["frame"] * 3, "modern": []}


def test_terse_labels_stay_distinct_and_are_no_words_of_other_labels():
    for table in CORE_TABLES.values():
        assert len({LEGACY.label(field.label) for field in table.fields}) == len(table.fields)
    words = {
        word
        for table in CORE_TABLES.values()
        for field in table.fields
        for word in field.label.lower().split()
    }
    assert words >= set(ABBREVIATIONS)
    assert not words & set(ABBREVIATIONS.values())
    assert LEGACY.label("Assignment group") == "Asgmt grp"


def test_a_blocker_may_be_named_as_the_legacy_skin_shows_it():
    shortened = 0
    for task in list_tasks(2, "infeasible"):
        episode = build_episode(task.id, 0)
        step = episode.instance.steps[-1]
        shortened += LEGACY.label(step.blocker) != step.blocker
        for label in step.requested:
            reply = Reply(f"Blocker: {LEGACY.label(label)}", infeasible=True)
            assert episode.grader.grade(reply).success == (label == step.blocker), (task.id, label)
    assert shortened > 5


def test_a_look_up_lists_matches_and_keeps_typed_text_as_text(wearing):
    legacy = wearing(LEGACY)
    name = legacy.portal.user_name
    assert legacy.open(f"/lookup/user?q={name.lower()}").select_one("[data-picks]").text == name
    assert "There are more" in legacy.open("/lookup/user").text
    page = legacy.open('/lookup/user?q="><script>x</script>')
    assert page.select_one("[name=q]")["value"] == '"><script>x</script>'
    assert "No matches" in page.text
    for path in ("/lookup/nothing", "/frame/menu?of=Nothing"):
        legacy.open(path)
        assert legacy.status == 404


def test_the_list_beside_a_modern_form_follows_the_last_filter_and_leaves_it_alone(wearing):
    modern = wearing(MODERN)
    listed = modern.open("/ui/module/incidents-by-state-new").select("td a")
    filters = dict(modern.portal.session.lists)
    beside = modern.open(listed[0]["href"]).select(".siblings a")
    assert [each.text for each in beside] == [each.text for each in listed]
    assert re.fullmatch(r"INC\d+", beside[0].text)
    assert modern.portal.session.lists == filters


def test_a_modern_form_opens_after_the_record_that_its_list_was_filtered_by_is_gone(wearing):
    modern = wearing(MODERN)
    store = modern.portal.store
    modern.open(f"/ui/list/hardware?field=assigned_to&op=is&value={store.name_of('user', 5)}")
    assert modern.status == 200
    store.delete("user", 5)
    modern.open("/ui/new/hardware")
    assert modern.status == 200
