"""A change is ready to be given a date."""

from datetime import timedelta
from typing import Any

from workarena_pp.portal.background.office_words import COLLEAGUES
from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given, Requester
from workarena_pp.tasks.runbooks.part import DAY, record_of
from workarena_pp.tasks.runbooks.parts.acting import Cancel, Delete, Report
from workarena_pp.tasks.runbooks.parts.checking import Eligible, MayAsk, NeedsApproval, Quoted
from workarena_pp.tasks.runbooks.parts.conditions import Is
from workarena_pp.tasks.runbooks.parts.finding import ChartValue, FieldOf, Records
from workarena_pp.tasks.runbooks.parts.precedent import AsBefore
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    dice, service = scene.dice, common.add_service(scene)
    day = common.weekday(scene, 8, 45)
    start = dice.moment(day, 0, 0)
    change = scene.add(
        "change",
        service=service,
        state="In review",
        requested_by=scene.requester(),
        assignment_group=None,
        assigned_to=common.present_assignee(scene),
        board_review=False,
        review_date=None,
        planned_start=start,
        planned_end=start + timedelta(hours=dice.between(1, 4)),
    )
    return {"change": change, "day": day}


def _nearly_due(scene: Scene) -> dict[str, object]:
    return {"due_date": scene.dice.day(TODAY, 1, 7)}


def _runbook(d: Draft) -> Runbook:
    change = Given("the change", record_of("change"), "change")
    day = Given("the day of the work", DAY, "day")
    service = d.let("the affected service", FieldOf(change, "service"))
    team: Any = common.PLATFORM_GROUPS
    if d.has("precedent"):
        history = Records("change", "service", service, {"state": "Closed"}, other_states=("Canceled",))
        team = d.let(
            "the usual team",
            AsBefore(
                change,
                "assignment_group",
                history,
                keys=("category", "type", "environment"),
                options=common.PLATFORM_GROUPS,
            ),
        )
    drafts = Records("change", "service", service, {"state": "New"}, size=(1, 2), other_states=("Canceled",))
    problems = Records("problem", "service", service, {"state": "Under analysis"}, size=(2, 5))
    serious = d.let("the problem count", ChartValue("Open problems", problems, "impact", "1 - High"))
    waiting = Records("incident", "service", service, {"state": "On hold"}, size=(1, 2), details=_nearly_due)
    is_risky = [Is(FieldOf(change, "risk"), "High"), Is(FieldOf(service, "criticality"), "Mission critical")]
    cost = Quoted(FieldOf(change, "estimated_cost"), "The estimate was {}, as I recall.")
    reviewer = d.value(COLLEAGUES["Product"][:5], record_of("colleague"), "the person to meet")
    return d.compose(
        checks=[
            MayAsk(FieldOf(change, "requested_by")),
            NeedsApproval(FieldOf(service, "owner")),
            Eligible(d.below(cost, range(8000, 16_001, 2000))),
        ],
        core=[
            d.update(
                change,
                state="Scheduled",
                assignment_group=team,
                review_date=common.days_after(d, range(3, 15), day),
            ),
            d.mail(d.pick(Requester(), FieldOf(Requester(), "manager")), "Slot confirmed", "Date agreed"),
        ],
        extras=[
            d.when([*is_risky, d.above(serious, (2, 3))], d.update(change, board_review=True)),
            d.when(
                [Is(FieldOf(change, "outage_expected")), *is_risky],
                d.mail(FieldOf(service, "owner"), "Planned work", "Maintenance ahead"),
                d.mail(FieldOf(service, "support_group"), "For your calendar", "Routine work"),
            ),
            d.each(
                waiting,
                "that incident",
                lambda each: d.update(each, due_date=common.days_after(d, range(1, 4), day)),
            ),
            d.each(drafts, "that change request", d.pick(Cancel, Delete)),
            d.when(
                [d.above(serious, (2, 3)), *is_risky],
                common.meet(d, reviewer, day, "Look back", "Release review"),
            ),
            d.when(
                [d.above(cost, range(4000, 12_001, 2000))],
                common.post(d, common.percent(d, range(10, 51, 10), cost), "Software"),
            ),
        ],
        last=[
            Report(serious),
            Report(cost),
            Report(common.days_after(d, range(1, 4), day)),
            Report(common.working_days_after(d, range(1, 4), day)),
        ],
    )


THEME = Theme(
    name="change-window",
    title="Scheduling planned work",
    covers="a change request that is ready to be given its date",
    subjects=(
        "Ready when you are",
        "Next step?",
        "Tested at last",
        "One for your list",
        "Can we go ahead?",
        "Dates",
    ),
    requests=(
        "{change} has passed its tests, and we want to do it on {day}. Could you lock that in?",
        "We have people lined up for {change} on {day}. Please make the slot official.",
        "Please firm up {change}. It is to happen on {day}.",
        "Everything is prepared for rolling out {change} on {day}; it only needs booking in.",
    ),
    runbook=_runbook,
    stage=_stage,
    offers=["precedent"],
)
