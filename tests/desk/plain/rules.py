"""Which notices, mails, waivers and local rules count for a ticket, and which of them wins."""

from workarena_pp.portal.clock import TODAY
from workarena_pp.tasks.desk import wordings

from .pages import Rec, Unclear, one
from .texts import filled, is_reminder, ruling

DAY = str(TODAY)


def rulings(pages, book, article, person, site, department, holds):
    """The value for each (place, label) of the article. A step that is left out has the label LEFT_OUT."""
    notices = list(_notices(pages, book, article, {"Everyone", book.region(site), site, department}, site))
    if book.owners_may_mail:
        notices += _mails(pages, article, book.owner(article))
    counting = {
        "notice": [said for said in _latest(notices) if said.label],
        "waiver": list(_waivers(pages, article, person)),
        "site guide": [
            said for line, said in book.local_rules(site) if said.article == article and holds(line)
        ],
    }
    values = {}
    for source, found in counting.items():
        for said in found:
            ranked = values.setdefault((said.place, said.label), {})
            ranked.setdefault(book.precedence.index(source), set()).add(said.value)
    return {key: one(ranked[min(ranked)], f"winner for {key}") for key, ranked in values.items()}


def _latest(notices):
    """For each step or row, what the notice that became effective last says."""
    places = {}
    for since, said in notices:
        places.setdefault(said.place, {}).setdefault(since, set()).add(said)
    return [one(days[max(days)], f"latest notice on {place}") for place, days in places.items()]


def _notices(pages, book, article, scopes, site):
    for row in pages.where("notice", article=article):
        if not (
            row["effective_from"] <= DAY <= row["effective_until"] and _applies(row["applies_to"], scopes)
        ):
            continue
        if not (said := ruling(row["text"])):
            if not is_reminder(row["text"]):
                raise Unclear(f"{row['number']} is neither a change nor a reminder: {row['text']}")
        elif said.article != article or said.place not in row["concerns"].split(", "):
            raise Unclear(f"{row['number']} is filed under {row['concerns']} of {article}: {row['text']}")
        elif said := _as_it_stands(pages, book, row, said, site):
            yield row["effective_from"], said


def _applies(text, scopes):
    named, *excepted = (set(each.split(", ")) for each in text.split(" except "))
    return bool(named & scopes) and not any(each & scopes for each in excepted)


def _as_it_stands(pages, book, notice, said, site):
    """What a notice says for the site after the entries that count, or None."""
    issuer, stands, is_exempt = notice["issued_by"], True, False
    for entry in pages.entries(Rec("notice", notice["number"])):
        is_deputy = book.deputies_may_amend and pages.is_deputy(entry.author, issuer, entry.time)
        if entry.author != issuer and not is_deputy:
            continue
        if entry.text in wordings.WITHDRAWALS:
            stands = False
        elif entry.text in wordings.REINSTATEMENTS:
            stands = True
        elif filled(wordings.EXEMPTIONS, entry.text) == site:
            is_exempt = True
        elif value := filled(wordings.CORRECTIONS, entry.text):
            if not said.value:
                raise Unclear(f"{notice['number']} has no value to correct.")
            said = said._replace(value=value)
    return said if stands and not is_exempt else None


def _mails(pages, article, owner):
    for row in pages.where("email", folder="Inbox", correspondent=owner):
        said = ruling(row["body"] or "")
        if said and said.article == article and row["time"][:10] <= DAY:
            yield row["time"][:10], said


def _waivers(pages, article, person):
    for row in pages.where("waiver", person=person.name, article=article, state="Granted"):
        entries = pages.entries(Rec("waiver", row["number"]))
        texts = [entry.text for entry in entries if entry.author == row["decided_by"]]
        if row["valid_until"] >= DAY and not set(texts) & set(wordings.WITHDRAWALS):
            if not (said := ruling(row["text"])) or not said.label:
                raise Unclear(f"{row['number']} changes nothing: {row['text']}")
            yield said
