"""The everyday entries of activity streams. None of them decides anything."""

from collections.abc import Mapping, Sequence
from datetime import date

from workarena_pp.common.dice import Dice
from workarena_pp.portal.background.desk_words import CHATTER, SMALL_TALK, STEWARDS
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.entries import Chatter, Entry
from workarena_pp.portal.schema import Kind, Record

Staff = Mapping[str, Sequence[str]]
"""People's names, by department."""
BEGINNINGS = {"desk_ticket": "opened", "email": "time", "approval": "decided"}


def chatter(record: Record, amount: Chatter, staff: Staff) -> list[Entry]:
    table, dice = record.table, Dice("chatter", amount.seed, record.table.name, record.id)
    began = date.fromisoformat(str(record[BEGINNINGS.get(table.name, "created")] or record["created"])[:10])
    age = min((TODAY - began).days, 120)
    texts = [*CHATTER.get(table.name, ()), *SMALL_TALK]
    entries = []
    for text in dice.sample(texts, dice.between(0, min(amount.most, len(texts), 2 * max(0, age - 1)))):
        author, department = _author(record, dice, staff)
        time = dice.moment(TODAY, 1 - age, -1).isoformat(" ", "minutes")
        entries.append(Entry(time, author, department, dice.phrase("Comment", "Work note"), text))
    shown = [
        each for each in table.fields if each.kind is Kind.CHOICE and each.editable and record[each.name]
    ]
    if amount.most and shown:
        field = dice.pick(shown)
        change = f"{field.label}: (empty) → {record[field.name]}"
        entries.append(Entry(record["created"], record["created_by"], "", "Field change", change))
    return entries


def _author(record: Record, dice: Dice, staff: Staff) -> tuple[str, str]:
    """Half of the time someone whose word would count, so that the author alone gives nothing away."""
    speaker = record.get("issued_by") or record.get("decided_by") or record.get("approver")
    department = dice.pick(list(staff))
    if dice.chance(0.5):
        if speaker:
            return speaker, next((name for name, people in staff.items() if speaker in people), "")
        department = STEWARDS.get(record.table.name, department)
    return dice.pick(staff[department]), department
