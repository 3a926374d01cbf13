"""The 21 routines that span applications."""

from workarena_pp.tasks.l2.office.runbooks.acting import AddProspect, Forward, SetFollowUp, Write
from workarena_pp.tasks.l2.office.runbooks.draft import Block, OfficeDraft
from workarena_pp.tasks.l2.office.runbooks.finding import (
    COMING_MEETINGS,
    LATE_TASKS,
    MESSAGES,
    PAST_MEETINGS,
    QUIET_LEADS,
    LatestMessage,
    LongMeetings,
    Participant,
    Proposals,
)
from workarena_pp.tasks.l2.office.runbooks.policy import Routine
from workarena_pp.tasks.l2.office.runbooks.work import COLLEAGUE
from workarena_pp.tasks.runbooks.parts.acting import Delete

REMIND = Write(COLLEAGUE, "Late tasks", "Several of your tasks are past their due date.")


def _hand_over_tasks(d: OfficeDraft) -> Block:
    late = d.found(LATE_TASKS)
    moving = d.each(late, "that task", lambda task: d.update(task, assignee=d.deputy))
    return d.if_many(
        late, [moving, Write(d.contact, "Work moved", "I have moved late tasks away from NAME.")]
    )


def _hand_over_leads(d: OfficeDraft) -> Block:
    quiet = d.found(QUIET_LEADS)
    moving = d.each(quiet, "that customer", lambda lead: d.update(lead, owner=d.deputy))
    return d.if_many(quiet, [moving, Write(COLLEAGUE, "Leads moved", "Your quiet leads have a new owner.")])


def _delete_leads(d: OfficeDraft) -> Block:
    quiet = d.found(QUIET_LEADS)
    telling = Write(d.contact, "Leads removed", "I have deleted the cold leads of NAME.")
    return d.if_many(quiet, [d.each(quiet, "that customer", Delete), telling])


def _mobilize(d: OfficeDraft) -> Block:
    soon = d.in_days(range(2, 8))
    then = [
        d.each(Proposals(d.deputy), "that customer", lambda each: SetFollowUp(each, soon)),
        d.meet(d.contact, "Winning visitors back"),
        d.task(d.contact, "Refresh the home page"),
        Write(d.contact, "Traffic has dropped", "I have set up a meeting and a task for you."),
    ]
    otherwise = [Write(d.contact, "Traffic is holding", "There is no need to act this time.")]
    return d.if_changed("Visits", then, otherwise, falling=True)


def _ask_for_agendas(d: OfficeDraft) -> Block:
    subject, body = "Agenda wanted", "Please send me your points before we meet."
    long = LongMeetings(d.minutes, d.contact)
    return [
        d.each(long, "that meeting", lambda meeting: Write(Participant(meeting), subject, body)),
        Write(d.contact, "Agendas requested", "I have asked for the agendas of the long meetings."),
    ]


def _escalate(d: OfficeDraft) -> Block:
    return [
        Forward(LatestMessage(), d.contact),
        choice := d.least_busy(d.board),
        d.task(choice.name, "Look into the open point"),
        d.meet(choice.name, "Open point briefing"),
    ]


ROUTINES = (
    Routine(
        "remind-if-late",
        family="late-tasks",
        called="deadline nudge",
        title="Reminding people of late work",
        actions=lambda d: d.if_many(d.found(LATE_TASKS), [REMIND]),
    ),
    Routine(
        "meet-if-late",
        family="late-tasks",
        called="slippage clinic",
        title="Talking late work through",
        actions=lambda d: d.if_many(d.found(LATE_TASKS), [d.meet(COLLEAGUE, "Getting back on track")]),
    ),
    Routine(
        "hand-over-if-late",
        family="late-tasks",
        called="overload relief",
        title="Moving late work to someone else",
        actions=_hand_over_tasks,
        max_steps=60,
    ),
    Routine(
        "remind-or-thank",
        family="late-tasks",
        called="punctuality feedback",
        title="Telling people how their work is going",
        actions=lambda d: d.if_many(
            d.found(LATE_TASKS),
            [REMIND],
            [Write(COLLEAGUE, "Thank you", "Most of your tasks are on schedule.")],
        ),
    ),
    Routine(
        "write-if-rarely-met",
        family="keeping-in-touch",
        called="stranger test",
        title="Staying in touch with people whom you seldom see",
        actions=lambda d: d.if_few(
            d.found(PAST_MEETINGS),
            [Write(COLLEAGUE, "Long time no see", "We have hardly met lately. How are things going?")],
        ),
    ),
    Routine(
        "meet-if-silent",
        family="keeping-in-touch",
        called="silence watch",
        title="Reaching people who seldom write",
        actions=lambda d: d.if_few(d.found(MESSAGES), [d.meet(COLLEAGUE, "Catching up")]),
    ),
    Routine(
        "write-if-little-planned",
        family="keeping-in-touch",
        called="diary lookahead",
        title="Asking for more time together",
        actions=lambda d: d.if_few(
            d.found(COMING_MEETINGS),
            [
                Write(COLLEAGUE, "More time together", "Shall we put another meeting in the calendar?"),
                Write(d.contact, "Thin calendar", "Little is planned with NAME."),
            ],
        ),
    ),
    Routine(
        "meet-or-confirm",
        family="keeping-in-touch",
        called="cadence top-up",
        title="Keeping one-to-ones regular",
        actions=lambda d: d.if_few(
            d.found(COMING_MEETINGS),
            [d.meet(COLLEAGUE, "Extra one-to-one")],
            [Write(COLLEAGUE, "See you soon", "We have enough meetings planned.")],
        ),
    ),
    Routine(
        "hand-over-quiet-leads",
        family="quiet-leads",
        called="territory reshuffle",
        title="Giving neglected leads a new owner",
        actions=_hand_over_leads,
        team="Sales",
        max_steps=60,
    ),
    Routine(
        "delete-quiet-leads",
        family="quiet-leads",
        called="funnel purge",
        title="Removing leads that have gone cold",
        actions=_delete_leads,
        team="Sales",
    ),
    Routine(
        "coach-on-quiet-leads",
        family="quiet-leads",
        called="seller coaching",
        title="Helping with neglected leads",
        actions=lambda d: d.if_many(
            d.found(QUIET_LEADS),
            [
                d.meet(COLLEAGUE, "Reviving leads"),
                d.task(COLLEAGUE, "Call the quiet leads"),
                Write(d.contact, "Support arranged", "NAME and I will go through the quiet leads."),
            ],
        ),
        team="Sales",
        max_steps=56,
    ),
    Routine(
        "alert-if-traffic-low",
        family="traffic-routine",
        called="footfall alarm",
        title="Raising low web traffic",
        actions=lambda d: d.if_traffic(
            "Visits",
            [Write(d.contact, "Low traffic", "The website had fewer visits than it should.")],
            is_above=False,
        ),
        team="Sales",
    ),
    Routine(
        "task-if-engagement-grew",
        family="traffic-routine",
        called="momentum scan",
        title="Building on growing engagement",
        actions=lambda d: d.if_changed("Engaged visits", [d.task(d.contact, "Find out what readers like")]),
        team="Sales",
    ),
    Routine(
        "act-if-search-fell",
        family="traffic-routine",
        called="ranking postmortem",
        title="Responding to fewer visits from search engines",
        actions=lambda d: d.if_changed(
            "Search visits",
            [d.meet(d.contact, "Search visibility"), d.task(d.contact, "Rework the page titles")],
            falling=True,
        ),
        team="Sales",
    ),
    Routine(
        "task-or-all-clear",
        family="traffic-routine",
        called="headroom survey",
        title="Preparing the servers for heavy traffic",
        actions=lambda d: d.if_traffic(
            "Visits",
            [d.task(d.contact, "Add a web server")],
            [Write(d.contact, "No action needed", "The website is coping with its visitors.")],
        ),
        team="Sales",
    ),
    Routine(
        "praise-or-meet",
        family="traffic-routine",
        called="affiliate scorecard",
        title="Following up on referred visits",
        actions=lambda d: d.if_changed(
            "Referral visits",
            [Write(d.contact, "Good news", "Our partners are sending us more visitors.")],
            [d.meet(d.contact, "Partner links")],
        ),
        team="Sales",
    ),
    Routine(
        "task-by-social-traffic",
        family="traffic-routine",
        called="buzz triage",
        title="Choosing the next step on social media",
        actions=lambda d: d.if_traffic(
            "Social visits",
            [d.task(d.contact, "Answer the new followers")],
            [d.task(d.contact, "Plan a social campaign")],
        ),
        team="Sales",
    ),
    Routine(
        "mobilize-if-traffic-fell",
        family="traffic-routine",
        called="slump response",
        title="Acting together when web traffic drops",
        actions=_mobilize,
        team="Sales",
        max_steps=83,
    ),
    Routine(
        "add-lead-from-mail",
        family="dispatch",
        called="tip-off intake",
        title="Entering prospects whom colleagues report",
        actions=lambda d: [choice := d.least_busy(), AddProspect(choice.name, d.in_days())],
        team="Sales",
    ),
    Routine(
        "ask-for-agendas",
        family="dispatch",
        called="homework roundup",
        title="Preparing long meetings",
        actions=_ask_for_agendas,
        max_steps=62,
    ),
    Routine(
        "escalate-latest-mail",
        family="dispatch",
        called="concern relay",
        title="Passing on what a colleague has raised",
        actions=_escalate,
        max_steps=65,
    ),
)
WORKFLOWS = [routine.workflow(number) for number, routine in enumerate(ROUTINES, 101)]
