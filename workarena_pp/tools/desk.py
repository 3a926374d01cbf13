"""The desk suite's tools: the service desk's, and those for its own pages, mail and the ledger."""

from dataclasses import asdict
from decimal import Decimal

from workarena_pp.portal import activity, global_search, looks, operations
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.ledger.postings import transfer
from workarena_pp.portal.site import Site
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.ledger import ENTRY
from workarena_pp.tools import office, service_desk
from workarena_pp.tools.paging import page_parameter, paged
from workarena_pp.tools.records import (
    RECORD,
    VALUES,
    Typed,
    cells_of,
    record_given,
    subject_given,
    table_given,
    table_parameter,
    values_given,
    whole_record,
)
from workarena_pp.tools.tool import Arguments, InvalidCall, Tool, for_field, one_of, optional, required


def tools(site: Site) -> list[Tool]:
    table = table_parameter(site)
    record = table | RECORD
    return [
        *(tool for tool in service_desk.tools(site) if tool.name != "user_impersonate"),
        Tool(
            "records_update",
            f"Gives up to {operations.MAX_BULK_EDIT} records of one table the same values.",
            table | {"records": required("Their numbers, names or ids.", list[Typed])} | VALUES,
            _update_all,
        ),
        Tool(
            "activity_get",
            "Returns a record's activity stream: its comments, work notes and field changes, newest first.",
            record | {"page": page_parameter(activity.ENTRIES_PER_PAGE)},
            _read_activity,
        ),
        Tool(
            "activity_add",
            "Adds an entry to a record's activity stream.",
            record
            | {
                "text": required("The entry."),
                "kind": optional('"Work note" if left out.', one_of(activity.NOTE_KINDS)),
            },
            _add_note,
        ),
        Tool(
            "attachment_get",
            "Returns the text of a file that is attached to a record.",
            record | {"name": required("The file's name, as record_get gives it.")},
            _read_attachment,
        ),
        Tool(
            "search_all",
            "Gives the first few records of every list, and the first few articles, that have the text.",
            {"text": required("What to search for.")},
            _search_all,
        ),
        *(tool for tool in office.TOOLS if tool.name in ("mail_send", "mail_reply", "mail_forward")),
        Tool(
            "ledger_post",
            "Posts a journal entry of two lines. The accounts are in the table ledger_account.",
            {each.name: for_field(each, is_required=each.mandatory) for each in journal.HEADING}
            | {
                "debit": required("The account to debit."),
                "credit": required("The account to credit."),
                "amount": required("In dollars.", Typed),
            },
            _post,
        ),
        Tool("ledger_void", "Voids a journal entry.", RECORD, _void),
    ]


def _update_all(portal: Portal, given: Arguments) -> object:
    table = table_given(portal, given)
    operations.check_any_given(given["values"])
    named = given["records"][: operations.MAX_BULK_EDIT + 1]
    records = {each.id: each for each in (record_given(portal, table, name) for name in named)}
    operations.check_bulk_size(named)
    values = values_given(portal.fields(table), given["values"])
    return {"updated": [each.name for each in operations.update_all(portal, list(records.values()), values)]}


def _read_activity(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    entries = activity.stream(portal, record)
    rows, position = paged(len(entries), activity.ENTRIES_PER_PAGE, given)
    portal.shows(looks.at_activity(record).page(rows.start, activity.ENTRIES_PER_PAGE, len(entries)))
    return {"record": record.name, **position, "entries": [asdict(each) for each in entries[rows]]}


def _add_note(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    operations.add_note(portal, record, given.get("kind", "Work note"), given["text"])
    return {"noted_on": record.name}


def _read_attachment(portal: Portal, given: Arguments) -> object:
    record = subject_given(portal, given)
    files, name = activity.attachments(portal, record), given["name"].strip()
    if name not in files:
        raise InvalidCall(f"{record.name} has no file {name[:50]!r}. It has: {', '.join(files) or 'none'}.")
    portal.shows(looks.at_attachment(record, name))
    return {"name": name, "text": files[name]}


def _search_all(portal: Portal, given: Arguments) -> object:
    lists = [
        {
            "table": hits.table.name,
            "total": hits.total,
            "first": [cells_of(each, operations.columns(portal, hits.table)) for each in hits.first],
        }
        for hits in global_search.search_lists(portal, given["text"])
    ]
    articles = global_search.search_articles(portal, given["text"])
    return {"lists": lists, "articles": [{"number": each.number, "title": each.title} for each in articles]}


def _post(portal: Portal, given: Arguments) -> object:
    amount = Decimal(str(ENTRY["amount"].parse(given["amount"]) or 0))
    if not amount:
        raise InvalidCall("The amount must be more than 0.")
    postings = transfer(amount, debit=given["debit"].strip(), credit=given["credit"].strip())
    heading = {each.name: given.get(each.name) for each in journal.HEADING}
    return whole_record(portal, journal.post(portal, heading, postings))


def _void(portal: Portal, given: Arguments) -> object:
    entry = record_given(portal, ENTRY, given["record"])
    journal.set_state(portal, entry, "Void")
    return {"voided": entry.name}
