"""The manual names all that a workflow is written with, and names its arguments as the code does."""

import inspect
import re
from pathlib import Path

import pytest

from workarena_pp import authoring

MANUAL = (Path(__file__).parents[2] / "docs" / "adding-a-task.md").read_text().partition("## The parts")[2]


@pytest.mark.parametrize("name", authoring.__all__)
def test_every_export_is_described(name):
    assert re.search(rf"`{name}\b", MANUAL)
    for listed in re.findall(rf"`{name}\((.*?)\)`", MANUAL):
        parameters = inspect.signature(getattr(authoring, name)).parameters.values()
        positional = [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]
        assert listed.split(", ") == positional[: listed.count(",") + 1]
