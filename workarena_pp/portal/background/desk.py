"""The company as the desk suite has it: both other suites' rows, made coherent, and the desk's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background import Company, filled, office_company
from workarena_pp.portal.background import desk_words as words
from workarena_pp.portal.background.words import DEPARTMENTS, GROUPS, JOB_TITLES, LOCATIONS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Record, Values
from workarena_pp.portal.store import FIRST_ID, Store
from workarena_pp.portal.tables import DESK_TABLES

LEADS_PER_DEPARTMENT = 5
INDEXED = (
    ("change", "service"),
    ("delegation", "delegator"),
    ("expense", "submitted_by"),
    ("hardware", "assigned_to"),
    ("incident", "service"),
    ("notice", "article"),
    ("role_grant", "user"),
    ("user", "user_id"),
)
"""The fields by which drawing a shift looks rows up most often."""


@cache
def desk_company() -> Company:
    dice, company = Dice("desk"), office_company().with_tables(DESK_TABLES, next_id=FIRST_ID)
    staff = _organize(company.store, dice)
    company.store.start()
    for table, name in INDEXED:
        company.store.add_index(table, name)
    return replace(filled(company, dice, _contents(dice, staff)), staff=staff)


def _organize(store: Store, dice: Dice) -> dict[str, list[str]]:
    """Gives everyone a site and a manager in their department. Returns its active people, leads first."""
    staff: dict[str, list[str]] = {name: [] for name in DEPARTMENTS}

    def mend(record: Record, **values: object) -> None:
        store.update(*record.table_and_id, values | {"updated": record["updated"]}, by=record["updated_by"])

    for user in dice.shuffled(store.select("user")):
        department = user["department"] or dice.pick(DEPARTMENTS)
        people, title = staff[department], dice.pick(JOB_TITLES[department])
        is_lead = len(people) < LEADS_PER_DEPARTMENT
        if is_lead:
            manager = people[0] if people else None
            title = f"Manager, {department}" if people else f"Head of {department}"
            mend(user, active=True, locked_out=False, employment_type="Full-time", weekly_hours=40)
        else:
            manager = dice.pick(people[1:LEADS_PER_DEPARTMENT])
        location = user["location"] or dice.pick(list(LOCATIONS))
        mend(user, department=department, job_title=title, location=location, manager=manager)
        if is_lead or user["active"]:
            people.append(user.name)
    for group in store.select("group"):
        mend(group, lead=dice.pick(staff["IT"]))
    for service in store.select("service"):
        mend(service, owner=dice.pick(staff["IT"]), support_group=dice.pick(GROUPS))
    return staff


def _contents(dice: Dice, staff: dict[str, list[str]]) -> Iterator[tuple[str, Sequence[Values]]]:
    leads = [name for people in staff.values() for name in people[:LEADS_PER_DEPARTMENT]]
    yield (
        "role",
        [
            {"name": name, "description": about, "sensitive": sensitive, "owner": dice.pick(leads)}
            for name, (about, sensitive) in words.ROLES.items()
        ],
    )
    yield "role_grant", [{}] * 900
    yield "contract", [{}] * 90
    yield (
        "fund",
        [
            {"name": f"{name} {purpose} fund", "department": name, "owner": people[0]}
            for name, people in staff.items()
            for purpose in ("general", "events")
        ],
    )
    delegations = []
    for _ in range(120):
        # All of them ended long ago, so that they bear on no approval of a shift.
        starts, (lead, deputy) = dice.day(TODAY, -240, -60), dice.sample(leads, 2)
        ends = starts + timedelta(days=dice.between(3, 20))
        delegations.append({"delegator": lead, "delegate": deputy, "starts": starts, "ends": ends})
    yield "delegation", delegations
    yield "desk_ticket", [_closed_ticket(dice, staff["IT"]) for _ in range(300)]
    changes = office_company().names["change"]
    yield "approval", [_approval(dice, change, leads) for change in dice.sample(changes, 250)]


def _closed_ticket(dice: Dice, agents: Sequence[str]) -> Values:
    subject, opened = dice.pick(list(words.CLOSED_TICKETS)), dice.moment(TODAY, -200, -8)
    return {
        "subject": subject,
        "description": words.CLOSED_TICKETS[subject],
        "state": "Closed",
        "waiting_for": None,
        "resolution": "Fulfilled",
        "assigned_to": dice.pick(agents),
        "opened": opened,
        "created": opened,
        "updated": opened + timedelta(days=dice.between(0, 5)),
    }


def _approval(dice: Dice, subject: str, leads: Sequence[str]) -> Values:
    state, asked = dice.pick(("Approved", "Approved", "Rejected", "Requested")), dice.moment(TODAY, -200, -8)
    decided = None if state == "Requested" else dice.day(asked.date(), 0, 4)
    given = {"approver": dice.pick(leads), "state": state, "decided": decided}
    return given | {"approval_for": subject, "created": asked, "updated": asked}
