"""Someone is about to start work."""

from typing import Any

from workarena_pp.portal.background.office_words import COLLEAGUES
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.part import record_of
from workarena_pp.tasks.runbooks.parts.acting import Report
from workarena_pp.tasks.runbooks.parts.checking import MayAsk, NeedsApproval, NotYetDone
from workarena_pp.tasks.runbooks.parts.finding import FieldOf, Person
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    scene.set(scene.person(), start_date=common.weekday(scene, 8, 40), remote_access=False)
    return {}


def _runbook(d: Draft) -> Runbook:
    joiner = Person("the joiner")
    first_day = d.let("the first day", FieldOf(joiner, "start_date"))
    manager = FieldOf(joiner, "manager")
    laptop = common.standard_laptop(d, FieldOf(joiner, "department"))
    is_soon = d.below(first_day, common.days_after(d, range(14, 29, 7)))
    grant = d.create(
        "role_grant",
        user=joiner,
        role=common.STARTER_ROLES,
        expires=common.days_after(d, range(90, 361, 90), first_day),
    )
    host = d.value(COLLEAGUES["Marketing"], record_of("colleague"), "the person to meet")
    cards = common.open_orders(joiner, item="Badge Holder")
    return d.compose(
        checks=[MayAsk(manager), NeedsApproval(FieldOf(manager, "manager")), NotYetDone(cards)],
        core=[
            d.order(
                laptop,
                requested_for=joiner,
                shipping=common.SHIPPING,
                needed_by=common.days_before(d, range(1, 6), first_day),
            )
        ],
        extras=[
            d.unless([common.is_temporary(d, joiner)], grant),
            d.when(
                [common.is_away(d, joiner)],
                d.update(joiner, remote_access=True, notification_channel=("Chat", "Text message")),
            ),
            d.when(
                [common.is_away(d, joiner)],
                d.order(
                    ("Headset", "Webcam", "Laptop Stand"), requested_for=joiner, shipping=common.SHIPPING[:3]
                ),
                d.order(
                    ("24-inch Monitor", "Docking Station", "Desk Phone"),
                    requested_for=joiner,
                    deliver_to=FieldOf(joiner, "location"),
                ),
            ),
            d.when(
                [is_soon, common.is_privileged(d, joiner)],
                d.create(
                    "incident",
                    "Prepare a joiner's accounts",
                    caller=joiner,
                    assignment_group=common.IT_GROUPS,
                    due_date=first_day,
                ),
            ),
            d.when(
                [common.is_vip(joiner), common.is_staff(d, joiner)],
                common.meet(d, host, first_day, "Newsletter profile", "Brand induction"),
            ),
            d.when(
                [is_soon, common.is_temporary(d, joiner)],
                d.mail(manager, "First week plan", "Induction checklist", "Before day one"),
            ),
        ],
        last=[Report(common.working_days_after(d, range(2, 6))), Report(FieldOf(laptop, "price"))],
    )


THEME = Theme(
    name="joiner",
    title="Onboarding",
    covers="a newly hired person who has not started work yet",
    person="the joiner",
    subjects=(
        "Good news for once",
        "Team update",
        "Admin needed",
        "Paperwork",
        "Getting ahead of this",
        "One for your list",
    ),
    requests=(
        "We have hired {person}, who starts in the next few weeks. Could you get everything ready?",
        "{person} has accepted our offer and is new to Norvale. HR has put the start date on file. "
        "Please do the usual.",
        "Our latest recruit is {person}. "
        "I would hate their first morning at the company to be spent waiting for things.",
        "We finally filled the vacancy from outside: {person} will be with us soon and has nothing to work with yet.",
    ),
    runbook=_runbook,
    stage=_stage,
)
