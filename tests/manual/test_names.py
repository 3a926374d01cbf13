"""The manual names all that a plugin is written with, and names its arguments as the code does."""

import inspect
import re

import pytest

from tests.manual.pages import PAGES
from workarena_pp import authoring
from workarena_pp.authoring import desk

WORKFLOWS = PAGES["docs/adding-a-task.md"].partition("## Reference")[2]
PARTS = PAGES["docs/desk.md"].partition("| To | Use |")[2]


def has_these_first(function, listed):
    parameters = inspect.signature(function).parameters.values()
    positional = [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]
    names = [name.lstrip("*") for name in listed.split(", ") if name]
    return names == positional[: len(names)]


@pytest.mark.parametrize("name", authoring.__all__)
def test_every_export_is_described(name):
    assert re.search(rf"`{name}\b", WORKFLOWS)
    for listed in re.findall(rf"`{name}\((.*?)\)`", WORKFLOWS):
        assert has_these_first(getattr(authoring, name), listed)


def test_the_parts_take_the_arguments_that_are_shown():
    owners, shown = {"": desk, "d.": desk.Draft(None, None)}, re.findall(r"`(d\.)?(\w+)\((.*?)\)`", PARTS)
    assert len(shown) > 20
    for owner, name, listed in shown:
        assert has_these_first(getattr(owners[owner], name), listed), name
