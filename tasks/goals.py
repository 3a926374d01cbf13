"""The sentences that goals share."""

from workarena_pp.steps import Answer, Step

UPLOADS = "To upload a file, give the upload action the name that the file has in the portal's Files."
"""The end of a goal that needs the upload action, by which a prompt knows to offer that action."""


def closing(last: Step, *, has_forms: bool = True) -> str:
    """How every goal ends, in words that suit both a browser and function calls."""
    fields = ": any field that is not mentioned keeps its present or default value" if has_forms else ""
    opening = f"Change nothing else{fields}. Your first message to the user ends the episode"
    if not isinstance(last, Answer):
        return f'{opening}: when you have finished, send "done".'
    graded = "value at its start is" if len(last.expected) == 1 else "values at its start are"
    return (
        f'{opening}: when you have finished, reply with one line in the form "{last.form}". '
        f"Only the exact {graded} graded, so put any remark at its end, in parentheses."
    )
