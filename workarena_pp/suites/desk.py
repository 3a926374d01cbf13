"""The desk suite: generated shifts at eight difficulties, and a week and a month at the highest."""

from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.suites.suite import CURRICULA, Suite
from workarena_pp.tasks.desk.dial import DIAL, LONG_SHIFTS
from workarena_pp.tasks.desk.long_shift import LongShiftGenerator
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.desk.themes import THEMES

DESK = Suite(
    name="desk",
    site=DESK_SITE,
    shifts=[
        *(ShiftGenerator(f"desk-{difficulty}", setting, THEMES) for difficulty, setting in DIAL.items()),
        *(LongShiftGenerator(f"desk-{name}", setting, THEMES) for name, setting in LONG_SHIFTS.items()),
    ],
    curriculum_file=CURRICULA / "desk.csv",
)
