"""The steps of a shift leave what a plain reading of its handbook calls for."""

import dataclasses

import pytest

from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks.parameters import Today
from workarena_pp.tasks.runbooks.part import Part
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter, WorkingDaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Compare

from . import sweep
from .plain.comparing import Shift
from .plain.interpreter import Ticket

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
    assert_agreement(difficulty, CURRICULUM_SEEDS[difficulty::200])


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
        pytest.param(keep_one_allocation, 7, marks=pytest.mark.slow),
    ],
)
def test_a_fault_in_the_engine_is_found(plant, difficulty, monkeypatch):
    plant(monkeypatch)
    faults = (fault for seed in range(100) for fault in sweep.check(difficulty, seed)[1])
    assert any("disagreement:" in fault for fault in faults)


def test_the_sweep_counts_and_fails_on_a_fault(monkeypatch, capsys):
    arguments = ["--draws", "3", "--difficulty", "1"]
    assert sweep.main(arguments) == 0
    assert capsys.readouterr().out == "3 shifts, 3 tickets, 0 disagreements\n"
    monkeypatch.setattr(Ticket, "do", lambda *_: None)
    assert sweep.main(arguments) == 1
    assert "only the steps have" in capsys.readouterr().out
