"""The oracle's driver for the office applications' function calls."""

from functools import singledispatchmethod

from workarena_pp.oracle.calls import Caller
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.repairs import OFFICE_APPLICATIONS
from workarena_pp.portal import looks
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.schema import Kind, Record
from workarena_pp.steps import intents
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.tools.office import TRAFFIC_TOOLS
from workarena_pp.tools.office_records import PAGE_SIZE


class OfficeCaller(Caller):
    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        return super().do(intent)

    @do.register
    def _find(self, intent: intents.Find) -> Moves:
        tool = f"{OFFICE_APPLICATIONS[intent.table]}_search"
        criteria = {name: str(value) for name, value in intent.criteria.items()}
        return self.call_for_page(PAGE_SIZE, tool, "I search for them.", **criteria)

    @do.register
    def _open(self, intent: intents.Open) -> Moves:
        return self._on(intent.record, "get", f"I read {intent.record.name}.")

    @do.register
    def _create(self, intent: intents.CreateRecord) -> Moves:
        table = intent.table
        tool = "analytics_save_plot" if table.name == "plot" else f"{OFFICE_APPLICATIONS[table.name]}_create"
        yield from self._look_up_colleagues(intent.entries)
        yield from self.call(tool, f"I add the {table.singular}.", **_arguments(intent.entries))

    @do.register
    def _update(self, intent: intents.UpdateRecord) -> Moves:
        yield from self._look_up_colleagues(intent.entries)
        yield from self._on(
            intent.record, "update", f"I update {intent.record.name}.", **_arguments(intent.entries)
        )

    @do.register
    def _delete(self, intent: intents.DeleteRecord) -> Moves:
        return self._on(intent.record, "delete", f"I delete {intent.record.name}.")

    @do.register
    def _read_traffic(self, step: ReadTraffic) -> Moves:
        period = {"first_day": str(step.first), "last_day": str(step.last)}
        for metric in step.totals:
            source = {} if metric in TRAFFIC_TOOLS else {"source": metric.removesuffix(" visits")}
            tool, look = (
                TRAFFIC_TOOLS.get(metric, "analytics_source_visits"),
                looks.at_traffic(step.first, step.last, metric),
            )
            yield from self.call_for(look, tool, f"I get {metric} for that period.", **source, **period)

    @do.register
    def _mail(self, step: Mail) -> Moves:
        to, subject, body = map(step.text, ("correspondent", "subject", "body"))
        if step.original and not step.forwards:
            yield from self._on(step.original, "reply", "I reply.", body=body)
        yield from self._look_up(first_name_in(to))
        if step.original:
            yield from self._on(step.original, "forward", "I forward it.", to=to)
        yield from self.call("mail_send", "I send the message.", to=to, subject=subject, body=body)

    def _on(self, record: Record, verb: str, thought: str, /, **arguments: object) -> Moves:
        tool = f"{OFFICE_APPLICATIONS[record.table.name]}_{verb}"
        return self.call(tool, thought, number=record.name, **arguments)

    def _look_up(self, first_name: str) -> Moves:
        look = looks.at_colleague(first_name)
        return self.call_for(look, "directory_search", f"I look {first_name} up.", words=first_name)

    def _look_up_colleagues(self, entries: intents.Entries) -> Moves:
        for field, text in entries:
            if field.target == "colleague" and text:
                yield from self._look_up(text.partition(" ")[0])


def _arguments(entries: intents.Entries) -> dict[str, object]:
    return {field.name: int(text) if field.kind is Kind.INTEGER and text else text for field, text in entries}
