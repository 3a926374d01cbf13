"""An instance as text, for a person to read."""

from collections.abc import Iterator

from workarena_pp.portal.query import where
from workarena_pp.steps.desk import ReadHandbook
from workarena_pp.steps.step import branches, spell_out
from workarena_pp.tasks.instance import Instance


def describe(instance: Instance, *, with_answer: bool) -> str:
    sections = [(f"{instance.task.id}, seed {instance.seed}", instance.goal)]
    if instance.shift:
        sections += [*_tickets(instance, "desk_ticket"), *_handbook(instance)]
    elif instance.task.level == 3:
        sections += [*_tickets(instance, "ticket"), *_policies(instance)]
    if with_answer:
        sections.append(("Expected outcome", spell_out(instance.steps)))
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n{text.strip()}" for title, text in sections)


def _tickets(instance: Instance, table: str) -> Iterator[tuple[str, str]]:
    portal = instance.start
    for ticket in portal.store.select(table, where(assigned_to=portal.user_name)):
        entries = ((field.label, ticket.show(field.name)) for field in portal.fields(ticket.table))
        yield f"Ticket {ticket.name}", "\n".join(f"{label}: {text}" for label, text in entries if text)


def _policies(instance: Instance) -> Iterator[tuple[str, str]]:
    """Every edition, in an order that does not tell which one applies."""
    titles = [page.title for page in instance.editions[0].pages]
    articles = [each for each in instance.start.library.articles.values() if each.title in titles]
    for each in sorted(articles, key=lambda each: (titles.index(each.title), each.number)):
        yield each.title, f"{each.facts}\n\n{each.body}"


def _handbook(instance: Instance) -> Iterator[tuple[str, str]]:
    """The articles that the shift's tickets lead to, unless the goal prints them."""
    for step in next(branches(instance.steps)):
        if isinstance(step, ReadHandbook):
            article = instance.start.library.articles[step.number]
            yield f"{article.number}: {article.title}", article.body
