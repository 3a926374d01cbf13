"""The desk suite: generated shifts, at eight difficulties."""

from collections.abc import Sequence

from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.suites.suite import Suite
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import THEMES


def desk_suite(name: str, themes: Sequence[Theme]) -> Suite:
    shifts = [ShiftGenerator(f"{name}-{difficulty}", setting, themes) for difficulty, setting in DIAL.items()]
    return Suite(name=name, site=DESK_SITE, shifts=shifts)


DESK = desk_suite("desk", THEMES)
