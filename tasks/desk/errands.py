"""Small favors that an entry on a ticket can ask for. Each adds the record that it is about."""

from collections.abc import Callable
from typing import Any

from workarena_pp.portal.background import desk_words
from workarena_pp.portal.tables.desk import ALREADY_DONE
from workarena_pp.tasks.desk.casting import OPENING_DAYS
from workarena_pp.tasks.runbooks.meanings import Errand
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.world import World

Staged = tuple[Errand, str, dict[Ref, int]]
"""The errand, its words, and the id of its record."""


def _add(world: World, table: str, **values: Any) -> tuple[Ref, dict[Ref, int]]:
    id, name = world.put_earlier(table, **values)
    return Ref(table, name), {Ref(table, name): id}


def _add_person(world: World, **values: Any) -> tuple[Ref, dict[Ref, int]]:
    department = world.dice.pick(list(world.staff))
    return _add(
        world, "user", department=department, manager=world.lead_of(department), active=True, **values
    )


def _close_another_ticket(world: World) -> Staged:
    dice = world.dice
    subject = dice.pick(list(desk_words.CLOSED_TICKETS))
    opened = dice.moment(dice.pick(OPENING_DAYS), 0, 0)
    ticket, cast = _add(
        world,
        "desk_ticket",
        state="In progress",
        waiting_for=None,
        resolution=None,
        assigned_to=world.member_of("IT"),
        subject=subject,
        description=desk_words.CLOSED_TICKETS[subject],
        opened=opened,
        created=opened,
    )
    words = f'also close {ticket}, with the Resolution "{ALREADY_DONE}"'
    return Errand(ticket, {"resolution": ALREADY_DONE, "state": "Closed"}), words, cast


def _unlock(world: World) -> Staged:
    person, cast = _add_person(world, locked_out=True)
    words = f'also set "Locked out" to No on the user record of {person}'
    return Errand(person, {"locked_out": False}), words, cast


def _make_vip(world: World) -> Staged:
    person, cast = _add_person(world, vip=False)
    return Errand(person, {"vip": True}), f"also mark {person} as VIP on their user record", cast


def _restore_grant(world: World) -> Staged:
    person, holder = _add_person(world)
    role = world.dice.pick([name for name, (_, is_sensitive) in desk_words.ROLES.items() if not is_sensitive])
    grant, cast = _add(world, "role_grant", user=person, role=role, state="Suspended")
    words = f'also set the State of role grant {grant} to "Active"'
    return Errand(grant, {"state": "Active"}), words, cast | holder


ERRANDS: tuple[Callable[[World], Staged], ...] = (_close_another_ticket, _unlock, _make_vip, _restore_grant)
