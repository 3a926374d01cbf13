"""The oracle in a real browser: it wins within budget, and uses no fact that it has not seen."""

import re
from collections.abc import Iterator

import gymnasium

from workarena_pp.answers import Codes
from workarena_pp.audit import files
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.oracle.screen import OracleError
from workarena_pp.oracle.solver import Solver
from workarena_pp.portal.background.office_rows import first_name_in
from workarena_pp.portal.query import VALUELESS
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.tables import TABLES
from workarena_pp.registry import Task
from workarena_pp.scenario import Step
from workarena_pp.tasks.l1 import steps
from workarena_pp.tasks.l1.steps.values import shown
from workarena_pp.tasks.l2.office.file_steps import MailExport
from workarena_pp.tasks.l2.office.steps import Mail, ReadMessage, ReadTraffic, Search

WINS, FITS, HONEST = "oracle wins", "budget has room", "facts were seen"
HEADROOM = 1.5
L3_DETOURS = 13
"""Opening and leaving both decoys takes four actions, and each of three rereadings of the ticket three."""


def watch_oracle(task: Task, seed: int) -> Iterator[Finding]:
    with gymnasium.make(task.id, screenshot=False) as env:
        obs, _ = env.reset(seed=seed)
        episode = env.unwrapped.task.episode  # type: ignore[attr-defined]
        solver, taken, checked, unseen = Solver(episode.steps), 0, set(), []
        problem, over = "", False
        while not (over or problem):
            try:
                move = solver.next_move(obs["axtree_object"])
            except OracleError as error:
                problem = str(error)
                break
            if move is None or move.step is None:
                problem = "It did every step, and the episode did not end."
                break
            if move.step not in checked:
                checked.add(move.step)
                known = " ".join([episode.goal, episode.portal.user_name, *solver.pages_read, move.step.why])
                unseen += [
                    each[0]
                    for each in facts_used(move.step)
                    if not any(_stands_in(one, known) for one in each)
                ]
            obs, reward, terminated, truncated, info = env.step(move.action)
            taken, over = taken + 1, terminated or truncated
            if obs["last_action_error"]:
                problem = f"{move.action}: {obs['last_action_error']}"
            elif over and reward != 1:
                problem = f"It scored {reward}: {info['task_info']}"
    yield expect(WINS, not problem, problem)
    if problem:
        yield from (Finding(probe, "inapplicable", "the oracle did not finish") for probe in (FITS, HONEST))
        return
    needed = max(15 if task.level == 1 else 50, HEADROOM * taken + (L3_DETOURS if task.level == 3 else 0))
    yield expect(
        FITS,
        task.max_steps >= needed,
        f"It took {taken} steps, which calls for {needed}, not {task.max_steps}.",
    )
    yield expect(HONEST, not unseen, f"Not in the goal, on a page that it read or in its reasoning: {unseen}")


def facts_used(step: Step) -> Iterator[list[str]]:
    """Each thing that the oracle must know to do the step, in its possible spellings."""
    yield from files.facts_used(step)
    if isinstance(step, MailExport):
        yield from facts_used(step.rows)
    if isinstance(step, Mail):
        yield from _facts_mailed(step)
        return
    if isinstance(step, ReadTraffic):
        yield from ([str(step.first)], [str(step.last)])
    if isinstance(step, ReadMessage):
        yield [step.message.name]
    if isinstance(step, Search):
        yield from ([str(value)] for name, value in step.criteria.items() if name != "folder")
    if isinstance(step, steps.Update | steps.Delete | steps.ReadRecord):
        yield [step.record.name]
    if isinstance(step, steps.Order):
        yield [step.item]
    if isinstance(step, steps.Create | steps.Order | steps.Update):
        for field, wanted in step.entries():
            text = shown(field, wanted)
            is_default = not isinstance(step, steps.Update) and text == field.show(field.initial)
            if field.target == "colleague":
                yield [text.partition(" ")[0]]
            elif not is_default:
                is_unnamed = field.kind is Kind.BOOLEAN or not text
                yield [field.label] if is_unnamed else [text, text.removesuffix(".00"), text.strip("$")]
    elif isinstance(step, steps.Filter | steps.ReadList):
        table = TABLES[step.table]
        if step.query.search:
            yield [step.query.search]
        for condition in step.query.conditions:
            is_unnamed = condition.operator in VALUELESS or table[condition.field].kind is Kind.BOOLEAN
            yield [table[condition.field].label if is_unnamed else condition.value]
    elif isinstance(step, steps.Sort):
        yield from ([TABLES[step.table][key.field].label] for key in step.keys)
    elif isinstance(step, steps.ReadArticle):
        yield [step.search or step.title]
    elif isinstance(step, steps.ReadChart):
        yield [step.search or step.chart.title]
    elif isinstance(step, steps.Impersonate):
        yield [step.user.name]
    elif isinstance(step, steps.OpenModule):
        yield [step.module.path]
    elif isinstance(step, steps.ReportBlocker):
        yield [step.blocker]
    elif isinstance(step, steps.Answer):
        for part in step.expected:
            if isinstance(part, Codes):
                yield from ([code] for code in part.valid[0])
            else:
                yield [*part.spellings(), part.spellings()[1].removesuffix(".00")]


def _facts_mailed(step: Mail) -> Iterator[list[str]]:
    if step.original:
        yield [step.original.name]
    if step.forwards or not step.original:
        to = shown(step.schema["correspondent"], step.values["correspondent"])
        yield [to, first_name_in(to)] if to.endswith("@norvale.example") else [to]
    for name in ("body",) if step.original else ("subject", "body"):
        if isinstance(text := step.values[name], steps.Dictated):
            yield [text]


def _stands_in(fact: str, text: str) -> bool:
    return (
        re.search(r"(?<!\w)" + r"\s+".join(map(re.escape, fact.split())) + r"(?!\w)", text, re.IGNORECASE)
        is not None
    )
