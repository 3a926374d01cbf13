"""One function that an agent can call. Pydantic gives its schema and checks its arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any

import pydantic

from workarena_pp.common.calls import LONGEST_ACTION, action_text
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.state import Portal

Arguments = dict[str, Any]
Parameter = tuple[Any, Any]
"""A type and its `pydantic.Field`, as `create_model` takes them."""
HINTS = {Kind.DATE: "as YYYY-MM-DD", Kind.DATETIME: "as YYYY-MM-DD HH:MM"}
# A limit on length also makes pydantic refuse text that is not valid Unicode.
STRICT = pydantic.ConfigDict(extra="forbid", str_max_length=LONGEST_ACTION, allow_inf_nan=False)


class InvalidCall(ValueError):
    """A call cannot be carried out. The message tells the agent what to do differently."""


def _whole_number(value: object, read: Callable[[object], int]) -> int:
    if isinstance(value, bool) or abs(number := read(value)) >= 10**9:
        raise ValueError("must be a whole number below 1,000,000,000")
    return number


WholeNumber = Annotated[int, pydantic.WrapValidator(_whole_number)]


def one_of(choices: Sequence[str], *, or_empty: bool = False) -> Any:
    """The type of a text that is one of these, in any case."""
    read = pydantic.AfterValidator(partial(_choose, choices, or_empty))
    return Annotated[str, read, pydantic.WithJsonSchema({"type": "string", "enum": list(choices)})]


def _choose(choices: Sequence[str], or_empty: bool, text: str) -> str:
    chosen = as_listed(text, choices)
    if chosen not in choices and (text or not or_empty):
        raise ValueError(f"must be one of: {', '.join(choices)}")
    return chosen


def as_listed(text: str, choices: Sequence[str]) -> str:
    """The choice that the text spells in any case, or else the text."""
    return next((each for each in choices if each.casefold() == text.strip().casefold()), text)


def required(description: str, type: Any = str) -> Parameter:
    return type, pydantic.Field(description=description)


def optional(description: str, type: Any = str) -> Parameter:
    return type, pydantic.Field(None, description=description)


def for_field(field: Field, *, is_required: bool = False, note: str = "") -> Parameter:
    hint = "a colleague's full name or address" if field.target else HINTS.get(field.kind)
    description = ", ".join(filter(None, [field.label, hint, note])) + "."
    type = one_of(field.choices, or_empty=not is_required) if field.choices else str
    parameter = required if is_required else optional
    return parameter(description, WholeNumber if field.kind is Kind.INTEGER else type)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    run: Callable[[Portal, Arguments], object]
    """Returns what JSON can hold, or the `Reply` that ends the episode."""

    @cached_property
    def _model(self) -> type[pydantic.BaseModel]:
        return pydantic.create_model(self.name, __config__=STRICT, **self.parameters)

    def schema(self) -> dict[str, Any]:
        """The function's schema, as the Chat Completions API takes it."""
        schema = self._model.model_json_schema()
        parameters = {"required": [], **_plain(schema, schema.pop("$defs", {}))}
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def read(self, args: Sequence[object], kwargs: Mapping[str, object]) -> Arguments:
        """The arguments by name. A null counts as left out."""
        takes = f"{self.name} takes {', '.join(self.parameters)}."
        given = dict(zip(self.parameters, args, strict=False))
        if len(args) > len(self.parameters) or given.keys() & kwargs.keys():
            raise InvalidCall(f"There are too many arguments. {takes}")
        if unknown := [action_text(name)[:50] for name in kwargs if name not in self.parameters]:
            raise InvalidCall(f"There is no argument {', '.join(unknown[:5])}. {takes}")
        given |= kwargs
        try:
            read = self._model(**{name: value for name, value in given.items() if value is not None})
        except pydantic.ValidationError as invalid:
            first = invalid.errors(include_input=False)[0]
            place = ".".join(map(str, first["loc"]))[:100]
            raise InvalidCall(f"{place}: {first['msg'].removeprefix('Value error, ')}.") from None
        return {name: value for name, value in read if value is not None}


def _plain(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Strips titles, defaults and references, which cost tokens and which some servers refuse."""
    if isinstance(schema, list):
        return [_plain(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return {
        key: _plain(value, definitions)
        for key, value in schema.items()
        # A parameter may be called "title" too, and its value is a schema.
        if key != "propertyNames"
        and (isinstance(value, dict) or key not in ("title", "default", "maxLength"))
    }
