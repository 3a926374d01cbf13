"""What the oracle notes from a page that it has just been shown."""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.oracle.reading import article_of
from workarena_pp.oracle.thoughts.handbook import gist_of, procedure_title
from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.narration import narrate
from workarena_pp.oracle.thoughts.narrator import is_second_look
from workarena_pp.oracle.thoughts.wording import Voice, and_list, capital, cell, joined, passage, plain, shows
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import ReadArticle, ReadChart, ReadList, ReadRecord, Step, desk, files
from workarena_pp.steps.ledger import ReadRegister
from workarena_pp.steps.office import ReadTraffic, Search
from workarena_pp.steps.step import Role
from workarena_pp.tasks.l2.office.terms import CLOCK
from workarena_pp.tasks.runbooks.handbook import covers
from workarena_pp.tasks.runbooks.meanings import Request
from workarena_pp.tasks.runbooks.overrides import NEW_NOTICES, scopes_of

SEARCH_COLUMNS = {
    "email": ("correspondent", "time", "subject"),
    "event": ("start", "minutes", "participant"),
    "project_task": ("stage", "due_date"),
    "customer": ("status",),
}
LONG_SEARCH = 8
"""Of more results than this, only the first few and those that are acted on or counted are noted."""
RULED_OUT = {
    "approval": "so the ticket has no approval",
    "delegation": "so nobody stands in for that person",
    "notice": "so none is in effect",
    "event": "so that whole time is free",
}
"""What follows where a table's list is empty."""


@singledispatch
def note(step: Step, moment: Moment, voice: Voice) -> str:
    """What the present page shows of a reading step's facts."""
    return ""


@note.register
def _record(step: ReadRecord, moment: Moment, voice: Voice) -> str:
    record = step.record
    alike = [
        each
        for each in moment.read
        if isinstance(each, ReadRecord) and each.record.table_and_id == record.table_and_id
    ]
    if step is not alike[0]:
        return ""
    names = [name for each in alike for name in (*each.fields, *each.in_passing)]
    # A notice is not opened again for a later batch, which may turn on who issued it.
    names += ["issued_by"] * (record.table.name == "notice" and _comes_in_batches(moment))
    # What the account goes on to say is left to it, unless it starts from whether that has changed.
    account = "" if is_second_look(step) else narrate(moment).account
    said = (f"{record}'s {{}} is", f'"{{}}" on {record} is')
    overwritten = _overwritten(record, moment)
    fields = [
        each
        for each in _on_show(record, names, moment.page)
        if each.name not in overwritten and not any(way.replace("{}", each.label) in account for way in said)
    ]
    texts = [each for each in fields if each.kind is Kind.LONG_TEXT and record[each.name]]
    if texts and record.table.name == ("desk_ticket" if moment.instance.shift else "ticket"):
        return _ticket(record, moment, voice)
    values = and_list(
        f"{each.label} {cell(each, record.show(each.name))}" for each in fields if each not in texts
    )
    return joined(
        [
            values
            and voice.say("[{0} has {1}|The record of {0} shows {1}|On {0} I see {1}].", record, values),
            *(
                voice.say(
                    "[The {1} of {0} reads|{0} says, in its {1}]: {2}",
                    record,
                    each.label,
                    passage(record[each.name]),
                )
                for each in texts
            ),
            _taken_by_colleague(step, moment, voice),
        ]
    )


def _taken_by_colleague(step: ReadRecord, moment: Moment, voice: Voice) -> str:
    """A sentence saying that a colleague has taken the ticket, where this second look at it shows that."""
    ticket = step.record
    if ticket.table.name != "desk_ticket" or not is_second_look(step):
        return ""
    template = (
        "[So {0} has taken it|So it belongs to {0} now]. Only its steps on other records are mine, and I "
        "neither close {1} nor take it back."
    )
    is_taken = ticket["assigned_to"] != moment.instance.start.user_name
    return voice.say(template, ticket["assigned_to"], ticket) * (
        is_taken and "assigned_to" not in _overwritten(ticket, moment)
    )


def _comes_in_batches(moment: Moment) -> bool:
    return bool(moment.instance.shift and moment.instance.shift.book.in_batches)


def _overwritten(record: Record, moment: Moment) -> set[str]:
    """The fields that no longer hold what the plan expects, which the page therefore does not show."""
    now = moment.store.get(*record.table_and_id)
    return {name for name, value in record.cells.items() if now is None or now[name] != value}


def _on_show(record: Record, names: Sequence[str], page: str) -> Iterable[Field]:
    """The named fields on the tabs that the page shows. A tab is on show if its text values mostly are."""
    wanted = [each for each in record.table.fields if each.name in names]
    tabs = {each.tab for each in wanted}
    for tab in tabs.copy() if len(tabs) > 1 else ():
        worded = [each for each in record.table.fields if each.tab == tab and each.kind is not Kind.BOOLEAN]
        on_page = {each.name: shows(page, text) for each in worded if (text := record.show(each.name))}
        if 2 * sum(on_page.values()) < len(on_page) or not all(on_page.get(name, True) for name in names):
            tabs.remove(tab)
    return (each for each in wanted if each.tab in tabs)


def _ticket(ticket: Record, moment: Moment, voice: Voice) -> str:
    words = passage(ticket["description"])
    if not (shift := moment.instance.shift):
        template = (
            '[Ticket {0}, "{1}", is for {2} and reads|{0} ("{1}", region {2}) asks|My ticket is "{1}", '
            "from the {2} region]: {3}"
        )
        return voice.say(template, ticket, ticket["subject"], ticket["region"], words)
    request = shift.book.meanings[ticket["description"]]
    assert isinstance(request, Request)
    template = (
        "[{0} is from {1}|In {0}, {1} writes|{0}, requested by {1}]: {2} [That falls under|This is a case "
        'of|The procedure for that is] "{3}".'
    )
    return voice.say(
        template, ticket, ticket["requested_by"], words, procedure_title(shift.book, request.theme)
    )


@note.register
def _list(step: ReadList, moment: Moment, voice: Voice) -> str:
    return _rows(TABLES[step.table], step.records, _open_columns(step.columns, step.query), moment, voice)


@note.register
def _browse(step: desk.Browse, moment: Moment, voice: Voice) -> str:
    columns = _open_columns(step.columns, step.query)
    if not step.records:
        return _nothing(_ruled_out(step), voice)
    if step.table.name == "notice":
        return _notices(step.records, [each for each in columns if each != "issued_by"], moment, voice)
    return _rows(step.table, step.records, columns, moment, voice)


def _ruled_out(step: desk.Browse) -> str:
    """What follows from an empty list."""
    match step.table.name:
        case "email" if step.query.search == "HB-":
            return "so no article has been changed by mail"
        case "notice" if step.query == NEW_NOTICES:
            return "so no notice has come in during the shift"
        case "waiver" if not step.query.conditions:
            return "so no waiver applies to any ticket"
    return _none_of(step.table)


def _none_of(table: Table) -> str:
    return RULED_OUT.get(table.name, f"so there is no such {table.singular}")


def _nothing(conclusion: str, voice: Voice) -> str:
    return voice.say("[The list is empty|Nothing matches|No row comes up], {}.", conclusion)


def _notices(notices: Sequence[Record], columns: Sequence[str], moment: Moment, voice: Voice) -> str:
    """A note on a list of notices, cut down to one person's where just one ticket can fall under the article."""
    shift = moment.instance.shift
    assert shift
    themes = {each.theme for each in shift.book.procedures.values() if each.number == notices[0]["article"]}
    works = [work for job in shift.jobs for work in job.right if work.case.request.theme in themes]
    if len(works) != 1 or _comes_in_batches(moment):
        return _rows(notices[0].table, notices, columns, moment, voice)
    scopes = scopes_of(works[0])
    applying = [each for each in notices if covers(each["applies_to"], scopes)]
    lead = f"[Leaving aside those for other people|For {works[0].person()}], [I find|the list has]"
    rows = applying and _rows(notices[0].table, applying, columns, moment, voice, lead)
    return rows or voice.say(
        "[Nothing here applies to {}|These are all for people other than {}].", works[0].person()
    )


def _open_columns(columns: Sequence[str], query: Query) -> list[str]:
    """The columns whose value the filter does not give away."""
    pinned = {each.field for each in query.conditions if each.operator == "is" and query.match == "all"}
    return [each for each in columns if each not in pinned]


@note.register
def _search(step: Search, moment: Moment, voice: Voice) -> str:
    records, columns = (
        step.records,
        [each for each in SEARCH_COLUMNS[step.table] if each not in step.criteria],
    )
    if len(records) <= LONG_SEARCH:
        return _rows(TABLES[step.table], records, columns, moment, voice)
    used = {fact[0] for each in moment.route if each is not step for fact in each.facts}
    counted = joined(each.why for each in moment.begun)
    chosen = [each for at, each in enumerate(records) if at < 3 or each.name in used or each.name in counted]
    return _rows(TABLES[step.table], chosen, columns, moment, voice, lead="The results include")


def _rows(
    table: Table,
    records: Sequence[Record],
    columns: Sequence[str],
    moment: Moment,
    voice: Voice,
    lead: str = "[The list shows|I find|The list has|The search gives]",
) -> str:
    if not records:
        return _nothing(_none_of(table), voice)
    rows = sorted(
        (each for each in records if shows(moment.page, each.name)),
        key=lambda each: moment.page.find(each.name),
    )
    if not rows:
        return ""
    left_out = {table.key.name}.union(*(_overwritten(each, moment) for each in rows))
    fields = [
        table[name]
        for name in columns
        if name not in left_out
        and all(shows(moment.page, each.show(name)) for each in rows if each.show(name))
    ]
    shared = [each for each in fields if len({row.show(each.name) for row in rows}) == 1]
    own = [each for each in fields if each not in shared]
    common = and_list(f"{each.label} {cell(each, rows[0].show(each.name))}" for each in shared)
    if own:
        items = (f"{row} ({', '.join(cell(each, row.show(each.name)) for each in own)})" for row in rows)
        found = f" these, with {and_list(each.label for each in own)}: {'; '.join(items)}."
        return voice.say(lead) + found + (common and f" {'Both' if len(rows) == 2 else 'All'} have {common}.")
    having = ", each with " if len(rows) > 1 else ", with "
    return f"{voice.say(lead)} {and_list(rows)}{common and having + common}."


@note.register
def _chart(step: ReadChart, moment: Moment, voice: Voice) -> str:
    if _is_answered_now(moment):
        return ""
    points = "; ".join(map(step.chart.describe, step.chart.points))
    return voice.say("[The chart shows|The chart reads|On the chart I see] {}.", points)


def _is_answered_now(moment: Moment) -> bool:
    """Whether the answer comes next with a reason, which then gives the one figure that matters."""
    return moment.step.role is Role.MESSAGE and bool(moment.step.why)


@note.register
def _article(step: ReadArticle, moment: Moment, voice: Voice) -> str:
    body = article_of(moment.instance.start, step).body
    if step.passages:
        prose = plain(re.sub(r"^(?:[|#].*|\d+\. )", "", body, flags=re.MULTILINE))
        sentences = (each.rstrip(";") for each in re.split(r"(?<=[.;]) ", prose))
        telling = [each for each in sentences if any(shows(each, words) for words in step.passages)]
        # Where several have the words, the one that matters is not known.
        return (
            voice.say("[It says|The article has this]: {}", passage(telling[0])) if len(telling) == 1 else ""
        )
    lead = (
        "[The policy says|What the policy lays down|From the policy]"
        if step.search
        else '["{0}" says|From "{0}"|This page says]'
    )
    return voice.say(lead + ": {1}", step.title, plain(step.gist or body))


@note.register
def _handbook(step: desk.ReadHandbook, moment: Moment, voice: Voice) -> str:
    return voice.say(
        "[{0} says|From {0}|What {0} lays down]: {1}", step.number, gist_of(step.number, moment.instance)
    )


@note.register
def _activity(step: desk.ReadActivity, moment: Moment, voice: Voice) -> str:
    meanings = moment.instance.shift.book.meanings if moment.instance.shift else {}
    entries = [
        each
        for each in step.entries
        if each.text in meanings and shows(moment.page, each.time) and shows(moment.page, each.text)
    ]
    if not entries:
        return voice.say("[Nothing on this page bears on it|This page is only routine talk].") * (
            step is moment.step
        )
    return joined(
        voice.say(
            "[On {0}, {1} ({2}) wrote|{1} of {2} noted on {0}|An entry of {0} by {1} ({2}) says]: {3}",
            each.time[:10],
            each.author,
            each.department,
            passage(each.text),
        )
        for each in entries
    )


@note.register
def _attachment(step: desk.ReadAttachment, moment: Moment, voice: Voice) -> str:
    return _sheet(step.name, step.text.encode(), moment, voice, without="Date")


@note.register
def _mailed_file(step: files.ReadMailedFile, moment: Moment, voice: Voice) -> str:
    file = files.attached(step.message)
    # The importer says what is wrong with a sheet, so its rows need no noting.
    return (
        ""
        if isinstance(moment.step, files.ImportSheet)
        else _sheet(file.name, file.content, moment, voice, without="Reference")
    )


def _sheet(name: str, content: bytes, moment: Moment, voice: Voice, *, without: str) -> str:
    heading, *rows = (list(row.cells) for row in read_rows(content))
    kept = [at for at, label in enumerate(heading) if label != without]
    rows = [row for row in rows if all(shows(moment.page, each) for each in row if each)]
    lines = (", ".join(row[at] for at in kept if row[at]) for row in (heading, *rows))
    return voice.say(
        "[{0} lists|The lines of {0} are|In {0} I read] ({1}): {2}.", name, next(lines), "; ".join(lines)
    )


@note.register
def _register(step: ReadRegister, moment: Moment, voice: Voice) -> str:
    booked = "; ".join(f"{each.show('amount')} on {each['date']}" for each in step.entries)
    return voice.say(
        "[Of the statement's lines, the register has|These match a line of the statement]: {}.", booked
    )


@note.register
def _traffic(step: ReadTraffic, moment: Moment, voice: Voice) -> str:
    said, words = joined(each.why for each in moment.begun), moment.page.split()
    totals = and_list(
        f"{total} {metric}"
        for metric, total in step.totals.items()
        if metric in moment.page and str(total) in words and not shows(said, str(total))
    )
    template = "[From {0} to {1} there were {2}|That period, {0} to {1}, had {2}]."
    return totals and voice.say(template, step.first, step.last, totals)


def who_and_when(moment: Moment, voice: Voice) -> str:
    """A sentence on who is signed in and what day it is, for the first step of an office or desk episode."""
    portal, today = moment.instance.start, str(TODAY)
    if moment.steps_taken or not (portal.site.has_office or portal.site.has_desk):
        return ""
    facts = [
        voice.say("I am [signed in as|working as] {}", portal.user_name)
        * (portal.site.has_desk and portal.user_name in moment.page),
        f"today is {today}" * (today in moment.page and CLOCK not in moment.instance.goal),
    ]
    return capital(f"{', and '.join(filter(None, facts))}.") * any(facts)
