"""Staging one job: its tickets, their people and the records that their runbook is about."""

from contextlib import suppress
from typing import Any

from workarena_pp.portal.background.office_rows import working_days
from workarena_pp.tasks.desk.handling import procedure_for
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.scopes import sites_of
from workarena_pp.tasks.desk.theme import Theme
from workarena_pp.tasks.desk.voices import written
from workarena_pp.tasks.desk.waivers import stage_waiver
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import Handbook, Procedure
from workarena_pp.tasks.runbooks.meanings import Request
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.parts.allocating import Allocate
from workarena_pp.tasks.runbooks.reader import Memory
from workarena_pp.tasks.runbooks.scene import Scene, Staging
from workarena_pp.tasks.runbooks.sources import StoreSources
from workarena_pp.tasks.runbooks.work import Case, Declined
from workarena_pp.tasks.world import World

RIVALS = (3, 4)
OPENING_DAYS = working_days(-7, -3)
GREETINGS = ("", "", "Hi, ", "Hello desk. ", "Hello, ", "Sorry to bother you. ")
SIGN_OFFS = ("", "", " Thanks.", " Many thanks!", " Let me know if you need more.", " Much obliged.")


def stage_job(
    world: World, book: Handbook, theme: Theme, procedure: Procedure, staging: Staging, archive: Memory
) -> StagedJob:
    """Adds one job's rows. `archive` holds what has been read of the tables that staging never changes."""
    dice, memory = world.dice, Memory(**archive)
    competes = any(isinstance(action, Allocate) for action in procedure.runbook.actions)
    cases = [_open_ticket(world, theme) for _ in range(dice.between(*RIVALS) if competes else 1)]
    scenes = [Scene(world, book, case, staging, cases, memory) for case in cases]
    cast = {case.ticket: world.store.named(*case.ticket)[0] for case in cases}
    shared = dict(staging.shared)
    for scene in scenes:
        scene.cast, scene.shared = cast, shared
        if staging.returning:
            _bring_back(scene, staging.returning)
        else:
            _add_people(scene, theme, dice.pick(sites_of(procedure)))
        scene.case.request.facts.update(theme.stage(scene))
    for scene in scenes:
        scene.reader.forget(*{ref.table for ref in cast})
        if procedure_for(scene) is not procedure:
            raise Redraw("The person has moved to another region.")
        if scene.tempts("exception") and not staging.returning:
            stage_waiver(scene, procedure)
        with suppress(Declined):
            scene.run(procedure.runbook.actions)
    for scene in scenes:
        _describe(scene, theme)
    world.store.start()
    return StagedJob(StoreSources(world.portal), book, cases, cast, Memory(**archive))


def _open_ticket(world: World, theme: Theme) -> Case:
    opened = world.dice.moment(world.dice.pick(OPENING_DAYS), 0, 0)
    _, number = world.put(
        "desk_ticket",
        state="New",
        waiting_for=None,
        resolution=None,
        assigned_to=world.agent,
        subject=world.dice.pick(theme.subjects),
        opened=opened,
        created=opened,
        updated=opened,
    )
    return Case(Ref("desk_ticket", number), Request(theme.name))


def _add_people(scene: Scene, theme: Theme, site: str) -> None:
    """Adds the person concerned, and perhaps a namesake. A ticket about someone else comes from their manager."""
    dice, ticket = scene.dice, scene.case.ticket
    first, last = scene.world.new_name()
    names = [{"first_name": first, "last_name": last}]
    if theme.person and scene.tempts("set", 0.7):
        renamed = {"first_name": first, "last_name": scene.world.new_name()[1]}
        initialed = {"first_name": f"{first} {dice.code('?')}.", "last_name": last}
        names = dice.shuffled([*names, dice.pick((renamed, initialed))])
    logins = dice.shuffled([f"{first}.{last}{digit}".lower() for digit in ("", "2")[: len(names)]])
    departments = dice.sample(scene.world.staff, len(names))
    person, *_ = [
        scene.add_person(
            **name, user_id=login, email=f"{login}@norvale.example", department=department, location=site
        )
        for name, login, department in zip(names, logins, departments, strict=True)
    ]
    requester = scene.reader.cell(person, "manager") if theme.person else person
    scene.set(ticket, requested_by=requester, created_by=requester)
    if theme.person:
        scene.case.request.facts["person"] = f"{first} {last}", departments[0]


def _bring_back(scene: Scene, person: Ref) -> None:
    """Makes an earlier ticket's person the requester, and leaves their record as it is."""
    record = scene.reader.record(person)
    scene.cast[person] = record.id
    for name in record:
        scene.once(person, name)
    scene.set(scene.case.ticket, requested_by=person, created_by=person)


def _describe(scene: Scene, theme: Theme) -> None:
    dice, request = scene.dice, scene.case.request
    facts = {name: _as_written(scene, name, value) for name, value in request.facts.items()}
    body = " ".join([dice.pick(theme.requests).format_map(facts), *scene.remarks])
    greeting = dice.pick(GREETINGS).replace(", ", ",\n")
    text = f"{greeting}{body}{dice.pick(SIGN_OFFS)}"
    if scene.book.meanings.get(text, request) != request:
        raise Redraw("Another ticket reads the same.")
    scene.book.meanings[text] = request
    scene.misfile(scene.case.ticket, "description", text)


def _as_written(scene: Scene, name: str, value: Any) -> str:
    if name == "person":
        return scene.dice.phrase("{} from {}", "{} ({})", "{} in {}").format(*value)
    return written(value)
