"""What every desk theme must offer."""

from itertools import count
from string import Formatter

import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.tasks.desk.pools import HELD_OUT_THEMES, is_held_out
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.handbook import MECHANISMS, Handbook
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.precedent import AsBefore
from workarena_pp.tasks.runbooks.parts.statements import CardSpend, Settled

OFFERED = {"scarcity": Allocate, "precedent": AsBefore, "messy": (CardSpend, Settled)}
each_theme = pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)


def runbooks(theme, draws, mechanisms=(), **dial):
    for seed in range(draws):
        book = Handbook(mechanisms=mechanisms, free_numbers=(f"HB-{number}" for number in count(101)))
        yield theme.runbook(Draft(Dice(theme.name, seed), book, **dial))


def hard_parts(theme):
    for runbook in runbooks(theme, 12, MECHANISMS, extras=(3, 5), nesting=2):
        yield [part for action in runbook.actions for part in action.walk()]


@each_theme
def test_the_easiest_runbooks_have_shapes_on_both_sides_of_the_split(theme):
    shapes = {each.shape for each in runbooks(theme, 80, extras=(0, 1), nesting=0)}
    assert {is_held_out(shape) for shape in shapes} == {True, False}


@each_theme
def test_every_runbook_has_what_its_theme_offers(theme):
    for parts in hard_parts(theme):
        found = {name for name, kind in OFFERED.items() if any(isinstance(part, kind) for part in parts)}
        assert found == set(theme.offers)


@each_theme
def test_every_description_states_each_fact_that_a_runbook_uses(theme):
    facts = {part.fact for parts in hard_parts(theme) for part in parts if isinstance(part, Given)}
    facts |= {"person"} if theme.person else set()
    for request in theme.requests:
        assert facts <= {name for _, name, _, _ in Formatter().parse(request)}


def test_held_out_themes_are_made_of_parts_that_the_others_have():
    kinds = {True: set(), False: set()}
    for theme in THEMES:
        kinds[theme.name in HELD_OUT_THEMES] |= {type(part) for parts in hard_parts(theme) for part in parts}
    assert set(HELD_OUT_THEMES) < {theme.name for theme in THEMES}
    assert kinds[True] <= kinds[False]


@each_theme
def test_what_can_be_overridden_is_looked_up_under_its_own_step(theme):
    """A condition may be one step's guard and a part of another's."""
    for runbook in runbooks(theme, 25, MECHANISMS, extras=(4, 5), nesting=2):
        assert runbook.places.items() <= runbook.steps.items()
