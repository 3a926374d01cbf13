"""One function that an agent can call: its schema, and the checking of its arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workarena_pp.calls import action_text
from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.state import Portal

Arguments = dict[str, Any]
HINTS = {Kind.DATE: "as YYYY-MM-DD", Kind.DATETIME: "as YYYY-MM-DD HH:MM"}
LARGEST_INTEGER = 10**9


class InvalidCall(ValueError):
    """Its message tells the agent what to do differently."""


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    required: bool = False
    choices: Sequence[str] = ()
    type: str = "string"

    @classmethod
    def of(cls, field: Field, required: bool = False, note: str = "") -> "Parameter":
        hint = "a colleague's full name or address" if field.target else HINTS.get(field.kind)
        description = ", ".join(filter(None, [field.label, hint, note])) + "."
        kind = "integer" if field.kind is Kind.INTEGER else "string"
        return cls(field.name, description, required, field.choices, kind)

    def schema(self) -> dict[str, Any]:
        choices = {"enum": list(self.choices)} if self.choices else {}
        return {"type": self.type, "description": self.description, **choices}

    def read(self, value: object) -> object:
        if self.type == "integer":
            # Models often quote their numbers.
            if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
                return int(value)
            if type(value) not in (int, float) or not abs(value) < LARGEST_INTEGER or value % 1:  # type: ignore[arg-type,operator]
                raise InvalidCall(f"{self.name} must be a whole number below {LARGEST_INTEGER:,}.")
            return int(value)  # type: ignore[call-overload]
        if not isinstance(value, str):
            raise InvalidCall(f"{self.name} must be a string, not {type(value).__name__}.")
        if value.encode(errors="ignore").decode() != value:
            raise InvalidCall(f"{self.name} is not valid Unicode.")
        if not self.choices or not (value or self.required):
            return value
        chosen = next((each for each in self.choices if each.casefold() == value.strip().casefold()), None)
        if chosen is None:
            raise InvalidCall(f"{self.name} must be one of: {', '.join(self.choices)}.")
        return chosen


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Sequence[Parameter]
    run: Callable[[Portal, Arguments], object]
    """Returns what JSON can hold, or the `Reply` that ends the episode."""

    def schema(self) -> dict[str, Any]:
        """As the Chat Completions API takes it."""
        parameters = {
            "type": "object",
            "properties": {each.name: each.schema() for each in self.parameters},
            "required": [each.name for each in self.parameters if each.required],
            "additionalProperties": False,
        }
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    def read(self, args: Sequence[object], kwargs: Mapping[str, object]) -> Arguments:
        """The arguments by name. A null counts as left out."""
        known = {each.name: each for each in self.parameters}
        takes = f"{self.name} takes {', '.join(known)}."
        given = dict(zip(known, args, strict=False))
        if len(args) > len(known) or given.keys() & kwargs.keys():
            raise InvalidCall(f"There are too many arguments. {takes}")
        given |= kwargs
        if unknown := [action_text(name)[:50] for name in given if name not in known]:
            raise InvalidCall(f"There is no argument {', '.join(unknown[:5])}. {takes}")
        given = {name: value for name, value in given.items() if value is not None}
        if missing := [each.name for each in self.parameters if each.required and each.name not in given]:
            raise InvalidCall(f"{self.name} also needs {', '.join(missing)}.")
        return {name: known[name].read(value) for name, value in given.items()}
