"""The size of the desk suite's curriculum: its steps, and the tokens of the `openai` agent on the oracle's calls.

Tokens are as the agent counts them. With prompt caching, a request pays in full only for the messages that follow
what it shares with the one before.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, takewhile

from workarena_pp import curriculum
from workarena_pp.agents.base import Turn
from workarena_pp.agents.baselines import OracleAgent
from workarena_pp.agents.calling import conversation
from workarena_pp.agents.sizes import tokens_of
from workarena_pp.export.examples import NO_LIMIT
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Recording
from workarena_pp.runs.long_shifts import DESK_TOKEN_BUDGET
from workarena_pp.suites.registry import find_task
from workarena_pp.tools.catalog import schemas_of
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings, Trace

SETTINGS = RunSettings(agent=AgentSettings(name="oracle"), interface="tools", screenshots=False)
TOOLS = json.loads(schemas_of(DESK_SITE))
LONGEST = "Longest prompt"


def oracle_trace(key: EpisodeKey) -> Trace:
    recording = Recording(key, SETTINGS)
    played = recording.end(run_episode(key, SETTINGS, lambda env, _: OracleAgent(env, 0), recording.add))
    assert played.result.status == "success", key
    return played.trace


def requests(trace: Trace, token_budget: int) -> Iterator[tuple[int, int, int]]:
    """At each step: the prompt's tokens, those of them that are new, and the reply's."""

    def messages(at: int, budget: int) -> list[dict]:
        seen = trace.steps[at].observation if at < len(trace.steps) else trace.final
        turn = Turn(trace.goal, seen, trace.steps[:at], tools=TOOLS)
        return [TOOLS, *conversation(turn, AgentSettings(name="openai", token_budget=budget))]

    whole, earlier = messages(len(trace.steps), NO_LIMIT), []
    sums = [0, *accumulate(map(tokens_of, whole))]
    for at in range(len(trace.steps)):
        length = 2 * at + 3
        is_whole = sums[length] <= token_budget / 2  # Far below the budget, the agent cuts nothing.
        prompt = whole[:length] if is_whole else messages(at, token_budget)
        size = sums[length] if is_whole else tokens_of(prompt)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(earlier, prompt, strict=False))))
        yield size, tokens_of(prompt[shared:]), tokens_of(whole[length])
        earlier = prompt


def measure(id: str, seed: int, token_budget: int) -> Counter[str]:
    task, trace = find_task(id), oracle_trace(EpisodeKey(id, seed))
    prompts, new, replies = zip(*requests(trace, token_budget), strict=True)
    return Counter(
        {
            "Shifts": 1,
            "Oracle's calls": len(trace.steps),
            "Budget, calls": task.budget("tools"),
            "Budget, actions": task.budget("browser"),
            "Tokens in": sum(prompts),
            "Of them not cached": sum(new),
            "Tokens out": sum(replies),
            LONGEST: max(prompts),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, choices=(2, 3), action="append")
    parser.add_argument("--token-budget", type=int, default=DESK_TOKEN_BUDGET, help="by default, the agent's")
    options = parser.parse_args()
    for level in options.level or (2, 3):
        groups = defaultdict(list)
        for id, seed in curriculum(level, "desk"):
            groups[find_task(id).difficulty].append(measure(id, seed, options.token_budget))
        groups["All"] = [each for group in groups.values() for each in group]
        columns = list(groups["All"][0])
        print(f"\n| L{level} difficulty | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
        for name, group in groups.items():
            cells = (
                (max if column == LONGEST else sum)(each[column] for each in group) for column in columns
            )
            print(f"| {name} | {' | '.join(f'{each:,}' for each in cells)} |", flush=True)


if __name__ == "__main__":
    main()
