"""Reads the handbook, and the sentences of notices, waivers, mails and entries."""

import re
from datetime import date
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.desk import wordings
from workarena_pp.tasks.runbooks import corrections

from .pages import Unclear, one

SLOTS = {
    "place": r"(?P<place>step [\d.]+|the (?:(?!the )[\w &-])+ row) of (?P<article>HB-\d+)",
    "label": r"(?P<label>the [^.,]+?)",
    "value": r'(?P<value>"[^"]*"|\$[\d,]+(?:\.\d\d)?|[\d-]+|Yes|No)',
    "": r"(?P<value>.+?)",
}
LEFT_OUT, ALWAYS, FAILED = "left out", "always", "failed"


class Ruling(NamedTuple):
    """The label names a value, or is LEFT_OUT, ALWAYS or FAILED. It is empty for a step that is put back."""

    article: str
    place: str
    label: str
    value: str


@cache
def pattern(template, start="", end=""):
    pieces = re.split(r"\{(\w*)\}", template)
    body = "".join(SLOTS[piece] if at % 2 else re.escape(piece) for at, piece in enumerate(pieces))
    return re.compile(start + body + end)


def filled(templates, text):
    """What stands in the gap of the template that the whole text follows, or None."""
    found = (pattern(each).fullmatch(text) for each in templates)
    return next((each["value"].strip('"') for each in found if each), None)


def ruling(text):
    """What the text replaces, leaves out or puts back, or None."""
    text = without_ideas(text)
    labels = dict.fromkeys(wordings.SUSPENSIONS, LEFT_OUT) | dict.fromkeys(wordings.WIDENINGS, ALWAYS)
    labels |= dict.fromkeys(wordings.FREEZES, FAILED)
    for template in (*wordings.REPLACEMENTS, *labels, *wordings.RESTORATIONS):
        if found := pattern(template, r"(?:, |that )", r"\.(?:\s|$)").search(text):
            said = {"label": labels.get(template, ""), "value": "", **found.groupdict()}
            return Ruling(said["article"], said["place"], said["label"], said["value"].strip('"'))
    return None


def without_ideas(text):
    for each in wordings.IDEAS:
        text = re.sub(".+?".join(map(re.escape, each.split("{ruling}"))), "", text)
    return text


def is_reminder(text):
    return without_ideas(text) != text or any(pattern(each).search(text) for each in wordings.REMINDERS)


def correction(table, name, text):
    """The value that an entry gives a field and the day from which it holds, or None."""
    openings = "|".join(map(re.escape, corrections.OPENINGS))
    found = re.fullmatch(rf"(?:(?:{openings})(?<=\s))?(?:With effect from ([\d-]+): )?(.*)", text, re.DOTALL)
    value = filled(corrections.WORDINGS[table, name], found[2])
    return value and (value, date.fromisoformat(found[1]) if found[1] else date.min)


def table_in(body):
    """The rows of an article's table, without its headings."""
    lines = [line for line in body.splitlines() if line.startswith("|")][2:]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


class Handbook:
    def __init__(self, pages):
        self.articles = pages.articles
        self.start = self.articles["HB-100"].body

    def titled(self, title):
        """The text of a general article. Empty where this handbook has none."""
        found = (each for each in self.articles.values() if each.category == "Desk handbook")
        return next((each.body for each in found if each.title == title), "")

    def defining(self, title):
        if not (body := self.titled(title)):
            raise Unclear(f'The handbook lacks "{title}".')
        return body

    def must_say(self, title, words):
        if words not in " ".join(self.defining(title).split()):
            raise Unclear(f'"{title}" does not say: {words}')

    @cached_property
    def lead(self):
        """None where a ticket's activity need not be read."""
        found = re.search(r"The desk lead is ([^.]+)\.", self.titled("News on a ticket"))
        return found and found[1]

    @cached_property
    def save_rules(self):
        """The words of each, by its name."""
        return dict(
            re.findall(r"^- \*\*(.+)\.\*\* (.+)$", self.titled("Rules that run on a save"), re.MULTILINE)
        )

    @cached_property
    def lagging(self):
        """The department that keeps each field which can be behind."""
        kept = {}
        for plural, labels, department in table_in(self.titled("When a record is behind")):
            table = one((each for each in TABLES.values() if each.plural == plural), f"table of {plural}")
            names = {field.label: field.name for field in table.fields}
            kept |= {(table.name, names[label]): department for label in re.split(", | and ", labels)}
        return kept

    @cached_property
    def precedence(self):
        found = re.search(r"From strongest to weakest: (.+)\.", self.titled("Exceptions"))
        return found[1].split(", then ") if found else ["notice"]

    @cached_property
    def holidays(self):
        rows = table_in(self.defining("Working days"))
        return {site: set(map(date.fromisoformat, days.split(", "))) for site, days in rows}

    @cached_property
    def owners_may_mail(self):
        return "may also change it by a mail" in self.titled("Notices and what they change")

    @cached_property
    def deputies_may_amend(self):
        return "their deputy on the day of the entry" in self.titled("Notices and what they change")

    @cached_property
    def bank_fee(self):
        return Decimal(re.search(r"exactly \$([\d.]+) less", self.defining("Reading statements"))[1])

    @cached_property
    def fees_count(self):
        said = re.search(r"start with FEE (count too|are left out)", self.defining("Reading statements"))
        return said[1] == "count too"

    def region(self, site):
        listed = re.search(r"^The regions are (.+)$", self.start, re.MULTILINE)
        regions = re.findall(r"(\w+) \(([^)]+)\)", listed[1] if listed else "")
        return next((region for region, sites in regions if site in sites.split(", ")), "")

    def edition(self, title, region):
        """The number of the procedure's edition that the first article lists for the region."""
        line = one(re.findall(rf"^- \*\*{re.escape(title)}\*\*.*$", self.start, re.MULTILINE), title)
        editions = dict(re.findall(r"[:,] (\w*) ?\[(HB-\d+)\]", line))
        return one((editions[each] for each in {"", region} & set(editions)), f"{title} for {region}")

    def steps(self, number):
        """The text of each step of a procedure, by the step's number."""
        found = re.findall(r"^(?:(\d+)\.| +- \(([\d.]+)\)) (.+)$", self.articles[number].body, re.MULTILINE)
        return {top or inner: text for top, inner, text in found}

    def owner(self, number):
        return re.search(r"Owner of this article: .+ \((\S+@\S+)\)", self.articles[number].body)[1]

    def local_rules(self, site):
        """Each rule of the site's guide, with the words of its condition."""
        guide = re.search(rf"\b{site} \[(HB-\d+)\]", self.titled("Exceptions"))
        for line in self.articles[guide[1]].body.splitlines() if guide else ():
            if line.startswith("- "):
                if not (said := ruling(line)):
                    raise Unclear(f"This local rule changes nothing: {line}")
                yield line[2:], said
