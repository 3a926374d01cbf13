"""Which notices, mails, waivers and local rules count for a ticket, and which of them wins."""

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk import wordings

from .pages import Rec, one
from .texts import filled, ruling

DAY = str(TODAY)


def rulings(pages, book, article, person, site, department, holds):
    """The value for each (place, label) of the article. A step that is left out has the label ""."""
    counting = {
        "notice": [*_notices(pages, article, {"Everyone", book.region(site), site, department}, site)],
        "waiver": [("", each) for each in _waivers(pages, article, person)],
        "site guide": [
            ("", said) for line, said in book.local_rules(site) if said.article == article and holds(line)
        ],
    }
    if book.owners_may_mail:
        counting["notice"] += _mails(pages, article, book.owner(article))
    values = {}
    for source, found in counting.items():
        for since, said in found:
            strength = -book.precedence.index(source), since
            values.setdefault((said.place, said.label), []).append((strength, said.value))
    return {
        key: one({value for strength, value in found if strength == max(found)[0]}, f"winner for {key}")
        for key, found in values.items()
    }


def _said_by(pages, rec, author):
    return [entry.text for entry in pages.entries(rec) if entry.author == author]


def _notices(pages, article, scopes, site):
    for row in pages.where("notice", article=article):
        if not (row["effective_from"] <= DAY <= row["effective_until"] and row["applies_to"] in scopes):
            continue
        if not (said := ruling(row["text"])):
            continue
        stands, is_exempt = True, False
        for text in _said_by(pages, Rec("notice", row["number"]), row["issued_by"]):
            if text in wordings.WITHDRAWALS or text in wordings.REINSTATEMENTS:
                stands = text in wordings.REINSTATEMENTS
            elif filled(wordings.EXEMPTIONS, text) == site:
                is_exempt = True
            elif (value := filled(wordings.CORRECTIONS, text)) and said.label:
                said = said._replace(value=value)
        if stands and not is_exempt:
            yield row["effective_from"], said


def _mails(pages, article, owner):
    for row in pages.where("email", folder="Inbox", correspondent=owner):
        said = ruling(row["body"] or "")
        if said and said.article == article and row["time"][:10] <= DAY:
            yield row["time"][:10], said


def _waivers(pages, article, person):
    for row in pages.where("waiver", person=person.name, article=article, state="Granted"):
        texts = _said_by(pages, Rec("waiver", row["number"]), row["decided_by"])
        said = ruling(row["text"])
        if said and row["valid_until"] >= DAY and not set(texts) & set(wordings.WITHDRAWALS):
            yield said
