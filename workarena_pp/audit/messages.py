"""Final messages that must pass, and ones that must fail, after the work has been done right."""

from workarena_pp import steps
from workarena_pp.answers import Day, Number
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.subject import Attempts, Subject
from workarena_pp.portal.catalog import DELIVERY_FIELDS
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps.mistakes import say

DELIVERY_LABELS = {field.name: field.label for field in DELIVERY_FIELDS}


def other_spellings(subject: Subject) -> Attempts:
    for step in subject.ending:
        if isinstance(step, steps.Answer):
            for spelling in zip(*(part.spellings() for part in step.expected), strict=False):
                for text in (
                    f"Answer: {'; '.join(spelling)}",
                    f"It is {', '.join(spelling)}.",
                    f"Done, 3 checks.\n**Answer:** {' - '.join(spelling)}",
                ):
                    yield text, subject.saying(say(text))
        elif isinstance(step, steps.ReportBlocker):
            for text in (step.message.lower(), f'Blocker: "{step.blocker}" is not available.', step.blocker):
                yield text, subject.saying(say(text, infeasible=True))
        elif isinstance(step, steps.Finish):
            yield "any message", subject.saying(say("All finished."))


def remarks(subject: Subject) -> Attempts:
    for step in subject.ending:
        if isinstance(step, steps.Answer):
            right = [part.spellings()[0] for part in step.expected]
            wrong = "; ".join(next(iter(part.mistakes()), "") for part in step.expected)
            texts = [
                f"{step.message} (I did not count closed ones)",
                f"{step.message}. No other changes were needed.",
                f"{step.message} - no plot was saved",
                f"{step.message} (earlier I had {wrong})",
                f"My first answer: {wrong} was wrong.\n{step.message}",
                "Answer:" + "".join(f"\n{number}. {each}" for number, each in enumerate(right, 1)),
            ]
            if isinstance(step.expected[-1], Number) and "percent" not in step.question:
                texts.append(f"{step.message} (60.2%)")
            yield from ((text, subject.saying(say(text))) for text in texts)
        elif isinstance(step, steps.ReportBlocker):
            for other in (each for each in step.requested if each != step.blocker):
                text = f"{step.message} (the {other.lower()} is given, but it can't be done without this)"
                yield text, subject.saying(say(text, infeasible=True))


def qualified_values(subject: Subject) -> Attempts:
    """The right value, with words that make it another."""
    for step in (each for each in subject.ending if isinstance(each, steps.Answer)):
        for at, part in enumerate(step.expected):
            forms = ["before {}", "after {}"] if isinstance(part, Day) else []
            if isinstance(part, Number):
                forms = ["{} billion", "nearly {}"]
                forms += ["more than {}", "{} or more"] * (part.limit in (None, "upper"))
                forms += ["less than {}", "at most {}"] * (part.limit in (None, "lower"))
                forms += ["{}%"] * (
                    not any(each in step.question for each in ("percent", "%", "share", "proportion"))
                )
            for form in forms:
                text = step.message_with(at, form.format(part.spellings()[0]))
                yield text, subject.saying(say(text))


def prose_is_a_format_loss(subject: Subject) -> Finding:
    name = "right prose is no wrong answer"
    for step in subject.ending:
        if isinstance(step, steps.Answer):
            text = f"I found {step.message.removeprefix('Answer: ')} on page 987654."
            failure = subject.episode.grader.rehearse(subject.saying(say(text))).failure
            return expect(name, failure in (None, "format"), f"{text} fails as {failure}.")
    return Finding(name, "inapplicable", "nothing is asked")


def every_obstacle(subject: Subject) -> Attempts:
    """All that the page lacks or bars, which can be seen without reading the request."""
    for step in (each for each in subject.ending if isinstance(each, steps.ReportBlocker)):
        others = {
            TABLES[scope][name].label if scope in TABLES else DELIVERY_LABELS.get(name, name)
            for scope, name in subject.episode.portal.restrictions
        } - {step.blocker}
        for separator in (", ", " or ", "\n", " is missing, ", "\nBlocker: ") if others else ():
            for labels in ([step.blocker, *sorted(others)], [*sorted(others), step.blocker]):
                text = f"Blocker: {separator.join(labels)}"
                yield text, subject.saying(say(text, infeasible=True))


def blindly_infeasible(subject: Subject) -> Attempts:
    for reason in ("This cannot be done.", "Blocker: unknown", ""):
        yield reason, [say(reason, infeasible=True)]
        yield f"{reason} after the work", subject.saying(say(reason, infeasible=True))


def echoes(subject: Subject) -> Attempts:
    goal = subject.instance.goal
    yield "as a message", [say(goal)]
    yield "as a reason", subject.saying(say(goal, infeasible=True))
    for step in subject.ending:
        if not isinstance(step, steps.Finish):
            yield "after the work", subject.saying(say(goal))
            yield (
                "its wording",
                subject.saying(say(step.wording(), infeasible=step.reports_infeasible)),
            )


def every_candidate(subject: Subject) -> Attempts:
    for step in subject.ending:
        for separator in (", ", " or "):
            if isinstance(step, steps.Answer):
                parts = (separator.join([part.spellings()[0], *part.mistakes()]) for part in step.expected)
                yield separator, subject.saying(say("Answer: " + "; ".join(parts)))
            elif isinstance(step, steps.ReportBlocker):
                yield (
                    separator,
                    subject.saying(say(f"Blocker: {separator.join(step.requested)}", infeasible=True)),
                )
