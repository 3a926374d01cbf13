"""What a part is: a value that is found or worked out, or an action."""

from abc import ABCMeta, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from workarena_pp.portal.schema import Field, Kind
from workarena_pp.portal.tables import TABLES

if TYPE_CHECKING:
    from workarena_pp.tasks.runbooks.scene import Scene
    from workarena_pp.tasks.runbooks.work import Work


class Type(NamedTuple):
    kind: Kind
    table: str = ""
    many: bool = False

    @classmethod
    def of(cls, field: Field) -> "Type":
        return cls(_ALIKE.get(field.kind, field.kind), field.target)

    def __str__(self) -> str:
        return f"{self.table} record{'s' * self.many}" if self.table else self.kind.value


_ALIKE = {Kind.CHOICE: Kind.TEXT, Kind.LONG_TEXT: Kind.TEXT, Kind.DATETIME: Kind.DATE}
TEXT, FLAG, DAY, COUNT, MONEY = map(Type, (Kind.TEXT, Kind.BOOLEAN, Kind.DATE, Kind.INTEGER, Kind.MONEY))


def record_of(table: str) -> Type:
    return Type(Kind.REFERENCE, table)


class Ref(NamedTuple):
    """A record, known by its name. It is looked up only when one of its fields is needed."""

    table: str
    name: str

    def __str__(self) -> str:
        return self.name


class _PartType(ABCMeta):
    # No class is registered as a virtual part, and looking for one makes `isinstance` several times slower.
    __instancecheck__ = type.__instancecheck__


@dataclass(frozen=True, eq=False)
class Part(metaclass=_PartType):
    is_parameter: ClassVar[bool] = False
    """Whether a runbook's shape leaves the part out."""

    @property
    @abstractmethod
    def words(self) -> str:
        """A noun phrase or a clause for a value, and an instruction with no full stop for an action."""

    def stage(self, scene: "Scene") -> None:
        """Adds the rows that the part is about to look at, and near misses."""

    @cached_property
    def inputs(self) -> list["Part"]:
        """The parts that this part's fields hold."""
        found: list[Part] = []
        for held in map(self.__getattribute__, self.__dataclass_fields__):
            if isinstance(held, Part):
                found.append(held)
            elif isinstance(held, (dict, list, tuple)):
                items = held.values() if isinstance(held, dict) else held
                found += [each for each in items if isinstance(each, Part)]
        return found

    def walk(self) -> list["Part"]:
        """This part and every part inside it, depth first."""
        found: list[Part] = []
        waiting = [self]
        while waiting:
            found.append(part := waiting.pop())
            waiting += part.inputs[::-1]
        return found

    @property
    def shape(self) -> str:
        inner = " ".join(each.shape for each in self.inputs if not each.is_parameter)
        return type(self).__name__ + (f"({inner})" if inner else "")


@dataclass(frozen=True, eq=False)
class Value(Part):
    @property
    @abstractmethod
    def type(self) -> Type: ...

    @abstractmethod
    def evaluate(self, work: "Work") -> Any:
        """Works the value out from what `work` can read. Raises `Redraw` where the case leaves it open."""

    def steer(self, scene: "Scene", wanted: Any) -> None:
        """Stages rows so that the value is `wanted`, if it can. For a set of records, `wanted` is their number."""

    def must_be(self, *types: Type) -> None:
        if self.type not in types:
            raise TypeError(f"{self.words!r} is a {self.type}, not a {' or a '.join(map(str, types))}.")

    def table_of(self, *, many: bool) -> str:
        if not self.type.table or self.type.many != many:
            raise TypeError(
                f"{self.words!r} is a {self.type}, not {'a set of records' if many else 'a record'}."
            )
        return self.type.table


@dataclass(frozen=True, eq=False)
class Condition(Value):
    @property
    def type(self) -> Type:
        return FLAG


@dataclass(frozen=True, eq=False)
class Action(Part):
    can_be_suspended: ClassVar[bool] = True
    is_check: ClassVar[bool] = False
    """Whether the action is a check, which does nothing unless it declines the ticket."""

    @abstractmethod
    def run(self, work: "Work") -> None: ...

    @property
    def guard(self) -> Condition | None:
        """The action's own condition that a notice can take away, if it has one."""
        return None

    @property
    def blocks(self) -> Sequence[Sequence["Action"]]:
        """The steps nested under the action. A second block is the first one's alternative."""
        return ()


def spell(value: object, type: Type) -> str:
    """A value as a procedure prints it."""
    if type == MONEY:
        return f"${Decimal(str(value)):,.2f}".removesuffix(".00")
    if type == FLAG:
        return "Yes" if value else "No"
    return f'"{value}"' if type.kind in (Kind.TEXT, Kind.REFERENCE) else str(value)


def typed(value: Any, type: Type) -> Any:
    """A plain value as parts pass it to one another."""
    if value is None:
        return None
    return Ref(type.table, str(value)) if type.table else Decimal(str(value)) if type == MONEY else value


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def label_of(table: str, name: str) -> str:
    """A field's label, in quotes where it would run into the next word."""
    label = TABLES[table][name].label
    return f'"{label}"' if label.endswith((" to", " by", " for", " of", " in use")) else label
