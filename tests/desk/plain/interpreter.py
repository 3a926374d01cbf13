"""Works one ticket by its procedure's tree. There is a method for each part, under the part's name."""

import csv
import dataclasses
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

from workarena_pp.portal.catalog import options_text
from workarena_pp.portal.clock import TODAY
from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.runbooks.parts.checking import RETRACTIONS

from .pages import Rec, Unclear, in_field, one, plain
from .rules import rulings
from .texts import correction, table_in


class Stop(Exception):
    pass


def cents(amount):
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)


def kind_of(part):
    return type(part).__name__


def blocks_of(action):
    blocks = (getattr(action, name, ()) for name in ("then", "otherwise", "body"))
    return [block for block in blocks if block]


def terms_in(thing):
    """The terms in a part's own words, once for each time that they are printed."""
    if kind_of(thing) == "Term":
        return [thing]
    if isinstance(thing, dict):
        return [term for each in thing.values() for term in terms_in(each)]
    if not (dataclasses.is_dataclass(thing) and hasattr(thing, "words")) or kind_of(thing) == "New":
        return []
    return [term for field in dataclasses.fields(thing) for term in terms_in(getattr(thing, field.name))]


def number_steps(actions, printed, prefix=""):
    """Each action with the number of the step in which the article prints it."""
    count = 0
    for action in actions:
        count += 1
        number, blocks = f"{prefix}{count}", blocks_of(action)
        line = printed.get(number, "")
        if not line.lower().startswith(action.words.lower()):
            raise Unclear(f"Step {number} is printed as {line!r}, and stands for {action.words!r}.")
        yield action, number
        if blocks and not line.endswith(":"):
            only = one((each for block in blocks for each in block), f"action in step {number}")
            if not line.endswith(f", {only.words}."):
                raise Unclear(f"Step {number} does not end in {only.words!r}.")
            yield only, number
        elif blocks:
            yield from number_steps(blocks[0], printed, f"{number}.")
            for block in blocks[1:]:
                count += 1
                if printed.get(f"{prefix}{count}") != f"Otherwise, in place of step {number}:":
                    raise Unclear(f"Step {number} has no printed alternative.")
                yield from number_steps(block, printed, f"{prefix}{count}.")


class State:
    """What has been written, on top of the start."""

    def __init__(self):
        self.cells, self.created, self.deleted, self.log = {}, {}, set(), []


class Ticket:
    """`readings` names the doubtful sentences to read the other way, and `doubts` collects those that came up."""

    def __init__(self, shift, number, state=None, readings=()):
        self.shift, self.pages, self.book = shift, shift.pages, shift.book
        self.rec, self.readings, self.doubts = Rec("desk_ticket", number), readings, set()
        self.state, self.names, self.made, self.step = state or State(), {}, {}, ""
        self.is_served, self._rulings = True, {}
        description = self.pages.row(self.rec)["description"]
        request = shift.drawn.meanings[description]
        self.theme, self.facts = shift.themes[request.theme], request.facts
        self._check_facts(description)
        self.person = self._named(*self.facts["person"]) if self.theme.person else self.Requester(None)
        self.site = self.field(self.person, "location").name
        self.article = self.book.edition(self.theme.title, self.book.region(self.site))
        procedures = shift.drawn.procedures.values()
        self.actions = one((p for p in procedures if p.number == self.article), self.article).runbook.actions
        self.numbers = dict(number_steps(self.actions, self.book.steps(self.article)))
        self._check_places()

    def _check_facts(self, description):
        for name, value in self.facts.items():
            for each in value if type(value) in (tuple, list) else [value]:
                text = f"${each:,.2f}".removesuffix(".00") if isinstance(each, Decimal) else str(each)
                if not re.search(rf"(?<![\w$-]){re.escape(text)}(?![\w-]|[.,]\d)", description):
                    raise Unclear(f"The description does not give {name}, {text}.")

    def _named(self, name, department):
        login = re.escape(name.lower().replace(" ", "."))
        rows = self.pages.where("user", department=department)
        found = (Rec("user", row["name"]) for row in rows if re.fullmatch(rf"{login}\d*", row["user_id"]))
        return one(found, f"{name} in {department}")

    def _check_places(self):
        for place, label in self.rulings(self.article):
            actions = [each for each, number in self.numbers.items() if f"step {number}" == place]
            terms = [term for each in actions for term in terms_in(each) if term.label == label]
            if not actions or (label and len(terms) != 1):
                raise Unclear(f'{place} of {self.article} has {len(terms)} values called "{label}".')

    def rulings(self, article):
        if article not in self._rulings:
            # Which rules apply is settled by how things stood when the ticket was taken up.
            state, self.state = self.state, State()
            department = self.field(self.person, "department")
            about = self.person, self.site, department and department.name
            self._rulings[article] = rulings(self.pages, self.book, article, *about, self._holds)
            self.state = state
        return self._rulings[article]

    def _holds(self, rule):
        if rule.startswith("At this site, "):
            return True
        conditions = [each.condition for each in self.shift.drawn.local_rules[self.site] if each.condition]
        printed = [each for each in conditions if rule.startswith(f"Where {each.words}, ")]
        return self.of(max(printed, key=lambda each: len(each.words)))

    def either(self, doubt, usual, other):
        """The value under the usual reading of a sentence that can be read in two ways."""
        if usual != other:
            self.doubts.add(doubt)
        return other if doubt in self.readings else usual

    # Reading and writing

    def shown(self, rec, name):
        if rec is None:
            raise Unclear(f"Step {self.step} of {self.article} needs the {name} of nothing.")
        if (rec, name) in self.state.cells:
            return self.state.cells[rec, name]
        if rec in self.state.created:
            return self.state.created[rec].get(
                name, in_field(rec.table, name, TABLES[rec.table][name].initial)
            )
        return in_field(rec.table, name, self.pages.row(rec)[name])

    def field(self, rec, name):
        """The true value."""
        shown = self.shown(rec, name)
        keeper = self.book.lagging.get((rec.table, name))
        if not keeper or rec in self.state.created:
            return shown
        said = [
            correction(rec.table, name, e.text) for e in self.pages.entries(rec) if e.department == keeper
        ]
        said = [(in_field(rec.table, name, value), starts) for value, starts in filter(None, said)]
        in_effect = [value for value, starts in said if starts <= TODAY]
        if not in_effect:
            return shown
        true = in_effect[-1]
        if said[-1][1] > TODAY:
            true = self.either("the newest entry is not yet in effect, so no entry counts", true, shown)
        if (rec, name) in self.state.cells:
            return self.either("an entry outranks what an earlier step has set", shown, true)
        return true

    def all(self, table):
        found = [*self.pages.rows(table), *(rec for rec in self.state.created if rec.table == table)]
        return [rec for rec in found if rec not in self.state.deleted]

    def write(self, rec, values):
        # The form empties a choice, such as Substate, when the one that it depends on changes.
        changed = [name for name, value in values.items() if value != self.shown(rec, name)]
        emptied = {field.name: None for field in TABLES[rec.table].fields if field.depends_on in changed}
        for name, value in (emptied | values).items():
            self.state.cells[rec, name] = value = in_field(rec.table, name, value)
            self.state.log.append((rec, name, str(value).split("#")[0]))

    def add(self, table, **values):
        rec = Rec(table, f"the new {table}#{len(self.state.created)}")
        self.state.created[rec] = {name: in_field(table, name, value) for name, value in values.items()}
        self.state.log.append((table, {name: str(value).split("#")[0] for name, value in values.items()}))
        return rec

    def lines(self, file):
        rows = csv.DictReader(self.pages.attachment(self.rec, file).splitlines())
        return [row for row in rows if not any(cell.startswith("SUBTOTAL") for cell in row.values())]

    # Walking the tree

    def work(self):
        resolution = "Fulfilled"
        try:
            self.do(self.actions)
        except Stop as stop:
            resolution = str(stop)
        self.write(self.rec, {"state": "Closed", "resolution": resolution})

    def do(self, actions):
        for action in actions:
            self.step = self.numbers[action]
            if (f"step {self.step}", "") not in self.rulings(self.article):
                self.of(action)

    def of(self, part):
        if not hasattr(self, kind_of(part)):
            raise NotImplementedError(f"The second interpreter does not know the part {kind_of(part)}.")
        return getattr(self, kind_of(part))(part)

    def given(self, part):
        """The part's value, which must not be empty."""
        if (value := self.of(part)) is None:
            raise Unclear(f"In step {self.step} of {self.article}, {part.words} is empty.")
        return value

    def each_of(self, values):
        return {name: self.of(value) for name, value in values.items()}

    def require(self, passes, part):
        if not passes:
            raise Stop(re.search(r'stop: "([^"]+)"', part.words)[1])

    # Parameters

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

    # Finding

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
        changed = [
            v for (place, _), v in self.rulings(schedule.number).items() if place == f'the row "{key}"'
        ]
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

    def AttachmentLine(self, part):
        line = self.given(part.line)
        return Decimal(one((row["Amount"] for row in self.lines(part.file) if row["Line"] == line), line))

    def AsBefore(self, part):
        self.book.defining("Following precedent")
        history, record = self.of(part.history), self.given(part.record)

        def pairs(key):
            return {(self.field(rec, key), self.field(rec, part.name)) for rec in history}

        explaining = (key for key in part.keys if len(dict(pairs(key))) == len(pairs(key)))
        key = one(explaining, "field that explains the past records")
        return one((made for value, made in pairs(key) if value == self.field(record, key)), "precedent")

    def CardSpend(self, part):
        vendor, total = self.given(part.vendor), Decimal(0)
        told = [entry.text for entry in self.pages.entries(vendor) if entry.department == "Finance"]
        names = [vendor.name.split()[0], *re.findall(r' as "([^"]+)"', " ".join(told))]
        for line in self.lines("card-statement.csv"):
            text = line["Description"].lower()
            as_word = any(re.search(rf"\b{re.escape(name.lower())}\b", text) for name in names)
            within = any(name.lower() in text for name in names)
            is_theirs = self.either("a vendor's name counts inside a longer word", as_word, within)
            if is_theirs and (self.book.fees_count or not line["Description"].startswith("FEE")):
                total += self.dollars(part.rates, Decimal(line["Amount"]), line["Currency"])
        return total

    def Settled(self, part):
        lines = self.of(part.expenses)
        owed = {rec.name: self.field(rec, "amount") for rec in lines}
        paid = dict.fromkeys(owed, Decimal(0))

        def meant(quoted):
            swaps = {
                quoted[:at] + quoted[at + 1] + quoted[at] + quoted[at + 2 :] for at in range(len(quoted) - 1)
            }
            if quoted in owed or not swaps & set(owed):
                return quoted
            return one(swaps & set(owed), f"line that {quoted} stands for")

        for payment in self.lines("bank-statement.csv"):
            quoted = [meant(each) for each in re.findall(r"[A-Z]+\d+", payment["Reference"])]
            ours, amount = [each for each in quoted if each in owed], Decimal(payment["Amount"])
            if len(quoted) == len(ours) == 1:
                paid[ours[0]] += amount
            elif ours:
                if amount != sum(self.field(Rec("expense", each), "amount") for each in quoted):
                    raise Unclear(f"The payment for {quoted} is not their sum.")
                paid |= {each: paid[each] + owed[each] for each in ours}
        settled = {each for each in owed if owed[each] - paid[each] in (0, self.book.bank_fee)}
        for each in (each for each in owed if paid[each] > owed[each]):
            if self.either("a line that is overpaid is settled", False, True):
                settled.add(each)
        return [rec for rec in lines if (rec.name in settled) == part.is_paid]

    # Computing

    def Count(self, part):
        return len(self.of(part.records))

    def Total(self, part):
        return sum(self.field(rec, part.name) or 0 for rec in self.of(part.records))

    def Difference(self, part):
        larger, smaller = self.given(part.larger), self.given(part.smaller)
        if kind_of(part.smaller) == "Difference":
            in_turn = larger - self.of(part.smaller.larger) - self.of(part.smaller.smaller)
            return self.either('"a minus b minus c" goes from the left', larger - smaller, in_turn)
        return (larger - smaller).days if isinstance(larger, date) else larger - smaller

    def Product(self, part):
        price, quantity = self.given(part.price), self.given(part.quantity)
        other = price * quantity
        if kind_of(part.quantity) == "Difference":
            other = price * self.of(part.quantity.larger) - self.of(part.quantity.smaller)
        elif kind_of(part.price) == "Difference":
            other = self.of(part.price.larger) - self.of(part.price.smaller) * quantity
        return cents(self.either('"times" binds more tightly than "minus"', price * quantity, other))

    def Percentage(self, part):
        share, amount = Decimal(self.given(part.percent)) / 100, part.amount
        usual = other = cents(share * self.given(amount))
        if kind_of(amount) == "Difference":
            other = cents(share * self.of(amount.larger)) - self.of(amount.smaller)
        elif kind_of(amount) == "Product":
            other = cents(share * self.of(amount.price)) * self.of(amount.quantity)
        elif kind_of(amount) == "Converted":
            other = self.dollars(
                amount.rates, cents(share * self.of(amount.amount)), self.of(amount.currency)
            )
        return self.either('"% of" takes only the first figure after it', usual, other)

    def dollars(self, rates, amount, currency):
        return (
            amount if currency == "USD" else cents(amount * Decimal(self.listed(rates, currency).lstrip("$")))
        )

    def Converted(self, part):
        return self.dollars(part.rates, self.given(part.amount), self.given(part.currency))

    def day(self, part):
        return date.fromisoformat(str(self.given(part))[:10])

    def DaysAfter(self, part):
        return self.day(part.start) + timedelta(days=self.given(part.days) * (-1 if part.backwards else 1))

    def WorkingDaysAfter(self, part):
        day, left = self.day(part.start), self.given(part.days)
        closed = self.book.holidays[self.site]
        moved_to = self.field(self.person, "location").name
        closed = self.either(
            "working days follow the site that a step has set", closed, self.book.holidays[moved_to]
        )
        while left:
            day += timedelta(days=-1 if part.backwards else 1)
            left -= day.weekday() < 5 and day not in closed
        return day

    # Conditions

    def Is(self, part):
        subject = part.subject
        wanted = in_field(subject.record.type.table, subject.name, part.value)
        return (self.of(subject) == wanted) != part.negated

    def Compare(self, part):
        relations = {
            "less than|earlier than": operator.lt,
            "more than|later than": operator.gt,
            "at most|no later than": operator.le,
            "at least|no earlier than": operator.ge,
        }
        said = part.words.removeprefix(f"{part.subject.words} is ")
        holds = one((each for words, each in relations.items() if re.match(words, said)), said)
        read = self.day if part.subject.type.kind.value == "date" else self.given
        return holds(read(part.subject), read(part.bound))

    def Exists(self, part):
        return bool(self.of(part.records))

    def Both(self, part):
        return self.of(part.first) and self.of(part.second)

    def Either(self, part):
        return self.of(part.first) or self.of(part.second)

    # Checking

    def speaks_for(self, someone, principal, day):
        self.book.defining("Approvals and deputies")
        rows = self.pages.where("delegation", delegate=someone, delegator=principal.name)
        return someone == principal.name or any(row["starts"] <= str(day)[:10] <= row["ends"] for row in rows)

    def MayAsk(self, part):
        self.require(self.speaks_for(self.Requester(part).name, self.given(part.who), TODAY), part)

    def NeedsApproval(self, part):
        approver = self.given(part.approver)

        def is_valid(row):
            entries = self.pages.entries(Rec("approval", row["number"]))
            taken_back = any(each.author == row["approver"] and each.text in RETRACTIONS for each in entries)
            return self.speaks_for(row["approver"], approver, row["decided"]) and not taken_back

        approvals = self.pages.where("approval", approval_for=self.rec.name, state="Approved")
        self.require(any(map(is_valid, approvals)), part)

    def NotYetDone(self, part):
        self.require(not self.of(part.records), part)

    def Eligible(self, part):
        self.require(self.of(part.condition), part)

    # Combining

    def Let(self, part):
        self.names[part.name] = self.of(part.value)

    def If(self, part):
        self.do(part.then if self.of(part.condition) else part.otherwise)

    def Unless(self, part):
        self.do(part.otherwise if self.of(part.condition) else part.then)

    def ForEach(self, part):
        for rec in self.of(part.records):
            self.names[part.item] = rec
            self.do(part.body)

    def Allocate(self, part):
        self.require(self.is_served, part)

    def bid(self):
        """The pool that the ticket draws on, what is in it, the aim, and the ticket's claim and merit."""
        for part in (each for each in self.actions if kind_of(each) == "Allocate"):
            self.step, pool = self.numbers[part], self.of(part.pool)
            aim, merit = (part.merit.words, self.given(part.merit)) if part.merit else ("", 1)
            return pool, self.field(pool, part.name), aim, self.given(part.claim), merit
        return None

    # Acting

    def Update(self, part):
        self.write(self.given(part.record), self.each_of(part.values))

    def Link(self, part):
        self.write(self.given(part.record), {part.name: self.given(part.target)})

    def Approve(self, part):
        self.write(self.given(part.record), {"state": re.search(r'\(State "(.+)"\)$', part.words)[1]})

    Reject = Cancel = Approve

    def Delete(self, part):
        self.state.deleted.add(rec := self.given(part.record))
        self.state.log.append(rec)

    def Create(self, part):
        self.made[part] = self.add(part.table, **self.each_of(part.values))

    def Order(self, part):
        item, values = self.given(part.item), self.each_of(part.values)
        self.add(
            "request", item=item, order_reference=self.rec.name, options=options_text(item.name, {}), **values
        )

    def Mail(self, part):
        address = self.field(self.given(part.to), "email")
        self.add("email", correspondent=address, subject=f"{self.given(part.subject)} {self.rec.name}")

    def Book(self, part):
        day, minutes = self.day(part.day), self.given(part.minutes)
        meetings = [
            (begins := datetime.fromisoformat(self.shown(rec, "start")), begins + timedelta(minutes=length))
            for rec in self.all("event")
            for length in [self.shown(rec, "minutes")]
        ]
        for start in (datetime.combine(day, time(9)) + timedelta(minutes=30 * at) for at in range(18)):
            end = start + timedelta(minutes=minutes)
            if end <= datetime.combine(day, time(18)) and not any(a < end and start < b for a, b in meetings):
                break
        else:
            raise Unclear(f"{day} has no free slot.")
        title, guest = f"{self.given(part.heading)} {self.rec.name}", self.given(part.participant)
        self.add("event", title=title, participant=guest, start=f"{start:%Y-%m-%d %H:%M}", minutes=minutes)

    def Post(self, part):
        amount, debit, credit = self.given(part.amount), self.given(part.debit), self.given(part.credit)
        if amount <= 0:
            raise Unclear(f"Step {self.step} of {self.article} posts {amount}.")
        self.add(
            "journal_entry", date=TODAY, memo=self.rec.name, debited=debit, credited=credit, amount=amount
        )

    def Report(self, part):
        label = re.match(r"on the ticket, set (.+?) to ", part.words)[1]
        name = one((field.name for field in TABLES["desk_ticket"].fields if field.label == label), label)
        self.write(self.rec, {name: self.given(part.value)})


def best_sets(bids):
    """Every set of tickets that fits the pool and does best by the aim."""
    available = one({bid[1] for bid in bids.values()}, "balance")
    one({bid[2] for bid in bids.values()}, "aim among the competing tickets")
    sets = [each for size in range(len(bids) + 1) for each in combinations(bids, size)]
    merits = {
        each: sum(bids[number][4] for number in each)
        for each in sets
        if sum(bids[number][3] for number in each) <= available
    }
    return [each for each, merit in merits.items() if merit == max(merits.values())]
