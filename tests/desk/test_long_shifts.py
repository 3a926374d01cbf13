"""A week: batches, what rests on earlier ones, and a miss that is charged once."""

import json
from functools import cache

import gymnasium as gym
import pytest

from workarena_pp import Unrecoverable
from workarena_pp.episodes.episode import Episode
from workarena_pp.oracle import Oracle
from workarena_pp.portal import operations
from workarena_pp.portal.menu import BY_PATH
from workarena_pp.portal.query import where
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Update
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import Ask
from workarena_pp.steps.step import Reply, Role, perform
from workarena_pp.suites.registry import build_instance
from workarena_pp.tasks.desk.arrivals import contests_of

DONE = Reply("done")


@cache
def week(seed=0):
    return build_instance("L3-desk-week", seed)


def queue_of(episode):
    portal = episode.portal
    return portal.store.select("desk_ticket", BY_PATH["Service desk > My queue"].query_for(portal.user_name))


def jobs_of(episode):
    return [step for step in episode.present.steps if isinstance(step, Job)]


def work_batches(episode, count=99):
    for _ in range(count):
        if queue_of(episode):
            perform(jobs_of(episode), episode.portal)


def close(episode, ticket, resolution):
    operations.update(episode.portal, ticket, {"state": "Closed", "resolution": resolution})


def finish(episode):
    work_batches(episode)
    reward, info = episode.judge(DONE)
    return reward, info, [each["number"] for each in info["tickets"] if not each["passed"]]


def first_with(find):
    """An episode that has been worked right up to the first batch in which `find` finds something."""
    for seed in range(6):
        episode = Episode(week(seed))
        while queue_of(episode):
            if found := find(episode):
                return episode, found
            work_batches(episode, 1)
    raise AssertionError("No week has such a batch.")


def test_the_reference_solution_wins_and_every_ticket_has_a_position():
    episode = Episode(week())
    reward, info = episode.judge(perform(week().steps, episode.portal))
    assert (reward, info["progress"]) == (1, 1)
    assert sorted(each["position"] for each in info["tickets"]) == list(range(1, 61))
    assert {each for ticket in info["tickets"] for each in ticket["mechanisms"]} == set(
        week().shift.book.mechanisms
    )


def test_a_batch_arrives_only_when_the_queue_is_empty_and_nothing_of_it_shows_before():
    episode = Episode(week())
    store, first, (*others, last) = episode.portal.store, queue_of(episode), jobs_of(episode)
    coming = [(table, id) for table, id, _ in week().shift.arrivals[1].rows]
    perform(others, episode.portal)
    assert len(first) == 5
    assert sorted(each.name for each in queue_of(episode)) == sorted(last.numbers)
    assert not any(store.has(*key) for key in coming)
    perform([last], episode.portal)
    assert len(queue_of(episode)) == 5
    assert all(store.has(*key) for key in coming)
    assert not episode.grade().side_effects


def test_stopping_after_a_right_batch_loses_with_that_share_done():
    episode = Episode(week())
    work_batches(episode, 3)
    reward, info = episode.judge(DONE)
    assert (reward, info["progress"]) == (0, 0.25)
    assert [each["passed"] for each in info["tickets"]] == [True] * 15 + [False] * 5


@pytest.mark.slow
def test_a_missed_ticket_is_charged_once_and_mending_it_later_changes_nothing():
    def undone_update(episode):
        singles = (job for job in jobs_of(episode) if len(job.numbers) == 1 and not job.interim)
        return next((job for job in singles if any(type(each) is Update for each in job.steps)), None)

    episode, job = first_with(undone_update)
    work = [each for each in job.steps if each.role is Role.WORK]
    skipped = [each for each in work if not isinstance(each, ResolveTicket | Ask)]
    perform([*(each for each in jobs_of(episode) if each is not job), work[-1]], episode.portal)
    perform([each for each in skipped if not each.refers_to], episode.portal)
    reward, info, missed = finish(episode)
    assert (reward, missed, info["side_effects"]) == (0, job.numbers, [])
    assert info["progress"] == pytest.approx(1 - 1 / len(info["tickets"]))


@pytest.mark.slow
def test_a_stray_change_is_charged_to_the_next_ticket_closed_and_not_again_when_it_is_undone():
    episode = Episode(week())
    store, (first, second, *rest) = (
        episode.portal.store,
        sorted(jobs_of(episode), key=lambda job: len(job.numbers)),
    )
    (vendor,) = store.select("vendor", limit=1)
    perform([first], episode.portal)
    operations.update(episode.portal, vendor, {"phone": "0"})
    perform([second, *rest], episode.portal)
    operations.update(episode.portal, store.get("vendor", vendor.id), {"phone": vendor["phone"]})
    _, info, missed = finish(episode)
    assert missed == second.numbers[:1]
    assert len(info["side_effects"]) == 1


@pytest.mark.slow
def test_spoiling_a_ticket_that_has_passed_is_a_new_miss():
    episode = Episode(week())
    ticket = queue_of(episode)[0]
    work_batches(episode, 1)
    later = {each.name for each in queue_of(episode)}
    operations.update(episode.portal, episode.portal.store.get(*ticket.table_and_id), {"reported_count": 99})
    _, _, missed = finish(episode)
    assert len(missed) == 1
    assert missed[0] in later


def contest_with_a_sequel(episode):
    later = {
        each.key
        for arrival in episode.instance.shift.arrivals[episode.script.past.arrivals :]
        for each in arrival.adjustments
    }
    store = episode.portal.store
    contests = (each for job in episode.present.shift.jobs for each in contests_of(job))
    return next((each for each in contests if (each.pool.table, store.named(*each.pool)[0]) in later), None)


@pytest.mark.slow
def test_later_tickets_share_out_what_the_agent_really_left():
    left = {}
    for serves in (True, False):
        episode, contest = first_with(contest_with_a_sequel)
        if not serves:
            others = [job for job in jobs_of(episode) if not contest.claims.keys() & job.numbers]
            rivals = [each for each in queue_of(episode) if each.name in contest.claims]
            perform(others, episode.portal)
            for ticket in rivals:
                close(episode, ticket, "Declined - none available")
        else:
            work_batches(episode, 1)
        while not (
            sequels := [
                job
                for job in episode.present.shift.jobs
                if any(each.pool == contest.pool for each in contests_of(job))
            ]
        ):
            work_batches(episode, 1)
        served = [work.case.ticket for work in sequels[0].right if len(work.reader.writes) > 1]
        left[serves] = episode.portal.store.get_named(*contest.pool)[contest.field], served
        assert set(finish(episode)[2]) <= (set() if serves else contest.claims.keys())
    assert left[False][0] > left[True][0]
    assert len(left[False][1]) >= len(left[True][1])


def test_someone_who_has_moved_is_handled_by_their_new_site():
    def move(episode):
        arrival = episode.instance.shift.arrivals[episode.script.past.arrivals - 1]
        return next((each for each in arrival.adjustments if each.field == "location"), None)

    episode, moved = first_with(move)
    person = episode.portal.store.get(*moved.key)
    (work,) = (
        each for job in episode.present.shift.jobs for each in job.right if each.person().name == person.name
    )
    assert (
        person["location"]
        == work.site()
        == moved.value
        != episode.portal.store.at_start(*moved.key)["location"]
    )


def test_a_notice_that_has_come_in_changes_a_later_ticket():
    def rests_on_new_notice(episode):
        new = episode.portal.store.select("notice", where(effective_from="2025-03-13"))
        read = {key for job in episode.present.shift.jobs for work in job.right for key in work.reader.log}
        return [each for each in new if ("activity", ("notice", each.name)) in read]

    episode, (notice, *_) = first_with(rests_on_new_notice)
    assert not episode.instance.start.store.has(*notice.table_and_id)


@pytest.mark.slow
def test_a_ticket_whose_requester_the_agent_deleted_never_arrives():
    def returning(episode):
        arrivals = episode.instance.shift.arrivals[episode.script.past.arrivals :][:1]
        jobs = (job for each in arrivals for job in each.jobs)
        store = episode.portal.store
        return next(
            (
                (job, id)
                for job in jobs
                for ref, id in job.cast.items()
                if ref.table == "user" and store.has("user", id)
            ),
            None,
        )

    episode, (job, id) = first_with(returning)
    operations.delete(episode.portal, TABLES["user"], [episode.portal.store.get("user", id)])
    for ticket in queue_of(episode):
        close(episode, ticket, "Withdrawn")
    _, info, missed = finish(episode)
    assert len(missed) <= 5
    assert job.cases[0].ticket.name not in [each["number"] for each in info["tickets"]]


def rename_every_site(portal):
    for site in portal.store.select("location"):
        operations.update(portal, site, {"name": f"Site {site.id}"})


def delete_every_group(portal):
    operations.delete(portal, TABLES["group"], portal.store.select("group"))


def take_an_old_ticket(portal):
    (ticket,) = portal.store.select("desk_ticket", where(state="Closed"), limit=1)
    operations.update(portal, ticket, {"state": "New", "assigned_to": portal.user_name})


def take_the_longest_name(portal):
    me = portal.store.get("user", portal.session.user)
    operations.update(portal, me, {"first_name": "Z" * 200, "last_name": "Y" * 200})


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage", [rename_every_site, delete_every_group, take_an_old_ticket, take_the_longest_name]
)
def test_damage_is_one_miss_and_the_tickets_that_it_keeps_away_earn_nothing(damage):
    episode = Episode(week())
    *others, last = jobs_of(episode)
    perform([*others, *last.steps[:-1]], episode.portal)
    damage(episode.portal)
    perform(last.steps[-1:], episode.portal)
    for _ in week().shift.arrivals[1:]:
        perform(jobs_of(episode), episode.portal)
    reward, info = episode.judge(DONE)
    passed = sum(each["passed"] for each in info["tickets"])
    assert (reward, passed) == (0, len(info["tickets"]) - 1)
    assert info["progress"] == pytest.approx(passed / 60)


@pytest.mark.slow
def test_a_bulk_edit_that_fails_takes_the_next_batch_back_with_it():
    episode = Episode(week())
    portal, queue = episode.portal, queue_of(episode)
    with pytest.raises(ZeroDivisionError), portal.store.rehearsal(keep=True):  # noqa: PT012
        operations.update_all(portal, queue, {"state": "Closed", "resolution": "Withdrawn"})
        assert queue_of(episode)[0] not in queue
        raise ZeroDivisionError
    assert [each.name for each in queue_of(episode)] == [each.name for each in queue]
    assert finish(episode)[0] == 1


@pytest.mark.slow
def test_a_snapshot_in_a_later_batch_restores_its_queue_and_the_misses_before_it():
    with gym.make("workarena_pp.L3-desk-week", interface="tools") as env:
        env.unwrapped._instance = week()
        env.reset(seed=0)
        episode = env.unwrapped.episode
        for ticket in queue_of(episode):
            close(episode, ticket, "Withdrawn")
        work_batches(episode, 2)
        obs, *_ = env.step("menu_open('Service desk > My queue')")
        verdict, writes = env.unwrapped.verdict(), episode.portal.store.writes
        restored, _ = env.reset(options={"snapshot": json.loads(json.dumps(env.unwrapped.snapshot()))})
        assert (restored, env.unwrapped.verdict()) == (obs, verdict)
        assert env.unwrapped.episode.portal.store.writes == writes
        assert env.step("menu_open('Service desk > My queue')")[0]["result"].startswith(obs["result"][:-10])
        with pytest.raises(Unrecoverable, match="earlier batch"):
            Oracle(env).act(restored)


@pytest.mark.slow
def test_the_oracle_finishes_a_ticket_that_was_closed_too_soon_before_it_empties_the_queue():
    with gym.make("workarena_pp.L3-desk-week", interface="tools") as env:
        env.unwrapped._instance = week()
        obs, _ = env.reset(seed=0)
        episode = env.unwrapped.episode
        last, *others = queue_of(episode)
        operations.update(episode.portal, last, {"state": "In progress"})
        for ticket in others:
            close(episode, ticket, "Withdrawn")
        while not episode.script.past.tickets:
            obs, *_ = env.step(Oracle(env).act(obs))
        assert [each["passed"] for each in episode.script.past.tickets] == [True] * 5
