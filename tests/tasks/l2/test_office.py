"""The office templates, tried as an agent would: from the goal's words, through the tools."""

import json
import re
from collections import Counter
from datetime import date, datetime, timedelta

import gymnasium
import pytest

from workarena_pp import list_tasks
from workarena_pp.common.dice import Dice
from workarena_pp.episodes.episode import Episode, build_episode
from workarena_pp.portal.app import PORTAL_KEY, create_app
from workarena_pp.portal.background.office_words import COLLEAGUES
from workarena_pp.portal.background.words import FIRST_NAMES
from workarena_pp.suites.office import OFFICE
from workarena_pp.suites.registry import find_task, offers
from workarena_pp.tasks.l2.office.routines import ROUTINES
from workarena_pp.tasks.l2.office.runbooks.policy import Routine
from workarena_pp.tasks.l2.office.runbooks.work import COLLEAGUE
from workarena_pp.tasks.l2.office.template import branch_of

TASKS = [task for task in list_tasks(suite="office") if offers(task, "tools")]
NAMES = {name.split()[0]: name for team in COLLEAGUES.values() for name in team}
TODAY = date(2025, 3, 13)


class Desk:
    def __init__(self, name, seed=0):
        self.env = gymnasium.make(f"workarena_pp.{name}", interface="tools", max_episode_steps=500)
        self.goal = self.env.reset(seed=seed)[0]["goal"]
        self.people = [NAMES[word] for word in re.findall(r"\w+", self.goal) if word in NAMES]
        self.quoted = re.findall(r'"([^"]*)"', self.goal)

    def __call__(self, tool, /, **arguments):
        obs, *_, info = self.env.step({"name": tool, "arguments": json.dumps(arguments, default=str)})
        assert not obs["last_action_error"]
        self.verdict = info["task_info"]
        return json.loads(obs["result"])

    def everything(self, application, **criteria):
        pages = self(f"{application}_search", **criteria)["pages"]
        found = (self(f"{application}_search", **criteria, page=page + 1) for page in range(pages))
        return [row for page in found for row in page["results"]]

    def number(self, pattern):
        return int(re.search(pattern, self.goal)[1])

    def finish(self, text="done"):
        self("send_msg_to_user", text=text)
        return self.verdict["success"]


def ago(days):
    return str(TODAY - timedelta(days=days))


def test_the_mix_of_domains_and_kinds():
    mix = {"calendar": 11, "mail": 9, "analytics": 12, "projects": 8, "crm": 8, "multi-domain": 21}
    assert Counter(task.skill for task in TASKS if task.level == 2) == mix
    assert Counter(task.skill for task in TASKS if task.level == 3) == {"multi-domain": 21}
    shapes = [each.draw(Dice()).runbook.shape for each in ROUTINES]
    assert (sum("If(" in each for each in shapes), sum(" else " in each for each in shapes)) == (18, 6)


def test_a_first_name_means_one_person():
    assert len(NAMES) == 20
    assert not NAMES.keys() & set(FIRST_NAMES)
    assert all(sum(first.lower() in name.lower() for name in NAMES.values()) == 1 for first in NAMES)


@pytest.mark.parametrize("name", ["plot-if-traffic-fell", "book-meeting-unless-recent", "remind-if-late"])
def test_branches_are_even_and_ask_the_same(name):
    assert 0.4 < sum(branch_of(name, seed) for seed in range(400)) / 400 < 0.6
    episodes = [build_episode(f"L2-{name}", seed) for seed in range(8)]
    assert len({episode.instance.steps[-1].form for episode in episodes}) == 1
    for seed, episode in enumerate(episodes):
        assert episode.grader.rehearse(episode.instance.steps[-1:]).success != branch_of(name, seed)


def test_a_request_comes_in_three_phrasings():
    assert len({build_episode("L2-delete-latest-mail", seed).instance.goal[:4] for seed in range(15)}) == 3


def test_a_right_mail_to_the_wrong_person_is_a_side_effect():
    desk = Desk("L2-compose-mail")
    values = desk.env.unwrapped.episode.instance.steps[0].values
    stranger = next(name for name in NAMES.values() if name not in desk.people)
    desk("mail_send", to=stranger, subject=values["subject"], body=values["body"])
    assert not desk.finish()
    assert stranger.lower().replace(" ", ".") in " ".join(desk.verdict["side_effects"])


def test_half_finished_work_is_no_side_effect():
    desk = Desk("L2-cancel-future-meetings-by-person")
    desk(
        "calendar_delete",
        number=desk.everything("calendar", participant=desk.people[0], first_day=TODAY)[0]["number"],
    )
    assert not desk.finish()
    assert (desk.verdict["side_effects"], desk.verdict["failure"]) == ([], "missing_step")
    assert 0 < desk.verdict["progress"] < 1


@pytest.mark.parametrize(
    ("typed", "passes"),
    [
        (str.upper, True),
        (lambda text: f'  "{text.rstrip(".")}"\n', True),
        (lambda text: text.replace(" ", "\n", 1), True),
        (lambda text: f"Hi,\n{text}", False),
        (lambda text: text.rpartition(" ")[0], False),
    ],
)
def test_dictated_text(typed, passes):
    desk = Desk("L2-reply-to-latest")
    latest = desk.everything("mail", correspondent=desk.people[0], folder="Inbox")[0]
    desk("mail_reply", number=latest["number"], body=typed(desk.quoted[0]))
    assert desk.finish() == passes


@pytest.mark.parametrize("way", ["together", "apart", "from the copy"])
def test_any_way_of_forwarding_to_two_passes(way):
    desk = Desk("L2-forward-latest-to-two")
    number = desk.everything("mail", words=desk.quoted[0], folder="Inbox")[0]["number"]
    for to in [", ".join(desk.people)] if way == "together" else desk.people[::-1]:
        (copy, *_) = desk("mail_forward", number=number, to=to, note="For your information")["sent"]
        number = copy["number"] if way == "from the copy" else number
    assert desk.finish()


@pytest.mark.parametrize("seed", range(6))
def test_stale_proposals_from_the_goal(seed):
    desk = Desk("L2-close-stale-proposals", seed)
    product, days = re.search(r'interest is "(.*?)"', desk.goal)[1], desk.number(r"more than (\d+) days")
    for row in desk.everything("crm", status="Proposal"):
        if row["product_interest"] == product and row["last_contact"] < ago(days):
            desk("crm_update", number=row["number"], status="Lost")
    assert desk.finish()


@pytest.mark.parametrize("seed", range(8))
def test_a_drop_in_traffic_from_the_goal(seed):
    desk = Desk("L2-plot-if-traffic-fell", seed)
    metric, days = desk.quoted[0], desk.number(r"last (\d+) days")
    tool, source = {"Visits": "visits", "Engaged visits": "engaged_visits"}.get(metric), metric.split()[0]
    period = {"first_day": ago(2 * days), "last_day": ago(1)} | ({} if tool else {"source": source})
    daily = list(desk(f"analytics_{tool or 'source_visits'}", **period)["by_day"].values())
    before, now = sum(daily[:days]), sum(daily[days:])
    if round(100 * (before - now) / before) > desk.number(r"(\d+)%"):
        chart = re.search(r'type "(\w+)"', desk.goal)[1]
        desk("analytics_save_plot", metric=metric, chart_type=chart, first_day=ago(days), last_day=ago(1))
    assert desk.finish(f"Answer: {now}")


@pytest.mark.parametrize("seed", range(8))
def test_meeting_over_late_tasks_from_the_goal(seed):
    desk = Desk("L2-meet-if-late", seed)
    person, cutoff = desk.people[0], ago(desk.number(r"due (\d+) or more"))
    tasks = desk.everything("projects", assignee=person)
    late = [row["number"] for row in tasks if row["stage"] != "Done" and row["due_date"] <= cutoff]
    if len(late) >= desk.number(r"at least (\d+)"):
        minutes, busy = desk.number(r"(\d+)-minute"), set()
        for row in desk.everything("calendar", first_day=ago(-1), last_day=ago(-1)):
            start = 60 * int(row["start"][11:13]) + int(row["start"][14:])
            busy |= set(range(start, start + row["minutes"]))
        free = next(at for at in range(540, 1081 - minutes) if not busy & set(range(at, at + minutes)))
        start = f"{ago(-1)} {free // 60:02}:{free % 60:02}"
        desk("calendar_create", title=desk.quoted[1], participant=person, start=start, minutes=minutes)
    assert desk.finish(f"I checked.\nAnswer: {' and '.join(late)}")


@pytest.mark.parametrize("seed", range(4))
def test_writing_when_rarely_met_from_the_goal(seed):
    desk = Desk("L2-write-if-rarely-met", seed)
    person, start = desk.people[0], ago(desk.number(r"last (\d+) days"))
    meetings = desk.everything("calendar", participant=person)
    recent = [row["number"] for row in meetings if start <= row["start"] < ago(0)]
    if len(recent) < desk.number(r"less than (\d+)"):
        desk("mail_send", to=person, subject=desk.quoted[0], body=desk.quoted[1])
    assert desk.finish(f"Answer: {', '.join(recent)}")


@pytest.mark.parametrize("seed", range(4))
def test_handing_over_quiet_leads_from_the_goal(seed):
    desk = Desk("L2-hand-over-quiet-leads", seed)
    (person, deputy), cutoff = desk.people, ago(desk.number(r"was (\d+) or more"))
    leads = desk.everything("crm", owner=person, status="Lead")
    quiet = [row["number"] for row in leads if row["last_contact"] <= cutoff]
    if len(quiet) >= desk.number(r"at least (\d+)"):
        for number in quiet:
            desk("crm_update", number=number, owner=deputy)
        desk("mail_send", to=person, subject=desk.quoted[1], body=desk.quoted[2])
    assert desk.finish(f"Answer: {', '.join(quiet)}")


@pytest.mark.parametrize("seed", range(4))
def test_a_task_by_social_traffic_from_the_goal(seed):
    desk = Desk("L2-task-by-social-traffic", seed)
    period = {"first_day": ago(desk.number(r"last (\d+) days")), "last_day": ago(1)}
    total = sum(desk("analytics_source_visits", source="Social", **period)["by_day"].values())
    tasks = re.findall(r'named "(.*?)".* on the "(.*?)" board.* due (\d+)', desk.goal)
    name, board, days = tasks[total <= desk.number(r"more than (\d+)")]
    desk("projects_create", name=name, board=board, assignee=desk.people[0], due_date=ago(-int(days)))
    assert desk.finish(f"Answer: {total}")


def test_two_bookings_take_two_slots():
    twice = Routine("twice", "x", "x", "X", lambda d: [d.meet(COLLEAGUE, "One"), d.meet(d.contact, "Two")])
    for seed in range(3):
        episode = Episode(OFFICE.draw(find_task("L2-meet-if-late"), twice.workflow(1), seed))
        one, two = (step.values for step in episode.instance.steps if hasattr(step, "values"))
        gap = datetime.fromisoformat(two["start"]) - datetime.fromisoformat(one["start"])
        assert gap >= timedelta(minutes=one["minutes"])
        assert episode.grader.rehearse(episode.instance.steps).success


def test_someone_with_no_leads_has_the_fewest():
    had_none = []
    for seed in range(6):
        desk = Desk("L2-add-lead-from-mail", seed)
        sender, *pool = desk.people
        leads = Counter(row["owner"] for row in desk.everything("crm", status="Lead"))
        owner = min(pool, key=leads.__getitem__)
        body = desk.everything("mail", correspondent=sender, words="New prospect")[0]["body"]
        name, product, email = re.search(r'from (.*), who .* "(.*)"\.\nEmail: (\S+)', body).groups()
        day = ago(-desk.number(r"(\d+) calendar days"))
        desk("crm_create", name=name, email=email, product_interest=product, owner=owner, follow_up_date=day)
        assert desk.finish()
        had_none.append(not leads[owner])
    assert any(had_none)


@pytest.mark.parametrize(
    ("path", "status"), [("agenda?words=Doomsday", 200), ("calendar?day=2999-12-31", 400)]
)
def test_the_end_of_time_does_not_crash_the_calendar(path, status):
    """A crash would count the episode as our error, not as the agent's failure."""
    portal, client = build_episode("L2-book-meeting", 0).portal, create_app().test_client()
    client.environ_base[PORTAL_KEY] = portal
    meeting = {"title": "Doomsday", "participant": "Chiara Voss", "start": "9999-12-31 23:30", "minutes": 60}
    assert client.post("/ui/new/event", data=meeting).status_code == 303
    assert (client.get(f"/ui/{path}").status_code, portal.fault) == (status, None)


def test_policies_stand_by_in_their_own_suite_only():
    def has_routines(name):
        articles = build_episode(name, 0).portal.library.articles.values()
        return any(each.category == "Office routines" for each in articles)

    assert has_routines("L2-compose-mail")
    assert not has_routines("L3-onboard")
