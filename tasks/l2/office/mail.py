"""Mail requests: forward, reply, delete and compose."""

from functools import partial

from workarena_pp.portal.background.office_rows import address_of
from workarena_pp.portal.background.office_words import TOPICS
from workarena_pp.steps import Delete
from workarena_pp.steps.mail import forward, reply, send
from workarena_pp.steps.office import Search
from workarena_pp.tasks.l2.office.staging import (
    add_message,
    choice_among,
    clear,
    first,
    people,
    search,
    some_days,
)
from workarena_pp.tasks.l2.office.template import Domain, Request
from workarena_pp.tasks.l2.office.terms import VERBATIM, days_ago, last_days, reckoning
from workarena_pp.tasks.world import World

REPLIES = (
    "Thanks, I will read it this afternoon.",
    "That works for me, please go ahead.",
    "Could you send the figures as well?",
    "Let us talk about it on Monday.",
    "Noted, I have passed it on to the team.",
    "Please hold off until next week.",
)
ANNOUNCEMENTS = {
    "Desk move": "Your new desk is ready on the second floor.",
    "Parking permit": "The permit can be collected at reception.",
    "Expense deadline": "Please hand in your receipts by Friday.",
    "Visitor tomorrow": "A guest will be waiting for you at ten.",
    "Lab access": "Your badge now opens the test lab.",
    "Spare charger": "I left a charger in your locker.",
}
NEWEST = "is the newest of them"


def inbox(world: World, sender: str = "", subject: str = "") -> tuple[str, Search]:
    """Messages from a sender, on a subject or both: what a request calls them, and their search.

    A sent message that is newer than all of them is there to be mistaken for the latest.
    """
    dice = world.dice
    criteria = {"correspondent": first(sender), "words": subject}
    criteria = {name: value for name, value in criteria.items() if value}
    clear(world, "email", first_day=days_ago(30), **criteria)
    *days, sent = some_days(world, dice.between(3, 5), -30, -1)
    topics = dice.sample(TOPICS, len(days) + 1)
    for day, topic, other in zip([*days, sent], topics, people(world, len(topics)), strict=True):
        folder = "Sent" if day == sent else "Inbox"
        add_message(world, day, folder, correspondent=address_of(sender or other), subject=subject or topic)
    if sender and subject:
        add_message(
            world, sent, correspondent=address_of(sender), subject=next(t for t in topics if t != subject)
        )
    called = [f"from {first(sender)}" if sender else "", f'with the subject "{subject}"' if subject else ""]
    found = search(world.store, "email", folder="Inbox", **criteria)
    return " ".join(filter(None, called)), Search("email", found.criteria, found.records[: len(days)])


def _pile(world: World, sender: str, subject: str, most: int) -> tuple[int, Search, Search]:
    """A period in days, the sender's messages in it, and those just before it."""
    dice, days = world.dice, world.dice.between(6, 16)
    given = {"correspondent": address_of(sender)} | ({"subject": subject} if subject else {})
    criteria = {"folder": "Inbox", "correspondent": first(sender)} | ({"words": subject} if subject else {})
    clear(world, "email", first_day=days_ago(days), **criteria)
    for _ in range(dice.between(2, most)):
        add_message(world, some_days(world, 1, -days, -1)[0], **given)
    add_message(world, days_ago(days + 1), **given)
    add_message(world, some_days(world, 1, -days, -1)[0], "Sent", **given)
    earlier = search(world.store, "email", last_day=days_ago(days + 1), **criteria)
    return days, search(world.store, "email", reckoning(days), first_day=days_ago(days), **criteria), earlier


def _subject(world: World, wanted: bool = True) -> str:
    return world.dice.pick(tuple(TOPICS)) if wanted else ""


def forward_latest(by: str, copies: int, world: World) -> Request:
    sender, stranger, *recipients = people(world, copies + 2)
    called, found = inbox(world, sender if by == "sender" else "", _subject(world, by == "subject"))
    message, older = found.records[:2]
    to, what = " and ".join(map(first, recipients)), f"the latest message in the inbox {called}"
    steps = [forward(message, address_of(each), f"{message.name} {NEWEST}.") for each in recipients]
    return Request(
        (
            f"Forward {what} to {to}.",
            f"{to} should see {what}. Please forward it.",
            f"Find {what}, and forward it to {to}.",
        ),
        [found, *steps],
        wrong={
            "an older one": [forward(older, address_of(each)) for each in recipients],
            "the wrong person": [forward(message, address_of(stranger)), *steps[1:]],
        },
        decisions=[choice_among("message", found.records, [message])],
    )


def forward_recent(world: World) -> Request:
    (sender, recipient), subject = people(world, 2), _subject(world)
    days, found, earlier = _pile(world, sender, subject, 4)
    to = first(recipient)
    what = f'every message with the subject "{subject}" that came in from {first(sender)} in the last {days} days'
    steps = [forward(message, address_of(recipient)) for message in found.records]
    return Request(
        (
            f"Forward {what} to {to}.",
            f"{to} needs {what}. Please forward them.",
            f"Look in the inbox for {what}, and forward each to {to}.",
        ),
        [found, *steps],
        terms=[last_days(days), "Forward each message on its own."],
        wrong={"an earlier one too": [*steps, forward(earlier.records[0], address_of(recipient))]},
    )


def reply_to_latest(world: World, *, with_subject: bool) -> Request:
    (sender,), text = people(world, 1), world.dice.pick(REPLIES)
    called, found = inbox(world, sender, _subject(world, with_subject))
    message, what = found.records[0], f"the latest message in the inbox {called}"
    return Request(
        (
            f'Reply to {what}, saying "{text}"',
            f'Answer {what} with this reply: "{text}"',
            f'Find {what}, and send "{text}" as a reply to it.',
        ),
        [found, reply(message, text, f"{message.name} {NEWEST}.")],
        terms=[VERBATIM],
        wrong={} if with_subject else {"an older one": [reply(found.records[1], text)]},
    )


def delete_latest(world: World) -> Request:
    called, found = inbox(world, people(world, 1)[0])
    message, what = found.records[0], f"the latest message in the inbox {called}"
    return Request(
        (f"Delete {what}.", f"Please get rid of {what}.", f"Find {what}, and delete that one message."),
        [found, Delete(message, why=f"{message.name} {NEWEST}.")],
        wrong={"an older one": [Delete(found.records[1])]},
        decisions=[choice_among("message", found.records, [message])],
    )


def delete_recent(world: World) -> Request:
    (sender,) = people(world, 1)
    days, found, earlier = _pile(world, sender, "", 6)
    what = f"every message that came in from {first(sender)} in the last {days} days"
    steps = [Delete(message) for message in found.records]
    return Request(
        (f"Delete {what}.", f"Please clear the inbox of {what}.", f"Look for {what}, and delete them all."),
        [found, *steps],
        terms=[last_days(days)],
        wrong={"an earlier one too": [*steps, Delete(earlier.records[0])]},
    )


def compose(world: World) -> Request:
    (recipient, stranger), (subject, text) = people(world, 2), world.dice.pick(tuple(ANNOUNCEMENTS.items()))
    to = first(recipient)
    return Request(
        (
            f'Send {to} a message with the subject "{subject}" and the body "{text}"',
            f'Write to {to}. The subject is "{subject}", and the body is "{text}"',
            f'Please mail "{text}" to {to}, under the subject "{subject}".',
        ),
        [send(address_of(recipient), subject, text)],
        terms=[VERBATIM],
        wrong={"the wrong person": [send(address_of(stranger), subject, text)]},
    )


MAIL = Domain("mail")
MAIL.add("forward-mail", "forward-latest-from-sender", partial(forward_latest, "sender", 1))
MAIL.add("forward-mail", "forward-latest-on-subject", partial(forward_latest, "subject", 1))
MAIL.add("forward-mail", "forward-latest-to-two", partial(forward_latest, "subject", 2))
MAIL.add("forward-mail", "forward-recent-mail", forward_recent)
MAIL.add("write-mail", "reply-to-latest", partial(reply_to_latest, with_subject=False))
MAIL.add("write-mail", "reply-to-latest-on-subject", partial(reply_to_latest, with_subject=True))
MAIL.add("write-mail", "compose-mail", compose)
MAIL.add("delete-mail", "delete-latest-mail", delete_latest)
MAIL.add("delete-mail", "delete-recent-mail", delete_recent)
WORKFLOWS = MAIL.workflows
