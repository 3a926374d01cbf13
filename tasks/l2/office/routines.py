"""The 21 routines that span applications."""

from workarena_pp.tasks.l2.office.conditions import (
    FEW_COMING_MEETINGS,
    FEW_MEETINGS,
    FEW_MESSAGES,
    LATE_TASKS,
    QUIET_LEADS,
    Traffic,
)
from workarena_pp.tasks.l2.office.parts import (
    AddProspect,
    AddTask,
    AskForAgendas,
    ChaseProposals,
    ChooseLeastBusy,
    DeleteThem,
    ForwardLatest,
    HandOver,
    Meet,
    Write,
)
from workarena_pp.tasks.l2.office.routine import Part, Routine

REMIND = Write("colleague", "Late tasks", "Several of your tasks are past their due date.")


def _traffic(
    name: str, called: str, title: str, test: Traffic, then: list[Part], *otherwise: Part
) -> Routine:
    return Routine(name, "traffic-routine", called, title, then, test, otherwise, "Sales", test.metric)


ROUTINES = (
    Routine(
        "remind-if-late",
        "late-tasks",
        "deadline nudge",
        "Reminding people of late work",
        [REMIND],
        LATE_TASKS,
    ),
    Routine(
        "meet-if-late",
        "late-tasks",
        "slippage clinic",
        "Talking late work through",
        [Meet("colleague", "Getting back on track")],
        LATE_TASKS,
    ),
    Routine(
        "hand-over-if-late",
        "late-tasks",
        "overload relief",
        "Moving late work to someone else",
        [HandOver("assignee"), Write("contact", "Work moved", "I have moved late tasks away from NAME.")],
        LATE_TASKS,
    ),
    Routine(
        "remind-or-thank",
        "late-tasks",
        "punctuality feedback",
        "Telling people how their work is going",
        [REMIND],
        LATE_TASKS,
        [Write("colleague", "Thank you", "Most of your tasks are on schedule.")],
    ),
    Routine(
        "write-if-rarely-met",
        "keeping-in-touch",
        "stranger test",
        "Staying in touch with people whom you seldom see",
        [Write("colleague", "Long time no see", "We have hardly met lately. How are things going?")],
        FEW_MEETINGS,
    ),
    Routine(
        "meet-if-silent",
        "keeping-in-touch",
        "silence watch",
        "Reaching people who seldom write",
        [Meet("colleague", "Catching up")],
        FEW_MESSAGES,
    ),
    Routine(
        "write-if-little-planned",
        "keeping-in-touch",
        "diary lookahead",
        "Asking for more time together",
        [
            Write("colleague", "More time together", "Shall we put another meeting in the calendar?"),
            Write("contact", "Thin calendar", "Little is planned with NAME."),
        ],
        FEW_COMING_MEETINGS,
    ),
    Routine(
        "meet-or-confirm",
        "keeping-in-touch",
        "cadence top-up",
        "Keeping one-to-ones regular",
        [Meet("colleague", "Extra one-to-one")],
        FEW_COMING_MEETINGS,
        [Write("colleague", "See you soon", "We have enough meetings planned.")],
    ),
    Routine(
        "hand-over-quiet-leads",
        "quiet-leads",
        "territory reshuffle",
        "Giving neglected leads a new owner",
        [HandOver("owner"), Write("colleague", "Leads moved", "Your quiet leads have a new owner.")],
        QUIET_LEADS,
        team="Sales",
    ),
    Routine(
        "delete-quiet-leads",
        "quiet-leads",
        "funnel purge",
        "Removing leads that have gone cold",
        [DeleteThem(), Write("contact", "Leads removed", "I have deleted the cold leads of NAME.")],
        QUIET_LEADS,
        team="Sales",
    ),
    Routine(
        "coach-on-quiet-leads",
        "quiet-leads",
        "seller coaching",
        "Helping with neglected leads",
        [
            Meet("colleague", "Reviving leads"),
            AddTask("colleague", "Call the quiet leads"),
            Write("contact", "Support arranged", "NAME and I will go through the quiet leads."),
        ],
        QUIET_LEADS,
        team="Sales",
    ),
    _traffic(
        "alert-if-traffic-low",
        "footfall alarm",
        "Raising low web traffic",
        Traffic("Visits", falling=True),
        [Write("contact", "Low traffic", "The website had fewer visits than it should.")],
    ),
    _traffic(
        "task-if-engagement-grew",
        "momentum scan",
        "Building on growing engagement",
        Traffic("Engaged visits", relative=True),
        [AddTask("contact", "Find out what readers like")],
    ),
    _traffic(
        "act-if-search-fell",
        "ranking postmortem",
        "Responding to fewer visits from search engines",
        Traffic("Search visits", falling=True, relative=True),
        [Meet("contact", "Search visibility"), AddTask("contact", "Rework the page titles")],
    ),
    _traffic(
        "task-or-all-clear",
        "headroom survey",
        "Preparing the servers for heavy traffic",
        Traffic("Visits"),
        [AddTask("contact", "Add a web server")],
        Write("contact", "No action needed", "The website is coping with its visitors."),
    ),
    _traffic(
        "praise-or-meet",
        "affiliate scorecard",
        "Following up on referred visits",
        Traffic("Referral visits", relative=True),
        [Write("contact", "Good news", "Our partners are sending us more visitors.")],
        Meet("contact", "Partner links"),
    ),
    _traffic(
        "task-by-social-traffic",
        "buzz triage",
        "Choosing the next step on social media",
        Traffic("Social visits"),
        [AddTask("contact", "Answer the new followers")],
        AddTask("contact", "Plan a social campaign"),
    ),
    _traffic(
        "mobilize-if-traffic-fell",
        "slump response",
        "Acting together when web traffic drops",
        Traffic("Visits", falling=True, relative=True),
        [
            ChaseProposals(),
            Meet("contact", "Winning visitors back"),
            AddTask("contact", "Refresh the home page"),
            Write("contact", "Traffic has dropped", "I have set up a meeting and a task for you."),
        ],
        Write("contact", "Traffic is holding", "There is no need to act this time."),
    ),
    Routine(
        "add-lead-from-mail",
        "dispatch",
        "tip-off intake",
        "Entering prospects whom colleagues report",
        [ChooseLeastBusy("customer"), AddProspect()],
        team="Sales",
    ),
    Routine(
        "ask-for-agendas",
        "dispatch",
        "homework roundup",
        "Preparing long meetings",
        [
            AskForAgendas(),
            Write("contact", "Agendas requested", "I have asked for the agendas of the long meetings."),
        ],
    ),
    Routine(
        "escalate-latest-mail",
        "dispatch",
        "concern relay",
        "Passing on what a colleague has raised",
        [
            ForwardLatest(),
            ChooseLeastBusy("project_task"),
            AddTask("chosen", "Look into the open point"),
            Meet("chosen", "Open point briefing"),
        ],
    ),
)
WORKFLOWS = [routine.workflow(number) for number, routine in enumerate(ROUTINES, 101)]
