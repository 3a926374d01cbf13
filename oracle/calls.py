"""The oracle's driver for function calls: the service desk's tools, and those that every site has."""

import json
import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import singledispatchmethod
from typing import Any

from workarena_pp import steps
from workarena_pp.oracle.moves import Move, Moves, solution
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.schema import Record, Table
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import intents
from workarena_pp.steps.step import Step
from workarena_pp.steps.values import texts

Calls = Generator[Move, None, Any]


class Caller:
    """Sees steps and results, never the environment."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._moves = solution(steps, self.do, self.created)
        self._results: list[Any] = []
        self._texts: list[str] = []
        self._known: dict[str, Any] = {}
        self._article = ""
        """The text of the article that it last read."""

    @property
    def pages_read(self) -> Sequence[str]:
        """The text of each result."""
        self._texts += (" ".join(_leaves(result)) for result in self._results[len(self._texts) :])
        return self._texts

    def next_move(self, result: str) -> Move | None:
        self._results.append(json.loads(result))
        return next(self._moves, None)

    def created(self) -> str:
        """The number of the record that the last call made."""
        return str(self._results[-1]["number"])

    def call(self, tool: str, thought: str, /, **arguments: object) -> Calls:
        yield Move(f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})", thought)
        return self._results[-1]

    def call_once(self, tool: str, thought: str, /, **arguments: object) -> Calls:
        """Makes the call unless it has been made, for a result that never changes."""
        if (key := f"{tool}{arguments}") not in self._known:
            self._known[key] = yield from self.call(tool, thought, **arguments)
        return self._known[key]

    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        raise OracleError(f"The oracle has no function call for {type(intent).__name__}.")

    @do.register
    def _show_list(self, intent: intents.ShowList) -> Moves:
        table, query = intent.table, intent.query
        if query.conditions or query.sort:
            yield from self.form_of(table)
        arguments = {
            "search": query.search,
            "conditions": [
                {name: part for name, part in vars(each).items() if part} for each in query.conditions
            ],
            "match": "any" if query.match == "any" else "",
            "sort": [vars(key) for key in query.sort],
        }
        given = {name: value for name, value in arguments.items() if value}
        found = yield from self.call(
            "list_show", f"I show the {table.plural} list.", table=table.name, **given
        )
        rows = {row["id"]: row for row in found["results"]}
        for record in intent.records:
            _expect(rows.get(str(record.id), {}), record, [table.key.name, *intent.columns])

    @do.register
    def _open(self, intent: intents.Open) -> Moves:
        found = yield from self.call("record_get", f"I read {intent.record.name}.", **_naming(intent.record))
        _expect(found, intent.record, intent.fields)

    @do.register
    def _create(self, intent: intents.CreateRecord) -> Moves:
        table, values = intent.table, {field.name: text for field, text in intent.entries}
        yield from self.form_of(table)
        yield from self.call("record_create", f"I add the {table.singular}.", table=table.name, values=values)

    @do.register
    def _update(self, intent: intents.UpdateRecord) -> Moves:
        record, values = intent.record, {field.name: text for field, text in intent.entries}
        yield from self.call("record_update", f"I update {record.name}.", **_naming(record), values=values)

    @do.register
    def _delete(self, intent: intents.DeleteRecord) -> Moves:
        yield from self.call("record_delete", f"I delete {intent.record.name}.", **_naming(intent.record))

    @do.register
    def _say(self, intent: intents.Say) -> Moves:
        yield from self.call("send_msg_to_user", intent.thought, text=intent.text)

    @do.register
    def _order(self, step: steps.Order) -> Moves:
        values = {field.name: text for field, text in texts(step.entries())}
        yield from self._order_form_of(step.item)
        yield from self.call("catalog_order", f"I order {step.item}.", item=step.item, values=values)

    @do.register
    def _open_module(self, step: steps.OpenModule) -> Moves:
        yield from self.call("menu_open", f"I open {step.module.path}.", module=step.module.path)

    @do.register
    def _impersonate(self, step: steps.Impersonate) -> Moves:
        yield from self.call("user_impersonate", f"I switch to {step.user.name}.", user=step.user.name)

    @do.register
    def _read_chart(self, step: steps.ReadChart) -> Moves:
        title = step.chart.title
        if step.search:
            yield from self.call("list_show", "I look for the report.", table="report", search=step.search)
        chart = yield from self.call(
            "record_get", f'I read the chart "{title}".', table="report", record=title
        )
        if chart["points"] != [step.chart.describe(point) for point in step.chart.points]:
            raise OracleError(f'The chart "{title}" shows {chart["points"]}.')

    @do.register
    def _read_article(self, step: steps.ReadArticle) -> Moves:
        if step.search:
            found = yield from self.call("knowledge_search", "I search the articles.", words=step.search)
            wanted = (step.title, step.region, False)
            numbers = [
                each["number"]
                for each in found["results"]
                if (each["title"], each["region"], each["superseded"]) == wanted
            ]
            thought = f'"{step.title}" fits, is current and applies to {step.region}, so I read it.'
        else:
            numbers = re.findall(rf"\[{re.escape(step.title)}\]\((\w+)\)", self._article)
            thought = f'The article refers to "{step.title}", so I read that too.'
        if not numbers:
            raise OracleError(f'Nothing leads to the article "{step.title}".')
        self._article = (yield from self.call("knowledge_get", thought, number=numbers[0]))["body"]

    @do.register
    def _report_blocker(self, step: steps.ReportBlocker) -> Moves:
        attempt, label = step.attempt, step.blocker
        if isinstance(attempt, steps.Order):
            form = yield from self._order_form_of(attempt.item)
        else:
            form = yield from self.form_of(TABLES[attempt.table])
        offered = [field for field in form["fields"] if field["label"] == label]
        if offered and "unusable" not in offered[0]:
            raise OracleError(f"{label} should block the request, but it can be used.")
        yield from self.call("report_infeasible", step.finding(is_shown=bool(offered)), reason=step.message)

    def form_of(self, table: Table) -> Calls:
        thought = f"I check the fields of the {table.plural} table."
        return self.call_once("table_describe", thought, table=table.name)

    def _order_form_of(self, item: str) -> Calls:
        return self.call_once("catalog_get", f"I check the order form of {item}.", item=item)


def _naming(record: Record) -> dict[str, str]:
    return {"table": record.table.name, "record": record.name}


def _expect(shown: Mapping[str, str], record: Record, fields: Sequence[str]) -> None:
    if lacking := [name for name in fields if shown.get(name) != record.show(name)]:
        raise OracleError(f"The result does not show the {lacking[0]} of {record.name}.")


def _leaves(result: object) -> Iterator[str]:
    if isinstance(result, dict | list):
        for each in result.values() if isinstance(result, dict) else result:
            yield from _leaves(each)
    else:
        yield str(result)
