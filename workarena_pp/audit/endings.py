"""Probes of what an episode gives while it is under way: its ending, its dense reward and its `task_info`."""

import json
from dataclasses import replace

from workarena_pp import steps
from workarena_pp.audit.findings import Finding, expect
from workarena_pp.audit.subject import Subject
from workarena_pp.episodes.episode import Episode
from workarena_pp.portal.schema import Kind
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.steps.step import Step, perform
from workarena_pp.steps.values import reference


def side_effect_can_be_repaired(subject: Subject) -> Finding:
    name, episode, stray = "side effect can be repaired", Episode(subject.instance), subject.stray_edit
    perform([stray, *subject.work], episode.portal)
    episode.judge(None)
    if episode.ended:
        return Finding(name, "failed", "The episode ended by itself while a stray edit stood.")
    reward, _ = episode.judge(perform([stray.undo(), *subject.ending], episode.portal))
    return expect(name, reward == 1 and episode.ended, f"With the edit taken back, the reward is {reward}.")


def empty_periods_earn_nothing(subject: Subject) -> Finding:
    """Periods of no length never overlap and fit anywhere, so rules about them can hold with no work done."""
    name = "empty periods earn nothing"
    updates = [(step, _open_times(step)) for step in subject.writes if isinstance(step, steps.Update)]
    periods = [(step, times) for step, times in updates if len(times) > 1]
    if not periods:
        return Finding(name, "inapplicable", "no period is left to a rule")
    moment = reference(periods[0][0].values[periods[0][1][0]])
    attempt: list[Step] = [replace(step, values=dict.fromkeys(times, moment)) for step, times in periods]
    try:
        progress = subject.episode.grader.rehearse(attempt).progress
    except InvalidRecord:
        return Finding(name, "inapplicable", "the portal refuses to save the mistake")
    return expect(name, progress == 0, f"Progress is {progress:.2f}.")


def info_tells_nothing(subject: Subject) -> Finding:
    episode = Episode(subject.episode.instance)
    subject.stray_edit.perform(episode.portal)
    info, verdict = json.dumps(episode.judge(None)[1]), episode.grade()
    texts = [text for check in verdict.checks for text in (check.name, check.detail) if text]
    told = [each for each in (*texts, *verdict.side_effects, *verdict.tickets) if json.dumps(each) in info]
    return expect("info tells nothing before the end", not told, f"It names: {'; '.join(told)}")


def _open_times(step: steps.Update) -> list[str]:
    return [
        field.name
        for field, wanted in step.entries()
        if isinstance(wanted, steps.Constrained) and field.kind in (Kind.DATE, Kind.DATETIME)
    ]
