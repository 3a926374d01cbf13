"""Probes of a goal's words: what is checked must be stated, in terms that hold for every interface."""

import re

from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.subject import Subject
from workarena_pp.steps.records import Creation
from workarena_pp.suites.registry import offers
from workarena_pp.tasks.desk.articles import CATEGORY

_OTHER_FIELDS = re.compile(r"field that is not mentioned|other (?:options and )?fields")
_BROWSER_WORDS = re.compile(
    r"\b(?:chat message|click|button|drop-down|checkbox|(?:the|a|your) browser)s?\b", re.IGNORECASE
)


def unmentioned_fields_are_covered(subject: Subject) -> Finding:
    """A goal that asks for a new record must say to leave its other fields, since filling one in fails."""
    name = "goal covers unmentioned fields"
    if not any(isinstance(step, Creation) for step in subject.writes):
        return Finding(name, "inapplicable", "no record is to be created")
    said = _OTHER_FIELDS.search(subject.instance.goal)
    return expect(
        name, said is not None, "It does not say that a new record's other fields stay as they are."
    )


def words_suit_function_calls(subject: Subject) -> Finding:
    name, instance = "goal suits function calls", subject.instance
    if not offers(instance.task, "tools"):
        return Finding(name, "inapplicable", "the task needs a browser")
    policy = (
        text
        for each in instance.editions[:1]
        for text in (*each.bodies, *(page.source for page in each.pages))
    )
    articles = instance.start.library.articles.values() if instance.shift else ()
    handbook = (each.body for each in articles if each.category == CATEGORY)
    found = _BROWSER_WORDS.findall("\n".join([instance.goal, *policy, *handbook]))
    return expect(name, not found, f"It speaks of: {', '.join(found)}.")
