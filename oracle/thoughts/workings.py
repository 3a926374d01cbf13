"""How each part of a runbook came to its value: the comparison, the sum, the record that wins."""

from datetime import date
from decimal import Decimal
from functools import singledispatch
from typing import TYPE_CHECKING, Any

from workarena_pp.oracle.thoughts.wording import and_list, capital, plain
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.values import Made
from workarena_pp.tasks.runbooks.handbook import SHARING, Schedule
from workarena_pp.tasks.runbooks.meanings import BillingName
from workarena_pp.tasks.runbooks.parameters import Given, Name, Parameter, Today
from workarena_pp.tasks.runbooks.part import COUNT, DAY, FLAG, Action, Condition, Ref, Value
from workarena_pp.tasks.runbooks.parts import acting, computing, conditions, finding, statements
from workarena_pp.tasks.runbooks.parts.allocating import Allocate, share_out
from workarena_pp.tasks.runbooks.parts.checking import Passable, Quoted
from workarena_pp.tasks.runbooks.parts.combining import Let
from workarena_pp.tasks.runbooks.parts.precedent import AsBefore

if TYPE_CHECKING:
    from workarena_pp.oracle.thoughts.narrator import Narrator

IDEMPOTENT_ACTIONS = (acting.Update, acting.Link, acting.Approve, acting.Reject, acting.Cancel)
"""The actions that write nothing where the record is as they want it."""
COMPARISONS = (conditions.Is, conditions.Compare)


def worded(value: object) -> str:
    match value:
        case None:
            return "empty"
        case bool():
            return "Yes" if value else "No"
        case Decimal():
            return f"{'-' * (value < 0)}${abs(value):,.2f}"
        case list():
            return and_list(value) or "none"
        case str():
            return f'"{value}"'
        case Made():
            return "the new record"
    return str(value)


def _named(part: Value, work: "Narrator") -> str:
    """The part in a few words."""
    if isinstance(part, finding.FieldOf):
        label, owner = part.label.strip('"'), work.latest[part.record]
        is_noun = label == part.label and part.type not in (COUNT, DAY, FLAG)
        return f"{owner}'s {label}" if is_noun else f'"{label}" on {owner}'
    if isinstance(part, Quoted):
        return _named(part.value, work)
    return part.words if isinstance(part, Name | Today) else ""


@singledispatch
def explain(part: Value, result: Any, work: "Narrator") -> None:
    """Says how the part, whose inputs have been explained, comes to its result."""
    if isinstance(part, Condition):
        work.say("It is {}the case that {}.", "not " * (not result), plain(part.words))
    else:
        work.say("{}: that is {}.", capital(plain(part.words)), worded(result))


def _goes_without_saying(part: Value, result: Any, work: "Narrator") -> None:
    pass


for _kind in (
    Parameter,
    acting.New,
    finding.Person,
    Passable,
    conditions.Both,
    conditions.Either,
    conditions.Exists,
    finding.Only,
):
    explain.register(_kind, _goes_without_saying)


@explain.register(Given)
def _given(part: Given, result: Any, work: "Narrator") -> None:
    if not any(isinstance(each, COMPARISONS) and part in each.inputs for each in work.parts[-1:]):
        source = "requester" if part.fact in work.stated else "ticket"
        work.think(
            "[According to the {0}, {1} is {2}|The {0} gives {1} as {2}].", source, part.words, worded(result)
        )


@explain.register(finding.FieldOf)
def _field(part: finding.FieldOf, result: Any, work: "Narrator") -> None:
    ref = work.latest[part.record]
    if not (isinstance(work.parts[-1], (*COMPARISONS, Quoted)) or work.lags(ref.table, part.name)):
        work.think("{} is {}.", _named(part, work), worded(result))


@explain.register(Quoted)
def _quoted(part: Quoted, result: Any, work: "Narrator") -> None:
    if (claimed := work.case.request.facts.get(part.sentence, result)) != result:
        work.think(
            "The ticket says {}, but it is the record's {} that counts.", worded(claimed), worded(result)
        )
    elif not isinstance(work.parts[-1], COMPARISONS):
        work.think("{} is {}.", capital(_named(part, work) or "that"), worded(result))


@explain.register(conditions.Is)
def _is(part: conditions.Is, result: bool, work: "Narrator") -> None:
    value = work.latest[part.subject]
    is_other = str(value) != str(part.value) and not isinstance(value, bool)
    wanted = Ref("", str(part.value)) if isinstance(value, Ref) else part.value
    work.say("{} is {}{}.", _named(part.subject, work), worded(value), f", not {worded(wanted)}" * is_other)


@explain.register(conditions.Compare)
def _compare(part: conditions.Compare, result: bool, work: "Narrator") -> None:
    value, bound, name = (
        worded(work.latest[part.subject]),
        worded(work.latest[part.bound]),
        _named(part.subject, work),
    )
    relations = ("earlier than", "later than") if part.subject.type == DAY else ("less than", "more than")
    # "At least" is said as "not less than", so that a failure needs no double negative.
    relation = f"{'not ' * (result == part.or_equal)}{relations[part.is_above != part.or_equal]}"
    limit = f"{bound_name}, {bound}" if (bound_name := _named(part.bound, work)) else bound
    work.say(
        "{} is {} {}.",
        f"{capital(name)} is {value}, which"
        if name
        else "That"
        if isinstance(part.bound, Parameter)
        else value,
        relation,
        limit,
    )


@explain.register(finding.Records)
def _records(part: finding.Records, result: list[Ref], work: "Narrator") -> None:
    table, owner = TABLES[part.table], work.latest[part.owner]
    tests = and_list(f"{table[name].label} {worded(value)}" for name, value in part.having.items())
    scope = f"for {owner}" + f" with {tests}" * bool(tests)
    if len(result) == 1:
        work.think("[So the one {} {} is {}|The only {} {} is {}].", table.singular, scope, result)
    elif result:
        work.think("[So the|The] {}s {} are {}.", table.singular, scope, result)
    else:
        work.think("[So there is|That leaves] no {} {}.", table.singular, scope)


@explain.register(finding.Where)
def _where(part: finding.Where, result: list[Ref], work: "Narrator") -> None:
    if work.latest[part.records]:
        work.say("[That leaves|So I am left with] {}.", worded(result))


@explain.register(finding.Extreme)
def _extreme(part: finding.Extreme, result: Ref, work: "Narrator") -> None:
    ends = (
        ("earliest", "latest") if isinstance(work.field(result, part.name), date) else ("lowest", "highest")
    )
    values = and_list(
        f"{worded(work.field(each, part.name))} on {each}" for each in work.latest[part.records]
    )
    work.say(
        '"{}" is {}, so {} has the {}.',
        TABLES[result.table][part.name].label,
        values,
        result,
        ends[part.is_highest],
    )


@explain.register(finding.Lookup)
def _lookup(part: finding.Lookup, result: Any, work: "Narrator") -> None:
    schedule = part.schedule
    work.purposes[schedule.number] = f"The {schedule.headings[1].lower()} is in a schedule."
    work.think(
        "For {}, the {} by {} is {}.",
        work.latest[part.key],
        schedule.headings[1].lower(),
        schedule.number,
        worded(result),
    )


@explain.register(finding.ChartValue)
def _chart_value(part: finding.ChartValue, result: int, work: "Narrator") -> None:
    work.think('Its figure for "{}" is {}.', part.label, result)


@explain.register(finding.AttachmentLine)
def _attachment_line(part: finding.AttachmentLine, result: Decimal, work: "Narrator") -> None:
    work.think("The {} line of {} is {}.", work.latest[part.line], part.file, worded(result))


@explain.register(computing.Count)
def _count(part: computing.Count, result: int, work: "Narrator") -> None:
    records = work.latest[part.records]
    work.say("Counting {} gives {}." if records else "With {}, the count is {}.", worded(records), result)


@explain.register(computing.Total)
def _total(part: computing.Total, result: Any, work: "Narrator") -> None:
    terms = [work.field(each, part.name) for each in work.latest[part.records]]
    work.say(
        '[The total of|Added up,] "{}" is {}.',
        TABLES[part.records.type.table][part.name].label,
        _sum(terms, result),
    )


def _sum(terms: list[Any], total: Any) -> str:
    added = " + ".join(map(worded, terms)).replace("+ -", "- ")
    return f"{added} = {worded(total)}" if len(terms) > 1 else worded(total)


@explain.register(computing.Difference)
@explain.register(computing.Product)
@explain.register(computing.Percentage)
def _arithmetic(part: Value, result: Any, work: "Narrator") -> None:
    sign = {computing.Difference: " -", computing.Product: " x", computing.Percentage: "% of"}[type(part)]
    first, second = (worded(work.latest[each]) for each in part.inputs)
    work.say("[That is|It comes to|That makes] {}{} {} = {}.", first, sign, second, worded(result))


@explain.register(computing.Converted)
def _converted(part: computing.Converted, result: Decimal, work: "Narrator") -> None:
    work.say(
        "{}.",
        _conversion(part.rates, work.latest[part.amount], work.latest[part.currency], work)
        or "It is in USD already",
    )


def _conversion(rates: Schedule, amount: Decimal, currency: str, work: "Narrator") -> str:
    if currency == "USD":
        return ""
    work.purposes[rates.number] = f"{currency} has to be converted to dollars."
    with work.quietly():
        dollars = computing.in_dollars(work, rates, amount, currency)
    return (
        f"In dollars, {currency} {amount:.2f} is {amount:.2f} x {work.latest[rates.rows[currency]]:.2f} = "
        f"{worded(dollars)}"
    )


@explain.register(computing.DaysAfter)
def _days_after(part: computing.DaysAfter, result: date, work: "Narrator") -> None:
    days, start, skipping = work.latest[part.days], work.latest[part.start], ""
    unit = "working " * isinstance(part, computing.WorkingDaysAfter) + ("day" if days == 1 else "days")
    if isinstance(part, computing.WorkingDaysAfter):
        first, last = sorted((start, result))
        closed = [each for each in work.book.holidays[work.site()] if first <= each <= last and each != start]
        skipping = (
            f"{work.site()} is closed on {and_list(closed) if closed else 'no weekday in between'}, so "
        )
    origin = f"today, {start}," if isinstance(part.start, Today) else start
    work.think(
        "{}{} {} {} {} is {}.", skipping, days, unit, "before" if part.backwards else "after", origin, result
    )


@explain.register(AsBefore)
def _as_before(part: AsBefore, result: Any, work: "Narrator") -> None:
    table, record = TABLES[part.history.table], work.latest[part.record]
    with work.quietly():
        key, convention, _ = part.convention(work)
        own = work.field(record, key)
    pairs = "; ".join(f"{worded(each)} gives {worded(choice)}" for each, choice in convention.items())
    template = "Only {0} explains the past choices ({1}). {2} has {0} {3}, so the {4} is {5}."
    work.say(template, table[key].label, pairs, record, worded(own), table[part.name].label, worded(result))


@explain.register(statements.CardSpend)
def _card_spend(part: statements.CardSpend, result: Decimal, work: "Narrator") -> None:
    vendor = work.latest[part.vendor]
    with work.quietly():
        said = work.meant(vendor, BillingName)
        names = [
            vendor.name.split()[0].upper(),
            *(each.name for entry, each in said if entry.department == "Finance"),
        ]
        lines = list(statements.charges(work, names, statements.lines_of(work, statements.CARD)))
        amounts = [computing.in_dollars(work, part.rates, *each) for each in lines]
    for entry, each in said:
        if entry.department != "Finance":
            work.say('"{}" is not from Finance, so it does not count.', each.name)
    for conversion in filter(None, (_conversion(part.rates, *each, work) for each in lines)):
        work.say("{}.", conversion)
    left_out = "subtotals" if work.book.fees_count else "subtotals and fees"
    work.say(
        "The lines with {}, without {}, come to {}.",
        " or ".join(map(worded, names)),
        left_out,
        _sum(amounts, result),
    )


@explain.register(statements.Settled)
def _settled(part: statements.Settled, result: list[Ref], work: "Narrator") -> None:
    owed = {each.name: work.field(each, "amount") for each in work.latest[part.expenses]}
    with work.quietly():
        payments, _ = statements.payments_for(work, owed)
    for name, amount in owed.items():
        paid, is_settled = (
            sum(payments.get(name, ()), Decimal(0)),
            (Ref("expense", name) in result) == part.is_paid,
        )
        if not paid:
            work.say("{} has no payment.", name)
        elif paid == amount:
            work.say("{} is paid in full, with {}.", name, _sum(payments[name], paid))
        else:
            template = "{} is paid {}, which leaves {}: {} the bank's fee."
            work.say(
                template,
                name,
                _sum(payments[name], paid),
                _sum([amount, -paid], amount - paid),
                "just" if is_settled else "not",
            )
    work.say("That leaves {} as {}.", worded(result), "settled" if part.is_paid else "unsettled")


@singledispatch
def carry_out(action: Action, work: "Narrator") -> None:
    """Runs the action, and says what it comes to."""
    action.run(work)


@carry_out.register(Let)
def _let(action: Let, work: "Narrator") -> None:
    action.run(work)
    if not (action.value.type.many or isinstance(action.value, finding.Only)):
        work.say("So {} is {}.", action.name.noun, worded(work.bound[action.name]))


@carry_out.register(Allocate)
def _allocate(action: Allocate, work: "Narrator") -> None:
    """Says how the supply is shared out on the first of the rival tickets, and on each whether it is served."""
    is_first = work.case is work.queue[0]
    work.consult(SHARING)
    with work.quietly(not is_first):
        bids, available = action.bids(work), work.value(action.available)
    served = share_out(bids, available)[0][work.approach.allocation]
    if is_first:
        claims = "; ".join(
            f"{ticket} claims {worded(claim)}" + f" and is worth {worded(merit)}" * bool(action.merit)
            for ticket, (claim, merit) in bids.items()
        )
        taken, worth = ([bids[each][at] for each in served] for at in (0, 1))
        gain = f", and is worth {_sum(worth, sum(worth))}" * bool(action.merit)
        template = "{}. Serving {} takes {} of the {} available{}."
        work.say(template, claims, and_list(served), _sum(taken, sum(taken)), worded(available), gain)
        work.say("No set that fits {}.", "is worth more" if action.merit else "has more tickets")
    is_served = work.case.ticket.name in served
    work.say("[So|As shared out,] {} is {}served.", work.case.ticket, "not " * (not is_served))
    with work.quietly():
        action.run(work)
