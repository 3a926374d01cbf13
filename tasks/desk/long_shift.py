"""A week or a month: batch after batch, each staged on the state that right work on the earlier ones leaves."""

from dataclasses import dataclass, replace
from typing import ClassVar

from workarena_pp.steps import Finish, Step
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.step import Role, branches
from workarena_pp.tasks.desk.batch_queue import BatchQueue
from workarena_pp.tasks.desk.course import Course
from workarena_pp.tasks.desk.goal import write_goal
from workarena_pp.tasks.desk.shift import Shift, ShiftGenerator
from workarena_pp.tasks.drawing import Redraw, collector_paused
from workarena_pp.tasks.instance import Instance, Task
from workarena_pp.tasks.world import World


@dataclass(frozen=True, eq=False)
class LongShiftGenerator(ShiftGenerator):
    levels: ClassVar[tuple[int, ...]] = (3,)

    @collector_paused()
    def instance(self, task: Task, world: World) -> Instance:
        book, themes = self._open_desk(world)
        queue = BatchQueue(world, book, self.setting, themes)
        board = self._add_overrides(world, book, queue.in_use)
        assert board
        start, arrivals, steps, actions = replace(world.portal, store=world.store.copy()), [], list[Step](), 0
        while not queue.is_complete:
            arrivals.append(queue.next_arrival(board))
            course = Course(world.portal, book, queue.jobs)
            steps += (_writes_of(each) for each in course.steps() if isinstance(each, Job))
            actions += course.browser_actions()
            queue.work_batch()
        if actions > self.setting.actions:
            raise Redraw("It takes too long in a browser.")
        start.store.keep_ids_free(world.store)
        return Instance(
            task,
            world.seed,
            start=start,
            goal=write_goal(task, start.library, ()),
            steps=[*steps, Finish()],
            shift=Shift(book, (), self.setting, queue.need, arrivals),
        )


def _writes_of(job: Job) -> Job:
    """The job with only its first allocation's writes, since later batches were staged on that allocation."""
    steps = [each for each in next(branches(job.steps)) if each.role is not Role.READ]
    return Job(steps, {each: job.tickets[each] for each in steps}, job.records)
