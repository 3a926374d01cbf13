"""Disturbs episodes at random, with a new oracle at every step: `python -m tests.oracle.takeover --episodes 500`."""

import argparse
import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import gymnasium as gym

from tests.oracle.meddlers import BrowserMeddler, ComputerMeddler, LiveMeddler, ToolMeddler
from workarena_pp import Unrecoverable, list_tasks
from workarena_pp.audit.sweep import in_processes
from workarena_pp.oracle import Oracle
from workarena_pp.steps.jobs import Job
from workarena_pp.steps.live import AskNoMore
from workarena_pp.steps.step import EXISTENCE, perform

SUITES = ("core", "office", "desk")
LIVE = {"ask", "correction", "colleague", "cascade", "planted"}
SKINS = ("default", "legacy", "modern", "shuffled")
HARDEST_IN_A_BROWSER = 3
EXTRA_STEPS = 60
"""For the random actions and their repair, which a budget as small as 15 has no room for."""
BURSTS = (1, 3)
"""How often an episode is disturbed. Each time takes one to three of a meddler's whims."""


@dataclass
class Outcome:
    name: str
    verdict: str = ""
    """Either "won" or "unrecoverable", or else what went wrong."""
    reason: str = ""
    budget: int = 0
    meddled: int = 0
    repairs: int = 0
    guesses: int = 0
    log: list = field(default_factory=list)


def draw_task(draw, interface):
    """Suites, then families, are equally likely."""
    tasks = [task for task in list_tasks(suite=draw.choice(SUITES)) if not task.tickets]
    if interface == "tools":
        tasks = [task for task in tasks if task.level > 1 and task.skill != "files"]
    else:
        tasks = [task for task in tasks if (task.difficulty or 0) <= HARDEST_IN_A_BROWSER]
    family = draw.choice(sorted({task.family for task in tasks}))
    return draw.choice([task for task in tasks if task.family == family])


def play(interface, number, actions=None):
    draw = random.Random(f"{interface} {number}")
    task, skin = draw_task(draw, interface), draw.choice(SKINS) if interface == "browser" else "default"
    outcome = Outcome(f"{number}: {task.id} {skin}")
    options = {"interface": interface, "skin": skin, "screenshot": False, "disable_env_checker": True}
    options |= {"actions": actions} if actions else {}
    outcome.budget = task.budget(interface, actions)
    with gym.make(task.id, max_episode_steps=outcome.budget + EXTRA_STEPS, **options) as env:
        _judge(outcome, env, interface, partial(_play, env, draw, number, outcome, interface))
    return outcome


def play_live(number):
    """Disturbs the work on each ticket of a shift that has a question, news, an errand or a rule, one at a time."""
    draw, outcomes = random.Random(f"live {number}"), []
    with gym.make("workarena_pp.L3-desk-8", interface="tools", disable_env_checker=True) as env:
        env.reset(seed=number)
        instance = env.unwrapped.episode.instance
        jobs = {job.numbers[0]: job for job in instance.steps if isinstance(job, Job)}
        for ticket, about in instance.shift.tickets.items():
            if ticket in jobs and (live := LIVE.intersection(about["mechanisms"])):
                outcome = Outcome(
                    f"{number}: {ticket} {' '.join(sorted(live))}", budget=instance.task.max_calls
                )
                obs, _ = env.reset(seed=number)
                perform(
                    [job for job in jobs.values() if job is not jobs[ticket]], env.unwrapped.episode.portal
                )
                meddler = LiveMeddler(draw, env.unwrapped.episode, jobs[ticket])
                _judge(outcome, env, "tools", partial(_disturb, env, obs, meddler, meddler.strikes, outcome))
                outcomes.append(outcome)
    return outcomes


def _judge(outcome, env, interface, playing):
    try:
        outcome.verdict = playing()
    except Unrecoverable as error:
        outcome.reason = str(error)
        is_so = is_beyond_repair(env.unwrapped.episode, interface)
        outcome.verdict = "unrecoverable" if is_so else "gave up without cause"
    except Exception as error:
        outcome.verdict, outcome.reason = "crashed", repr(error)


def _play(env, draw, seed, outcome, interface):
    obs, _ = env.reset(seed=seed)
    episode = env.unwrapped.episode
    in_browser = ComputerMeddler if env.spec.kwargs.get("actions") else BrowserMeddler
    meddler = (ToolMeddler if interface == "tools" else in_browser)(draw, episode)
    # Most solutions take a third of the budget or more, so that most of these points are reached.
    span = (
        max(3, len(episode.instance.steps)) if interface == "tools" else episode.instance.task.max_steps // 3
    )
    span = episode.instance.shift.need if episode.instance.shift and interface == "tools" else span
    points = Counter(draw.randrange(span) for _ in range(draw.randint(*BURSTS)))
    return _disturb(env, obs, meddler, lambda turn: points.pop(turn, 0), outcome)


def _disturb(env, obs, meddler, is_due, outcome):
    turn, whims = 0, iter(())
    while True:
        oracle = Oracle(env)
        action = oracle.act(obs)
        meddler.obs, meddler.advice = obs, action
        if is_due(turn) or (not outcome.meddled and action.startswith(("send_msg", "report_inf"))):
            whims = meddler.whims(meddler.draw.randint(1, 3))
        whim = next(whims, None)
        outcome.meddled += whim is not None
        turn += whim is None
        if whim is None:
            outcome.repairs += type(oracle.step).__module__.endswith("repairs")
            outcome.guesses += oracle.guessed
        outcome.log.append(f"! {whim}" if whim else f"  {action}  # {oracle.thought[-200:]}")
        obs, reward, terminated, truncated, _ = env.step(whim or action)
        if obs["last_action_error"] and whim is None:
            return f"its action failed: {obs['last_action_error'][:300]}"
        if terminated or truncated:
            return "won" if reward == 1 else "lost" if terminated else "ran out of steps"


def is_beyond_repair(episode, interface):
    """By the grader alone: every right outcome of some job rules out a change that the portal cannot take back."""
    site = episode.portal.site
    if episode.script and episode.script.is_lost:
        return True

    def is_for_good(change, name):
        table = change.record.table.name
        if change.after is None or table == "email":
            return True
        if interface == "tools" and table == "plot":
            return not site.has_desk
        if interface == "tools" and table == "journal_entry":
            return change.before is not None
        # A reference cannot be set to a record that has been deleted since.
        return name != EXISTENCE and change.before and change.before[name] == "(deleted record)"

    jobs = [None, *(step for step in episode.present.steps if isinstance(step, Job))]
    return any(
        all(
            any(isinstance(step, AskNoMore) for step, _ in way.judged)
            or any(
                table != "session" and is_for_good(way.outcome.changes[table, id], name)
                for table, id, name in way.unwanted
            )
            for way in ways
        )
        for ways in episode.grader.standings(jobs).values()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="The number of the first episode.")
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--computer", action="store_true", help="In a browser, by mouse and keyboard.")
    parser.add_argument(
        "--live", action="store_true", help="Each number is a shift, whose live tickets are disturbed."
    )
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.episodes)
    playing = partial(play, "browser" if options.browser else "tools")
    playing = partial(play, "browser", actions="grid") if options.computer else playing
    outcomes = []
    played = in_processes(play_live if options.live else playing, numbers, options.jobs)
    for each in chain.from_iterable(played) if options.live else played:
        outcomes.append(each)
        if each.verdict != "won":
            print(each.name, each.verdict, each.reason, flush=True)
        if each.verdict not in ("won", "unrecoverable"):
            print(*each.log[-25:], sep="\n", flush=True)
    counts = Counter(each.verdict for each in outcomes)
    won = [each for each in outcomes if each.verdict == "won"]
    print(dict(counts), f"after {sum(each.meddled for each in outcomes)} random actions.")
    repaired, guessed = sum(bool(each.repairs) for each in won), sum(bool(each.guesses) for each in won)
    print(f"{repaired} wins took a repair, and {guessed} a guess.")
    print(f"{sum(len(each.log) > each.budget for each in won)} wins took more steps than the task's budget.")
    return int(bool(counts.keys() - {"won", "unrecoverable"}))


if __name__ == "__main__":
    sys.exit(main())
