"""The part that infers a value from past records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workarena_pp.portal.tables import TABLES
from workarena_pp.tasks.drawing import Redraw
from workarena_pp.tasks.runbooks.handbook import PRECEDENT
from workarena_pp.tasks.runbooks.part import Type, Value, listed
from workarena_pp.tasks.runbooks.parts.finding import Records
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work


@dataclass(frozen=True, eq=False)
class AsBefore(Value):
    """The value of `name` that precedent gives `record`, by the one field of `keys` that explains `history`."""

    record: Value
    name: str
    history: Records
    keys: Sequence[str]
    options: Sequence[object]
    """The values that staged records may have in the field `name`."""

    def __post_init__(self) -> None:
        self.record.must_be(self.history.type._replace(many=False))

    @property
    def type(self) -> Type:
        return Type.of(TABLES[self.history.table][self.name])

    @property
    def words(self) -> str:
        keys = listed([TABLES[self.history.table][key].label for key in self.keys], "or")
        return (
            f"the {TABLES[self.history.table][self.name].label} that precedent gives for {self.record.words}, "
            f"going by {keys}, where the past records are {self.history.words}"
        )

    def stage(self, scene: Scene) -> None:
        record, dice, table = scene.value(self.record), scene.dice, TABLES[self.history.table]
        if not scene.once("precedent", record, self.name):
            return
        with scene.at_face_value(table.name):
            self.history.steer(scene, 7)
            history = scene.value(self.history)
        pools = {}
        for key in self.keys:
            own = scene.field(record, key)
            pools[key] = [own, *dice.sample([each for each in table[key].choices if each != own], 2)]
        key, values = dice.pick(self.keys), dice.sample(self.options, 3)
        # The case is like most of the past ones, or like a few.
        kinds = dice.shuffled((0, 0, 0, 0, 1, 1, 2) if dice.chance(0.5) else (0, 0, 1, 1, 1, 1, 2))
        columns = {name: [dice.pick(pool) for _ in kinds] for name, pool in pools.items()}
        for column in columns.values():
            # Two records that differ in the choice agree here, so that no other field explains it.
            one, other = dice.sample(range(3), 2)
            column[kinds.index(one)] = column[kinds.index(other)]
        columns |= {key: [pools[key][kind] for kind in kinds], self.name: [values[kind] for kind in kinds]}
        for at, past in enumerate(history):
            scene.set(past, **{name: column[at % len(kinds)] for name, column in columns.items()})

    def evaluate(self, work: Work) -> Any:
        work.consult(PRECEDENT)
        record = work.value(self.record)
        key, convention, values = self.convention(work)
        if (own := work.field(record, key)) not in convention:
            raise Redraw("The case has no precedent.")
        (commonest, _), (next_commonest, _) = Counter(values).most_common(2)
        right = convention[own]
        return work.choose(
            "precedent", right, naive=commonest, wary=next_commonest if right == commonest else right
        )

    def convention(self, work: Work) -> tuple[str, dict[Any, Any], list[Any]]:
        """The field that explains the past choices, the choice for each of its values, and all the choices."""
        with work.at_face_value(self.history.table):
            history = work.value(self.history)
            values, *columns = (
                [work.field(each, name) for each in history] for name in (self.name, *self.keys)
            )
        conventions = {}
        for key, column in zip(self.keys, columns, strict=True):
            pairs = list(dict.fromkeys(zip(column, values, strict=True)))
            if len(dict(pairs)) == len(pairs):
                conventions[key] = dict(pairs)
        if len(conventions) != 1 or len(set(values)) < 2 or None in values:
            raise Redraw("No single convention fits the past records.")
        ((key, convention),) = conventions.items()
        return key, convention, values
