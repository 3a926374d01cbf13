"""Matches the actions of a tree with the steps that its article prints."""

import dataclasses

from .pages import Unclear, one


def kind_of(part):
    return type(part).__name__


def blocks_of(action):
    blocks = (getattr(action, name, ()) for name in ("then", "otherwise", "body"))
    return [block for block in blocks if block]


def parts_in(thing, kind):
    """The parts of a kind in a part's own words, once for each time that they are printed."""
    if kind_of(thing) == kind:
        return [thing]
    if isinstance(thing, dict):
        return [part for each in thing.values() for part in parts_in(each, kind)]
    if not (dataclasses.is_dataclass(thing) and hasattr(thing, "words")) or kind_of(thing) == "New":
        return []
    return [
        part for field in dataclasses.fields(thing) for part in parts_in(getattr(thing, field.name), kind)
    ]


def number_steps(actions, printed, prefix=""):
    """Each action with the number of the step in which the article prints it."""
    count = 0
    for action in actions:
        count += 1
        number, blocks = f"{prefix}{count}", blocks_of(action)
        line = printed.get(number, "")
        if not line.lower().startswith(action.words.lower()):
            raise Unclear(f"Step {number} is printed as {line!r}, and stands for {action.words!r}.")
        yield action, number
        if blocks and not line.endswith(":"):
            only = one((each for block in blocks for each in block), f"action in step {number}")
            if not line.endswith(f", {only.words}."):
                raise Unclear(f"Step {number} does not end in {only.words!r}.")
            yield only, number
        elif blocks:
            yield from number_steps(blocks[0], printed, f"{number}.")
            for block in blocks[1:]:
                count += 1
                if printed.get(f"{prefix}{count}") != f"Otherwise, in place of step {number}:":
                    raise Unclear(f"Step {number} has no printed alternative.")
                yield from number_steps(block, printed, f"{prefix}{count}.")
