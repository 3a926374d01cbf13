"""Draws one plausible row of a table. Background and task rows come from here alike, so none stands out."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any

from workarena_pp.common.dice import Dice
from workarena_pp.portal import catalog
from workarena_pp.portal.background import desk_words, words
from workarena_pp.portal.background.office_rows import OFFICE_DETAILS, phone
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.schema import Kind, Table, Values

Names = Callable[[str], Sequence[str]]
"""The names of a table's records."""
HISTORY_DAYS = 250


def draw_row(table: Table, dice: Dice, names: Names, given: Mapping[str, Any]) -> Values:
    """`given`, with the other fields drawn to go with it."""
    row = dict(given)
    for field in table.fields:
        if field.name in row or field.automatic or field.action:
            continue
        if field.depends_on:
            row[field.name] = dice.pick(field.choices_by_parent.get(row[field.depends_on], (None,)))
        elif field.kind is Kind.CHOICE:
            row[field.name] = dice.pick(field.choices)
        elif field.kind is Kind.BOOLEAN:
            row[field.name] = dice.chance(0.85 if field.default else 0.25)
        elif field.target and names(field.target):
            row[field.name] = dice.maybe(
                names(field.target), 1 if field.mandatory or field.read_only else 0.85
            )
    created = dice.moment(TODAY, -HISTORY_DAYS, -1)
    row = {
        "created": created,
        "updated": created + timedelta(days=dice.between(0, (TODAY - created.date()).days - 1)),
        "created_by": dice.pick(names("user")) if names("user") else "System",
        "updated_by": dice.pick(names("user")) if names("user") else "System",
    } | row
    describe = DETAILS.get(table.name) or OFFICE_DETAILS.get(table.name)
    details = describe(dice, row) if describe else {}
    return row | details | dict(given)


def _symptom(dice: Dice, row: Values) -> str:
    symptoms = words.SYMPTOMS[row["subcategory"] or "Status request"]
    return dice.pick(symptoms).format(service=row["service"] or "Intranet")


def _user(dice: Dice, row: Values) -> Values:
    login = f"{row['first_name']}.{row['last_name']}".lower()
    return {
        "user_id": login,
        "email": f"{login}@norvale.example",
        "job_title": dice.pick(words.JOB_TITLES.get(row["department"], ("Consultant",))),
        "employee_number": dice.code("E#####"),
        "start_date": dice.day(TODAY, -3000, -HISTORY_DAYS),
        "weekly_hours": dice.pick((20, 24, 32) if row["employment_type"] == "Part-time" else (36, 38, 40)),
        "business_phone": phone(dice),
        "mobile_phone": phone(dice) if dice.chance(0.6) else None,
        "desk": None if row["work_arrangement"] == "Remote" else dice.code("?-###"),
        "locked_out": dice.chance(0.06),
    }


def _incident(dice: Dice, row: Values) -> Values:
    symptom = _symptom(dice, row)
    vendor = row["vendor"] if dice.chance(0.3) else None
    resolution = {"resolution_notes": dice.pick(words.FIXES)}
    unresolved = {"resolution_code": None, "resolved_by": None}
    return {
        "short_description": symptom,
        "description": f"{symptom}. {dice.pick(words.CIRCUMSTANCES)}.",
        "due_date": dice.day(row["created"].date(), 2, 30),
        "users_affected": dice.between(1, 120 if row["impact"] == "1 - High" else 12),
        "work_notes": dice.maybe(words.WORK_NOTES),
        "problem": row["problem"] if dice.chance(0.2) else None,
        "caused_by_change": row["caused_by_change"] if dice.chance(0.15) else None,
        "vendor": vendor,
        "vendor_case": vendor and dice.code("CS-######"),
        **(resolution if row["state"] in ("Resolved", "Closed") else unresolved),
    }


def _problem(dice: Dice, row: Values) -> Values:
    return {
        "problem_statement": f"{_symptom(dice, row)} in {dice.pick(tuple(words.LOCATIONS))}",
        "description": f"Reported {dice.between(3, 19)} times this quarter. {dice.pick(words.CIRCUMSTANCES)}.",
        "review_date": dice.day(TODAY, -30, 90),
        "work_notes": dice.maybe(words.WORK_NOTES),
        "workaround": dice.maybe(words.FIXES),
    }


def _change(dice: Dice, row: Values) -> Values:
    work = dice.pick(words.CHANGE_WORK[row["category"] or "Application"]).format(
        service=row["service"] or "Intranet"
    )
    closed = row["state"] == "Closed"
    start = dice.moment(TODAY, -120, -4) if closed else dice.moment(TODAY, 1, 120)
    scheduled = row["state"] != "New"
    return {
        "short_description": work,
        "description": f"{work} during an agreed window.",
        "justification": dice.pick(words.JUSTIFICATIONS),
        "backout_plan": dice.maybe(words.BACKOUT_PLANS),
        "test_plan": dice.maybe(words.TEST_PLANS),
        "planned_start": start if scheduled else None,
        "planned_end": start + timedelta(hours=dice.between(1, 48)) if scheduled else None,
        "review_date": dice.day(start.date(), 3, 20),
        "estimated_cost": dice.between(200, 20_000, 50),
        "close_code": row["close_code"] if closed else None,
        "close_notes": "Completed and confirmed with the service owner" if closed else None,
    }


def _ticket(dice: Dice, row: Values) -> Values:
    subject = dice.pick(words.TICKET_SUBJECTS)
    return {"subject": subject, "description": f"{subject}, please. Any day this month is fine."}


def _purchase(dice: Dice, row: Values) -> Values:
    return {
        "assigned_to": row["assigned_to"] if row["state"] in ("In use", "In repair", "On order") else None,
        "purchase_order": dice.code("PO-######"),
        "invoice_number": dice.code("INV-#####") if dice.chance(0.8) else None,
        "purchased": dice.day(TODAY, -1400, -HISTORY_DAYS),
        "comments": dice.maybe(words.ASSET_COMMENTS, 0.3),
    }


def _asset(dice: Dice, row: Values) -> Values:
    return _purchase(dice, row) | {
        "asset_tag": dice.code("A?-######"),
        "display_name": dice.pick(words.ASSETS[row["asset_class"] or "Furniture"]),
        "quantity": dice.pick((1, 1, 1, 2, 5, 10)),
        "cost": dice.between(150, 30_000 if row["asset_class"] == "Vehicle" else 6000, 10),
        "last_audited": dice.day(TODAY, -HISTORY_DAYS, -1) if dice.chance(0.8) else None,
    }


PRICES = {name: price for items in words.CATALOG.values() for name, _, price in items}
DEVICES = {
    "Laptop": catalog.LAPTOPS,
    "Tablet": ("Slate Mini Tablet", "Slate Pro Tablet"),
    "Watch": ("Pulse Watch",),
    "Phone": tuple(name for name, _, _ in words.CATALOG["Phones"]),
    "Peripheral": tuple(name for name, _, _ in words.CATALOG["Peripherals"]),
}


def _hardware(dice: Dice, row: Values) -> Values:
    model = dice.pick(DEVICES[row["device_type"] or "Laptop"])
    return _purchase(dice, row) | {
        "asset_tag": dice.code("H?-######"),
        "serial_number": dice.code("??##-####-?#"),
        "model": model,
        "cost": max(PRICES[model], 40) + dice.between(0, 200, 5),
        "warranty_end": dice.day(TODAY, -365, 730),
        "host_name": dice.code("nv-??###").lower(),
    }


def _catalog_item(dice: Dice, row: Values) -> Values:
    return {
        "sku": dice.code("??-####"),
        "delivery_days": dice.between(1, 10),
        "published": dice.day(TODAY, -900, -260),
    }


def _request(dice: Dice, row: Values) -> Values:
    options = (option.field for option in catalog.options_of(row["item"]))
    chosen = {
        each.name: dice.pick(each.choices) if each.choices else dice.chance(0.5)
        for each in options
        if each.kind is not Kind.TEXT
    }
    return {
        "quantity": dice.pick((1, 1, 1, 2, 3, 5)),
        "needed_by": dice.day(row["created"].date(), 5, 30) if dice.chance(0.5) else None,
        "order_reference": dice.code("OR-####") if dice.chance(0.4) else None,
        "options": catalog.options_text(row["item"], chosen),
    }


def _stock(dice: Dice, row: Values) -> Values:
    return {
        "item": dice.pick(DEVICES["Peripheral"]),
        "stockroom": f"{dice.pick(tuple(words.LOCATIONS))} stockroom",
        "quantity": dice.between(0, 40),
        "counted": dice.day(TODAY, -30, -1),
    }


def _expense(dice: Dice, row: Values) -> Values:
    return {
        "short_description": dice.pick(words.EXPENSES[row["category"] or "Equipment"]),
        "amount": dice.between(2000, 900_000) / 100,
        "date": row["created"].date(),
        "linked_change": row["linked_change"] if dice.chance(0.2) else None,
    }


def _role_grant(dice: Dice, row: Values) -> Values:
    return {
        "role": dice.pick(list(desk_words.ROLES)[3:]),
        "state": dice.pick(("Active",) * 6 + ("Suspended", "Revoked")),
        "expires": dice.day(TODAY, 20, 400),
        "last_used": dice.day(TODAY, -150, -1),
    }


def _contract(dice: Dice, row: Values) -> Values:
    seats = dice.between(20, 200, 5)
    return {
        "short_description": dice.pick(desk_words.CONTRACTS),
        "ends": dice.day(TODAY, -200, -1) if row["state"] == "Ended" else dice.day(TODAY, 20, 500),
        "annual_cost": dice.between(2000, 60_000, 100),
        "seats": seats,
        "seats_in_use": dice.between(seats // 3, seats),
    }


DETAILS: dict[str, Callable[[Dice, Values], Values]] = {
    "user": _user,
    "incident": _incident,
    "problem": _problem,
    "change": _change,
    "ticket": _ticket,
    "asset": _asset,
    "hardware": _hardware,
    "catalog_item": _catalog_item,
    "request": _request,
    "stock": _stock,
    "expense": _expense,
    "role_grant": _role_grant,
    "contract": _contract,
    "fund": lambda dice, row: {"available": dice.between(1000, 20_000, 50)},
    "vendor": lambda dice, row: {"phone": phone(dice), "contract_end": dice.day(TODAY, 30, 900)},
}
