"""Reads what requesters, colleagues and the desk lead write on a ticket, from its words alone."""

import re

from workarena_pp.portal.tables import TABLES

from .pages import Rec, Unclear, in_field, one, plain

VALUES = {"date": r"\d{4}-\d\d-\d\d", "money": r"\$[\d,]+(?:\.\d\d)?", "integer": r"\d+"}
STATEMENTS = (
    "{noun} is (?:now )?{value}",
    r"for {noun}\. That should be {value}",
    "go by {value} as {noun}",
)
CARRY_ON = r"carry on|stays as it is|Nothing is decided|don't drop it|\. It is not\."
LOOKING_INTO = (
    r"tidying up (?P<record>.+)\. Its (?P<label>.+) may have to",
    r"the (?P<label>[A-Z\"].*) of (?P<record>.+?), (?:and|which)",
)


def stated(text, noun, kind):
    """The value that the text settles on for the fact, or None."""
    if noun not in text or re.search(CARRY_ON, text):
        return None
    patterns = (each.format(noun=re.escape(noun), value=f"({VALUES[kind.value]})") for each in STATEMENTS)
    found = {match[1] for each in patterns if (match := re.search(each, text))}
    return plain(kind, one(found, f"value for {noun} in {text!r}"))


def is_withdrawal(text):
    is_about_one = re.search("no longer needed|cancel this ticket|request is withdrawn", text)
    return bool(is_about_one) and not re.search(CARRY_ON, text)


def is_change_of_mind(text, nouns):
    """Whether it speaks of one, made or not."""
    return is_withdrawal(text) or bool(re.search(CARRY_ON, text)) or any(each in text for each in nouns)


def may_take_over(text):
    return bool(re.search("may take it over|pick this ticket up|may come to me", text))


def looked_into(text, pages):
    """The record and the field that a colleague says they may change, or None."""
    if not (found := next(filter(None, (re.search(each, text) for each in LOOKING_INTO)), None)):
        return None
    label, name = found["label"].strip('"'), found["record"]
    cells = (
        (Rec(table.name, name), field.name)
        for table in pages.portal.site.tables.values()
        for field in table.fields
        if field.label == label and pages.store.named(table.name, name)
    )
    return one(cells, f"record called {name} with a field {label}")


def errand(text, pages):
    """The record that the text asks to have changed, and the values."""
    if found := re.search(r'close (TKT\d+), with the Resolution "(.+?)"', text):
        return Rec("desk_ticket", found[1]), {"state": "Closed", "resolution": found[2]}
    if found := re.search(r'set the State of role grant (\w+) to "(.+?)"', text):
        return Rec("role_grant", found[1]), {"state": found[2]}
    if found := re.search(r"mark (.+) as (\w+) on their user record", text):
        return _on_user(pages, found[1], found[2], "Yes")
    if found := re.search(r'set "(.+)" to (\w+) on the user record of ([^.]+)\.', text):
        return _on_user(pages, found[3], found[1], found[2])
    raise Unclear(f"There is no telling what the desk lead asks for: {text}")


def _on_user(pages, name, label, value):
    login = re.escape(name.lower().replace(" ", "."))
    rows = (row for namesakes in pages.rows("user").values() for row in namesakes)
    called_so = (row for row in rows if row["name"] == name or re.fullmatch(rf"{login}\d*", row["user_id"]))
    field = one((each.name for each in TABLES["user"].fields if each.label == label), label)
    person = Rec("user", one((row["name"] for row in called_so), f"person who is or was called {name}"))
    return person, {field: in_field("user", field, value)}
