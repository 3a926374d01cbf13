"""What a step asks a field to hold: one value, one of several, or whatever satisfies a rule."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workarena_pp.portal.schema import Field, Kind, Value


@dataclass(frozen=True)
class OneOf:
    """Any of these values is right. The oracle takes the first."""

    options: Sequence[object]


@dataclass(frozen=True)
class Constrained:
    """The step accepts any value, because a `Rule` judges it or the goal leaves it open."""

    reference: object
    """The value that the oracle enters."""


@dataclass(frozen=True)
class Made(Constrained):
    """The record that an earlier step creates. Its `reference` is that step, as the number is not known yet."""


def makers(values: Mapping[str, object]) -> list[Any]:
    """The earlier steps whose new records the values name."""
    return [each.reference for each in values.values() if isinstance(each, Made)]


def numbered(values: Mapping[str, object], number_of: Callable[[Any], str]) -> dict[str, object]:
    """The values, with each record that an earlier step made replaced by its number."""
    return {
        name: number_of(each.reference) if isinstance(each, Made) else each for name, each in values.items()
    }


class Dictated(str):
    """Text that a request spells out. Case, spacing, enclosing quotes and a final full stop don't count."""


def essence(text: object) -> str:
    """The text without what does not count in a `Dictated` one."""
    return "".join(str(text).casefold().replace("’", "'").split()).strip('"“”.')


def reference(wanted: object) -> object:
    """The value that the oracle enters."""
    if isinstance(wanted, OneOf):
        return wanted.options[0]
    if isinstance(wanted, Made):
        return "the new record"
    return wanted.reference if isinstance(wanted, Constrained) else wanted


def references(values: Mapping[str, object]) -> dict[str, object]:
    return {name: reference(wanted) for name, wanted in values.items()}


def choices(values: Mapping[str, object]) -> Iterator[dict[str, object]]:
    """The reference values, then each other option in turn."""
    first = {name: each if isinstance(each, Made) else reference(each) for name, each in values.items()}
    yield first
    for name, wanted in values.items():
        if isinstance(wanted, OneOf):
            yield from (first | {name: option} for option in wanted.options[1:])


def accepts(field: Field, wanted: object, actual: Value) -> bool:
    if isinstance(wanted, Constrained):
        return True
    if isinstance(wanted, Dictated):
        return actual is not None and essence(actual) == essence(wanted)
    if isinstance(wanted, OneOf):
        return any(accepts(field, option, actual) for option in wanted.options)
    return _parsed(field, "" if wanted is None else str(wanted)) == actual


# Every verdict compares with the same few values.
_parsed = lru_cache(maxsize=4096)(Field.parse)


def shown(field: Field, wanted: object) -> str:
    """The reference value as a page shows it."""
    return field.show(field.parse(reference(wanted)))


def texts(entries: Sequence[tuple[Field, object]]) -> list[tuple[Field, str]]:
    return [(field, shown(field, wanted)) for field, wanted in entries]


def describe(field: Field, wanted: object) -> str:
    if field.kind is Kind.BOOLEAN:
        return "checked" if field.parse(reference(wanted)) else "unchecked"
    return " or ".join(
        f'"{text}"' if (text := shown(field, option)) else "(empty)" for option in _options(wanted)
    )


def bullets(values: Sequence[tuple[Field, object]]) -> str:
    return "".join(
        f"\n- {field.label}: {describe(field, wanted)}"
        for field, wanted in values
        if type(wanted) is not Constrained
    )


def _options(wanted: object) -> Sequence[object]:
    return wanted.options if isinstance(wanted, OneOf) else (wanted,)
