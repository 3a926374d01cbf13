"""The step that places a catalog order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from workarena_pp.portal import catalog
from workarena_pp.portal.schema import Field, Table
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.inventory import REQUEST
from workarena_pp.steps.intents import Act, Intent, entered
from workarena_pp.steps.mistakes import other_value, with_wrong_values
from workarena_pp.steps.records import Creation
from workarena_pp.steps.step import NamedSteps, Step, phrase
from workarena_pp.steps.values import choices, references, texts


@dataclass(frozen=True, eq=False)
class Order(Creation):
    item: str
    delivery: Mapping[str, object]
    """Fields of the order form by name. `requested_for` is always among them."""
    options: Mapping[str, object] = field(default_factory=dict)
    """The item's options by label. The others keep their defaults."""

    def __post_init__(self) -> None:
        if "requested_for" not in self.delivery:
            raise ValueError("An order must say whom it is requested_for.")
        unknown = set(self.options) - {option.field.name for option in catalog.options_of(self.item)}
        if unknown:
            raise ValueError(f"{self.item} has no option {', '.join(sorted(unknown))}.")

    @property
    def schema(self) -> Table:
        return REQUEST

    @cached_property
    def expected(self) -> Mapping[str, object]:
        options = catalog.options_text(self.item, self.options)
        return {"item": self.item, **self.delivery, "options": options, **self.afterwards}

    @property
    def requirement(self) -> str:
        return f"Order {self.item}"

    def entries(self) -> list[tuple[Field, object]]:
        fields = (option.field for option in catalog.options_of(self.item))
        options = [(each, self.options[each.name]) for each in fields if each.name in self.options]
        return [*options, *((REQUEST[name], wanted) for name, wanted in self.delivery.items())]

    def wording(self, style: int = 0) -> str:
        return (
            phrase(
                style,
                f'Order the "{self.item}" from the service catalog, with:',
                f'Place one catalog order for the "{self.item}", filled in as follows:',
                f'Request the "{self.item}" through the service catalog. The order must have:',
            )
            + self.details()
        )

    def perform(self, portal: Portal) -> None:
        self._follow_up(
            portal, catalog.place_order(portal, self.item, references(self.delivery), self.options)
        )

    def variants(self) -> Iterator[Step]:
        return (replace(self, delivery=delivery) for delivery in choices(self.delivery))

    def intents(self) -> list[Intent]:
        return [Act(self, [[self.item], *entered(texts(self.entries()), on_new_form=True)])]

    def mistakes(self, store: Store, *, has_rules: bool) -> NamedSteps:
        other = "Badge Holder" if self.item != "Badge Holder" else "Footrest"
        yield "Item", replace(self, item=other, options={})
        for label, delivery in with_wrong_values(store, REQUEST, self.delivery, has_rules=has_rules):
            yield label, replace(self, delivery=delivery)
        for each in (option.field for option in catalog.options_of(self.item)):
            wrong = other_value(store, each, self.options.get(each.name, each.initial))
            yield each.label, replace(self, options={**self.options, each.name: wrong})
