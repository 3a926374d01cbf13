"""What someone has access to is to be looked over."""

from typing import Any

from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.themes import common
from workarena_pp.tasks.runbooks.draft import Draft
from workarena_pp.tasks.runbooks.parameters import Given
from workarena_pp.tasks.runbooks.part import DAY
from workarena_pp.tasks.runbooks.parts.acting import Delete, Report
from workarena_pp.tasks.runbooks.parts.checking import MayAsk, NeedsApproval
from workarena_pp.tasks.runbooks.parts.computing import Count
from workarena_pp.tasks.runbooks.parts.conditions import Exists, Is
from workarena_pp.tasks.runbooks.parts.finding import Extreme, FieldOf, Person, Records
from workarena_pp.tasks.runbooks.runbook import Runbook
from workarena_pp.tasks.runbooks.scene import Scene


def _stage(scene: Scene) -> dict[str, Any]:
    scene.set(scene.person(), remote_access=True)
    return {"audit": common.weekday(scene, 10, 40)}


def _runbook(d: Draft) -> Runbook:
    holder, audit = Person("the account holder"), Given("the day of the audit", DAY, "audit")
    manager = FieldOf(holder, "manager")
    grants = d.let(
        "the live grants",
        Records(
            "role_grant",
            "user",
            holder,
            {"state": "Active"},
            size=(2, 4),
            details=common.another_role,
            other_states=("Suspended",),
        ),
    )
    revoked = Records(
        "role_grant",
        "user",
        holder,
        {"state": "Revoked"},
        size=(1, 2),
        details=common.another_role,
        other_states=("Suspended",),
    )
    stalest = d.let("the stalest grant", Extreme(grants, "last_used", is_highest=False))
    idle = d.where(
        grants,
        "that grant",
        lambda each: d.below(FieldOf(each, "last_used"), common.days_before(d, range(30, 91, 15))),
    )
    role = FieldOf(stalest, "role")
    return d.compose(
        checks=[MayAsk(manager), NeedsApproval(FieldOf(manager, "manager"))],
        core=[d.update(stalest, expires=common.days_after(d, range(2, 17)))],
        extras=[
            d.each(idle, "that grant", lambda each: d.update(each, state=("Suspended", "Revoked")))
            if (suspends := d.pick(True, False))
            else None,
            None if suspends else d.each(revoked, "that grant", Delete),
            d.when(
                [Is(FieldOf(role, "sensitive"))],
                d.mail(FieldOf(role, "owner"), "Grant ending", "Unused role", "Recertification"),
            ),
            d.when(
                [common.is_privileged(d, holder), Exists(idle)],
                d.create(
                    "incident",
                    "Look into an account's access",
                    caller=holder,
                    assignment_group=common.IT_GROUPS,
                    due_date=common.days_before(d, range(1, 6), audit),
                ),
            ),
            d.when(
                [common.is_temporary(d, holder), common.is_privileged(d, holder)],
                d.update(holder, password_needs_reset=True),
            ),
            d.when(
                [Is(FieldOf(holder, "work_arrangement"), "On site")], d.update(holder, remote_access=False)
            ),
            d.when(
                [common.is_privileged(d, holder), common.is_vip(holder)],
                d.order("Password Vault", requested_for=holder, needed_by=audit),
            ),
        ],
        last=[Report(Count(grants)), Report(common.days_before(d, range(1, 6), audit))],
    )


THEME = Theme(
    name="access-review",
    title="Recertification of entitlements",
    covers="a check of the roles and permissions that one person holds",
    person="the account holder",
    subjects=(
        "Before the auditors come",
        "Housekeeping",
        "On my checklist",
        "Could you take a look?",
        "That time of year",
        "Overdue, sorry",
    ),
    requests=(
        "The auditors come on {audit}, "
        "and I am not sure that {person} still needs every permission they have. Could you go through them?",
        "{person} has collected a lot of system rights over the years. "
        "Please look them over ahead of the audit on {audit}.",
        "I have to vouch for what {person} can get into, at an audit on {audit}. "
        "Please do the usual check of their logins.",
        "Which systems can {person} still reach, and should they? The audit is on {audit}, so please tidy this up.",
    ),
    runbook=_runbook,
    stage=_stage,
)
