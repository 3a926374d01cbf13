"""The steps of a shift leave what a plain reading of its handbook calls for."""

import dataclasses
from functools import cache

import pytest

from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks import overrides
from workarena_pp.tasks.runbooks.parameters import Today
from workarena_pp.tasks.runbooks.part import Part
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter, WorkingDaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Compare

from . import sweep
from .plain import rules
from .plain.comparing import Shift
from .plain.interpreter import Ticket
from .plain.pages import Pages
from .plain.texts import Handbook

GENERAL_PARTS = ("workarena_pp.tasks.runbooks.", "workarena_pp.tasks.desk.")


def assert_agreement(difficulty, seeds):
    for seed in seeds:
        tickets, faults = sweep.check(difficulty, seed)
        assert not faults
        assert tickets >= DIAL[difficulty].tickets[0]


@pytest.mark.parametrize("difficulty", DIAL)
def test_the_interpreters_agree(difficulty):
    assert_agreement(difficulty, range(3 if difficulty <= 3 else 1))


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIAL)
def test_the_interpreters_agree_on_held_out_seeds(difficulty):
    assert_agreement(difficulty, CURRICULUM_SEEDS[difficulty::500])


def kinds_of(base):
    for kind in base.__subclasses__():
        yield kind
        yield from kinds_of(kind)


def test_it_knows_every_part():
    parts = {
        kind.__name__
        for kind in kinds_of(Part)
        if kind.__module__.startswith(GENERAL_PARTS) and not kind.__abstractmethods__
    }
    assert "Update" in parts
    assert {name for name in parts if not name.startswith("_") and not hasattr(Ticket, name)} == set()


def test_an_unknown_part_is_an_error():
    class Tomorrow(Today):
        pass

    shift = Shift(build_instance("workarena_pp.L3-desk-1", 0), THEMES)
    with pytest.raises(NotImplementedError, match="Tomorrow"):
        Ticket(shift, shift.queue[0]).of(Tomorrow())


def let_equal_pass(patch):
    evaluate = Compare.evaluate
    patch.setattr(
        Compare, "evaluate", lambda part, work: evaluate(dataclasses.replace(part, or_equal=True), work)
    )


def count_weekends(patch):
    patch.setattr(WorkingDaysAfter, "evaluate", DaysAfter.evaluate)


def overlook_entries_on_notices(patch):
    standing = overrides.standing

    def as_issued(work, ref, speaker, value):
        return value if ref.table == "notice" else standing(work, ref, speaker, value)

    patch.setattr(overrides, "standing", as_issued)


def keep_one_allocation(patch):
    run = Allocate.run

    def run_with_one(part, work):
        try:
            run(part, work)
        finally:
            work.allocations = 1

    patch.setattr(Allocate, "run", run_with_one)


@pytest.mark.parametrize(
    ("plant", "difficulty"),
    [
        (count_weekends, 2),
        pytest.param(let_equal_pass, 3, marks=pytest.mark.slow),
        pytest.param(overlook_entries_on_notices, 8, marks=pytest.mark.slow),
        pytest.param(keep_one_allocation, 7, marks=pytest.mark.slow),
    ],
)
def test_a_fault_in_the_engine_is_found(plant, difficulty, monkeypatch):
    plant(monkeypatch)
    faults = (fault for seed in range(100) for fault in sweep.check(difficulty, seed)[1])
    assert any("disagreement:" in fault for fault in faults)


def overlook(name):
    return lambda patch: patch.setattr(rules, name, lambda *_: ())


def overlook_entries(name):
    return lambda patch: patch.setattr(wordings, name, ())


def let_the_earliest_win(patch):
    patch.setattr(rules, "max", min, raising=False)


def let_every_notice_have_effect(patch):
    patch.setattr(rules, "_latest", lambda found: {each[:3]: each for _, each in sorted(found)}.values())


def overlook_restorations(patch):
    latest = rules._latest
    patch.setattr(rules, "_latest", lambda found: latest(each for each in found if each[1].label))


def overlook_deputies(patch):
    patch.setattr(Handbook, "deputies_may_amend", False)


def heed_anyone(patch):
    def is_heeded(pages, someone, principal, day):
        return bool(pages.where("notice", issued_by=principal)) or is_deputy(pages, someone, principal, day)

    is_deputy = Pages.is_deputy
    patch.setattr(Pages, "is_deputy", is_heeded)


def overlook_scopes(patch):
    patch.setattr(rules, "_applies", lambda text, scopes: True)


MISREADINGS = {
    "withdrawals": overlook_entries("WITHDRAWALS"),
    "reinstatements": overlook_entries("REINSTATEMENTS"),
    "corrections": overlook_entries("CORRECTIONS"),
    "exemptions": overlook_entries("EXEMPTIONS"),
    "mail": overlook("_mails"),
    "waivers": overlook("_waivers"),
    "the latest wins": let_the_earliest_win,
    "the latest sweeps": let_every_notice_have_effect,
    "restorations": overlook_restorations,
    "deputies": overlook_deputies,
    "hearsay": heed_anyone,
    "scopes": overlook_scopes,
    "freezes": lambda patch: patch.setattr(Ticket, "Passable", lambda self, part: True),
    "dropped conditions": lambda patch: patch.setattr(Ticket, "_is_unconditional", lambda self: False),
}


@pytest.fixture(scope="module")
def hardest():
    """The hardest shift of a seed, on which both interpreters agree."""

    @cache
    def agreed(seed):
        instance = build_instance("workarena_pp.L3-desk-8", seed)
        assert not Shift(instance, THEMES).faults()
        return instance

    return agreed


@pytest.mark.slow
@pytest.mark.parametrize("rule", MISREADINGS)
def test_interpreters_that_differ_on_a_rule_of_notices_disagree(rule, hardest):
    for seed in range(100):
        instance = hardest(seed)
        with pytest.MonkeyPatch.context() as patch:
            MISREADINGS[rule](patch)
            if any("disagreement:" in fault for fault in Shift(instance, THEMES).faults()):
                return
    pytest.fail(f"No shift turns on this rule: {rule}.")


def test_the_sweep_counts_and_fails_on_a_fault(monkeypatch, capsys):
    arguments = ["--draws", "3", "--difficulty", "1"]
    assert sweep.main(arguments) == 0
    assert capsys.readouterr().out == "3 shifts, 3 tickets, 0 disagreements\n"
    assert sweep.main([*arguments, "--jobs", "2"]) == 0
    assert capsys.readouterr().out == "3 shifts, 3 tickets, 0 disagreements\n"
    monkeypatch.setattr(Ticket, "do", lambda *_: None)
    assert sweep.main(arguments) == 1
    assert "only the steps have" in capsys.readouterr().out
