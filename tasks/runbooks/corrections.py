"""Fields that can be out of date, and the activity entries that correct them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from workarena_pp.portal.background import office_words, words
from workarena_pp.portal.background.desk_words import STEWARDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.runbooks.meanings import Correction, Pointer
from workarena_pp.tasks.runbooks.part import Ref

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.scene import Scene

WORDINGS: dict[tuple[str, str], tuple[str, ...]] = {
    ("user", "manager"): ("Reports to {}.", "The reporting line is to {}.", "{} is the line manager."),
    ("user", "location"): ("Is based in {}.", "Their site is {}.", "Works out of {}, on a permanent basis."),
    ("user", "employment_type"): ("The signed terms of employment are: {}.", "Is on our books as: {}."),
    ("hardware", "assigned_to"): (
        "This one is with {}, for keeps.",
        "{} has taken it over.",
        "Its user is {}.",
    ),
    ("hardware", "encrypted"): (
        "Is the disk encrypted? Checked at the bench: {}.",
        "Encryption active, per scan: {}.",
    ),
    ("hardware", "condition"): ("Inspected and graded: {}.", "On examination its state of wear is: {}."),
    ("service", "owner"): ("{} is accountable for this service.", "Ownership lies with {}."),
    ("service", "support_group"): ("Supported by {}.", "{} looks after this service."),
    ("service", "criticality"): ("The continuity review rates it: {}.", "Its importance is classed as: {}."),
    ("incident", "service"): ("Traced: the fault is in {}.", "The affected system is in fact {}."),
    ("change", "risk"): ("The risk assessment came out as: {}.", "Risk is rated {} after review."),
    ("expense", "category"): ("Going by the receipt, this counts as {}.", "To be treated as {}."),
    ("expense", "submitted_by"): ("This is the claim of {}, whoever keyed it in.", "The claimant is {}."),
    ("contract", "owner"): ("{} is responsible for this agreement.", "The agreement is held by {}."),
    ("contract", "seats_in_use"): ("The usage audit counts {} seats taken.", "{} seats are really in use."),
    ("customer", "owner"): ("{} looks after this account.", "The account is with {}."),
    ("stock", "quantity"): ("Recounted the shelf: {} there.", "The true count is {}."),
    ("vendor", "rating"): ("The supplier review puts them at: {}.", "Their standing with us is: {}."),
    ("role_grant", "last_used"): ("The sign-in logs show its last use on {}.", "Was last exercised on {}."),
}
OPENINGS = (
    "",
    "",
    "For the file. ",
    "Following up on last week. ",
    "Checked this morning. ",
    "As discussed. ",
)
POINTERS = (
    "{} belongs here now; the note is on that record.",
    "See the activity of {}, which has moved here.",
    "Tidying up loose ends: {} should be counted here too, as noted there.",
)


def stage(scene: "Scene", ref: Ref, name: str, *, is_trap: bool) -> None:
    """Makes the field stale and corrects it in an entry (a trap), or adds an entry that does not count (a twin)."""
    true = scene.reader.cell(ref, name)
    if true is None:
        return
    other = other_value(scene, ref.table, name, true)
    if is_trap:
        scene.misfile(ref, name, other)
        correct(scene, ref, name, true)
    else:
        mislead(scene, ref, name, other)


def correct(scene: "Scene", ref: Ref, name: str, value: Any) -> None:
    """Adds an entry that gives the field's true value, by the department that keeps the table."""
    starts = scene.dice.maybe([scene.dice.day(TODAY, -3, 0)], 0.3)
    _say(scene, ref, scene.steward_of(ref.table), Correction(name, value, starts), days_ago=(4, 40))


def mislead(scene: "Scene", ref: Ref, name: str, value: Any) -> None:
    """Adds a correction that does not count, as it is by the wrong department or not yet in effect."""
    if TABLES[ref.table][name].target and scene.dice.chance(0.4):
        author, starts = scene.steward_of(ref.table), scene.dice.day(TODAY, 1, 20)
    else:
        others = [each for each in words.DEPARTMENTS if each != STEWARDS[ref.table]]
        author, starts = scene.someone(scene.dice.pick(others)), None
    _say(scene, ref, author, Correction(name, value, starts), days_ago=(4, 40))


def point(scene: "Scene", owner: Ref, member: Ref) -> None:
    """Adds an entry to `owner` which says that `member` now belongs to it."""
    text = scene.dice.pick(POINTERS).format(member)
    scene.note(owner, scene.steward_of(member.table), text, Pointer(*member), days_ago=(1, 3))


def other_value(scene: "Scene", table: str, name: str, value: Any) -> Any:
    field, dice = TABLES[table][name], scene.dice
    if field.kind is Kind.BOOLEAN:
        return not value
    if field.kind is Kind.INTEGER:
        return max(0, value + dice.pick((-1, 1)) * dice.between(2, 4 + value // 2)) if value else 6
    if field.kind is Kind.DATE:
        return min(TODAY - timedelta(days=45), value + timedelta(days=dice.pick((-90, -60, 60, 90))))
    if field.target == "user":
        options: Sequence[str] = [scene.someone(is_lead=name != "assigned_to").name for _ in range(4)]
    elif field.target == "colleague":
        options = office_words.COLLEAGUES["Sales"]
    else:
        options = scene.world.names(field.target) if field.target else field.choices
    return dice.pick([each for each in options if each != str(value)])


def _say(scene: "Scene", ref: Ref, author: Ref, said: Correction, *, days_ago: tuple[int, int]) -> None:
    field = TABLES[ref.table][said.field]
    sentence = scene.dice.pick(WORDINGS[ref.table, said.field]).format(field.show(said.value))
    since = f"With effect from {said.starts}: " if said.starts and field.target else ""
    meaning = Correction(
        said.field, str(said.value) if field.target else said.value, said.starts if since else None
    )
    scene.note(ref, author, scene.dice.pick(OPENINGS) + since + sentence, meaning, days_ago=days_ago)
