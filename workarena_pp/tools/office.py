"""The office suite's tools: 26 for the five applications, then the directory's and the tickets'."""

from workarena_pp.portal import looks
from workarena_pp.portal.office import mail, traffic
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.office import CUSTOMER, EVENT, MESSAGE, PLOT, PROJECT_TASK, SOURCES, VISIT
from workarena_pp.portal.tables.service_desk import TICKET
from workarena_pp.tools import office_records as records
from workarena_pp.tools.office_records import as_json, number_of, record_named
from workarena_pp.tools.tool import Arguments, Tool, for_field, one_of, optional, required

TO = {"to": required("Addresses or colleagues' full names, with commas between them.")}
BODY = {"body": required("The text of the message.")}
PERIOD = {
    name: for_field(PLOT[name], is_required=True, note="included") for name in ("first_day", "last_day")
}
TRAFFIC_TOOLS = {
    "Visits": "analytics_visits",
    "Engaged visits": "analytics_engaged_visits",
    "Mean duration": "analytics_mean_duration",
}


def _sent(messages: list[Record]) -> object:
    return {"sent": [as_json(message) for message in messages]}


def _read_message(portal: Portal, given: Arguments) -> object:
    """The message, with the context that its page shows too."""
    store, message = portal.store, record_named(portal, MESSAGE, given["number"])
    portal.shows(looks.at_record(message))
    forwarded = mail.forwarded_in(store, message)
    context = {
        "correspondent_name": mail.names_by_address(store).get(message["correspondent"]),
        "forwarded_message": as_json(forwarded) if forwarded else None,
        "also_in_conversation": [
            each.name for each in mail.thread_of(store, message) if each.id != message.id
        ],
    }
    return as_json(message) | {name: value for name, value in context.items() if value}


def _send(portal: Portal, given: Arguments) -> object:
    return _sent(mail.send(portal, given["to"], given["subject"], given["body"]))


def _reply(portal: Portal, given: Arguments) -> object:
    return _sent(mail.reply(portal, record_named(portal, MESSAGE, given["number"]), given["body"]))


def _forward(portal: Portal, given: Arguments) -> object:
    original = record_named(portal, MESSAGE, given["number"])
    return _sent(mail.forward(portal, original, given["to"], given.get("note", "")))


def _discard(portal: Portal, given: Arguments) -> object:
    message = record_named(portal, MESSAGE, given["number"])
    mail.delete(portal, [message])
    return {"deleted": message.name}


def _traffic(name: str, what: str, metric: str = "") -> Tool:
    def run(portal: Portal, given: Arguments) -> object:
        wanted = metric or f"{given['source']} visits"
        period = traffic.period(given["first_day"], given["last_day"])
        days, whole = traffic.traffic(portal.store, *period)
        portal.shows(looks.at_traffic(*period, wanted))
        by_day = {day: figures[wanted] for day, figures in days.items()}
        return {"metric": wanted, "whole_period": whole[wanted], "by_day": by_day}

    source = {} if metric else {"source": required("Where the visits came from.", one_of(SOURCES))}
    return Tool(name, f"Returns {what}, by day and for the whole period.", source | PERIOD, run)


def _directory(portal: Portal, given: Arguments) -> object:
    found = portal.store.select("colleague", Query(search=" ".join(given.get("words", "").split())))
    portal.shows(*(looks.at_colleague(each.name) for each in found))
    return {"results": [as_json(each) for each in found]}


TOOLS = (
    records.get("calendar_get", EVENT),
    records.search("calendar_search", EVENT, "earliest first"),
    records.create("calendar_create", EVENT),
    records.update("calendar_update", EVENT),
    records.delete("calendar_delete", EVENT),
    Tool(
        "mail_get",
        "Returns one message, the one that it forwards, and the numbers of the others in its conversation.",
        number_of(MESSAGE),
        _read_message,
    ),
    records.search("mail_search", MESSAGE, "newest first"),
    Tool("mail_send", "Sends a new message.", TO | {"subject": required("Its subject.")} | BODY, _send),
    Tool("mail_reply", "Replies to a message.", number_of(MESSAGE) | BODY, _reply),
    Tool(
        "mail_forward",
        "Forwards a message.",
        number_of(MESSAGE) | TO | {"note": optional("Text to put above it.")},
        _forward,
    ),
    Tool("mail_delete", "Deletes a message from the inbox for good.", number_of(MESSAGE), _discard),
    records.get("analytics_get_visit", VISIT),
    _traffic(TRAFFIC_TOOLS["Visits"], 'the metric "Visits"', "Visits"),
    _traffic(TRAFFIC_TOOLS["Engaged visits"], 'the metric "Engaged visits"', "Engaged visits"),
    _traffic("analytics_source_visits", 'the visits from one source, such as the metric "Search visits"'),
    _traffic(TRAFFIC_TOOLS["Mean duration"], 'the metric "Mean duration", in seconds', "Mean duration"),
    Tool(
        "analytics_save_plot",
        "Saves a plot of one metric by day. It cannot be taken back.",
        {name: for_field(PLOT[name], is_required=True) for name in ("metric", "chart_type")} | PERIOD,
        lambda portal, given: as_json(traffic.save_plot(portal, given)),
    ),
    records.get("projects_get", PROJECT_TASK),
    records.search("projects_search", PROJECT_TASK, "earliest due date first"),
    records.create("projects_create", PROJECT_TASK),
    records.update("projects_update", PROJECT_TASK),
    records.delete("projects_delete", PROJECT_TASK),
    records.search("crm_search", CUSTOMER, "by name"),
    records.create("crm_create", CUSTOMER),
    records.update("crm_update", CUSTOMER),
    records.delete("crm_delete", CUSTOMER),
    Tool(
        "directory_search",
        "Finds colleagues, with their full names, addresses and teams.",
        {"words": optional("Part of a name, address, team or job title. Leave it out to list everyone.")},
        _directory,
    ),
    records.get("ticket_get", TICKET),
    records.update(
        "ticket_update", TICKET, [TICKET[name] for name in ("state", "work_notes", "close_notes")]
    ),
)
