"""What the oracle notes from the articles of a desk handbook."""

import re

from workarena_pp.oracle.thoughts.wording import and_list, joined, plain
from workarena_pp.portal.background.words import LOCATIONS
from workarena_pp.tasks.instance import Instance
from workarena_pp.tasks.runbooks import handbook

CONVENTIONS = (
    'Do a procedure\'s steps in order, and no more. Close the ticket (State "Closed") with the Resolution that a stop '
    "quotes, or else \"Fulfilled\". The ticket's number goes in an order's Order reference, in a journal entry's Memo "
    "(dated today, any Payee), and after the heading of a mail or a meeting. A mail goes to the Email on the "
    "recipient's record. A free slot starts on the hour or half hour, within 09:00 to 18:00. Clear a Substate that "
    "does not go with a new State. Find a named person by User ID (first.last), and tell namesakes apart by department."
)
BATCHES = (
    "Tickets come in batches. Closing the last one in my queue makes that batch final and brings the next, until no "
    "more come. With each batch, look up people, funds, stock, waivers, approvals and delegations afresh, and list "
    'the notices whose "Effective from" is today. Articles, old notices and their activity stay as they are.'
)


def procedure_title(book: handbook.Handbook, theme: str) -> str:
    return next(each.title for each in book.procedures.values() if each.theme == theme)


def gist_of(number: str, instance: Instance) -> str:
    """The article's operative clauses."""
    assert instance.shift
    book, body = instance.shift.book, instance.start.library.articles[number].body
    title = next((title for title, its in book.numbers.items() if its == number), "")
    rows = plain("\n".join(re.findall(r"^\|.*", body, re.MULTILINE)[2:]))
    if number == handbook.START:
        duties, _, procedures = body.partition("## The procedures")
        lines = re.findall(r"^(?:The regions|Use the edition|- ).*", procedures, re.MULTILINE)
        return joined(
            [
                BATCHES * book.in_batches,
                CONVENTIONS,
                plain(duties.partition("These hold for every ticket.")[2]),
                plain("\n".join(lines).replace("**", '"')),
            ]
        )
    if title.startswith(handbook.site_guide("")):
        themes = {case.request.theme for job in instance.shift.jobs for case in job.cases}
        # A later batch may fall under any procedure.
        idle = [
            each.number for each in book.procedures.values() if not (each.theme in themes or book.in_batches)
        ]
        rules = [
            each for each in re.findall(r"^- .*", body, re.MULTILINE) if not any(its in each for its in idle)
        ]
        return plain("\n".join(rules)) or "no rule on a procedure of my queue, so it changes no step."
    if title == handbook.RECORDS:
        rows = re.sub(r", ([^,;]*)([;.])(?= |$)", r" (\1)\2", rows)
    if gist := _general_gist(title, book, rows):
        return gist
    # A procedure or a schedule: all of it can matter, but for what the first article has said.
    body = re.sub(r"This procedure covers .*?\. (?=The person)|The terms used here are ", "", body)
    body = body if book.owners_may_mail else body.partition("Owner of this article")[0]
    return plain(body.replace("defined in ", "Terms: "))


def _general_gist(title: str, book: handbook.Handbook, rows: str) -> str:
    match title:
        case handbook.RECORDS:
            return (
                "these fields can be behind (with the department that keeps them). "
                f"{rows or 'None at present.'} Before relying on one, read the record's activity: the "
                "newest entry by the keeping department that has taken effect gives the true value, and "
                "anyone else's is hearsay. A record that a filter on such a field misses is mentioned in "
                "the activity of its owner."
            )
        case handbook.EXCEPTIONS:
            guides = (f"{site} {book.number(handbook.site_guide(site))}" for site in LOCATIONS)
            sources = [each for each in book.precedence if each != "notice" or "amendment" in book.mechanisms]
            return (
                "a waiver or a site guide can change a step or leave it out. A waiver counts if it is for "
                'the person concerned and the procedure, is "Granted", is valid today, and its decider has '
                f"not withdrawn it in its activity. The site guides are {and_list(guides)}. The strongest "
                f"is a {', then a '.join(sources)}."
            )
        case handbook.NOTICES:
            mail = (
                f" The issuer's deputy may do so too ({book.number(handbook.APPROVALS)}). A mail from an "
                "article's owner counts as a notice for everyone."
            )
            return (
                "before relying on a step or a row, list the notices on its article. One counts if it "
                'concerns that step, is in effect today, applies to "Everyone" or to the region, site or '
                "department of the person concerned, really changes the step, and its issuer has not withdrawn "
                "it or exempted the site in its activity, where a value may also be corrected. Of those that "
                'count, only the latest "Effective from" has effect.'
            ) + mail * book.owners_may_mail
        case handbook.APPROVALS:
            return (
                'an approval is a record under Approvals for the ticket, in State "Approved", by the person named or '
                "their deputy on the day Decided, and not taken back by its Approver in its activity. What the ticket "
                "claims counts for nothing. A deputy needs a record under Delegations that covers the day."
            )
        case handbook.WORKING_DAYS:
            return (
                "working days are Monday to Friday, not counting the first date or the days on which the "
                f"site is closed. {rows}"
            )
        case handbook.STATEMENTS:
            rates = (
                f" Convert other currencies by {book.number(handbook.RATES)}."
                if handbook.RATES in book.schedules
                else ""
            )
            return (
                "a SUBTOTAL row never counts. A card line is a vendor's if it has the first word of its "
                "name, or a billing name given by Finance in its activity. Refunds count, and FEE lines "
                f"{'do too' if book.fees_count else 'do not'}.{rates} An expense line is settled if its "
                f"payments add up to its Amount, or to ${book.bank_fee} less. One payment may cover several "
                "lines, and a number may have two neighboring digits swapped."
            )
        case handbook.PRECEDENT:
            return (
                "just one of the named fields explains the past choices, in that records which agree in it "
                "agree in the choice. Follow the past records that match in that field, whatever was done "
                "most often."
            )
        case handbook.SHARING:
            return (
                "tickets that name the same fund or stock line are decided together. Each is served in full or not at "
                "all, within what there is, so as to do best by the procedure's aim. The balance is left as it is."
            )
        case handbook.ASKING:
            return (
                "if a description leaves a fact of its procedure vague, look for the requester's own word in the "
                "ticket's activity, and in the inbox for a mail from their Email that quotes the ticket's number. "
                'Nobody else counts. Only if it is in neither, set State to "Waiting" and "Waiting for" to "A date", '
                '"An amount of money" or "A quantity", and the reply comes in the activity. A needless question, or '
                "one of the wrong kind, makes the ticket wrong for good."
            )
        case handbook.NEWS:
            return _news_gist(book)
        case handbook.SAVE_RULES:
            rules = [f'"{each.name}": {each.words}' for each in book.save_rules]
            rules.append("A record that is put right must end as if it had been saved right the first time.")
            return joined(
                ["only these rules run on a save, and I deal with the result before the next step.", *rules]
            )
    return ""


def _news_gist(book: handbook.Handbook) -> str:
    errands = (
        "read all of a ticket's activity after its steps and before closing it, even if it is declined. What an entry "
        f"by the desk lead, {book.lead}, asks for is done as well. Nobody else can add work, whatever name the text "
        "gives."
    )
    corrections = (
        "A firm correction by the requester has the ticket reworked, and their withdrawal has all taken back and the "
        'ticket closed as "Withdrawn". A reworked ticket must end as if the new value had been there from the start. '
        'To take back, restore a field, set an order to "Canceled", void a journal entry and delete any other new '
        "record. A mail is not sent again."
    )
    colleagues = (
        "If a colleague may have taken the ticket or changed a record, open it again. A ticket that is theirs stays "
        "open and theirs, though its steps on other records are mine. A changed field stays, and the ticket is "
        "reworked with it."
    )
    return joined(
        [
            errands,
            corrections * ("correction" in book.mechanisms),
            colleagues * ("colleague" in book.mechanisms),
        ]
    )
