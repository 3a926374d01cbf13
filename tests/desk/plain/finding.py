"""The parts that name a value or find records."""

from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES

from .pages import Rec, Unclear, in_field, one, plain
from .texts import table_in


class Finding:
    def Fixed(self, part):
        return plain(part.of_type.kind, part.value, part.of_type.table)

    def Term(self, part):
        value = self.rulings(self.article).get((f"step {self.step}", part.label), part.value)
        return plain(part.of_type.kind, value, part.of_type.table)

    def Name(self, part):
        return self.names[part]

    def Given(self, part):
        return plain(part.of_type.kind, self.facts[part.fact], part.of_type.table)

    def Today(self, part):
        return TODAY

    def ThisTicket(self, part):
        return self.rec

    def Requester(self, part):
        return self.field(self.rec, "requested_by")

    def Person(self, part):
        return self.person

    def New(self, part):
        if part.maker not in self.made:
            raise Unclear(f"Step {self.step} of {self.article} needs {part.words}, which was not made.")
        return self.made[part.maker]

    def FieldOf(self, part):
        return self.field(self.of(part.record), part.name)

    def Quoted(self, part):
        return self.of(part.value)

    def _wanted(self, part):
        wanted = {part.by: self.given(part.owner), **part.having}
        return {name: in_field(part.table, name, value) for name, value in wanted.items()}

    def Records(self, part):
        wanted, key = self._wanted(part), TABLES[part.table].key.name
        owner = wanted[part.by]
        listed = (Rec(part.table, row[key]) for row in self.pages.where(part.table, **{part.by: owner.name}))
        written = (rec for rec, _ in self.state.cells)
        likely = {*listed, *written, *self.state.created, *self.pages.annotated(part.table)}
        found = [
            rec
            for rec in sorted(likely - self.state.deleted)
            if rec.table == part.table and all(self.field(rec, name) == each for name, each in wanted.items())
        ]
        for rec in (each for each in found if self.shown(each, part.by) != owner):
            if not any(rec.name in entry.text for entry in self.pages.entries(owner)):
                raise Unclear(f"{rec} belongs to {owner}, whose activity does not mention it.")
        return found

    def Only(self, part):
        return one(self.of(part.records), part.words)

    def Where(self, part):
        found = []
        for rec in self.of(part.records):
            self.names[part.item] = rec
            if self.of(part.condition):
                found.append(rec)
        return found

    def Extreme(self, part):
        values = {rec: self.field(rec, part.name) for rec in self.of(part.records)}
        if not values or None in values.values():
            raise Unclear(f"There is no telling {part.words}: {values}")
        best = (max if part.is_highest else min)(values.values())
        return min((rec for rec in values if values[rec] == best), key=lambda rec: rec.name.lower())

    def listed(self, schedule, key):
        rows = dict(table_in(self.book.articles[schedule.number].body))
        key = key.name if isinstance(key, Rec) else str(key)
        changed = [v for (place, _), v in self.rulings(schedule.number).items() if place == f"the {key} row"]
        if key not in rows:
            raise Unclear(f"{schedule.number} has no row for {key}.")
        return one(changed, f"value for {key}") if changed else rows[key]

    def Lookup(self, part):
        return plain(part.type.kind, self.listed(part.schedule, self.given(part.key)), part.type.table)

    def ChartValue(self, part):
        records = part.records
        report = self.pages.row(Rec("report", f"{part.title}: {self.given(records.owner).name}"))
        wanted = self._wanted(records) | {report["group_by"]: part.label}
        found = self.all(report["source"])
        count = sum(all(self.shown(rec, name) == value for name, value in wanted.items()) for rec in found)
        true = sum(self.field(rec, part.group_by) == part.label for rec in self.of(records))
        return self.either("a chart's figure is to be put right for fields that are behind", count, true)

    def AsBefore(self, part):
        self.book.defining("Following precedent")
        record, wanted = self.given(part.record), self._wanted(part.history)
        past = self.all(part.history.table)
        history = [rec for rec in past if all(self.shown(rec, name) == each for name, each in wanted.items())]

        def pairs(key):
            return {(self.shown(rec, key), self.shown(rec, part.name)) for rec in history}

        explaining = (key for key in part.keys if len(dict(pairs(key))) == len(pairs(key)))
        key = one(explaining, "field that explains the past records")
        return one((made for value, made in pairs(key) if value == self.field(record, key)), "precedent")
