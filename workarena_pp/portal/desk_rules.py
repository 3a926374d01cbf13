"""What the desk suite's portal refuses: writes without the role, others' approvals, and states reached too soon."""

from collections.abc import Mapping

from workarena_pp.portal.background.desk_words import AGENT_ROLE
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record, Table, Value
from workarena_pp.portal.state import Portal

ADMIN_ROLE = "Directory admin"
WRITERS = {"notice": "Policy editor", "waiver": "Policy editor", "role": ADMIN_ROLE, "delegation": ADMIN_ROLE}
"""The role that it takes to write to a table, where a desk agent's is not enough."""
STATE_RULES = {
    "desk_ticket": {"Closed": "resolution", "Waiting": "waiting_for"},
    "incident": {"Resolved": "resolution_code", "Closed": "resolution_code"},
    "change": {"Closed": "close_code"},
}
"""The field that must be filled in, by table and state."""


def roles_of(portal: Portal) -> list[str]:
    grants = portal.store.cells("role_grant", ["role"], where(user=portal.user_name, state="Active"))
    return [str(role) for (role,) in grants]


def missing_role(portal: Portal, table: Table) -> str | None:
    """The role without which the user cannot write to the table, if they lack it."""
    role = WRITERS.get(table.name, AGENT_ROLE)
    is_needed = portal.site.has_desk and role != AGENT_ROLE
    return role if is_needed and role not in roles_of(portal) else None


def role_refusal(portal: Portal, table: Table) -> str | None:
    role = missing_role(portal, table)
    return role and f'{table.plural} can be changed only with the role "{role}", which you do not have.'


def refusal(portal: Portal, table: Table, before: Record | None, values: Mapping[str, object]) -> str | None:
    """Why the user may not make this write. A deletion has no values."""
    after = _after(table, before, values)
    if reason := role_refusal(portal, table):
        return reason
    if table.name == "role_grant" and _is_user(portal, after["user"], before and before["user"]):
        return "You cannot change your own roles."
    if table.name == "approval":
        was_decided = before is not None and before["state"] != "Requested"
        approver = before["approver"] if before else None
        if (was_decided or after["state"] != "Requested") and not _is_user(portal, approver):
            return "Only its approver can decide an approval, or change one that has been decided."
    return None


def state_errors(table: Table, before: Record | None, values: Mapping[str, object]) -> dict[str, str]:
    after = _after(table, before, values)
    needed = STATE_RULES.get(table.name, {}).get(str(after.get("state")))
    if needed and not after[needed] and {"state", needed} & set(values):
        return {needed: f'{table[needed].label} is mandatory in the state "{after["state"]}".'}
    return {}


def _after(table: Table, before: Record | None, values: Mapping[str, object]) -> dict[str, Value]:
    start = before or {field.name: field.initial for field in table.fields}
    return {**start, **{name: " ".join(str(value or "").split()) for name, value in values.items()}}


def _is_user(portal: Portal, *names: object) -> bool:
    return portal.user_name.casefold() in (str(name).casefold() for name in names)
