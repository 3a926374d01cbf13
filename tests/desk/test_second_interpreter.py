"""The steps of a shift leave what a plain reading of its handbook calls for."""

import dataclasses
from datetime import date
from decimal import Decimal
from functools import cache

import pytest

from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.store import Store
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk import errands, news, twists, voices, wordings
from workarena_pp.tasks.desk.dial import DIAL
from workarena_pp.tasks.desk.script import Script
from workarena_pp.tasks.desk.themes import THEMES
from workarena_pp.tasks.runbooks import asking, cascades, overrides
from workarena_pp.tasks.runbooks.parameters import Today
from workarena_pp.tasks.runbooks.part import Part
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.parts.computing import DaysAfter, WorkingDaysAfter
from workarena_pp.tasks.runbooks.parts.conditions import Compare

from . import sweep
from .plain import entries, rules
from .plain.comparing import Batch
from .plain.interpreter import Ticket
from .plain.pages import Pages
from .plain.shifts import Shift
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


@pytest.mark.slow
def test_they_agree_on_each_batch_of_a_week_with_mistakes_in_it():
    shift = Shift(build_instance("workarena_pp.L3-desk-week", 1), THEMES, sweep.MISTAKES)
    assert list(shift.faults()) == []
    assert len(shift.spoiled) >= 5
    assert len(shift.lessons) >= 50


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        (Kind.DATE, date(2025, 3, 20), date(2025, 4, 1)),
        (Kind.MONEY, Decimal(900), Decimal("1250.50")),
        (Kind.INTEGER, 4, 12),
    ],
)
def test_each_wording_says_whether_it_gives_a_value(kind, old, new):
    def read(wordings):
        gaps = {"noun": "the figure", "value": voices.written(new), "old": voices.written(old)}
        return {entries.stated(each.format(**gaps), "the figure", kind) for each in wordings}

    assert read([*voices.STATEMENTS, *voices.CORRECTIONS]) == {new}
    assert read([*voices.SECOND_THOUGHTS, voices.NOTHING_TO_ADD]) == {None}


def test_each_wording_says_whether_it_withdraws_the_request():
    assert all(map(entries.is_withdrawal, voices.WITHDRAWALS))
    assert not any(map(entries.is_withdrawal, voices.NEAR_WITHDRAWALS))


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

    batch = Batch(Episode(build_instance("workarena_pp.L3-desk-1", 0)), THEMES)
    with pytest.raises(NotImplementedError, match="Tomorrow"):
        Ticket(batch, batch.queue[0]).of(Tomorrow())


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


def overlook_the_requesters_mail(patch):
    patch.setattr(asking, "_in_mail", lambda work, fact: None)


def reply_to_no_question(patch):
    reply = Script._reply

    def to_another(script, ticket):
        reply(script, dataclasses.replace(ticket, cells={**ticket, "waiting_for": "Everything"}))

    patch.setattr(Script, "_reply", to_another)


def word_errands_otherwise(patch):
    def unlock(world):
        errand, words, cast = errands._unlock(world)
        return errand, words.replace("Locked out", "Active"), cast

    patch.setattr(twists, "ERRANDS", (unlock,))


def heed_second_thoughts(patch):
    heeds = news._is_the_requesters_word
    patch.setattr(
        news,
        "_is_the_requesters_word",
        lambda work, author, said: heeds(work, author, dataclasses.replace(said, is_firm=True)),
    )


def bring_no_news(patch):
    patch.setattr(Script, "_bring_news", lambda script, save: None)


def change_records_unannounced(patch):
    stage = Script._stage

    def silently(script, happening):
        entry = dataclasses.replace(happening.entry, kind="Field change", text="Tidied up.")
        stage(script, dataclasses.replace(happening, entry=entry) if happening.edits else happening)

    patch.setattr(Script, "_stage", silently)


def run_no_rules(patch):
    patch.setattr(Script, "_run_rules", lambda script, save: None)


def print_another_state_after_a_rule(patch):
    words = cascades.Hold.words.fget
    patch.setattr(
        cascades.Hold, "words", property(lambda rule: words(rule).replace("In progress", "On hold"))
    )


@pytest.mark.parametrize(
    ("plant", "difficulty", "fault"),
    [
        pytest.param(overlook_the_requesters_mail, 4, "disagreement:", marks=pytest.mark.slow),
        (reply_to_no_question, 4, "reply does not give"),
        pytest.param(word_errands_otherwise, 5, "disagreement:", marks=pytest.mark.slow),
        pytest.param(heed_second_thoughts, 6, "disagreement:", marks=pytest.mark.slow),
        pytest.param(bring_no_news, 6, "disagreement:", marks=pytest.mark.slow),
        pytest.param(run_no_rules, 7, "By the article", marks=pytest.mark.slow),
        pytest.param(print_another_state_after_a_rule, 7, "disagreement:", marks=pytest.mark.slow),
        pytest.param(change_records_unannounced, 8, "disagreement:", marks=pytest.mark.slow),
    ],
)
def test_a_fault_in_a_live_mechanism_is_found(plant, difficulty, fault, monkeypatch):
    plant(monkeypatch)
    assert any(fault in each for seed in range(40) for each in sweep.check(difficulty, seed)[1])


@pytest.mark.slow
def test_a_batch_that_is_worked_out_on_stale_rows_is_found():
    def additions(store, writes):
        return [(each.table, each.id) for each in store._journal[writes:] if not each.before]

    for seed in range(5):
        shift = Shift(build_instance("workarena_pp.L3-desk-week", seed), THEMES, sweep.MISTAKES)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Store, "written_since", additions)
            if any("disagreement:" in fault for fault in shift.faults()):
                return
    pytest.fail("No batch rests on a change that was made after the start.")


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
    """The hardest shift of a seed, once both interpreters have agreed on it."""

    @cache
    def agreed(seed):
        shift = Shift(build_instance("workarena_pp.L3-desk-8", seed), THEMES)
        assert list(shift.faults()) == []
        return shift

    return agreed


@pytest.mark.slow
@pytest.mark.parametrize("rule", MISREADINGS)
def test_interpreters_that_differ_on_a_rule_of_notices_disagree(rule, hardest):
    for seed in range(100):
        batch = Batch(Episode(hardest(seed).instance), THEMES)
        batch.lessons = hardest(seed).lessons
        with pytest.MonkeyPatch.context() as patch:
            MISREADINGS[rule](patch)
            if any("disagreement:" in fault for fault in batch.faults()):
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
