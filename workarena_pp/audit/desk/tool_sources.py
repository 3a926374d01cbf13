"""A runbook's reading and writing as real function calls, with nothing known beforehand."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium

from workarena_pp.audit.seen import Seen
from workarena_pp.oracle.calls import text_of
from workarena_pp.oracle.desk_calls import DeskCaller
from workarena_pp.oracle.moves import Moves
from workarena_pp.portal.charts import Chart, Point
from workarena_pp.portal.entries import Entry
from workarena_pp.portal.operations import choosable_columns
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Kind, Record, Table, Value
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.desk import PostTransfer, SendMail
from workarena_pp.steps.live import TakeBack
from workarena_pp.steps.records import Creation, Update
from workarena_pp.steps.step import Step, work_for_driver
from workarena_pp.steps.values import shown
from workarena_pp.tasks.runbooks.handbook import ARTICLE_PREFIX
from workarena_pp.tasks.runbooks.part import Ref
from workarena_pp.tasks.runbooks.sources import Sources

PRINTED_ARTICLE = re.compile(r"^# (HB-\d+): ", re.MULTILINE)
POINT = re.compile(r"(.*): ([\d,.]+)(?: \(.*%\))?")


class SearchFailed(Exception):
    """The searcher lost, or needed something that it had not been shown."""


class ToolSources(Sources):
    """Reads and writes by calls, each of which may name only a date or what an observation has shown."""

    def __init__(self, env: gymnasium.Env[Any, Any], obs: Mapping[str, Any]) -> None:
        # The caller asks the portal only which forms have been shown, and whether a name is shared.
        self._env, self._caller = env, DeskCaller(env.get_wrapper_attr("episode").portal)
        self.seen = Seen(obs["goal"], text_of(json.loads(obs["result"])))
        _, *printed = PRINTED_ARTICLE.split(obs["goal"])
        self.articles: dict[str, str] = dict(zip(printed[::2], printed[1::2], strict=True))
        """The text of each article that the goal prints or that was opened, by number."""
        self._goal_has_articles = bool(printed)
        self._numbers: dict[Step, str] = {}
        self._sent: set[tuple[str, str]] = set()
        self.calls = 0
        self._info: dict[str, Any] = {}
        self._is_over = False

    def rows(self, table: str, query: Query, after: Sequence[Step]) -> list[Record]:
        schema = TABLES[table]
        for each in query.conditions:
            if each.value and schema[each.field].kind not in (Kind.DATE, Kind.DATETIME, Kind.CHOICE):
                self.must_have_seen(each.value)
        if query.search not in ("", ARTICLE_PREFIX):
            # The handbook says that a User ID is first.last.
            self.must_have_seen(query.search.replace(".", " "))
        columns = [each.name for each in choosable_columns(schema)]
        rows = self._every_page("results", lambda: self._caller.rows(schema, query, columns))
        return [_record(schema, row) for row in rows]

    def record(self, ref: Ref) -> Record:
        return _record(TABLES[ref.table], self._call("record_get", **self._naming(ref)))

    def entries(self, ref: Ref) -> list[Entry]:
        self.must_have_seen(ref.name)
        return [Entry(**each) for each in self._every_page("entries", lambda: self._caller.entries(*ref))]

    def attachment(self, ref: Ref, name: str) -> str:
        self.must_have_seen(name)
        return str(self._call("attachment_get", **self._naming(ref), name=name)["text"])

    def chart(self, title: str) -> Chart:
        self.must_have_seen(*title.split(": "))
        chart = self._call("record_get", table="report", record=title)
        marks = filter(None, map(POINT.fullmatch, chart["points"]))
        points = (Point(each[1], "", float(each[2].replace(",", "")), 0) for each in marks)
        return Chart(title, "", chart["caption"], tuple(points))

    def article(self, number: str) -> None:
        if number in self.articles:
            return
        if self._goal_has_articles:
            raise SearchFailed(f"The goal does not print {number}.")
        self.must_have_seen(number)
        self.articles[number] = self._call("knowledge_get", number=number)["body"]

    def write(self, step: Step) -> None:
        if isinstance(step, TakeBack):
            return self._take_back(step.step)
        if isinstance(step, SendMail) and step.envelope in self._sent:
            return None
        numbered = step.with_numbers(self._numbers.__getitem__)
        if unseen := self.seen.lacks(numbered.facts, step.why):
            raise SearchFailed(f"Nothing has shown {unseen[0]!r}.")
        results = [self._play(self._caller.do(each)) for each in work_for_driver(numbered)]
        if isinstance(step, SendMail):
            self._sent.add(step.envelope)
        elif isinstance(step, Creation):
            self._numbers[step] = results[-1]["number"]
            self._update(step.schema, self._numbers[step], step.afterwards)
        return None

    def _take_back(self, step: Step) -> None:
        if isinstance(step, Update):
            record = step.record
            self._update(record.table, str(record.id), {name: record[name] for name in step.values})
            return
        assert isinstance(step, Creation)
        table, number = step.schema, self._numbers[step]
        if isinstance(step, PostTransfer):
            self._call("ledger_void", record=number)
        elif table.void_when:
            self._update(table, number, dict([table.void_when]))
        else:
            self._call("record_delete", table=table.name, record=number)

    def _update(self, table: Table, record: str, values: Mapping[str, object]) -> None:
        if values:
            texts = {name: shown(table[name], value) for name, value in values.items()}
            self._call("record_update", table=table.name, record=record, values=texts)

    def finish(self) -> None:
        self._call("send_msg_to_user", text="done")
        if not self._info["success"]:
            failed = (
                f"{each['name']}: {each['detail']}" for each in self._info["checks"] if not each["passed"]
            )
            raise SearchFailed(" ".join(["It lost.", *failed, *self._info["side_effects"]]))

    def must_have_seen(self, *facts: str) -> None:
        for fact in facts:
            if not self.seen.has(fact):
                raise SearchFailed(f"Nothing has shown {fact!r}.")

    def _naming(self, ref: Ref) -> dict[str, str]:
        self.must_have_seen(ref.name)
        return {"table": ref.table, "record": ref.name}

    def _call(self, tool: str, /, **arguments: object) -> Any:
        return self._play(self._caller.call(tool, "", **arguments))

    def _every_page(self, key: str, ask: Callable[[], Moves]) -> list[Any]:
        items: list[Any] = []
        while True:
            self._caller.unseen_row = len(items)
            found = self._play(ask())
            items += found[key]
            if found["page"] == found["pages"]:
                return items

    def _play(self, moves: Moves) -> Any:
        """Makes the moves, and gives the result of the last."""
        for move in moves:
            if self._is_over:
                raise SearchFailed(f"Its {self.calls} calls ran out.")
            obs, _, terminated, truncated, info = self._env.step(move.action)
            self.calls, self._is_over = self.calls + 1, terminated or truncated
            self._info = info["task_info"]
            if obs["last_action_error"]:
                raise SearchFailed(f"{move.action} failed: {obs['last_action_error']}")
            result = json.loads(obs["result"])
            self.seen.add(text_of(result))
        return result


class _ShownCells(dict[str, Value]):
    def __missing__(self, name: str) -> Value:
        raise SearchFailed(f"Nothing has shown the {name} of {next(iter(self.values()))}.")


def _record(table: Table, row: Mapping[str, str]) -> Record:
    cells = {each.name: each.parse(row[each.name]) for each in table.fields if each.name in row}
    return Record(table, int(row["id"]), _ShownCells(cells))
