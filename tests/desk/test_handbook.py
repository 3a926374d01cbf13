"""The handbook is large, defines its terms, and gives nothing away."""

import re
from dataclasses import replace
from functools import cache

import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.library import COMMON_WORDS
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.articles import CATEGORY
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.rules import draw_handbook
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.world import World

AMENDED = [difficulty for difficulty, setting in DIAL.items() if "amendment" in setting.mechanisms]
DEFINITIONS = {
    "valid approval": "An approval is valid if",
    "deputy": "is another's deputy on a day if",
    "working day": "A working day is",
    "precedent": "tells you to follow precedent",
    "net spend": "Net spend on a card statement",
    "as settled": "An expense line is settled if",
    "share out": "A ticket is served in full or not at all",
    "under the heading": '"under the heading" X has',
    "free slot": "A slot is free if",
    "catalog order": "A catalog order has",
    "journal entry": "A journal entry has",
    "marked": '"marked" means',
    "stop:": '"Stop" means',
    "the limit": '"The limit" of a step is',
}


@cache
def shift(difficulty, seed=0):
    return build_instance(f"workarena_pp.L3-desk-{difficulty}", seed)


def handbook(instance):
    articles = instance.start.library.articles
    return {number: each for number, each in articles.items() if each.category == CATEGORY}


def stems(text):
    words = set(re.findall(r"[a-z]+", re.sub(r"\{\w+\}", "", text.lower()))) - COMMON_WORDS
    return {word[:5] for word in words}


@pytest.mark.parametrize("difficulty", AMENDED)
def test_a_handbook_that_notices_change_has_20000_words(difficulty):
    assert sum(len(each.body.split()) for each in handbook(shift(difficulty)).values()) >= 20_000


@pytest.mark.parametrize("difficulty", DIAL)
def test_links_lead_to_articles_and_terms_are_defined(difficulty):
    articles = handbook(shift(difficulty))
    text = " ".join(" ".join(each.body for each in articles.values()).split())
    assert set(re.findall(r"\[(HB-\d+)\]", text)) <= set(articles)
    used = [term for term in DEFINITIONS if term in text.lower()]
    assert used
    assert [term for term in used if DEFINITIONS[term] not in text] == []


def test_a_procedure_says_what_to_take_from_the_ticket():
    instance = shift(8)
    facts = [
        (part.noun, handbook(instance)[procedure.number].body.splitlines()[0])
        for procedure in instance.shift.book.procedures.values()
        for action in procedure.runbook.actions
        for part in action.walk()
        if isinstance(part, Given)
    ]
    assert facts
    assert [noun for noun, opening in facts if noun not in opening.partition("description gives")[2]] == []


@pytest.mark.parametrize("difficulty", [min(AMENDED), max(AMENDED)])
def test_a_search_result_does_not_tell_which_edition_holds(difficulty):
    instance = shift(difficulty)
    articles, procedures = handbook(instance), instance.shift.book.procedures.values()
    current = [articles[each.number] for each in procedures]
    retired = [each for each in articles.values() if each.body.startswith("This edition is retired.")]

    def listed(editions):
        return {replace(each, number="", body="", updated="") for each in editions}

    assert listed(current) == listed(retired)
    for name in ("number", "updated"):
        ours, theirs = ([getattr(each, name) for each in editions] for editions in (current, retired))
        assert min(ours) < max(theirs)
        assert min(theirs) < max(ours)


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
def test_tickets_use_no_word_of_their_procedures_title(theme):
    assert stems(theme.title) & stems(" ".join([*theme.subjects, *theme.requests])) == set()


def test_searching_for_a_subject_does_not_find_the_procedure_first():
    library = shift(8, CURRICULUM_SEEDS[0]).start.library
    assert {theme.title for theme in THEMES} <= {each.title for each in library.articles.values()}
    found = [
        subject
        for theme in THEMES
        for subject in theme.subjects
        if [each.title for each in library.search(subject)[:1]] == [theme.title]
    ]
    assert found == []


def test_a_hundred_themes_do_not_use_up_the_article_numbers():
    themes = [replace(THEMES[0], name=f"own-{at}") for at in range(100)]
    book = draw_handbook(World(0, Dice("many themes"), DESK_SITE), DIAL[6], themes)
    assert len({each.number for each in book.procedures.values()}) == 300
