"""Next-action accuracy: at a step that the oracle reached, does the model choose the oracle's action?"""

import ast
import json
import random
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from statistics import fmean

import openai
from traces import Row, as_lines, read

EPISODE = ("task", "seed", "repeat", "skin")
UNPARSED_CALL = re.compile(r"(could not|failed to) parse|is missing key|model produced output", re.IGNORECASE)
"""What transformers and llama.cpp say of a call that they cannot parse. No other error is the model's."""


def draw_steps(steps: list[Row], per_episode: int) -> list[Row]:
    """Draws steps of each episode, the same ones at every call."""
    by_source = groupby(steps, lambda row: [row["source"][name] for name in EPISODE])
    episodes = [[{**row, "episode": number} for row in rows] for number, (_, rows) in enumerate(by_source, 1)]
    dice = random.Random(0)
    # In their order, so that the server can reuse each prompt for the next.
    return [
        rows[at]
        for rows in episodes
        for at in sorted(dice.sample(range(len(rows)), min(per_episode, len(rows))))
    ]


def ask(steps: list[Row], out: Path, *, url: str, model: str, max_tokens: int, jobs: int) -> None:
    """Adds to `out` the replies that it lacks. The model writes its own thought."""
    client = openai.OpenAI(base_url=url, api_key="none")

    def answered(step: Row) -> Row:
        *prompt, wanted = ({key: each[key] for key in each if key != "weight"} for each in step["messages"])
        request = {"messages": prompt, "tools": step.get("tools", openai.NOT_GIVEN), "max_tokens": max_tokens}
        try:
            reply = (
                client.chat.completions.create(model=model, temperature=0, **request)
                .choices[0]
                .message.to_dict()
            )
        except openai.APIStatusError as error:
            if not UNPARSED_CALL.search(error.response.text):
                raise SystemExit(f"The model's server refused a request: {error.response.text}") from None
            reply = {"error": error.response.text}
        return {"episode": step["episode"], "reply": reply, "wanted": wanted}

    done = read(out) if out.exists() else []
    pool = ThreadPoolExecutor(jobs)
    try:
        with out.open("w", encoding="utf-8", buffering=1) as file:
            file.write(as_lines(done))
            file.writelines(as_lines([row]) for row in pool.map(answered, steps[len(done) :]))
    finally:
        pool.shutdown(cancel_futures=True)


def by_episode(replies: Path) -> list[float]:
    """The share of right actions in each episode."""
    episodes = defaultdict(list)
    for row in read(replies):
        episodes[row["episode"]].append(_action(row["reply"]) == _action(row["wanted"]))
    return [fmean(each) for each in episodes.values()]


def _action(message: Row) -> object:
    """A message's call in a form that ignores quotes and spaces, or None if it has none."""
    try:
        if calls := message.get("tool_calls"):
            return calls[0]["function"]["name"], json.loads(calls[0]["function"]["arguments"])
        call = re.search(r"\w+\(.*\)", (message.get("content") or "").rpartition("Action:")[2])
        return ast.dump(ast.parse(call[0])) if call else None
    except (SyntaxError, ValueError):
        return None
