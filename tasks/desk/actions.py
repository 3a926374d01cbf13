"""How many browser actions the oracle needs at most. It follows the routes of `oracle/desk.py` without a browser.

The modern skin costs most: each module takes two clicks, and no list or form is shorter than in the others.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from workarena_pp.portal.addresses import LINKED_NUMBER
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.files.cabinet import ROWS_TO_A_PAGE
from workarena_pp.portal.query import OPERATORS, VALUELESS, Condition, Query
from workarena_pp.portal.related import is_within, lists_of_article, lists_of_record, nearest_module
from workarena_pp.portal.schema import Field, Kind, Record, Table
from workarena_pp.portal.skins import MODERN
from workarena_pp.steps import Order, ReadChart, Step, Update, intents
from workarena_pp.steps.desk import Browse, PostTransfer, ReadActivity, ReadAttachment, ReadHandbook, SendMail
from workarena_pp.steps.live import TakeBack
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import branches, work_for_driver
from workarena_pp.steps.values import texts

MODULE = SEARCH = 2
FOLLOW_UP = SEARCH + 4
"""The actions to find a new record again, set two fields, one perhaps by a suggestion, and save."""
OWN_PAGES = ("email", "journal_entry", "ledger_account", "plot", "report")
"""The tables whose records are not shown as forms."""


def browser_actions(steps: Sequence[Step], user: str = "") -> int:
    """Counts the actions for these steps. `user` is the signed-in person, whose own lists are in the menu."""
    route = next(branches(steps))
    work = [each for step in route for each in work_for_driver(step)]
    follow_ups = sum(bool(isinstance(step, Creation) and step.afterwards) for step in route)
    return sum(map(_Walk(user, work).cost, work)) + FOLLOW_UP * follow_ups


def _page_turns(rows: int, size: int) -> int:
    return max(0, rows - 1) // size


def _entering(field: Field, text: str) -> int:
    """The actions to enter a value: a second one picks a suggestion, or a choice that is empty or begins another."""
    if field.kind is Kind.CHOICE:
        return 1 + any(each != text and each.lower().startswith(text.lower()) for each in field.choices)
    return 1 + bool(field.target and text)


def _adding_condition(field: Field, condition: Condition) -> int:
    first = "Yes" if field.kind is Kind.BOOLEAN else next(iter(field.choices), None)
    has_value = condition.operator not in VALUELESS and condition.value != first
    value = _entering(field, condition.value) if has_value else 0
    return 2 + (condition.operator != OPERATORS[field.kind][0]) + value


class _Walk:
    """Tracks the page from one piece of work to the next, and relies on no link that may be missing."""

    def __init__(self, user: str, work: Sequence[object]) -> None:
        self.user = user
        seen = [
            record for each in work for record in getattr(each, "records", [getattr(each, "record", None)])
        ]
        names = Counter(name for name, _ in {(each.name, each.table_and_id) for each in seen if each})
        self.namesakes = {name for name, count in names.items() if count > 1}
        self.columns = {name: set(table.columns) for name, table in DESK_SITE.tables.items()}
        self.writes: Counter[object] = Counter()
        """The number of writes by table, by record, and by record and field."""
        self.arrive()

    def arrive(self, record: Record | None = None, view: str = "", rows: Sequence[Record] = ()) -> None:
        self.record, self.view, self.rows, self.article = record, view, rows, ""
        self.tab = record.table.tabs[0] if record else ""

    def cost(self, work: object) -> int:
        match work:
            case Browse():
                return self.browse(work)
            case intents.Open(record, fields):
                return self.show(record) + self.tabs(
                    each for each in record.table.fields if each.name in fields
                )
            case ReadActivity(record, _, pages):
                # What the shift has changed may push the stream onto another page.
                return self.reach(record, "activity") + pages + bool(self.writes[record.table_and_id])
            case ReadAttachment(record, _, text):
                return (
                    self.reach(record, "attachment")
                    + 1
                    + _page_turns(len(text.splitlines()) - 1, ROWS_TO_A_PAGE)
                )
            case ReadHandbook(number):
                cost = 1 if self.links_to(number) else SEARCH
                self.arrive()
                self.article = number
                return cost
            case intents.UpdateRecord(record, entries):
                return self.update(record, entries)
            case intents.DeleteRecord(record):
                cost = self.show(record) + 2
            case intents.CreateRecord(table, entries):
                self.writes[table.name] += 1
                self.tab = table.tabs[0]
                changed = [(field, text) for field, text in entries if text != field.show(field.initial)]
                tabs = self.tabs(sorted((field for field, _ in entries), key=table.fields.index))
                cost = MODULE + bool(table.chooser) + tabs + sum(_entering(*each) for each in changed) + 1
            case Order():
                self.writes["request"] += 1
                cost = MODULE + SEARCH + 1 + sum(_entering(*each) for each in texts(work.entries())) + 1
            case SendMail():
                self.writes["email"] += 1
                cost = MODULE + 4
            case PostTransfer():
                self.writes["journal_entry"] += 1
                cost = MODULE + 10
            case ReadChart():
                cost = SEARCH
            case TakeBack(step):
                cost = SEARCH + 3 + (3 * len(step.values) if isinstance(step, Update) else 1)
            case intents.Say():
                return 1
            case _:
                raise TypeError(f"The browser actions of {type(work).__name__} are not known.")
        self.arrive()
        return cost

    def links_to(self, target: str) -> bool:
        """Whether the page links to this name or number."""
        shown = [(row, self.columns[row.table.name]) for row in self.rows]
        if self.record and self.view == "activity":
            shown = [(self.record, set(self.record.table.columns))]
        elif self.record and self.view == "record" and self.record.table.name not in OWN_PAGES:
            fields = self.record.table.fields
            shown = [(self.record, {each.name for each in fields if each.tab in ("", self.tab)})]
        return any(
            text == target if record.table[name].target else target in LINKED_NUMBER.findall(text)
            for record, names in shown
            for name in names
            if isinstance(text := record.cells[name], str) and target in text
            if not self.writes[record.table_and_id, name]
        )

    def reach(self, record: Record, view: str) -> int:
        """The actions to get to any page about the record, from which `view` is then opened."""
        is_namesake = record.name in self.namesakes
        if self.is_about(record) and not (is_namesake and self.view == "attachment"):
            cost = 0
        elif record.table_and_id in (row.table_and_id for row in self.rows):
            cost = 1
        elif is_namesake:
            cost = 1 + SEARCH + 1
        else:
            cost = 1 if self.links_to(record.name) else SEARCH
        self.arrive(record, view)
        return cost

    def is_about(self, record: Record) -> bool:
        return self.record is not None and self.record.table_and_id == record.table_and_id

    def show(self, record: Record) -> int:
        if self.is_about(record) and self.view == "record":
            return 0
        return max(1, self.reach(record, "record"))

    def tabs(self, fields: Iterable[Field]) -> int:
        clicks = 0
        for field in fields:
            if field.tab and field.tab != self.tab:
                clicks, self.tab = clicks + 1, field.tab
        return clicks

    def update(self, record: Record, entries: intents.Entries) -> int:
        cost, key = self.show(record), record.table_and_id
        on_form = {field.name for field, _ in entries if not field.action}
        cost += self.tabs(each for each in record.table.fields if each.name in on_form) + bool(on_form)
        for field, text in entries:
            cost += _entering(field, text) + 2 * bool(field.action)
            self.writes[key, field.name] += 1
        self.writes[key] += 1
        self.arrive(record, "record")
        return cost

    def browse(self, step: Browse) -> int:
        table, query = step.table, step.query
        cost, start = self.start_list(table, query)
        rest = [each for each in query.conditions if each not in start.conditions]
        cost += SEARCH * bool(query.search) + 2 * bool(rest or query.sort) + 2 * (query.match == "any")
        cost += sum(_adding_condition(table[each.field], each) for each in rest)
        cost += sum(2 + (key.direction == "descending") for key in query.sort)
        if missing := set(step.columns if step.records else ()) - self.columns[table.name]:
            cost += 2 + len(missing)
            self.columns[table.name] |= missing
        turns = _page_turns(len(step.records) + self.writes[table.name], MODERN.rows_per_page)
        self.arrive(rows=() if turns else step.records)
        return cost + turns

    def start_list(self, table: Table, query: Query) -> tuple[int, Query]:
        start = nearest_module(DESK_SITE, table, query, self.user).query_for(self.user)
        offered = lists_of_record(DESK_SITE, self.record) if self.record else lists_of_article(self.article)
        for related in offered if len(start.conditions) < 2 else ():
            if related.table is table and is_within(query, related.query):
                return 1, related.query
        return MODULE, start
