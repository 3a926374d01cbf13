"""The oracle's second driver: each kind of step as function calls. It reads before it writes."""

import json
import re
from collections.abc import Generator, Mapping, Sequence
from functools import singledispatch
from typing import Any

from workarena_pp.oracle.moves import Move, Moves, solution
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.schema import Field, Kind, Record
from workarena_pp.scenario import Step
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.values import reference, shown
from workarena_pp.tasks.l2.office import steps as office
from workarena_pp.tasks.l3.tickets import COMPLETE, CloseTicket
from workarena_pp.tools.catalog import TRAFFIC_TOOLS

APPLICATIONS = {"event": "calendar", "email": "mail", "project_task": "projects", "customer": "crm"}


class Caller:
    """Sees steps and results, never the environment."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._moves = solution(steps, lambda step: do(step, self))
        self._results: list[str] = []
        self._colleagues: dict[str, Mapping[str, str]] = {}
        self.article = ""
        """The text of the one last read."""

    def next_move(self, result: str) -> Move | None:
        self._results.append(result)
        return next(self._moves, None)

    def call(self, tool: str, thought: str, /, **arguments: object) -> Generator[Move, None, Any]:
        yield Move(f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})", thought)
        return json.loads(self._results[-1])

    def colleague(self, first_name: str) -> Generator[Move, None, Mapping[str, str]]:
        if first_name not in self._colleagues:
            found = yield from self.call("directory_search", f"I look {first_name} up.", words=first_name)
            (self._colleagues[first_name],) = found["results"]
        return self._colleagues[first_name]

    def fields(self, entries: Sequence[tuple[Field, object]]) -> Generator[Move, None, dict[str, object]]:
        values: dict[str, object] = {}
        for field, wanted in entries:
            text = shown(field, wanted)
            if field.target == "colleague":
                text = (yield from self.colleague(text.partition(" ")[0]))["name"]
            values[field.name] = int(text) if field.kind is Kind.INTEGER else text
        return values

    def number(self, record: Record) -> str:
        if not any(record.name in result for result in self._results):
            raise OracleError(f"No result has shown {record.name}.")
        return record.name


@singledispatch
def do(step: Step, caller: Caller) -> Moves:
    raise OracleError(f"The oracle has no function call for {type(step).__name__} steps.")


@do.register
def _conclude(step: office.Conclude, caller: Caller) -> Moves:
    yield from ()


@do.register
def _search(step: office.Search, caller: Caller) -> Moves:
    tool, criteria = f"{APPLICATIONS[step.table]}_search", {k: str(v) for k, v in step.criteria.items()}
    found = yield from caller.call(tool, "I search for them.", **criteria)
    unseen = {record.name for record in step.records}
    while unseen := unseen - {each["number"] for each in found["results"]}:
        if found["page"] == found["pages"]:
            raise OracleError(f"The search does not find {', '.join(sorted(unseen))}.")
        found = yield from caller.call(
            tool, "There are more, so I go on.", **criteria, page=found["page"] + 1
        )


@do.register
def _read_message(step: office.ReadMessage, caller: Caller) -> Moves:
    yield from caller.call("mail_get", "I read it.", number=caller.number(step.message))


@do.register
def _read_traffic(step: office.ReadTraffic, caller: Caller) -> Moves:
    for metric, total in step.totals.items():
        source = {} if metric in TRAFFIC_TOOLS else {"source": metric.removesuffix(" visits")}
        found = yield from caller.call(
            TRAFFIC_TOOLS.get(metric, "analytics_source_visits"),
            f"I get {metric} for that period.",
            **source,
            first_day=str(step.first),
            last_day=str(step.last),
        )
        if found["whole_period"] != total:
            raise OracleError(f"{metric} come to {found['whole_period']}, not {total}.")


@do.register
def _read_ticket(step: steps.ReadRecord, caller: Caller) -> Moves:
    yield from caller.call("ticket_get", "I read the ticket.", number=step.record.name)


@do.register
def _read_article(step: steps.ReadArticle, caller: Caller) -> Moves:
    if step.search:
        found = yield from caller.call("knowledge_search", "I search the articles.", words=step.search)
        wanted = (step.title, step.region, False)
        numbers = [
            x["number"] for x in found["results"] if (x["title"], x["region"], x["superseded"]) == wanted
        ]
        thought = f'"{step.title}" fits, is current and applies to {step.region}, so I read it.'
    else:
        numbers = re.findall(rf"\[{re.escape(step.title)}\]\((\w+)\)", caller.article)
        thought = f'The article refers to "{step.title}", so I read that too.'
    if not numbers:
        raise OracleError(f'Nothing leads to the article "{step.title}".')
    caller.article = (yield from caller.call("knowledge_get", thought, number=numbers[0]))["body"]


@do.register
def _mail(step: office.Mail, caller: Caller) -> Moves:
    to, subject, body = (str(reference(step.values[name])) for name in ("correspondent", "subject", "body"))
    if step.original and not step.forwards:
        yield from caller.call("mail_reply", "I reply.", number=caller.number(step.original), body=body)
        return
    to = (yield from caller.colleague(first_name_in(to)))["email"]
    if step.original:
        yield from caller.call("mail_forward", "I forward it.", number=caller.number(step.original), to=to)
    else:
        yield from caller.call("mail_send", "I send the message.", to=to, subject=subject, body=body)


@do.register
def _create(step: steps.Create, caller: Caller) -> Moves:
    tool = "analytics_save_plot" if step.table == "plot" else f"{APPLICATIONS[step.table]}_create"
    values = yield from caller.fields(step.entries())
    yield from caller.call(tool, f"I add the {step.schema.singular}.", **values)


@do.register
def _update(step: steps.Update, caller: Caller) -> Moves:
    number, values = caller.number(step.record), (yield from caller.fields(step.entries()))
    tool = f"{APPLICATIONS[step.record.table.name]}_update"
    yield from caller.call(tool, f"I update {number}.", number=number, **values)


@do.register
def _delete(step: steps.Delete, caller: Caller) -> Moves:
    number = caller.number(step.record)
    yield from caller.call(
        f"{APPLICATIONS[step.record.table.name]}_delete", f"I delete {number}.", number=number
    )


@do.register
def _close_ticket(step: CloseTicket, caller: Caller) -> Moves:
    thought = "The work is done, so I close the ticket."
    yield from caller.call("ticket_update", thought, number=caller.number(step.ticket), state=COMPLETE)


@do.register
def _finish(step: steps.Finish, caller: Caller) -> Moves:
    yield from caller.call("send_msg_to_user", "Everything that was asked for is done.", text="done")


@do.register
def _answer(step: steps.Answer, caller: Caller) -> Moves:
    yield from caller.call("send_msg_to_user", "I send the answer.", text=step.message)
