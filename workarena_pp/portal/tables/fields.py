"""Shorthands for declaring fields."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workarena_pp.portal.schema import Field, Kind


def field(label: str, kind: Kind = Kind.TEXT, **options: Any) -> Field:
    name = label.lower().replace(" ", "_").replace("-", "_")
    return Field(name, label, kind, **options)


def text(label: str, **options: Any) -> Field:
    return field(label, **options)


def long_text(label: str, **options: Any) -> Field:
    return field(label, Kind.LONG_TEXT, **options)


def choice(label: str, choices: tuple[str, ...], **options: Any) -> Field:
    return field(label, Kind.CHOICE, choices=choices, **options)


def dependent(label: str, parent: str, choices: Mapping[str, tuple[str, ...]]) -> Field:
    every = tuple(dict.fromkeys(each for group in choices.values() for each in group))
    return choice(label, every, depends_on=parent, choices_by_parent=choices)


def reference(label: str, target: str, **options: Any) -> Field:
    return field(label, Kind.REFERENCE, target=target, **options)


def flag(label: str, **options: Any) -> Field:
    return field(label, Kind.BOOLEAN, **options)


def day(label: str, **options: Any) -> Field:
    return field(label, Kind.DATE, **options)


def moment(label: str, **options: Any) -> Field:
    return field(label, Kind.DATETIME, **options)


def integer(label: str, **options: Any) -> Field:
    return field(label, Kind.INTEGER, **options)


def money(label: str, **options: Any) -> Field:
    return field(label, Kind.MONEY, **options)


def tab(title: str, *fields: Field) -> tuple[Field, ...]:
    return tuple(replace(each, tab=title) for each in fields)


NUMBER = text("Number", bookkeeping=True)
HISTORY = tab(
    "History",
    moment("Created", bookkeeping=True),
    text("Created by", bookkeeping=True),
    moment("Updated", bookkeeping=True),
    text("Updated by", bookkeeping=True),
)
