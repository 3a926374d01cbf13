"""A new kind of step needs its own class and a function in each driver, and nothing else."""

from dataclasses import dataclass

import gymnasium as gym
import pytest

from workarena_pp import authoring as wa
from workarena_pp.audit.sweep import audit_episode
from workarena_pp.episodes.episode import build_episode
from workarena_pp.oracle import skills
from workarena_pp.oracle.calls import Caller
from workarena_pp.portal import operations
from workarena_pp.steps import ReadArticle
from workarena_pp.steps.intents import Act
from workarena_pp.steps.mistakes import Do
from workarena_pp.steps.step import Check
from workarena_pp.suites import registry
from workarena_pp.tasks.l2.office.template import NO_POLICY


@dataclass(frozen=True, eq=False)
class Study(wa.Step):
    """Judged on a part of the session that no built-in step reads."""

    title: str

    def wording(self, style=0):
        return f'Open the article "{self.title}".'

    def perform(self, portal):
        operations.open_article(portal, self.number(portal))

    def checks(self, outcome):
        return [Check(self.wording(), self.number(outcome.portal) in outcome.portal.session.articles_opened)]

    def intents(self):
        return [Act(self, [[self.title]])]

    def mistakes(self, store, *, has_rules):
        yield "another article", Study(OTHER)

    def undo(self):
        return Do(lambda portal: portal.session.articles_opened.clear())

    def number(self, portal):
        return next(each.number for each in portal.library.articles.values() if each.title == self.title)


@skills.do.register(Study)
def _in_a_browser(step, driver):
    return skills.do(ReadArticle(step.title, step.title), driver)


@Caller.do.register(Study)
def _by_calls(caller, step):
    return caller.do(ReadArticle(step.title, step.title))


TITLE, OTHER, *_ = (
    each.title
    for each in build_episode("L2-onboard", 0).portal.library.articles.values()
    if each.region == "All regions"
)


@pytest.fixture
def task(monkeypatch):
    for name in ("_SUITES", "_TASKS", "_GENERATORS"):
        monkeypatch.setattr(registry, name, dict(getattr(registry, name)))
    for prefix in ("", "browsergym/"):
        monkeypatch.setitem(gym.registry, f"{prefix}workarena_pp.L2-study", None)

    def build(world, rules):
        return wa.Scenario("Study", Study(TITLE).wording(), [], lambda rules: [Study(TITLE)])

    wa.register("studies", [wa.Workflow("study", "study", "retrieval", NO_POLICY, build)])
    return registry.find_task("L2-study")


@pytest.mark.parametrize("browser", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_it_is_graded_solved_and_audited(task, browser):
    findings = audit_episode(task, 0, browser)
    assert [each for each in findings if each.status == "failed"] == []
    passed = {each.probe for each in findings if each.status == "passed"}
    assert {"dropped write", "wrong value", "undone step", "facts were seen by tools"} <= passed
    assert ("facts were seen" in passed) == browser


def test_its_progress_is_paid_at_once(task):
    episode = build_episode(task.id, 0)
    assert episode.judge(None)[1]["progress"] == 0
    Study(TITLE).perform(episode.portal)
    assert episode.judge(None)[1]["progress"] == 0.5
