"""Every tool: 26 for the five applications, then the directory, tickets, articles and the final message."""

from dataclasses import asdict
from typing import Any

from workarena_pp.portal.office import mail, traffic
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables.office import CUSTOMER, EVENT, MESSAGE, PLOT, PROJECT_TASK, SOURCES, VISIT
from workarena_pp.portal.tables.service_desk import TICKET
from workarena_pp.scenario import Reply
from workarena_pp.tools import records
from workarena_pp.tools.records import PAGE, as_json, number_of, paged, record_named
from workarena_pp.tools.tool import Arguments, InvalidCall, Parameter, Tool

TO = Parameter("to", "Addresses or colleagues' full names, with commas between them.", required=True)
BODY = Parameter("body", "The text of the message.", required=True)
PERIOD = [Parameter.of(PLOT[name], True, "included") for name in ("first_day", "last_day")]
TRAFFIC_TOOLS = {
    "Visits": "analytics_visits",
    "Engaged visits": "analytics_engaged_visits",
    "Mean duration": "analytics_mean_duration",
}


def _sent(messages: list[Record]) -> object:
    return {"sent": [as_json(message) for message in messages]}


def _read_message(portal: Portal, given: Arguments) -> object:
    """What the message's page shows."""
    store, message = portal.store, record_named(portal, MESSAGE, given["number"])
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
    mail.delete(portal, message)
    return {"deleted": message.name}


def _traffic(name: str, what: str, metric: str = "") -> Tool:
    def run(portal: Portal, given: Arguments) -> object:
        wanted = metric or f"{given['source']} visits"
        days, whole = traffic.traffic(portal.store, *traffic.period(given["first_day"], given["last_day"]))
        by_day = {day: figures[wanted] for day, figures in days.items()}
        return {"metric": wanted, "whole_period": whole[wanted], "by_day": by_day}

    source = [] if metric else [Parameter("source", "Where the visits came from.", True, SOURCES)]
    return Tool(name, f"Returns {what}, by day and for the whole period.", [*source, *PERIOD], run)


def _directory(portal: Portal, given: Arguments) -> object:
    found = portal.store.select("colleague", Query(search=" ".join(given.get("words", "").split())))
    return {"results": [as_json(each) for each in found]}


def _find_articles(portal: Portal, given: Arguments) -> object:
    articles, position = paged(portal.library.search(given["words"]), given)
    results = [{name: value for name, value in asdict(each).items() if name != "body"} for each in articles]
    return {**position, "results": results}


def _read_article(portal: Portal, given: Arguments) -> dict[str, Any]:
    article = portal.library.articles.get(given["number"].strip().upper())
    if article is None:
        raise InvalidCall(f"There is no article with the number {given['number'][:50]!r}.")
    portal.session.articles_opened.add(article.number)
    return asdict(article)


_TOOLS = (
    records.get("calendar_get", EVENT),
    records.search("calendar_search", EVENT, "earliest first"),
    records.create("calendar_create", EVENT),
    records.update("calendar_update", EVENT),
    records.delete("calendar_delete", EVENT),
    Tool(
        "mail_get",
        "Returns one message, the one that it forwards, and the numbers of the others in its conversation.",
        [number_of(MESSAGE)],
        _read_message,
    ),
    records.search("mail_search", MESSAGE, "newest first"),
    Tool("mail_send", "Sends a new message.", [TO, Parameter("subject", "Its subject.", True), BODY], _send),
    Tool("mail_reply", "Replies to a message.", [number_of(MESSAGE), BODY], _reply),
    Tool(
        "mail_forward",
        "Forwards a message.",
        [number_of(MESSAGE), TO, Parameter("note", "Text to put above it.")],
        _forward,
    ),
    Tool("mail_delete", "Deletes a message from the inbox for good.", [number_of(MESSAGE)], _discard),
    records.get("analytics_get_visit", VISIT),
    _traffic(TRAFFIC_TOOLS["Visits"], 'the metric "Visits"', "Visits"),
    _traffic(TRAFFIC_TOOLS["Engaged visits"], 'the metric "Engaged visits"', "Engaged visits"),
    _traffic("analytics_source_visits", 'the visits from one source, such as the metric "Search visits"'),
    _traffic(TRAFFIC_TOOLS["Mean duration"], 'the metric "Mean duration", in seconds', "Mean duration"),
    Tool(
        "analytics_save_plot",
        "Saves a plot of one metric by day. It cannot be taken back.",
        [Parameter.of(PLOT["metric"], True), Parameter.of(PLOT["chart_type"], True), *PERIOD],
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
        [Parameter("words", "Part of a name, address, team or job title. Leave it out to list everyone.")],
        _directory,
    ),
    records.get("ticket_get", TICKET),
    records.update(
        "ticket_update", TICKET, [TICKET[name] for name in ("state", "work_notes", "close_notes")]
    ),
    Tool(
        "knowledge_search",
        "Finds the articles and policies of the knowledge base that have any of the words, best first.",
        [Parameter("words", "What to search for.", True), PAGE],
        _find_articles,
    ),
    Tool(
        "knowledge_get",
        "Returns an article. The target of a link in it is another article's number.",
        [Parameter("number", "The article's number, such as KB0012345.", True)],
        _read_article,
    ),
    Tool(
        "send_msg_to_user",
        "Sends your message to the user, which ends the episode.",
        [Parameter("text", "The message.", True)],
        lambda portal, given: Reply(given["text"]),
    ),
    Tool(
        "report_infeasible",
        "Reports that the request cannot be carried out, which ends the episode.",
        [Parameter("reason", "Why not.", True)],
        lambda portal, given: Reply(given["reason"], infeasible=True),
    ),
)
TOOLS = {tool.name: tool for tool in _TOOLS}
