"""Shifts with a user's own themes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.suites.suite import Suite
from workarena_pp.suites.theme_checks import check_theme, try_tickets
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.shift import ShiftGenerator
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.world import World


@dataclass(frozen=True, eq=False)
class _ShiftsWithOwnThemes(ShiftGenerator):
    """Every shift has a ticket of an `own` theme, and the built-in themes fill the rest."""

    own: Sequence[Theme]

    def instance(self, task: Task, world: World) -> Instance:
        for theme in self.own:
            try_tickets(theme)
        instance, names = super().instance(task, world), {theme.name for theme in self.own}
        assert instance.shift
        if names.isdisjoint(case.request.theme for job in instance.shift.jobs for case in job.cases):
            raise Redraw(
                f"No ticket of {' or '.join(sorted(names))} fits a shift of at most {self.setting.calls[1]} calls."
            )
        return instance


def suite_with(name: str, own: Sequence[Theme]) -> Suite:
    if not isinstance(own, Sequence) or not own or not all(isinstance(each, Theme) for each in own):
        raise ValueError(f"The suite {name} needs a list of one Theme or more.")
    themes = [*THEMES, *own]
    for what in ("name", "title"):
        [(value, count)] = Counter(getattr(each, what) for each in themes).most_common(1)
        if count > 1:
            raise ValueError(f"Two themes have the {what} {value!r}.")
    for theme in own:
        check_theme(theme)
    shifts = [
        _ShiftsWithOwnThemes(f"{name}-{number}", setting, themes, own) for number, setting in DIAL.items()
    ]
    return Suite(name=name, site=DESK_SITE, shifts=shifts)
