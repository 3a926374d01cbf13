"""The everyday entries of activity streams. None of them decides anything."""

import hashlib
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


def chatter_count(record: Record, amount: Chatter) -> int:
    most = min(amount.most, len(_texts(record)), 2 * max(0, _age(record) - 1))
    digest = hashlib.sha256(f"{amount.seed}/{record.table.name}/{record.id}".encode()).digest()
    return int.from_bytes(digest[:4], "little") % (most + 1)


def chatter(record: Record, amount: Chatter, staff: Staff) -> list[Entry]:
    dice = Dice("chatter", amount.seed, record.table.name, record.id)
    count, age, entries = chatter_count(record, amount), _age(record), []
    fields = [
        each
        for each in record.table.fields
        if each.kind is Kind.CHOICE and each.editable and record[each.name]
    ]
    if count and fields:
        field = dice.pick(fields)
        change = f"{field.label}: (empty) → {record[field.name]}"
        entries.append(Entry(record["created"], record["created_by"], "", "Field change", change))
    for text in dice.sample(_texts(record), count - len(entries)):
        author, department = _author(record, dice, staff)
        time = dice.moment(TODAY, 1 - age, -1).isoformat(" ", "minutes")
        entries.append(Entry(time, author, department, dice.phrase("Comment", "Work note"), text))
    return entries


def _texts(record: Record) -> Sequence[str]:
    return (*CHATTER.get(record.table.name, ()), *SMALL_TALK)


def _age(record: Record) -> int:
    """The number of days for which the record can have been talked about."""
    began = record[BEGINNINGS.get(record.table.name, "created")] or record["created"]
    return min((TODAY - date.fromisoformat(began[:10])).days, 120)


def _author(record: Record, dice: Dice, staff: Staff) -> tuple[str, str]:
    """An author and their department. Half the time their word would count, so the author gives nothing away."""
    speaker = record.get("issued_by") or record.get("decided_by") or record.get("approver")
    department = dice.pick(list(staff))
    if dice.chance(0.5):
        if speaker:
            return speaker, next((name for name, people in staff.items() if speaker in people), "")
        department = STEWARDS.get(record.table.name, department)
    return dice.pick(staff[department]), department
