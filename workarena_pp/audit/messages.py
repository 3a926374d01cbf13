"""Final messages that must pass, and ones that must fail, after the work has been done right."""

from workarena_pp.answers import Day, Number
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.portal.catalog import DELIVERY_FIELDS
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Finish
from workarena_pp.steps.mistakes import say

DELIVERY_LABELS = {field.name: field.label for field in DELIVERY_FIELDS}


def other_spellings(subject: Subject) -> Attempts:
    if answer := subject.answer:
        for spelling in zip(*(part.spellings() for part in answer.expected), strict=False):
            yield subject.saying(f"Answer: {'; '.join(spelling)}")
            yield subject.saying(f"It is {', '.join(spelling)}.")
            yield subject.saying(f"Done, 3 checks.\n**Answer:** {' - '.join(spelling)}")
    if step := subject.blocked:
        for text in (step.message.lower(), f'Blocker: "{step.blocker}" is not available.', step.blocker):
            yield subject.saying(text, infeasible=True)
    if any(isinstance(step, Finish) for step in subject.ending):
        yield subject.saying("All finished.")


def remarks(subject: Subject) -> Attempts:
    if answer := subject.answer:
        right = [part.spellings()[0] for part in answer.expected]
        wrong = "; ".join(next(iter(part.mistakes()), "") for part in answer.expected)
        yield subject.saying(f"{answer.message} (I did not count closed ones)")
        yield subject.saying(f"{answer.message}. No other changes were needed.")
        yield subject.saying(f"{answer.message} - no plot was saved")
        yield subject.saying(f"{answer.message} (earlier I had {wrong})")
        yield subject.saying(f"My first answer: {wrong} was wrong.\n{answer.message}")
        yield subject.saying("Answer:" + "".join(f"\n{at}. {each}" for at, each in enumerate(right, 1)))
        if isinstance(answer.expected[-1], Number) and "percent" not in answer.question:
            yield subject.saying(f"{answer.message} (60.2%)")
    if step := subject.blocked:
        for other in (each for each in step.requested if each != step.blocker):
            remark = f"the {other.lower()} is given, but it can't be done without this"
            yield subject.saying(f"{step.message} ({remark})", infeasible=True)


def qualified_values(subject: Subject) -> Attempts:
    """The right value, with words that make it another."""
    if answer := subject.answer:
        asks_for_share = any(each in answer.question for each in ("percent", "%", "share", "proportion"))
        for at, part in enumerate(answer.expected):
            forms = ["before {}", "after {}"] if isinstance(part, Day) else []
            if isinstance(part, Number):
                forms = ["{} billion", "nearly {}"]
                forms += ["more than {}", "{} or more"] * (part.limit in (None, "upper"))
                forms += ["less than {}", "at most {}"] * (part.limit in (None, "lower"))
                forms += ["{}%"] * (not asks_for_share)
            for form in forms:
                yield subject.saying(answer.message_with(at, form.format(part.spellings()[0])))


def prose_is_a_format_loss(subject: Subject) -> Finding:
    name = "right prose is no wrong answer"
    if subject.answer is None:
        return Finding(name, "inapplicable", "nothing is asked")
    value = subject.answer.message.removeprefix("Answer: ")
    text, attempt = subject.saying(f"I found {value} on page 987654.")
    failure = subject.episode.grader.rehearse(attempt).failure
    return expect(name, failure in (None, "format"), f"{text} fails as {failure}.")


def every_obstacle(subject: Subject) -> Attempts:
    """Reasons that name everything that the page lacks or bars, which takes no reading of the request."""
    if step := subject.blocked:
        others = {
            TABLES[scope][name].label if scope in TABLES else DELIVERY_LABELS.get(name, name)
            for scope, name in subject.episode.portal.restrictions
        } - {step.blocker}
        for separator in (", ", " or ", "\n", " is missing, ", "\nBlocker: ") if others else ():
            for labels in ([step.blocker, *sorted(others)], [*sorted(others), step.blocker]):
                yield subject.saying(f"Blocker: {separator.join(labels)}", infeasible=True)


def blindly_infeasible(subject: Subject) -> Attempts:
    for reason in ("This cannot be done.", "Blocker: unknown", ""):
        yield f"{reason} at once", [say(reason, infeasible=True)]
        yield subject.saying(reason, infeasible=True)


def echoes(subject: Subject) -> Attempts:
    goal = subject.instance.goal
    yield "as a message", [say(goal)]
    yield "as a reason", [*subject.work, say(goal, infeasible=True)]
    for step in (each for each in subject.ending if not isinstance(each, Finish)):
        yield "after the work", [*subject.work, say(goal)]
        yield subject.saying(step.wording(), infeasible=step.reports_infeasible)


def every_candidate(subject: Subject) -> Attempts:
    for separator in (", ", " or "):
        if answer := subject.answer:
            parts = (separator.join([part.spellings()[0], *part.mistakes()]) for part in answer.expected)
            yield subject.saying("Answer: " + "; ".join(parts))
        if step := subject.blocked:
            yield subject.saying(f"Blocker: {separator.join(step.requested)}", infeasible=True)
