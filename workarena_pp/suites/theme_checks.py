"""The checks that tell a user what is wrong with a theme of their own."""

import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import date
from decimal import Decimal
from functools import cache, partial
from string import Formatter
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.suites.suite import NAME
from workarena_pp.tasks.desk.casting import stage_job
from workarena_pp.tasks.desk.dial import DIAL, Setting
from workarena_pp.tasks.desk.rules import draw_handbook
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.handbook import Handbook
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import COUNT, DAY, FLAG, MONEY, TEXT, Action, Part, Ref, Type, Value
from workarena_pp.tasks.runbooks.reader import Memory, Reader
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene, Staging
from workarena_pp.tasks.runbooks.work import Declined, Work
from workarena_pp.tasks.world import World

TRIALS = 12
_CLASSES = {TEXT: str, FLAG: bool, DAY: date, COUNT: int, MONEY: Decimal}


@contextmanager
def _naming(theme: Theme) -> Iterator[None]:
    """Turns any error inside into a ValueError that names the theme, and the last line that ran of the user's code."""
    try:
        yield
    except Exception as error:
        cause = error if isinstance(error, TypeError | ValueError) else repr(error)
        raise ValueError(f"The theme {theme.name!r} cannot be used. {cause}{_users_line(error)}") from error


def _users_line(error: Exception) -> str:
    skipped = {"workarena_pp", *sys.stdlib_module_names}
    lines = [
        f" ({frame.f_code.co_filename}, line {number})"
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in skipped
        and frame.f_code.co_filename != "<string>"  # A dataclass's generated methods.
    ]
    # An installed file is a library that the theme called, unless the theme is installed too.
    lines = [each for each in lines if "site-packages" not in each] or lines
    return lines[-1] if lines else ""


def check_theme(theme: Theme) -> None:
    """Checks the theme's texts and runbooks, which needs no rows."""
    with _naming(theme):
        _check_declaration(theme)


def _check_declaration(theme: Theme) -> None:
    if not NAME.fullmatch(theme.name):
        raise ValueError("Its name must be kebab-case.")
    for what in ("subjects", "requests"):
        if isinstance(texts := getattr(theme, what), str) or not texts:
            raise ValueError(f"Its {what} must be a list of one text or more.")
    facts = {"person"} if theme.person else set()
    for setting in DIAL.values():
        for trial in range(TRIALS):
            parts = _checked_parts(theme, setting, trial)
            facts |= {part.fact for part in parts if isinstance(part, Given)}
    for request in theme.requests:
        if unsaid := facts - _placeholders(request):
            raise ValueError(
                f"Its runbooks use {{{min(unsaid)}}}, which the request {request!r} does not state."
            )


def _checked_parts(theme: Theme, setting: Setting, trial: int) -> list[Part]:
    """Draws a runbook, and checks each of its parts."""
    book = Handbook(mechanisms=setting.mechanisms, free_numbers=(f"HB-{each}" for each in range(101, 400)))
    runbook = theme.runbook(
        Draft(Dice(theme.name, trial), book, extras=setting.extras, nesting=setting.nesting)
    )
    if not isinstance(runbook, Runbook) or not runbook.actions:
        raise TypeError(
            "Its runbook function must return what `compose` gives, with a step or more in `core`."
        )
    if strays := [each for each in runbook.actions if not isinstance(each, Action)]:
        raise TypeError(f"A step must be an Action, and {type(strays[0]).__name__} is none.")
    parts = [part for action in runbook.actions for part in action.walk()]
    # Inputs first, so that the part at fault is named and not one that holds it.
    for part in reversed(parts):
        name, declared = type(part).__name__, {each.name for each in fields(part)}
        hidden = [
            each for each, held in vars(part).items() if isinstance(held, Part) and each not in declared
        ]
        if hidden or type(part).__eq__ is not object.__eq__:
            raise TypeError(f"The part {name} must be a @dataclass(frozen=True, eq=False).")
        if not isinstance(part.words, str) or not part.words:
            raise TypeError(f"The words of {name} must be a property that gives a text.")
        if isinstance(part, Value) and not isinstance(part.type, Type):
            raise TypeError(f"The type of {name} must be TEXT, DAY, COUNT, MONEY or record_of(table).")
    return parts


def _placeholders(request: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(request) if name is not None}


def _checked_facts(theme: Theme, scene: Scene) -> Mapping[str, Any]:
    if not isinstance(facts := theme.stage(scene), Mapping):
        raise TypeError("Its stage function must return a dict of facts.")
    for part in (
        each
        for one in scene.book.procedures.values()
        for action in one.runbook.actions
        for each in action.walk()
    ):
        if isinstance(part, Given) and part.fact in facts:
            _check_type(part, facts[part.fact])
    if lacking := {name for each in theme.requests for name in _placeholders(each)} - {
        *facts,
        *scene.case.request.facts,
    }:
        raise ValueError(f"A request has {{{min(lacking)}}}, which its stage function does not give.")
    return facts


def _check_type(part: Value, found: object) -> None:
    wanted = list if part.type.many else Ref if part.type.table else _CLASSES[part.type]
    if found is not None and not isinstance(found, wanted):
        noun = "record" if wanted is Ref else wanted.__name__
        raise TypeError(f"{type(part).__name__} ({part.words}) gave {found!r}, which is no {noun}.")


class _TypedWork(Work):
    def value(self, part: Value) -> Any:
        _check_type(part, found := super().value(part))
        return found


@cache
def try_tickets(theme: Theme) -> None:
    """Works some trial tickets, and raises ValueError if the theme is faulty or none can be worked through."""
    checked, reasons = replace(theme, stage=partial(_checked_facts, theme)), Counter[str]()
    with _naming(theme):
        for trial in range(TRIALS):
            world = World(0, Dice(theme.name, trial), DESK_SITE)
            book = draw_handbook(world, DIAL[4], [theme])
            (procedure,) = book.procedures.values()
            try:
                job = stage_job(world, book, checked, procedure, Staging(), Memory())
                work = _TypedWork(Reader(job.sources), book, job.cases[0], queue=job.cases)
                work.run(procedure.runbook.actions)
            except (Redraw, Declined) as stop:
                reasons[str(stop)] += 1
            else:
                reasons["A site guide suspends a step."] += bool(work.suspended)
        if reasons.total() == TRIALS:
            raise ValueError(
                f"None of {TRIALS} tickets could be worked through. {reasons.most_common(1)[0][0]}"
            )
