"""A service is down."""

from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import COUNT, record_of
from workarena_pp.tasks.runbooks.parts.acting import Cancel, Link, New, Report
from workarena_pp.tasks.runbooks.parts.checking import NotYetDone
from workarena_pp.tasks.runbooks.parts.computing import Count, Total
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Records
from workarena_pp.tasks.runbooks.parts.precedent import AsBefore
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    return {"service": common.add_service(scene), "sites": scene.dice.between(2, 8)}


def _unlinked(scene: Scene) -> dict[str, object]:
    return {
        "problem": None,
        "escalated": False,
        "assigned_to": common.present_assignee(scene),
        "users_affected": scene.dice.between(2, 40),
    }


def _runbook(d: Draft) -> Runbook:
    service = Given("the service", record_of("service"), "service")
    sites = Given("the number of sites affected", COUNT, "sites")
    incidents = d.let(
        "the reports",
        Records(
            "incident",
            "service",
            service,
            {"state": "New"},
            size=(2, 3),
            details=_unlinked,
            other_states=("In progress", "Resolved"),
        ),
    )
    lead = d.let("the lead report", Extreme(incidents, "users_affected", is_highest=True))
    is_major = [
        Is(FieldOf(service, "criticality"), "Mission critical"),
        d.above(sites, range(3, 7)),
        d.above(Total(incidents, "users_affected"), range(30, 80, 10)),
    ]
    problem = d.create(
        "problem",
        "Service unavailable",
        service=service,
        impact=common.LEVELS[:2],
        assignment_group=d.pick(FieldOf(service, "support_group"), common.PLATFORM_GROUPS),
    )
    history = Records(
        "incident", "service", service, {"state": "Closed"}, other_states=("On hold", "Resolved")
    )
    team: Any = common.PLATFORM_GROUPS
    if d.has("precedent"):
        team = d.let(
            "the usual team",
            AsBefore(
                lead,
                "assignment_group",
                history,
                keys=("category", "channel", "impact"),
                options=common.PLATFORM_GROUPS,
            ),
        )
    changes = Records("change", "service", service, {"state": "Scheduled"}, size=(1, 3))
    risky = d.where(changes, "that change", lambda each: Is(FieldOf(each, "risk"), "Low", negated=True))
    return d.compose(
        checks=[NotYetDone(Records("problem", "service", service, {"state": "Under analysis"}))],
        core=[
            d.update(
                lead,
                assignment_group=team,
                urgency=common.LEVELS[:2],
                due_date=common.days_after(d, range(1, 5)),
            )
        ],
        extras=[
            [problem, d.each(incidents, "that report", lambda each: Link(each, "problem", New(problem)))],
            d.when(is_major, d.update(lead, escalated=True, assigned_to=FieldOf(service, "owner"))),
            d.each(risky, "that change", d.pick(Cancel, lambda each: d.update(each, state="In review"))),
            d.when(
                is_major,
                d.mail(FieldOf(service, "owner"), "Service interruption", "Major event", "Loss of service"),
                d.mail(FieldOf(service, "support_group"), "Service degraded", "For your queue"),
            ),
            d.when([common.is_vip(Requester())], d.mail(Requester(), "We are on it", "Status update")),
        ],
        last=[Report(Count(incidents)), Report(Total(incidents, "users_affected"))],
        circumstances=[d.above(sites, d.pick(3, 4, 5))],
    )


THEME = Theme(
    name="outage",
    title="Interruptions to business systems",
    covers="a report that one of the company's services is not working",
    subjects=(
        "Is it just us?",
        "Not a good morning",
        "Urgent",
        "Everyone is asking me",
        "Heads up",
        "Help please",
    ),
    requests=(
        "{service} keeps throwing errors. Counting mine, the trouble is in {sites} of our offices.",
        "Nobody here can get into {service}. In all, it is out in {sites} of our locations.",
        "{service} times out on every page. That goes for {sites} of our sites in total.",
        "{service} shows nothing but a blank screen in {sites} of our offices, this one included.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["precedent"],
)
