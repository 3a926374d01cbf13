"""An instance as text, for a person to read."""

from collections.abc import Iterator, Sequence

from workarena_pp.portal.entries import Entry, stored_entries, subject_of
from workarena_pp.portal.query import where
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.steps.desk import ReadHandbook
from workarena_pp.steps.step import branches, spell_out
from workarena_pp.tasks.desk.jobs import StagedJob
from workarena_pp.tasks.desk.long_script import LongScript
from workarena_pp.tasks.desk.shift import Shift
from workarena_pp.tasks.instance import Instance

Sections = Iterator[tuple[str, str]]


def describe(instance: Instance, *, with_answer: bool) -> str:
    sections = [(f"{instance.task.id}, seed {instance.seed}", instance.goal)]
    portal, present, shift = instance.start, instance, instance.shift
    if shift and shift.arrivals:
        portal = portal.copy(portal.skin)
        present = LongScript(instance, portal).batch.instance
    if shift:
        sections += [*_tickets(portal, "desk_ticket"), *_handbook(present)]
    elif instance.task.level == 3:
        sections += [*_tickets(portal, "ticket"), *_policies(instance)]
    if with_answer:
        title = "Expected outcome" + ", if each earlier ticket is handled right" * bool(instance.task.tickets)
        sections += [*(_to_come(portal, shift) if shift else ()), (title, spell_out(instance.steps))]
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n{text.strip()}" for title, text in sections)


def _tickets(portal: Portal, table: str) -> Sections:
    for ticket in portal.store.select(table, where(assigned_to=portal.user_name)):
        yield f"Ticket {ticket.name}", _ticket(portal, ticket)


def _ticket(portal: Portal, ticket: Record) -> str:
    """The ticket's fields and the entries that were written for it, without the everyday talk."""
    fields = ((field.label, ticket.show(field.name)) for field in portal.fields(ticket.table))
    entries = stored_entries(portal.store, subject_of(ticket)) if portal.site.has_desk else []
    return "\n".join([*(f"{label}: {text}" for label, text in fields if text), *map(_entry, entries)])


def _entry(entry: Entry) -> str:
    return f"{entry.kind} by {entry.author}: {entry.text}"


def _to_come(portal: Portal, shift: Shift) -> Sections:
    """The replies, news and later batches of a shift, whose rows this adds to `portal`."""
    yield from _happenings(shift.arrivals[0].jobs if shift.arrivals else shift.jobs)
    for number, arrival in enumerate(shift.arrivals[1:], 2):
        portal.store.replay(arrival.rows)
        for id in sorted(job.cast[case.ticket] for job in arrival.jobs for case in job.cases):
            (ticket,) = portal.store.get_many("desk_ticket", [id])
            yield f"Ticket {ticket.name}, in batch {number}", _ticket(portal, ticket)
        yield from _happenings(arrival.jobs)


def _happenings(jobs: Sequence[StagedJob]) -> Sections:
    for coming in filter(None, (job.sources.coming for job in jobs)):
        when = (
            f'If the agent asks for "{coming.question}":' if coming.question else "Once work on it has begun:"
        )
        edits = (
            f'They set {name} of {record.name} to "{value}".'
            for record, values in coming.edits.items()
            for name, value in values.items()
        )
        yield f"To come on {coming.ticket.name}", "\n".join([when, _entry(coming.entry), *edits])


def _policies(instance: Instance) -> Sections:
    """Every edition of the task's policy, in an order that does not tell which one applies."""
    titles = [page.title for page in instance.editions[0].pages]
    articles = [each for each in instance.start.library.articles.values() if each.title in titles]
    for each in sorted(articles, key=lambda each: (titles.index(each.title), each.number)):
        yield each.title, f"{each.facts}\n\n{each.body}"


def _handbook(instance: Instance) -> Sections:
    """The articles that the shift's tickets lead to, unless the goal prints them."""
    for step in next(branches(instance.steps)):
        if isinstance(step, ReadHandbook):
            article = instance.start.library.articles[step.number]
            yield f"{article.number}: {article.title}", article.body
