"""What remains to be done, as far as that is known."""

from itertools import groupby

from workarena_pp import steps
from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.wording import Voice, and_list
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.steps.desk import ResolveTicket
from workarena_pp.steps.files import CorrectRow, ImportSheet
from workarena_pp.steps.ledger import PostEntry
from workarena_pp.steps.live import ReadNews
from workarena_pp.steps.mail import Mail
from workarena_pp.steps.step import Role, Step
from workarena_pp.steps.tickets import CloseTicket

TICKETS_NAMED = 3


def outlook(moment: Moment, voice: Voice) -> str:
    """A sentence on the work that comes after this write, said at the write's first action."""
    step = moment.step
    if step.role is not Role.WORK or step not in moment.begun:
        return ""
    if isinstance(step, ResolveTicket):
        return _rest_of_queue(step, moment, voice)
    # What a page has yet to show may decide which writes there are.
    if (
        moment.instance.shift
        or isinstance(step, ImportSheet)
        or any(each.role is Role.READ for each in moment.remaining)
    ):
        return ""
    work = [each for each in moment.remaining if each.role is Role.WORK]
    # Foretelling only the ticket's closing would give away that nothing blocks the request.
    if all(isinstance(each, CloseTicket) for each in work):
        return ""
    errands = (
        f"{verb} {and_list(dict.fromkeys(what for _, what in alike))}"
        for verb, alike in groupby(map(_errand, work), key=lambda each: each[0])
    )
    return voice.say(
        "[Later I still have to|Afterwards it remains to|After this one I must] {}.", ", then ".join(errands)
    )


def _rest_of_queue(closing: ResolveTicket, moment: Moment, voice: Voice) -> str:
    """A sentence on the tickets still open. One that awaits news has no closing yet, and counts by its read."""
    tickets = {
        each.record.name: moment.store.get(*each.record.table_and_id)
        for each in moment.remaining
        if isinstance(each, ResolveTicket | ReadNews) and each.record.name != closing.record.name
    }
    if not (named := [number for number, now in tickets.items() if now and now["state"] != "Closed"]):
        final = ", and closing it makes this batch final" * bool(moment.instance.task.tickets)
        return voice.say("[It is the last in my queue|No other ticket is open]{}.", final)
    named[TICKETS_NAMED:] = ["more"] * (len(named) > TICKETS_NAMED)
    return voice.say("[Still open after it:|That leaves|Next in my queue:] {}.", and_list(named))


def _errand(step: Step) -> tuple[str, str]:
    """The step in a few words, as a verb and its object."""
    match step:
        case CloseTicket():
            return "close", "the ticket"
        case steps.Order():
            return f"order the {step.item} for", str(step.delivery["requested_for"])
        case Mail() if step.original:
            to = first_name_in(step.text("correspondent"))
            return (
                "forward" if step.forwards else "reply to",
                step.original.name + f" to {to}" * step.forwards,
            )
        case Mail():
            return "send", f'"{step.text("subject")}"'
        case CorrectRow():
            return "correct", f"row {step.row}"
        case PostEntry():
            return "post what is missing for", str(step.day)
        case steps.Create() if owner := step.values.get("assigned_to"):
            return f"add the {step.schema.singular} for", str(owner)
        case steps.Create(table="plot"):
            return "plot", str(step.values["metric"])
        case steps.Create():
            return "add", f"the {step.schema.singular}"
        case steps.Update():
            return "update", step.record.name
        case steps.Delete():
            return "delete", step.record.name
    verb, _, rest = step.headline.rstrip(".:").partition(" ")
    return verb.lower(), rest
