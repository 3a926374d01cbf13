"""The rows and right outcomes of every curriculum episode and office task are those of the first release.

Their goals and articles are those of suite version 2. `pin` wrote instances.json at the first release, and
`wording` wrote goals.json at version 2. Neither is written again: a change that moves one of these episodes
makes users' traces and scores describe something else. The exception is the office routines, whose policies
could be ignored: their entries, and every office task's articles, are those of their rewrite as runbooks.
The desk suite's entries are of version 2, and are written again only by a version that changes its parts.
"""

import hashlib
import json
from pathlib import Path

import pytest

from workarena_pp import list_tasks
from workarena_pp.episodes.episode import build_episode
from workarena_pp.steps.step import perform, solutions
from workarena_pp.suites.registry import BUILT_IN_SUITES

PINNED = Path(__file__).with_name("instances.json")
GOALS = PINNED.with_name("goals.json")
SHARDS = 8


def episodes():
    pairs = [(task.id, 0) for task in list_tasks(suite="office")]
    pairs += [pair for suite in BUILT_IN_SUITES.values() for pair in suite.curriculum]
    return [f"{id.removeprefix('workarena_pp.')} {seed}" for id, seed in pairs]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def rows(portal):
    store = portal.store
    tables = {
        name: [store.ids(name), store.cells(name, list(table.by_name))]
        for name, table in portal.site.tables.items()
        if store.count(name)
    }
    return [sorted(tables.items()), sorted(portal.restrictions.items()), portal.session.account]


def outcome(portal, steps):
    with portal.rehearsal():
        reply = perform(steps, portal)
        writes = [
            [each.record.table.name, each.record.id, bool(each.before), bool(each.after)]
            + [[name, each.record.show(name)] for name in each.fields]
            for each in portal.store.changes()
        ]
        session = portal.session
        lists = {table: portal.store.ids(table, query) for table, query in session.lists.items()}
        message = reply and [reply.text, reply.infeasible]
        return [sorted(writes), sorted(lists.items()), session.user, session.module, message]


def build(name):
    task, seed = name.split()
    return build_episode(task, int(seed))


def wording(episode):
    articles = [vars(article) for article in episode.portal.library.articles.values()]
    return f"goal {digest([episode.instance.goal, episode.instance.page])}, articles {digest(articles)}"


def pin(episode):
    outcomes = {digest(outcome(episode.portal, way)) for way in solutions(episode.instance.steps)}
    return f"rows {digest(rows(episode.portal))}, outcomes {digest(sorted(outcomes))}"


def test_every_curriculum_episode_and_office_task_is_pinned():
    assert set(json.loads(PINNED.read_text())) == set(json.loads(GOALS.read_text())) == set(episodes())


@pytest.mark.slow
@pytest.mark.parametrize("shard", range(SHARDS))
def test_rows_right_outcomes_and_goals_have_not_moved(shard):
    pinned, goals = json.loads(PINNED.read_text()), json.loads(GOALS.read_text())
    for name in list(pinned)[shard::SHARDS]:
        episode = build(name)
        assert (pin(episode), wording(episode)) == (pinned[name], goals[name]), name
