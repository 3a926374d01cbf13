"""The options of catalog items, and placing an order."""

from collections.abc import Mapping
from dataclasses import dataclass

from workarena_pp.portal.schema import Field, InvalidValue, Kind, Record, Value
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.inventory import REQUEST

DELIVERY_FIELDS = tuple(each for each in REQUEST.fields if each.editable and each.name != "state")
"""What every order form asks, besides the item's own options."""


@dataclass(frozen=True)
class Option:
    field: Field
    """The option's field, whose name is its label."""
    surcharges: Mapping[Value, int]


def _radios(label: str, surcharges: Mapping[Value, int]) -> Option:
    choices = tuple(map(str, surcharges))
    return Option(Field(label, label, Kind.CHOICE, choices, default=choices[0]), surcharges)


def _checkbox(label: str, surcharge: int) -> Option:
    return Option(Field(label, label, Kind.BOOLEAN), {True: surcharge})


def _free_text(label: str) -> Option:
    return Option(Field(label, label), {})


OPTIONS: dict[str, tuple[Option, ...]] = {
    "Corvid Air 13 Laptop": (
        _checkbox("PDF editor", 60),
        _checkbox("Photo suite", 140),
        _free_text("Additional software"),
    ),
    "Corvid Pro 14 Laptop": (
        _checkbox("PDF editor", 60),
        _checkbox("Slide designer", 45),
        _checkbox("Sales toolkit", 210),
        _checkbox("Privacy screen", 35),
        _free_text("Additional software"),
    ),
    "Corvid Pro 16 Laptop": (
        _checkbox("Code editor", 90),
        _checkbox("Container runtime", 110),
        _checkbox("Photo suite", 140),
        _free_text("Additional software"),
    ),
    "Talus Workstation Laptop": (
        _radios("Memory", {"32 GB": 0, "64 GB": 300, "128 GB": 750}),
        _radios("Operating system", {"Company Linux": 0, "Office desktop": 100, "Dual boot": 130}),
    ),
    "Talus Loaner Laptop": (
        _radios("Loan period", {"1 day": 0, "3 days": 15, "1 week": 30, "2 weeks": 55, "1 month": 90}),
        _free_text("Reason for loan"),
    ),
    "Slate Mini Tablet": (
        _radios("Color", {"Graphite": 0, "Silver": 0, "Sand": 0, "Lilac": 20}),
        _radios("Storage", {"64 GB": 0, "256 GB": 150}),
    ),
    "Slate Pro Tablet": (
        _radios("Color", {"Graphite": 0, "Silver": 0}),
        _radios("Storage", {"128 GB": 0, "256 GB": 100, "512 GB": 300}),
    ),
}
LAPTOPS = (
    "Corvid Air 13 Laptop",
    "Corvid Pro 14 Laptop",
    "Corvid Pro 16 Laptop",
    "Talus Workstation Laptop",
    "Talus Loaner Laptop",
    "Talus Field Laptop",
)
PRODUCTS = (*LAPTOPS, "Slate Mini Tablet", "Slate Pro Tablet", "Pulse Watch")
"""The items that ordering tasks ask for."""


def options_of(item: str) -> tuple[Option, ...]:
    return OPTIONS.get(item, ())


def options_text(item: str, chosen: Mapping[str, object]) -> str | None:
    """How a requested item records its options. Those not chosen have their defaults."""
    lines, errors = [], {}
    for option in options_of(item):
        name = option.field.name
        try:
            value = option.field.parse(chosen[name]) if name in chosen else option.field.initial
            lines.append(f"{name}: {option.field.show(value) or '(none)'}")
        except InvalidValue as error:
            errors[name] = str(error)
    if errors:
        raise InvalidRecord(errors)
    return "\n".join(lines) or None


def place_order(
    portal: Portal, item: str, delivery: Mapping[str, object], chosen: Mapping[str, object]
) -> Record:
    values = {
        "requested_for": portal.user_name,
        **delivery,
        "item": item,
        "options": options_text(item, chosen),
    }
    return portal.store.insert("request", values, by=portal.user_name)
