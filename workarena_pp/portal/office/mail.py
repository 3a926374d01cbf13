"""Sending, answering, forwarding and deleting mail."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from workarena_pp.portal.files.attachments import attaching
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.office.finder import ORDER
from workarena_pp.portal.operations import Refused
from workarena_pp.portal.query import Query, where
from workarena_pp.portal.schema import MAX_LINE_LENGTH, InvalidValue, Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord, Store
from workarena_pp.portal.tables.office import MESSAGE
from workarena_pp.portal.tables.organization import EMAIL

MAX_RECIPIENTS = 20
PREFIXES = {"Reply": "Re: ", "Forward": "Fwd: "}


def topic_of(subject: str) -> str:
    return re.sub(r"^((re|fwd?): *)+", "", subject, flags=re.IGNORECASE)


def subject_for(kind: str, original: Record) -> str:
    return (PREFIXES[kind] + topic_of(original["subject"]))[:MAX_LINE_LENGTH]


def names_by_address(store: Store) -> dict[str, str]:
    return {str(address): str(name) for address, name in store.cells("colleague", ("email", "name"))}


def directory(portal: Portal) -> dict[str, str]:
    """The name at each address that mail can be sent to by name. At the desk that includes every user."""
    users = portal.store.cells("user", ("email", "name")) if portal.site.has_desk else []
    return names_by_address(portal.store) | {str(address): str(name) for address, name in users if address}


def completions(portal: Portal, to: str, limit: int) -> list[str]:
    """`to` with its last recipient completed to a full name, and a namesake's address after it."""
    *earlier, last = (" ".join(each.split()) for each in re.split("[,;]", to))
    typed, names = last.lower(), directory(portal)
    bearers = Counter(names.values())
    found = sorted(
        (typed not in (name.lower(), address), f"{name} <{address}>" if bearers[name] > 1 else name)
        for address, name in names.items()
        if typed in name.lower() or address.startswith(typed)
    )
    return [", ".join([*filter(None, earlier), name]) for _, name in found[:limit]]


def thread_of(store: Store, message: Record) -> list[Record]:
    """The messages exchanged with one person on one subject, newest first."""
    query = Query(where(correspondent=message["correspondent"]).conditions, sort=ORDER["email"])
    topic = topic_of(message["subject"]).casefold()
    return [each for each in store.select("email", query) if topic_of(each["subject"]).casefold() == topic]


def forwarded_in(store: Store, message: Record) -> Record | None:
    """The message that this one passes on, if it is a forward and that one still exists."""
    return store.get_named("email", message["original"]) if message["kind"] == "Forward" else None


def send(portal: Portal, to: str, subject: str, body: str, file: File | None = None) -> list[Record]:
    """Sends a copy to each address or colleague's full name in `to`, which has commas between them."""
    return _deliver(portal, to, {"subject": subject, "body": body, **attaching(file)})


def reply(portal: Portal, original: Record, body: str, file: File | None = None) -> list[Record]:
    if not body.strip():
        raise InvalidRecord({"body": "A reply needs a text."})
    values = {"kind": "Reply", "original": original, "subject": subject_for("Reply", original), "body": body}
    return _deliver(portal, original["correspondent"], values | attaching(file))


def forward(
    portal: Portal, original: Record, to: str, note: str = "", file: File | None = None
) -> list[Record]:
    # Passing a forwarded copy on delivers the same message.
    original = forwarded_in(portal.store, original) or original
    subject = subject_for("Forward", original)
    values = {"kind": "Forward", "original": original, "subject": subject, "body": note}
    return _deliver(portal, to, values | attaching(file))


def delete(portal: Portal, messages: Sequence[Record]) -> None:
    # Otherwise a mail to the wrong person could be made to look as if it had never left.
    if any(message["folder"] != "Inbox" for message in messages):
        raise Refused("Sent mail is kept and cannot be deleted. Nothing was deleted.")
    for message in messages:
        portal.store.delete("email", message.id)


def _deliver(portal: Portal, to: str, values: Mapping[str, object]) -> list[Record]:
    addresses = _addresses(portal, to)
    return [
        portal.store.insert("email", {**values, "correspondent": address}, by=portal.user_name)
        for address in addresses
    ]


def _addresses(portal: Portal, to: str) -> list[str]:
    """The recipients' addresses, all checked before any copy is sent."""
    store, names = portal.store, directory(portal)
    addresses = []
    for part in filter(None, (" ".join(each.split()) for each in re.split("[,;]", to))):
        bracketed = re.fullmatch(r"[^<>]*<([^<>]+)>", part)
        named = [address for address, name in names.items() if name.lower() == part.lower()]
        if len(named) > 1:
            raise InvalidRecord({"to": f'More than one person is named "{part}". Give the address.'})
        address = (bracketed[1] if bracketed else named[0] if named else part).lower()
        try:
            MESSAGE["correspondent"].parse(address)
        except InvalidValue as invalid:
            raise InvalidRecord({"to": str(invalid)}) from None
        if not re.fullmatch(EMAIL, address):
            raise InvalidRecord({"to": f'"{part}" is neither an address nor a full name in the directory.'})
        if address.endswith("@norvale.example") and not any(
            store.count(table, where(email=address)) for table in ("colleague", "user", "group")
        ):
            raise InvalidRecord({"to": f'Nobody at Norvale has the address "{address}".'})
        addresses.append(address)
    if not 0 < len(addresses) <= MAX_RECIPIENTS:
        raise InvalidRecord({"to": f"A message needs between 1 and {MAX_RECIPIENTS} recipients."})
    return list(dict.fromkeys(addresses))
