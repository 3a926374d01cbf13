"""The 21 routines that span applications."""

from workarena_pp.tasks.l2.office.runbooks.acting import AddProspect, Forward, Write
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
        d.each(Proposals(d.deputy), "that customer", lambda each: d.update(each, follow_up_date=soon)),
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
        "late-tasks",
        "deadline nudge",
        "Reminding people of late work",
        lambda d: d.if_many(d.found(LATE_TASKS), [REMIND]),
    ),
    Routine(
        "meet-if-late",
        "late-tasks",
        "slippage clinic",
        "Talking late work through",
        lambda d: d.if_many(d.found(LATE_TASKS), [d.meet(COLLEAGUE, "Getting back on track")]),
    ),
    Routine(
        "hand-over-if-late",
        "late-tasks",
        "overload relief",
        "Moving late work to someone else",
        _hand_over_tasks,
        max_steps=60,
    ),
    Routine(
        "remind-or-thank",
        "late-tasks",
        "punctuality feedback",
        "Telling people how their work is going",
        lambda d: d.if_many(
            d.found(LATE_TASKS),
            [REMIND],
            [Write(COLLEAGUE, "Thank you", "Most of your tasks are on schedule.")],
        ),
    ),
    Routine(
        "write-if-rarely-met",
        "keeping-in-touch",
        "stranger test",
        "Staying in touch with people whom you seldom see",
        lambda d: d.if_few(
            d.found(PAST_MEETINGS),
            [Write(COLLEAGUE, "Long time no see", "We have hardly met lately. How are things going?")],
        ),
    ),
    Routine(
        "meet-if-silent",
        "keeping-in-touch",
        "silence watch",
        "Reaching people who seldom write",
        lambda d: d.if_few(d.found(MESSAGES), [d.meet(COLLEAGUE, "Catching up")]),
    ),
    Routine(
        "write-if-little-planned",
        "keeping-in-touch",
        "diary lookahead",
        "Asking for more time together",
        lambda d: d.if_few(
            d.found(COMING_MEETINGS),
            [
                Write(COLLEAGUE, "More time together", "Shall we put another meeting in the calendar?"),
                Write(d.contact, "Thin calendar", "Little is planned with NAME."),
            ],
        ),
    ),
    Routine(
        "meet-or-confirm",
        "keeping-in-touch",
        "cadence top-up",
        "Keeping one-to-ones regular",
        lambda d: d.if_few(
            d.found(COMING_MEETINGS),
            [d.meet(COLLEAGUE, "Extra one-to-one")],
            [Write(COLLEAGUE, "See you soon", "We have enough meetings planned.")],
        ),
    ),
    Routine(
        "hand-over-quiet-leads",
        "quiet-leads",
        "territory reshuffle",
        "Giving neglected leads a new owner",
        _hand_over_leads,
        "Sales",
        max_steps=60,
    ),
    Routine(
        "delete-quiet-leads",
        "quiet-leads",
        "funnel purge",
        "Removing leads that have gone cold",
        _delete_leads,
        "Sales",
    ),
    Routine(
        "coach-on-quiet-leads",
        "quiet-leads",
        "seller coaching",
        "Helping with neglected leads",
        lambda d: d.if_many(
            d.found(QUIET_LEADS),
            [
                d.meet(COLLEAGUE, "Reviving leads"),
                d.task(COLLEAGUE, "Call the quiet leads"),
                Write(d.contact, "Support arranged", "NAME and I will go through the quiet leads."),
            ],
        ),
        "Sales",
        max_steps=56,
    ),
    Routine(
        "alert-if-traffic-low",
        "traffic-routine",
        "footfall alarm",
        "Raising low web traffic",
        lambda d: d.if_traffic(
            "Visits",
            [Write(d.contact, "Low traffic", "The website had fewer visits than it should.")],
            is_above=False,
        ),
        "Sales",
    ),
    Routine(
        "task-if-engagement-grew",
        "traffic-routine",
        "momentum scan",
        "Building on growing engagement",
        lambda d: d.if_changed("Engaged visits", [d.task(d.contact, "Find out what readers like")]),
        "Sales",
    ),
    Routine(
        "act-if-search-fell",
        "traffic-routine",
        "ranking postmortem",
        "Responding to fewer visits from search engines",
        lambda d: d.if_changed(
            "Search visits",
            [d.meet(d.contact, "Search visibility"), d.task(d.contact, "Rework the page titles")],
            falling=True,
        ),
        "Sales",
    ),
    Routine(
        "task-or-all-clear",
        "traffic-routine",
        "headroom survey",
        "Preparing the servers for heavy traffic",
        lambda d: d.if_traffic(
            "Visits",
            [d.task(d.contact, "Add a web server")],
            [Write(d.contact, "No action needed", "The website is coping with its visitors.")],
        ),
        "Sales",
    ),
    Routine(
        "praise-or-meet",
        "traffic-routine",
        "affiliate scorecard",
        "Following up on referred visits",
        lambda d: d.if_changed(
            "Referral visits",
            [Write(d.contact, "Good news", "Our partners are sending us more visitors.")],
            [d.meet(d.contact, "Partner links")],
        ),
        "Sales",
    ),
    Routine(
        "task-by-social-traffic",
        "traffic-routine",
        "buzz triage",
        "Choosing the next step on social media",
        lambda d: d.if_traffic(
            "Social visits",
            [d.task(d.contact, "Answer the new followers")],
            [d.task(d.contact, "Plan a social campaign")],
        ),
        "Sales",
    ),
    Routine(
        "mobilize-if-traffic-fell",
        "traffic-routine",
        "slump response",
        "Acting together when web traffic drops",
        _mobilize,
        "Sales",
        max_steps=83,
    ),
    Routine(
        "add-lead-from-mail",
        "dispatch",
        "tip-off intake",
        "Entering prospects whom colleagues report",
        lambda d: [choice := d.least_busy(), AddProspect(choice.name, d.in_days())],
        "Sales",
    ),
    Routine(
        "ask-for-agendas",
        "dispatch",
        "homework roundup",
        "Preparing long meetings",
        _ask_for_agendas,
        max_steps=62,
    ),
    Routine(
        "escalate-latest-mail",
        "dispatch",
        "concern relay",
        "Passing on what a colleague has raised",
        _escalate,
        max_steps=65,
    ),
)
WORKFLOWS = [routine.workflow(number) for number, routine in enumerate(ROUTINES, 101)]
