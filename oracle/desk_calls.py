"""The oracle's driver for the desk suite's own function calls."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import singledispatchmethod

from workarena_pp.oracle.calls import Caller, Calls
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Table
from workarena_pp.steps.desk import Browse, PostTransfer, ReadActivity, ReadAttachment, ReadHandbook, SendMail


class DeskCaller(Caller):
    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        return super().do(intent)

    def rows(self, table: Table, query: Query, columns: Sequence[str]) -> Calls:
        """Every row of the list, with these columns beside the usual ones."""
        if query.conditions:
            yield from self.form_of(table)
        arguments = {
            "search": query.search,
            "match": "any" if query.match == "any" else "",
            "conditions": [
                {name: part for name, part in vars(each).items() if part} for each in query.conditions
            ],
            "columns": list(dict.fromkeys([*table.columns, *columns]))
            if set(columns) - set(table.columns)
            else [],
        }
        given = {name: value for name, value in arguments.items() if value}
        thought = f"I list the {table.plural.lower()}: {'; '.join(query.describe(table)) or 'all'}."
        return (yield from self._every_page("list_show", "results", thought, table=table.name, **given))

    def entries(self, table: str, name: str) -> Calls:
        thought = f"I read the activity of {name}."
        return self._every_page("activity_get", "entries", thought, table=table, record=name)

    @do.register
    def _browse(self, step: Browse) -> Moves:
        rows = {row["id"]: row for row in (yield from self.rows(step.table, step.query, step.columns))}
        for record in step.records:
            if any(rows.get(str(record.id), {}).get(name) != record.show(name) for name in step.columns):
                raise OracleError(f"The list does not show {record.name} as expected.")

    @do.register
    def _read_activity(self, step: ReadActivity) -> Moves:
        shown = yield from self.entries(step.record.table.name, step.record.name)
        if any(asdict(entry) not in shown for entry in step.entries):
            raise OracleError(f"The activity of {step.record.name} lacks an entry.")

    @do.register
    def _read_attachment(self, step: ReadAttachment) -> Moves:
        naming = {"table": step.record.table.name, "record": step.record.name, "name": step.name}
        if (yield from self.call("attachment_get", f"I read {step.name}.", **naming))["text"] != step.text:
            raise OracleError(f"{step.name} does not read as expected.")

    @do.register
    def _read_handbook(self, step: ReadHandbook) -> Moves:
        yield from self.call("knowledge_get", f"I read {step.number}.", number=step.number)

    @do.register
    def _send(self, step: SendMail) -> Moves:
        to, subject, body = map(step.text, ("correspondent", "subject", "body"))
        yield from self.call("mail_send", "I send the message.", to=to, subject=subject, body=body)

    @do.register
    def _post(self, step: PostTransfer) -> Moves:
        heading = {"date": str(step.day), "payee": step.payee, "memo": step.memo}
        lines = {"debit": step.debit, "credit": step.credit, "amount": f"{step.amount:.2f}"}
        yield from self.call("ledger_post", "I post the entry.", **heading, **lines)

    def _every_page(self, tool: str, key: str, thought: str, /, **arguments: object) -> Calls:
        found = yield from self.call(tool, thought, **arguments)
        items = list(found[key])
        for page in range(2, found["pages"] + 1):
            items += (yield from self.call(tool, "There is more, so I go on.", **arguments, page=page))[key]
        return items
