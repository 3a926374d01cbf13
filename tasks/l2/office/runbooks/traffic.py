"""Parts that read the web traffic."""

from dataclasses import dataclass

from workarena_pp.steps.office import Conclude
from workarena_pp.tasks.l2.office import thresholds
from workarena_pp.tasks.l2.office.runbooks.work import in_office
from workarena_pp.tasks.l2.office.staging import read_traffic, steer
from workarena_pp.tasks.l2.office.terms import last_days, reckoning
from workarena_pp.tasks.runbooks.part import COUNT, Condition, Value
from workarena_pp.tasks.runbooks.scene import Scene
from workarena_pp.tasks.runbooks.work import Work


@dataclass(frozen=True, eq=False)
class Traffic(Value):
    metric: str
    days: Value
    type = COUNT

    @property
    def words(self) -> str:
        return f'the total of "{self.metric}" in web analytics over the last {self.days.words} days'

    @property
    def definition(self) -> str:
        return last_days(self.days.words)

    def evaluate(self, work: Work) -> int:
        days = work.value(self.days)
        read = read_traffic(in_office(work).store, [self.metric], thresholds.recent(days), reckoning(days))
        work.reader.note(read)
        work.reader.note(Conclude(why=f"{self.metric} total {read.totals[self.metric]}."))
        return read.totals[self.metric]

    def steer(self, scene: Scene, wanted: int) -> None:
        steer(scene.world, self.metric, thresholds.recent(scene.value(self.days)), wanted)


@dataclass(frozen=True, eq=False)
class Changed(Condition):
    """The traffic that an earlier step read has risen, or fallen, against the same number of days before it."""

    traffic: Traffic
    percent: Value
    falling: bool

    @property
    def words(self) -> str:
        return (
            f"that total is more than {self.percent.words}% {'lower' if self.falling else 'higher'} than the one "
            f"over the {self.traffic.days.words} days before those"
        )

    def evaluate(self, work: Work) -> bool:
        measured = thresholds.read_change(in_office(work).store, *self._test(work))
        work.reader.note(measured.reads[1])
        work.reader.note(Conclude(why=measured.why))
        return measured.holds

    def steer(self, scene: Scene, wanted: bool) -> None:
        thresholds.stage_change(scene.world, *self._test(scene), wanted)

    def _test(self, work: Work) -> tuple[str, int, int, bool]:
        return self.traffic.metric, work.value(self.traffic.days), work.value(self.percent), self.falling
