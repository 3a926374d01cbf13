"""The oracle's driver for the office applications' function calls."""

from functools import singledispatchmethod

from workarena_pp.oracle.calls import Caller, Calls
from workarena_pp.oracle.moves import Moves
from workarena_pp.oracle.screen import OracleError
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.schema import Kind, Record
from workarena_pp.steps import intents
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic
from workarena_pp.tools.office import TRAFFIC_TOOLS

APPLICATIONS = {
    "event": "calendar",
    "email": "mail",
    "project_task": "projects",
    "customer": "crm",
    "ticket": "ticket",
}


class OfficeCaller(Caller):
    @singledispatchmethod
    def do(self, intent: object) -> Moves:
        return super().do(intent)

    @do.register
    def _find(self, intent: intents.Find) -> Moves:
        tool = f"{APPLICATIONS[intent.table]}_search"
        criteria = {name: str(value) for name, value in intent.criteria.items()}
        found = yield from self.call(tool, "I search for them.", **criteria)
        unseen = {record.name for record in intent.records}
        while unseen := unseen - {each["number"] for each in found["results"]}:
            if found["page"] == found["pages"]:
                raise OracleError(f"The search does not find {', '.join(sorted(unseen))}.")
            found = yield from self.call(
                tool, "There are more, so I go on.", **criteria, page=found["page"] + 1
            )

    @do.register
    def _open(self, intent: intents.Open) -> Moves:
        yield from self._on(intent.record, "get", f"I read {intent.record.name}.")

    @do.register
    def _create(self, intent: intents.CreateRecord) -> Moves:
        table, values = intent.table, (yield from self._arguments(intent.entries))
        tool = "analytics_save_plot" if table.name == "plot" else f"{APPLICATIONS[table.name]}_create"
        yield from self.call(tool, f"I add the {table.singular}.", **values)

    @do.register
    def _update(self, intent: intents.UpdateRecord) -> Moves:
        values = yield from self._arguments(intent.entries)
        yield from self._on(intent.record, "update", f"I update {intent.record.name}.", **values)

    @do.register
    def _delete(self, intent: intents.DeleteRecord) -> Moves:
        yield from self._on(intent.record, "delete", f"I delete {intent.record.name}.")

    @do.register
    def _read_traffic(self, step: ReadTraffic) -> Moves:
        period = {"first_day": str(step.first), "last_day": str(step.last)}
        for metric, total in step.totals.items():
            source = {} if metric in TRAFFIC_TOOLS else {"source": metric.removesuffix(" visits")}
            tool = TRAFFIC_TOOLS.get(metric, "analytics_source_visits")
            found = yield from self.call(tool, f"I get {metric} for that period.", **source, **period)
            if found["whole_period"] != total:
                raise OracleError(f"{metric} come to {found['whole_period']}, not {total}.")

    @do.register
    def _mail(self, step: Mail) -> Moves:
        to, subject, body = map(step.text, ("correspondent", "subject", "body"))
        if step.original and not step.forwards:
            yield from self._on(step.original, "reply", "I reply.", body=body)
            return
        to = (yield from self._colleague(first_name_in(to)))["email"]
        if step.original:
            yield from self._on(step.original, "forward", "I forward it.", to=to)
        else:
            yield from self.call("mail_send", "I send the message.", to=to, subject=subject, body=body)

    def _on(self, record: Record, verb: str, thought: str, /, **arguments: object) -> Calls:
        return self.call(
            f"{APPLICATIONS[record.table.name]}_{verb}", thought, number=record.name, **arguments
        )

    def _colleague(self, first_name: str) -> Calls:
        found = yield from self.call_once("directory_search", f"I look {first_name} up.", words=first_name)
        (colleague,) = found["results"]
        return colleague

    def _arguments(self, entries: intents.Entries) -> Calls:
        values: dict[str, object] = {}
        for field, text in entries:
            if field.target == "colleague":
                text = (yield from self._colleague(text.partition(" ")[0]))["name"]
            values[field.name] = int(text) if field.kind is Kind.INTEGER else text
        return values
