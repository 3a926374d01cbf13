"""The oracle in states that it did not make. `make sweep-takeover` goes further."""

import json
from dataclasses import replace
from itertools import takewhile

import gymnasium as gym
import pytest

from tests.oracle import takeover
from workarena_pp import Unrecoverable
from workarena_pp.audit.seen import Seen
from workarena_pp.common.calls import Call, parse_call
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import Oracle
from workarena_pp.oracle.planner import Planner
from workarena_pp.oracle.repairs import Repairer
from workarena_pp.oracle.screen import OracleError, read_screen
from workarena_pp.portal.activity import ENTRIES_PER_PAGE
from workarena_pp.portal.files.importer import import_users
from workarena_pp.portal.query import Condition, Query
from workarena_pp.steps import Create, Delete, Finish, Update
from workarena_pp.steps.desk import ReadHandbook
from workarena_pp.steps.files import MailExport, ReadMailedFile, attached
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.ordering import InOrder
from workarena_pp.steps.step import perform
from workarena_pp.suites.registry import build_instance

ASSIGNED = Query((Condition("assigned_to", "is not empty"),))


class Play:
    def __init__(self, task, seed=0, *, steps=None, **options):
        options = {"interface": "tools", "screenshot": False, **options}
        self.env = gym.make(f"workarena_pp.{task}", disable_env_checker=True, **options)
        if steps:
            instance = build_instance(task, seed)
            self.env.unwrapped._instance = replace(instance, steps=steps(instance.start.store))
        self.obs, _ = self.env.reset(seed=seed)
        self.episode, self.reward, self.over = self.env.unwrapped.episode, 0, False
        self.store = self.episode.portal.store

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.env.close()

    def do(self, action):
        self.obs, self.reward, terminated, truncated, _ = self.env.step(action)
        self.over = terminated or truncated
        assert not self.obs["last_action_error"], action

    def call(self, name, /, **arguments):
        self.do(str(Call(name, (), arguments)))

    def advice(self):
        self.oracle = Oracle(self.env)
        return self.oracle.act(self.obs)

    def obey_until(self, text):
        while text not in (action := self.advice()):
            self.do(action)
        return action

    def finish(self):
        """The actions with which a new oracle at every step wins."""
        actions = []
        while not self.over:
            actions.append(self.advice())
            self.do(actions[-1])
        assert self.reward == 1
        return actions

    def bid(self, role, name):
        return read_screen(self.obs["axtree_object"]).get(role, name).bid


def solution(task, seed=0, **options):
    with Play(task, seed, **options) as play:
        oracle, actions = Oracle(play.env), []
        while not play.over:
            actions.append(oracle.act(play.obs))
            play.do(actions[-1])
        assert play.reward == 1
        return actions


@pytest.mark.parametrize("task", ["L3-onboard", "L3-remind-if-late", "L3-desk-3"])
def test_it_goes_on_where_its_actions_were_replayed_and_reads_nothing_twice(task):
    actions = solution(task)
    with Play(task) as play:
        for action in actions[: len(actions) // 2]:
            play.do(action)
        assert play.finish() == actions[len(actions) // 2 :]


def test_it_goes_on_from_a_snapshot_at_every_step():
    actions = []
    with Play("L3-desk-2") as play:
        while not play.over:
            snapshot = json.loads(json.dumps(play.env.unwrapped.snapshot()))
            play.obs, _ = play.env.reset(options={"snapshot": snapshot})
            actions.append(play.advice())
            play.do(actions[-1])
    assert actions == solution("L3-desk-2")


def test_it_goes_on_by_tools_from_a_snapshot_of_a_browsers_first_page():
    with Play("L3-offboard", interface="browser") as browser, Play("L3-offboard") as play:
        browser.advice()
        play.obs, _ = play.env.reset(options={"snapshot": browser.env.unwrapped.snapshot()})
        play.finish()


def test_one_oracle_serves_when_ignored_and_after_a_reset():
    with Play("L3-offboard") as play:
        oracle = Oracle(play.env)
        first = oracle.act(play.obs)
        play.call("knowledge_search", words="lunch")
        assert oracle.act(play.obs) == first
        play.obs, _ = play.env.reset(seed=1)
        assert oracle.act(play.obs) == solution("L3-offboard", 1)[0] != first


def test_what_was_not_shown_is_looked_up_although_its_work_is_done():
    """Later tickets rest on articles that the oracle's own route reads for the first."""
    with Play("L3-desk-4", 4) as play:
        first = next(step for step in play.episode.instance.steps if isinstance(step, Job))
        seen, read = Seen(play.obs["goal"]), set()
        while not play.over:
            action = play.advice()
            seen.add(play.oracle.page)
            if play.oracle.step in first.steps:
                perform(first.steps, play.episode.portal)
                action = play.advice()
            assert not seen.lacks(play.oracle.step.facts, play.oracle.step.why), action
            read.add(action)
            play.do(action)
        assert play.reward == 1
        tickets = play.episode.verdict()["tickets"]
    themes = [each["theme"] for each in tickets]
    assert themes.count(themes[0]) > 1
    procedure = next(step for step in first.steps if isinstance(step, ReadHandbook))
    assert f"knowledge_get(number={procedure.number!r})" in read


@pytest.mark.slow
def test_it_keeps_to_another_best_allocation_that_has_been_begun():
    def has_a_choice(seed):
        return any(len(job.right_ways) > 1 for job in build_instance("L3-desk-7", seed).shift.jobs)

    with Play("L3-desk-7", next(filter(has_a_choice, range(30)))) as play:
        jobs = (step for step in play.episode.instance.steps if isinstance(step, Job))
        (job,) = (each for each in jobs if len(list(each.branches())) > 1)
        *begun, _ = list(job.branches())[-1]
        perform(begun, play.episode.portal)
        writes = play.store.history()
        play.finish()
        later = {(table, id) for table, id, _ in play.store.history()[len(writes) :]}
        assert later.isdisjoint((table, id) for table, id, _ in writes)


def test_a_nearly_right_record_is_corrected_and_a_wrong_order_is_placed_again():
    with Play("L2-onboard") as play:
        creation = parse_call(play.obey_until("record_create")).kwargs
        play.call("record_create", table="user", values=creation["values"] | {"email": "x@norvale.example"})
        correction = parse_call(play.advice())
        assert (correction.name, correction.kwargs["values"]) == (
            "record_update",
            {"email": creation["values"]["email"]},
        )
        assert "x@norvale.example" in play.oracle.thought
        play.call("catalog_order", item="Footrest", values={})
        rest = play.finish()
        order = next(at for at, each in enumerate(rest) if each.startswith("catalog_order"))
        assert any("'state': 'Canceled'" in each for each in rest[:order])


@pytest.mark.parametrize("has_read", [True, False])
def test_an_overwritten_value_is_a_guess_only_if_it_was_never_shown(has_read):
    with Play("L2-offboard") as play:
        (vendor,) = play.store.select("vendor", limit=1)
        if has_read:
            play.call("record_get", table="vendor", record=vendor.name)
        play.call("record_update", table="vendor", record=vendor.name, values={"phone": "1"})
        assert vendor["phone"] in play.advice()
        assert play.oracle.guessed != has_read
        play.finish()


def test_at_the_desk_an_overwritten_value_is_read_in_the_activity():
    with Play("L3-desk-1") as play:
        (vendor,) = play.store.select("vendor", limit=1)
        play.call("record_update", table="vendor", record=vendor.name, values={"phone": "1"})
        play.do(play.advice())
        assert vendor["phone"] in play.obs["result"]
        assert vendor["phone"] in play.advice()
        assert not play.oracle.guessed
        play.finish()


def test_the_activity_is_read_as_far_back_as_the_first_change():
    with Play("L3-desk-1") as play:
        (vendor,) = play.store.select("vendor", limit=1)
        for phone in range(ENTRIES_PER_PAGE + 1):
            play.call("record_update", table="vendor", record=vendor.name, values={"phone": str(phone)})
        while vendor["phone"] not in (action := play.advice()):
            play.do(action)
        assert vendor["phone"] in play.obs["result"]


def planned(episode):
    """What the oracle has left to do in a browser."""
    planner = Planner(episode.instance.steps, episode.grader, Repairer(episode.portal, by_calls=False))
    return [item.left for item in planner.plan(lambda _: False).items]


def test_the_latest_sheet_is_read_although_an_earlier_one_was_imported():
    episode = build_episode("L2-import-hires", 0)
    draft, final = episode.instance.steps[0].records
    import_users(episode.portal, attached(draft))
    steps = planned(episode)
    before = takewhile(lambda step: not isinstance(step, Create), steps)
    assert [step.message for step in before if isinstance(step, ReadMailedFile)] == [final]


@pytest.mark.parametrize("is_sent_first", [True, False])
def test_a_sent_export_is_judged_by_the_list_as_it_will_be_once_repaired(is_sent_first):
    episode = build_episode("L3-export-warranty", 0)
    (mail,) = (step for step in episode.instance.steps if isinstance(step, MailExport))
    (device,) = episode.portal.store.select("hardware", mail.rows.query, limit=1)
    steps = [mail, Update(device, {"warranty_end": "2040-01-01"})]
    perform(steps if is_sent_first else steps[::-1], episode.portal)
    if is_sent_first:
        assert episode.grader.rehearse(planned(episode)).success
    else:
        with pytest.raises(Unrecoverable, match="Sent mail cannot be taken back"):
            planned(episode)


def test_a_reference_is_put_back_although_its_target_has_gained_a_namesake_that_must_stay():
    def steps(store):
        (device,) = store.select("hardware", ASSIGNED, limit=1)
        first, last = device["assigned_to"].split(" ", 1)
        return [Create("user", {"first_name": first, "last_name": last, "user_id": "namesake"}), Finish()]

    with Play("L2-offboard", steps=steps) as play:
        (device,) = play.store.select("hardware", ASSIGNED, limit=1)
        play.do(play.obey_until("record_create"))
        play.call("record_update", table="hardware", record=device.name, values={"assigned_to": ""})
        play.finish()


def test_a_record_that_holds_an_earlier_ones_unique_value_is_corrected_first():
    first, second = (
        {"first_name": name, "last_name": "Quill", "user_id": name.lower()} for name in ("Ann", "Bo")
    )
    with Play(
        "L2-offboard", steps=lambda _: [Create("user", first), Create("user", second), Finish()]
    ) as play:
        play.call("record_create", table="user", values=second | {"user_id": first["user_id"]})
        assert play.finish()[0].startswith("record_update")


def test_a_new_record_gives_up_the_unique_value_that_an_old_one_must_get_back():
    with Play("L2-onboard") as play:
        values = parse_call(play.obey_until("record_create")).kwargs["values"]
        (old,) = play.store.select("user", limit=1)
        play.call("record_update", table="user", record=str(old.id), values={"user_id": "freed"})
        play.call("record_create", table="user", values=values | {"user_id": old["user_id"]})
        play.finish()


def test_two_unique_values_that_were_swapped_are_swapped_back():
    with Play("L2-offboard") as play:
        one, other = play.store.select("hardware", limit=2)
        for record, tag in ((one, "AA-000001"), (other, one.name), (one, other.name)):
            play.call("record_update", table="hardware", record=str(record.id), values={"asset_tag": tag})
        play.finish()


def test_work_that_rests_on_a_record_which_was_deleted_unread_is_a_guess():
    with Play("L2-offboard") as play:
        (deletion,) = (step for step in play.episode.instance.steps if isinstance(step, Delete))
        play.call("record_delete", table="user", record=deletion.record.name)
        play.obey_until("record_update")
        assert play.oracle.guessed
        play.finish()


def test_a_write_that_came_too_soon_is_made_again():
    def steps(store):
        return [InOrder([Update(each, {"phone": "1"}) for each in store.select("vendor", limit=2)]), Finish()]

    with Play("L2-offboard", steps=steps) as play:
        second = play.store.select("vendor", limit=2)[1]
        play.call("record_update", table="vendor", record=second.name, values={"phone": "1"})
        assert len(play.finish()) == 4


@pytest.mark.parametrize(
    ("task", "call", "reason"),
    [
        (
            "L2-onboard",
            "record_delete(table='department', record='Legal')",
            "was deleted, and cannot be brought back",
        ),
        (
            "L3-desk-1",
            "mail_send(to='a@example.com', subject='A', body='B')",
            "Sent mail cannot be taken back",
        ),
        ("L2-onboard", "send_msg_to_user(text='done')", "The episode has ended"),
    ],
)
def test_it_says_why_nothing_can_win(task, call, reason):
    with Play(task) as play:
        play.do(call)
        with pytest.raises(Unrecoverable, match=reason):
            play.advice()


def test_a_won_episode_is_not_called_unrecoverable():
    with Play("L2-offboard") as play:
        play.finish()
        with pytest.raises(OracleError, match="has been won"):
            play.advice()


@pytest.mark.parametrize("number", range(12))
def test_it_wins_after_random_calls_or_nothing_can(number):
    assert takeover.play("tools", number).verdict in ("won", "unrecoverable")


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 7))
def test_it_wins_after_random_actions_in_a_browser_or_nothing_can(number):
    assert takeover.play("browser", number).verdict in ("won", "unrecoverable")


@pytest.mark.parametrize("skin", ["default", pytest.param("modern", marks=pytest.mark.slow)])
def test_it_finishes_a_half_filled_form_and_clears_a_stray_value_on_a_hidden_tab(skin):
    with Play("L1-create-user", interface="browser", skin=skin) as play:
        play.do(play.obey_until("fill"))
        play.do(f"click({play.bid('tab', 'Contact')!r})")
        wanted = play.episode.instance.steps[0].values
        stray = next(
            each
            for each in play.episode.instance.steps[0].schema.fields
            if each.tab == "Contact" and each.name not in wanted and each.kind == "text"
        )
        play.do(f"fill({play.bid('textbox', stray.label)!r}, '7')")
        play.do(f"click({play.bid('tab', 'Employment')!r})")
        play.finish()
        assert play.store.writes == 1


def test_it_finds_its_way_back_from_a_dialog_and_from_outside_the_portal():
    with Play("L1-open-module", interface="browser") as play:
        play.do("goto('about:blank')")
        play.do(play.advice())
        play.do(f"click({play.bid('button', f'User menu: {play.episode.portal.user_name}')!r})")
        play.do(f"click({play.bid('menuitem', 'Impersonate user')!r})")
        assert len(play.finish()) == 3


@pytest.mark.parametrize("skin", ["default", pytest.param("modern", marks=pytest.mark.slow)])
def test_with_screenshots_it_scrolls_to_an_element_before_it_acts_on_it(skin):
    with Play(
        "L2-offboard",
        interface="browser",
        skin=skin,
        screenshot=True,
        viewport={"width": 1280, "height": 400},
    ) as play:
        oracle, names = Oracle(play.env), []
        while not play.over:
            call = parse_call(action := oracle.act(play.obs))
            names.append(call.name)
            if call.name in ("click", "fill", "select_option"):
                assert play.obs["extra_element_properties"][call.args[0]]["visibility"] >= 0.5
            play.do(action)
    assert play.reward == 1
    assert "scroll" in names


@pytest.mark.slow
@pytest.mark.parametrize("number", range(2))
def test_it_wins_or_says_why_not_when_a_live_ticket_is_disturbed(number):
    outcomes = takeover.play_live(number)
    assert [each for each in outcomes if each.verdict not in ("won", "unrecoverable")] == []
    assert any(each.verdict == "won" and each.repairs for each in outcomes)
