"""The oracle's driver for the desk suite's own function calls."""

from collections.abc import Sequence
from functools import singledispatchmethod

from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.moves import Moves
from workarena_pp.portal.activity import ENTRIES_PER_PAGE
from workarena_pp.portal.query import Query
from workarena_pp.portal.schema import Table
from workarena_pp.steps.desk import Browse, PostTransfer, ReadActivity, ReadAttachment, ReadHandbook, SendMail


class DeskCaller(Caller):
    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        return super().do(intent)

    def rows(self, table: Table, query: Query, columns: Sequence[str]) -> Moves:
        """A page of the list, with these columns beside the usual ones."""
        chosen = list(dict.fromkeys([*table.columns, *columns]))
        is_usual = chosen == list(table.columns) and table.name not in self.portal.session.columns
        thought = f"I list the {table.plural.lower()}: {'; '.join(query.describe(table)) or 'all'}."
        return self.list_rows(table, query, thought, columns=[] if is_usual else chosen)

    def entries(self, table: str, record: str) -> Moves:
        thought = f"I read the activity of {record}."
        return self.call_for_page(ENTRIES_PER_PAGE, "activity_get", thought, table=table, record=record)

    @do.register
    def _browse(self, step: Browse) -> Moves:
        return self.rows(step.table, step.query, step.columns)

    @do.register
    def _read_activity(self, step: ReadActivity) -> Moves:
        return self.entries(**self.naming(step.record))

    @do.register
    def _read_attachment(self, step: ReadAttachment) -> Moves:
        return self.call("attachment_get", f"I read {step.name}.", **self.naming(step.record), name=step.name)

    @do.register
    def _read_handbook(self, step: ReadHandbook) -> Moves:
        return self.call("knowledge_get", f"I read {step.number}.", number=step.number)

    @do.register
    def _send(self, step: SendMail) -> Moves:
        to, subject, body = map(step.text, ("correspondent", "subject", "body"))
        return self.call("mail_send", "I send the message.", to=to, subject=subject, body=body)

    @do.register
    def _post(self, step: PostTransfer) -> Moves:
        heading = {"date": str(step.day), "payee": step.payee, "memo": step.memo}
        lines = {"debit": step.debit, "credit": step.credit, "amount": f"{step.amount:.2f}"}
        return self.call("ledger_post", "I post the entry.", **heading, **lines)
