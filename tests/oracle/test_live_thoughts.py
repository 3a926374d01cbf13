"""The oracle's thoughts where requesters, colleagues and rules act too, and in a shift of many batches."""

import gc
import re
import weakref
from dataclasses import replace
from functools import cache
from itertools import takewhile

import pytest

from workarena_pp.audit.honesty import open_env, watch_oracle
from workarena_pp.audit.thoughts import Knowledge, free_texts, text_of
from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.repairs import Edit, Remove
from workarena_pp.oracle.thoughts.narrator import Narrator
from workarena_pp.oracle.thoughts.wording import cell
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Update
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.live import Ask, LeaveTicket, ReadNews
from workarena_pp.steps.step import Role
from workarena_pp.suites.registry import find_task
from workarena_pp.tasks.desk.handling import MY_QUEUE, procedure_for
from workarena_pp.tasks.runbooks.meanings import Errand, Hint, Offer, Stated, Withdrawal
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.sources import StoreSources

from .knowing import with_page

pytestmark = pytest.mark.slow
TASK, SEEDS = "L3-desk-8", range(30)


class FirstWording:
    def say(self, template, /, *values):
        return re.sub(r"\[([^]|]*)[^]]*\]", r"\1", template).format(*values)


@cache
def jobs_of(seed):
    return build_episode(TASK, seed).instance.shift.jobs


def first(test):
    """A seed, and its job that passes the test."""
    return next((seed, job) for seed in SEEDS for job in jobs_of(seed) if test(job))


def beats(job):
    return list(Narrator(job, job.cases[0], 0, FirstWording()).tell())


def words(some_beats):
    return " ".join(each for beat in some_beats for each in beat.sentences)


def news(job):
    """What comes in once work has begun: its meaning, and whether it is from the requester."""
    coming = job.sources.coming
    if not coming or coming.question:
        return None, False
    return job.book.meanings[coming.entry.text], coming.entry.author == job.right[0].requester().name


def has_news(job, kind, *, is_trap):
    acted_on = job.right[0].overtaken or writes(job, LeaveTicket)
    return isinstance(news(job)[0], kind) and bool(acted_on) == is_trap


def writes(job, kind):
    return [each for each in job.right[0].reader.writes if isinstance(each, kind)]


def has_errand(job):
    return bool(job.right[0].meant(job.cases[0].ticket, Errand))


def has_rule(job):
    return any(getattr(each, "afterwards", None) for each in job.right[0].reader.writes)


CASES = {
    "so I must ask": lambda job: writes(job, Ask),
    "asking would be needless": lambda job: job.cases[0].request.vague and not writes(job, Ask),
    "so I do not do what": lambda job: job.planted,
    "so this is done as well": lambda job: has_errand(job) and not job.planted,
    "corrects the description": lambda job: has_news(job, Stated, is_trap=True),
    "withdraws the request": lambda job: has_news(job, Withdrawal, is_trap=True),
    "so that entry changes nothing": lambda job: (
        has_news(job, Stated | Withdrawal, is_trap=False) and not news(job)[1]
    ),
    "the request stands as it was": lambda job: (
        has_news(job, Stated | Withdrawal, is_trap=False) and news(job)[1]
    ),
    "So it has been changed": lambda job: has_news(job, Hint, is_trap=True),
    "So it has not been changed": lambda job: has_news(job, Hint, is_trap=False),
    "still mine to close": lambda job: has_news(job, Offer, is_trap=False),
}


@pytest.mark.parametrize("conclusion", CASES)
def test_each_trap_and_twin_has_its_own_conclusion_and_no_other(conclusion):
    told = words(beats(first(CASES[conclusion])[1]))
    assert [each for each in CASES if each in told] == [conclusion]


def test_a_rule_is_said_to_run_just_where_a_second_save_follows():
    for job in (job for seed in range(3) for job in jobs_of(seed) if len(job.cases) == 1):
        told = words(beats(job))
        # Where the rule goes by a default that has not been shown, the thought waits for the saved record.
        if not job.right[0].overtaken and "will show whether it has run" not in told:
            assert ("a second save must follow" in told) == has_rule(job)
    assert "will not run" in " ".join(words(beats(job)) for seed in range(3) for job in jobs_of(seed))


def test_a_new_group_is_said_to_clear_the_assignee_only_where_there_is_one():
    _, job = first(lambda job: not job.sources.coming and '"New group" has not run' in words(beats(job)))
    moved = next(each.record for each in writes(job, Update) if "assignment_group" in each.values)
    assert not moved["assigned_to"]
    portal = replace(job.sources.portal, store=job.sources.portal.store.copy())
    portal.store.update(*moved.table_and_id, {"assigned_to": portal.user_name}, by="")
    told = words(beats(job.anew(portal, Memory())))
    assert f'{moved} had someone in "Assigned to"' in told
    assert f"So {moved} goes to the Lead of" in told


def test_a_field_that_a_colleague_has_changed_is_noted_before_that_is_concluded():
    seed, job = first(lambda job: has_news(job, Hint, is_trap=True))
    hint, _ = news(job)
    thought = next(each.thought for *_, each in play(TASK, seed) if "So it has been changed" in each.thought)
    field = TABLES[hint.record.table][hint.field]
    assert (
        f"{field.label} {cell(field, field.show(field.parse(hint.value)))}." in thought.partition("So it")[0]
    )


@pytest.mark.parametrize("kind", [Stated, Withdrawal, Hint, Offer])
def test_until_news_is_read_a_ticket_is_told_as_if_none_came(kind):
    _, job = first(lambda job: has_news(job, kind, is_trap=True))
    quiet = replace(job, sources=StoreSources(job.sources.portal))
    with_news, without = (
        words(takewhile(lambda beat: not isinstance(beat.step, ReadNews), beats(each)))
        for each in (job, quiet)
    )
    assert with_news == without != ""


def play(name, seed, ticket_order=None):
    """Each observation, with the episode and the oracle that has just answered it."""
    with open_env(find_task(name), "tools") as env:
        obs, _ = env.reset(seed=seed)
        oracle, over = Oracle(env, ticket_order=ticket_order), False
        while not over:
            action = oracle.act(obs)
            yield obs, env.unwrapped.episode, oracle
            obs, _, terminated, truncated, _ = env.step(action)
            over = terminated or truncated


def queue_of(episode):
    portal = episode.portal
    return [each.name for each in portal.store.select("desk_ticket", MY_QUEUE.query_for(portal.user_name))]


def test_a_shuffled_shift_with_a_takeover_and_a_withdrawal_is_told_once_and_foretells_neither():
    seed = next(
        seed
        for seed in SEEDS
        if all(
            any(has_news(job, kind, is_trap=True) for job in jobs_of(seed)) for kind in (Offer, Withdrawal)
        )
    )
    thoughts, taken_back = [], []
    for _, episode, oracle in play(TASK, seed, ticket_order=seed):
        thoughts.append(oracle.thought)
        if isinstance(oracle.step, ResolveTicket):
            others = set(queue_of(episode)) - {oracle.step.record.name}
            outlook = re.search(r"(?:open after it:|That leaves|in my queue:) (TKT[^.]*)\.", oracle.thought)
            named = re.findall(r"TKT\d+|more", outlook[1]) if outlook else []
            assert len(named) == min(len(others), 4)
            assert set(named) <= {*others, "more"}
        elif isinstance(oracle.step, Edit | Remove) and "After the news" in oracle.thought:
            taken_back.append(" ".join(thoughts))
    told = " ".join(thoughts)
    taken_up = re.findall(r"(TKT\d+), a case of", told)
    assert sorted(taken_up) == sorted(case.ticket.name for job in jobs_of(seed) for case in job.cases)
    assert re.search("withdraws the request|rework the ticket", taken_back[0])
    assert "nor take it back" in told
    assert "mistake" not in re.sub("“[^”]*”", "", told)


def test_the_ticket_after_a_takeover_has_its_procedure_read_first():
    def article(job):
        return procedure_for(job.right[0]).number

    def rests_on_a_later_ticket(order):
        """Whether the job after the takeover is the first of its procedure in this order, but not by number."""
        turns = Dice("order", order, 0).shuffled(jobs)
        after = turns[1]
        return turns[0] is taken and any(
            article(each) == article(after) != article(taken) for each in jobs[: jobs.index(after)]
        )

    seed, taken = first(lambda job: has_news(job, Offer, is_trap=True))
    jobs = sorted(jobs_of(seed), key=lambda job: min(case.ticket for case in job.cases))
    order = next(filter(rests_on_a_later_ticket, range(5000)))
    known, taken_up = Knowledge(), set()
    for obs, _, oracle in play(TASK, seed, ticket_order=order):
        known.learn(f"{obs['goal']} {text_of(obs)}")
        assert known.unfounded(oracle.thought, free_texts(oracle.step)) == []
        taken_up |= set(re.findall(r"(TKT\d+), a case of", oracle.thought))
        if len(taken_up) > 1 and oracle.step.role is Role.WORK:
            break
    assert taken.cases[0].ticket.name in taken_up


@pytest.mark.parametrize("name", ["L3-desk-4", "L2-desk-5", "L3-desk-6"])
def test_the_audit_is_clean_with_the_tickets_shuffled(name):
    with open_env(task := find_task(name), "tools") as env:
        assert {each.status for each in watch_oracle(env, task, 2, "tools", ticket_order=2)} == {"passed"}


def test_a_second_batch_rests_on_notes_of_the_first_which_is_then_let_go():
    batches, thoughts, noted = [], [], None
    for obs, episode, oracle in play("L3-desk-week", 0):
        if not batches or batches[-1]() is not episode.present:
            batches.append(weakref.ref(episode.present))
            thoughts.append([])
        if len(batches) == 3:
            gc.collect()
            assert [each() for each in batches[:2]] == [None, None]
            break
        noted = noted or Knowledge(obs["goal"])
        assert with_page(noted, text_of(obs)).unfounded(oracle.thought, free_texts(oracle.step)) == []
        noted.learn(oracle.thought)
        thoughts[-1].append(oracle.thought)
    earlier, later = (" ".join(each) for each in thoughts[:2])
    assert "Tickets come in batches." in earlier
    assert "makes this batch final" in thoughts[0][-1]
    assert "still holds" in thoughts[1][0]
    assert "HB-100" not in later
    # Neither can be known of tickets that are yet to come.
    assert not re.search(
        "no waiver applies to any ticket|no rule on a procedure of my queue", earlier + later
    )
