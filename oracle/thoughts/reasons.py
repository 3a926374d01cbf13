"""Why a step is taken."""

import re
from functools import singledispatch

from workarena_pp import steps
from workarena_pp.oracle.thoughts.actions import PICKS_ARTICLE, SENDS_WHOLE_FORM, vary
from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.wording import Voice, and_list, capital, cell, joined, shows
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.office.finder import CRITERIA
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import desk
from workarena_pp.steps.ledger import ReadRegister
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.office import ReadTraffic, Search
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import Step
from workarena_pp.steps.values import Constrained, describe, shown
from workarena_pp.tasks.desk.long_script import PAST
from workarena_pp.tasks.runbooks.handbook import START

LIST_PURPOSES = {
    "desk_ticket": "[Now I need to know which tickets are mine|With the general rules noted, I turn to my queue].",
    "waiver": (
        "[A waiver can change any ticket, and one list shows them all|I note the waivers once, for every "
        "ticket]."
    ),
    "approval": "[Only a record under Approvals counts, whatever the ticket says|An approval has to be on record].",
    "delegation": "[A deputy would do too, if a delegation covers the day|Only a delegation could make up for that].",
}
"""Why a desk list is read, by its table."""
NEXT_BATCH = (
    "[That emptied my queue, so more tickets may have come|My queue is done, which brings the next batch if there "
    "is one]. What I noted of articles and old notices still holds, and [the rest has to be looked up afresh|people, "
    "funds, waivers and approvals may have changed]."
)


def reason(step: Step, moment: Moment, voice: Voice) -> str:
    """The step's `why`, or else what can be said of any step of its kind."""
    if isinstance(step, Search):
        return joined([step.why, _criteria(step, voice)])
    return vary(step.why, voice) or _usual(step, moment, voice)


def _criteria(step: Search, voice: Voice) -> str:
    table = TABLES[step.table]
    terms = (
        f"{each.label} {cell(each.field(step.table), str(step.criteria[each.name]))}"
        for each in CRITERIA[step.table]
        if each.name in step.criteria
    )
    return voice.say(
        "[I need|I have to see|The search must find] the {} with {}.", table.plural.lower(), and_list(terms)
    )


@singledispatch
def _usual(step: Step, moment: Moment, voice: Voice) -> str:
    return ""


@_usual.register
def _record(step: steps.ReadRecord, moment: Moment, voice: Voice) -> str:
    record, table = step.record, step.record.table
    if step is not moment.step or not step.fields:
        return ""
    if table.name == "ticket":
        return voice.say("[The ticket says what is wanted|First I need to know what the ticket asks for].")
    if table.name == "desk_ticket" and "description" in step.fields:
        return voice.say(
            "[A ticket's description decides its procedure|A subject says too little to go by|I don't know yet "
            "what {} asks for].",
            record,
        )
    # A desk step also has the fields that later tickets will turn out to need.
    labels = and_list(table[name].label for name in step.fields[: 1 if moment.instance.shift else None])
    return voice.say(
        "[I need the {0} of {1}|That takes the {0} of {1}|I have yet to see the {0} of {1}].", labels, record
    )


@_usual.register
def _list(step: steps.ReadList, moment: Moment, voice: Voice) -> str:
    table = TABLES[step.table]
    wanted = f", with their {and_list(table[name].label for name in step.columns)}" * bool(step.columns)
    return voice.say("[I need to find|First I need] the {} in question{}.", table.plural.lower(), wanted)


@_usual.register
def _browse(step: desk.Browse, moment: Moment, voice: Voice) -> str:
    if step.table.name == "desk_ticket" and _follows_a_batch(moment):
        return voice.say(NEXT_BATCH)
    if step.table.name == "waiver" and step.query.conditions:
        return voice.say(
            "[Waivers keep being added, so I look up this person's afresh|A waiver may override it, and I need only "
            "those of the person concerned]."
        )
    return voice.say(LIST_PURPOSES.get(step.table.name, ""))


def _follows_a_batch(moment: Moment) -> bool:
    past = moment.store.happened.get(PAST)
    return bool(past and past.tickets)


@_usual.register
def _finish(step: steps.Finish, moment: Moment, voice: Voice) -> str:
    total = moment.instance.task.tickets
    return f"That was the last of the {total} tickets that the goal speaks of." if total else ""


@_usual.register
def _chart(step: steps.ReadChart, moment: Moment, voice: Voice) -> str:
    where = f"on the dashboard {step.dashboard}" if step.dashboard else "among the reports"
    template = '[I need the figures of the chart "{0}", {1}|The figures are in the chart "{0}", {1}].'
    return voice.say(template, step.chart.title, where) * (step is moment.step)


@_usual.register
def _traffic(step: ReadTraffic, moment: Moment, voice: Voice) -> str:
    return voice.say("[I need the totals|That takes the traffic] from {} to {}.", step.first, step.last)


@_usual.register
def _register(step: ReadRegister, moment: Moment, voice: Voice) -> str:
    return "The account's register shows which of these lines are booked."


@_usual.register
def _article(step: steps.ReadArticle, moment: Moment, voice: Voice) -> str:
    if not step.search:
        return ""
    if step.passages:
        return voice.say(
            "[The question's own words should find the article|An article should have the answer]."
        )
    template = (
        "[The ticket says what is needed but not how|How to work the ticket is a matter of policy|The ticket "
        "leaves the procedure open], so I need the current {} policy[, which the ticket's subject should find|]."
    )
    return voice.say(template, step.region)


@_usual.register
def _handbook(step: desk.ReadHandbook, moment: Moment, voice: Voice) -> str:
    if step.number == START:
        return voice.say(
            "[The handbook decides everything, and it starts at {}|I need the rules first, and they start at {}].",
            START,
        )
    return voice.say(
        "[{0} says that {1} holds for every ticket|{1} applies whatever the ticket, according to {0}].",
        START,
        step.number,
    )


@_usual.register
def _delete(step: steps.Delete, moment: Moment, voice: Voice) -> str:
    return voice.say(
        "[{} fits the request, so it goes|The request covers {}|{} is one that has to go].", step.record
    )


@_usual.register(Creation)
@_usual.register(steps.Update)
def _write(step: Creation | steps.Update, moment: Moment, voice: Voice) -> str:
    """Says which values the request gives, and which the policy."""
    if isinstance(step, Mail) and step.original:
        return voice.say("[{} fits the request|The request covers {}].", step.original)
    request, policy = _sources(moment)
    asked, prescribed = [], []
    for field, wanted in step.entries():
        text, entry = shown(field, wanted), f"{field.label} {describe(field, wanted)}"
        label = "recipient" if field.name == "correspondent" else field.label
        if isinstance(wanted, Constrained) or not text:
            continue
        # The office's requests name colleagues by first name only.
        if field.target == "colleague" or field.name == "correspondent":
            text = first_name_in(text) if "@" in text else text.partition(" ")[0]
            entry = f"{text} as {label}"
        if shows(request, text):
            asked.append(entry if isinstance(step, steps.Update) else label)
        elif shows(policy, text):
            prescribed.append(entry)
    clauses = [
        voice.say(
            "the {} [gives|supplies|specifies] {}",
            "ticket" if policy else "request",
            "the " * isinstance(step, Creation) + and_list(asked),
        )
        * bool(asked),
        voice.say("the policy [sets|prescribes|calls for] {}", and_list(prescribed)) * bool(prescribed),
    ]
    said = "; ".join(filter(None, clauses))
    return said and (f"For {step.record}, {said}." if isinstance(step, steps.Update) else f"{capital(said)}.")


def _sources(moment: Moment) -> tuple[str, str]:
    """The text of the request, and that of a policy which the goal does not print."""
    instance, first = moment.instance, moment.instance.steps[0]
    if instance.task.level == 3 and instance.editions and isinstance(first, steps.ReadRecord):
        return " ".join(first.record["description"].split()), " ".join(
            " ".join(instance.editions[0].bodies).split()
        )
    return " ".join(instance.goal.split()), ""


def look_alikes(moment: Moment, about_the_action: str, voice: Voice) -> str:
    """Tells the wanted article from others of its title, where the page lists them."""
    step = moment.step
    if not (isinstance(step, steps.ReadArticle) and re.fullmatch(PICKS_ARTICLE, about_the_action)):
        return ""
    articles = moment.instance.start.library.articles.values()
    flaws = [
        f"{each.number} is superseded" if each.superseded else f"{each.number} is for {each.region}"
        for each in articles
        if each.title == step.title
        and (each.superseded or each.region != step.region)
        and each.number in moment.page
    ]
    return (
        voice.say(
            "[Of those with the fitting title,|The title fits more than once, but] {}.", and_list(flaws)
        )
        if flaws
        else ""
    )


def fields_are_usable(moment: Moment, about_the_action: str, voice: Voice) -> str:
    """What a look at a form's fields has shown, where the whole form is now to be sent in one call."""
    step = moment.step
    if moment.begun or not re.fullmatch(SENDS_WHOLE_FORM, about_the_action):
        return ""
    if isinstance(step, Creation):
        fields = [field for field, _ in step.entries()]
    elif isinstance(step, steps.Filter | steps.Sort):
        terms = step.conditions if isinstance(step, steps.Filter) else step.keys
        fields = [TABLES[step.table][each.field] for each in terms]
    else:
        return ""
    template = (
        "[Every field that I need is there and usable|None of my fields is missing or unusable|All the "
        "fields I need can be used]."
    )
    return voice.say(template) * all(field.label in moment.page for field in fields)
