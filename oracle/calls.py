"""The oracle's driver for function calls: the service desk's tools, and those that every site has."""

import json
from collections.abc import Iterator, Mapping
from functools import singledispatchmethod
from typing import Any

from workarena_pp import steps
from workarena_pp.oracle.driver import Driver
from workarena_pp.oracle.moves import Move, Moves
from workarena_pp.oracle.reading import article_of
from workarena_pp.oracle.repairs import EndImpersonation
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.shown import Shown
from workarena_pp.portal import looks
from workarena_pp.portal.looks import Look
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import intents
from workarena_pp.steps.step import Step
from workarena_pp.steps.values import texts
from workarena_pp.tools.service_desk import ROWS_PER_PAGE


class Caller(Driver):
    by_calls = True
    unseen_row = 0

    def __init__(self, portal: Portal) -> None:
        super().__init__(portal)
        self._obs: Mapping[str, Any] = {}

    def observe(self, obs: Mapping[str, Any]) -> None:
        self._obs = obs

    @property
    def shown(self) -> Shown:
        result = json.loads(self._obs["result"])
        return Shown(text_of(result), [text_of(each) for each in result.get("results", ())])

    @property
    def complaint(self) -> str:
        return str(self._obs["last_action_error"])

    def next_move(self, step: Step, task: object, *, unseen_row: int, is_in_charge: bool) -> Move:
        self.unseen_row = unseen_row
        return next(self.do(task))

    def call(self, tool: str, thought: str, /, **arguments: object) -> Moves:
        yield Move(f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})", thought)

    def call_for(self, look: Look, tool: str, thought: str, /, **arguments: object) -> Moves:
        """Makes the call unless the episode has already shown `look`."""
        if not self.portal.looks.has(look):
            yield from self.call(tool, thought, **arguments)

    def call_for_page(self, size: int, tool: str, thought: str, /, **arguments: object) -> Moves:
        """Asks for the first page, of this size, that has not been shown."""
        if page := self.unseen_row // size:
            return self.call(tool, "There is more, so I go on.", **arguments, page=page + 1)
        return self.call(tool, thought, **arguments)

    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        raise OracleError(f"The oracle has no function call for {type(intent).__name__}.")

    @do.register
    def _show_list(self, intent: intents.ShowList) -> Moves:
        return self.list_rows(intent.table, intent.query, f"I show the {intent.table.plural} list.")

    @do.register
    def _open(self, intent: intents.Open) -> Moves:
        return self.call("record_get", f"I read {intent.record.name}.", **self.naming(intent.record))

    @do.register
    def _create(self, intent: intents.CreateRecord) -> Moves:
        table, values = intent.table, {field.name: text for field, text in intent.entries}
        yield from self._form_of(table)
        yield from self.call("record_create", f"I add the {table.singular}.", table=table.name, values=values)

    @do.register
    def _update(self, intent: intents.UpdateRecord) -> Moves:
        record, values = intent.record, {field.name: text for field, text in intent.entries}
        if record.table.name == "journal_entry":
            return self.call("ledger_void", f"I void {record.name}.", record=record.name)
        return self.call("record_update", f"I update {record.name}.", **self.naming(record), values=values)

    @do.register
    def _delete(self, intent: intents.DeleteRecord) -> Moves:
        return self.call("record_delete", f"I delete {intent.record.name}.", **self.naming(intent.record))

    @do.register
    def _say(self, intent: intents.Say) -> Moves:
        return self.call("send_msg_to_user", intent.thought, text=intent.text)

    @do.register
    def _order(self, step: steps.Order) -> Moves:
        values = {field.name: text for field, text in texts(step.entries())}
        yield from self._order_form_of(step.item)
        yield from self.call("catalog_order", f"I order {step.item}.", item=step.item, values=values)

    @do.register
    def _open_module(self, step: steps.OpenModule) -> Moves:
        return self.call("menu_open", f"I open {step.module.path}.", module=step.module.path)

    @do.register
    def _impersonate(self, step: steps.Impersonate) -> Moves:
        return self.call("user_impersonate", f"I switch to {step.user.name}.", user=step.user.name)

    @do.register
    def _end_impersonation(self, step: EndImpersonation) -> Moves:
        return self.call("user_impersonate", "I end the impersonation.")

    @do.register
    def _read_chart(self, step: steps.ReadChart) -> Moves:
        title, reports = step.chart.title, TABLES["report"]
        if step.search:
            (look,) = looks.at_columns(reports, Query(search=step.search), [reports.key.name])
            yield from self.call_for(
                look.first(1), "list_show", "I look for the report.", table="report", search=step.search
            )
        yield from self.call("record_get", f'I read the chart "{title}".', table="report", record=title)

    @do.register
    def _read_article(self, step: steps.ReadArticle) -> Moves:
        number = article_of(self.portal, step).number
        thought = f'The article refers to "{step.title}", so I read that too.'
        if step.search:
            search = self.call_for(
                looks.at_search_result(number),
                "knowledge_search",
                "I search the articles.",
                words=step.search,
            )
            for move in search:
                if move.action == self._obs["last_action"]:
                    raise OracleError(f'The search does not lead to the article "{step.title}".')
                yield move
            thought = f'"{step.title}" fits, is current and applies to {step.region}, so I read it.'
        yield from self.call("knowledge_get", thought, number=number)

    @do.register
    def _report_blocker(self, step: steps.ReportBlocker) -> Moves:
        attempt = step.attempt
        if isinstance(attempt, steps.Order):
            yield from self._order_form_of(attempt.item)
        else:
            yield from self._form_of(TABLES[attempt.table])
        is_shown = step.is_marked(self.portal)
        yield from self.call("report_infeasible", step.finding(is_shown=is_shown), reason=step.message)

    def list_rows(self, table: Table, query: Query, thought: str, **more: object) -> Moves:
        if query.conditions or query.sort:
            yield from self._form_of(table)
        arguments = {
            "search": query.search,
            "conditions": [
                {name: part for name, part in vars(each).items() if part} for each in query.conditions
            ],
            "match": "any" if query.match == "any" else "",
            "sort": [vars(key) for key in query.sort],
            **more,
        }
        given = {name: value for name, value in arguments.items() if value}
        yield from self.call_for_page(ROWS_PER_PAGE, "list_show", thought, table=table.name, **given)

    def naming(self, record: Record) -> dict[str, str]:
        """The arguments that identify the record: its name, or its id where the name is shared or has changed."""
        is_named = self.portal.store.named(record.table.name, record.name) == [record.id]
        return {"table": record.table.name, "record": record.name if is_named else str(record.id)}

    def _form_of(self, table: Table) -> Moves:
        thought = f"I check the fields of the {table.plural} table."
        return self.call_for(looks.at_form(table.name), "table_describe", thought, table=table.name)

    def _order_form_of(self, item: str) -> Moves:
        return self.call_for(
            looks.at_form(item), "catalog_get", f"I check the order form of {item}.", item=item
        )


def text_of(result: object) -> str:
    return " ".join(_leaves(result))


def _leaves(result: object) -> Iterator[str]:
    """Every value in a JSON result, and those of its keys that are dates."""
    if isinstance(result, dict):
        yield from (key for key in result if key[:1].isdigit() and "-" in key[:5])
    if isinstance(result, dict | list):
        for each in result.values() if isinstance(result, dict) else result:
            yield from _leaves(each)
    else:
        yield str(result)
