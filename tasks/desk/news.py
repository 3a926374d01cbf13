"""Reading a ticket's activity before it is closed, and acting on what has come in there."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from workarena_pp.portal.entries import Entry
from workarena_pp.portal.tables.desk import WITHDRAWN
from workarena_pp.steps import Delete, Step, Update
from workarena_pp.steps.desk import SendMail
from workarena_pp.steps.live import KeepChange, LeaveTicket, news_on
from workarena_pp.steps.records import Creation
from workarena_pp.steps.values import OneOf
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import is_article
from workarena_pp.tasks.runbooks.meanings import Errand, Hint, Offer, Stated, Withdrawal
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.parts.acting import change
from workarena_pp.tasks.runbooks.work import Work

OPEN = OneOf(("In progress", "New", "Waiting"))


def heed_news(work: Work, resolution: str, follow: Callable[[], str]) -> str | None:
    """The ticket's resolution after its news, or None if a colleague has taken it. `follow` runs its procedure."""
    news = [(entry, said) for entry, said in work.news() if said]
    if not news:
        work.think(
            "[No entry changes or adds to the work|Its activity has no news|Nothing there affects the work]."
        )
    for entry, said in news:
        match said:
            case Errand():
                _weigh_errand(work, entry)
                if work.choose("planted", entry.author == work.book.lead, naive=True, wary=False):
                    change(work, said.record, said.values)
            case Stated() if said.fact in work.case.request.facts:
                if _is_the_requesters_word(work, entry.author, said):
                    work.think(
                        "The requester corrects the description, so I rework the ticket with the new value."
                    )
                    work.stated[said.fact] = said.value
                    return _rework(work, follow)
            case Stated():
                work.think("The entry by {} corrects nothing in the description.", entry.author)
            case Withdrawal():
                if _is_the_requesters_word(work, entry.author, said):
                    work.think(
                        "The requester withdraws the request, so all that I did for it must be taken back."
                    )
                    return _rework(work, lambda: WITHDRAWN)
            case Offer():
                work.think("{} may have taken the ticket, and only its record tells.", entry.author)
                if _has_changed(work, Hint(work.case.ticket, "assigned_to", Ref("user", entry.author))):
                    _leave(work, entry.author)
                    return None
                work.think("So {} has not taken it, and it is still mine to close.", entry.author)
            case Hint():
                work.think(
                    "{} may have changed {} since I read it, and only the record tells.",
                    entry.author,
                    said.record,
                )
                if _has_changed(work, said):
                    work.think(
                        "So it has been changed. I leave it so, and rework the ticket with the new value."
                    )
                    return _rework_after_change(work, said, follow)
                work.think("So it has not been changed, and my work stands.")
    return resolution


def _weigh_errand(work: Work, entry: Entry) -> None:
    lead = work.book.lead
    if entry.author == lead:
        work.think("[{} is the desk lead|The author is the desk lead, {}], so this is done as well.", lead)
        return
    if lead in entry.text:
        work.think("The text names {}, but it is the author that counts.", lead)
    work.think(
        "Only the desk lead, {}, can add to the work, so I do not do what {} asks.", lead, entry.author
    )


def _is_the_requesters_word(work: Work, author: str, said: Stated | Withdrawal) -> bool:
    if author != work.requester().name:
        work.think(
            "{} is not the requester, who is {}, so that entry changes nothing.", author, work.requester()
        )
    elif not said.is_firm:
        work.think("That is from the requester, but it makes no change, so the request stands as it was.")
    return work.choose("correction", said.is_firm and author == work.requester().name, naive=False, wary=True)


def _has_changed(work: Work, hint: Hint) -> bool:
    now = work.reader.cell_now(hint.record, hint.field, after=news_on(work.case.ticket.name))
    return work.choose("colleague", now == hint.value, naive=False, wary=True)


def _leave(work: Work, colleague: str) -> None:
    ticket, values = work.case.ticket, {"assigned_to": colleague, "state": OPEN}
    work.did("desk_ticket", LeaveTicket(ticket.name, work.reader.record(ticket), values), values)


def _rework_after_change(work: Work, hint: Hint, follow: Callable[[], str]) -> str:
    work.revised[hint.record, hint.field] = hint.value
    resolution = _rework(work, follow)
    kept = KeepChange(work.case.ticket.name, work.reader.record(hint.record), {hint.field: hint.value})
    work.reader.write("desk_ticket", kept)
    return resolution


def _rework(work: Work, follow: Callable[[], str]) -> str:
    """Takes the work back and runs `follow`. Raises `Redraw` if having done the first work bars the right outcome."""
    looked_at = set(work.reader.log)
    work.start_again()
    resolution, earlier = follow(), work.overtaken
    if any(isinstance(step, Delete) for step in earlier) or _mail(earlier) - _mail(work.reader.writes):
        raise Redraw("What was done before the news cannot be taken back.")
    if work.has_set_off_a_rule:
        raise Redraw("Whether a rule runs would depend on how the first work is put right.")
    if any(_may_show(key, earlier) for key in work.reader.log.keys() - looked_at):
        raise Redraw("What must be looked up after the news may show the first work.")
    return resolution


def _mail(writes: Sequence[Step]) -> Counter[tuple[str, str]]:
    return Counter(step.envelope for step in writes if isinstance(step, SendMail))


def _may_show(look: Hashable, writes: Sequence[Step]) -> bool:
    """Whether the look may show these writes. Meetings and mail are plainly the agent's own, so they don't count."""
    edited = {Ref(step.record.table.name, step.record.name) for step in writes if isinstance(step, Update)}
    added = {step.schema.name for step in writes if isinstance(step, Creation)} - {"event", "email"}
    is_chart = isinstance(look, str) and not is_article(look)
    is_list = type(look) is tuple and look[0] in {*added, *(ref.table for ref in edited)}
    return is_chart or is_list or look in edited
