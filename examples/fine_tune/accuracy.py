"""Next-action accuracy: on a page that the oracle reached, does the model choose the oracle's action?"""

import ast
import json
import random
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import openai

Row = dict[str, Any]
EPISODE = ("task", "seed", "repeat", "skin")


def draw_steps(export: Path, per_episode: int) -> list[Row]:
    """The same draw every time."""
    by_source = groupby(_read(export), lambda row: [row["source"][name] for name in EPISODE])
    episodes = [[{**row, "episode": number} for row in rows] for number, (_, rows) in enumerate(by_source, 1)]
    dice = random.Random(0)
    return [row for rows in episodes for row in dice.sample(rows, min(per_episode, len(rows)))]


def ask(steps: list[Row], url: str, model: str, max_tokens: int, jobs: int, out: Path) -> None:
    """Adds to `out` the replies that it lacks. The model writes its own thought."""
    client = openai.OpenAI(base_url=url, api_key="none")

    def answered(step: Row) -> Row:
        completion = client.chat.completions.create(
            model=model, messages=step["prompt"], max_tokens=max_tokens, temperature=0
        )
        reply, wanted = completion.choices[0].message.content, step["completion"][0]["content"]
        return {"episode": step["episode"], "reply": reply, "wanted": wanted}

    done = _read(out) if out.exists() else []
    pool = ThreadPoolExecutor(jobs)
    try:
        with out.open("w", encoding="utf-8", buffering=1) as file:
            file.writelines(json.dumps(row) + "\n" for row in done)
            file.writelines(json.dumps(row) + "\n" for row in pool.map(answered, steps[len(done) :]))
    finally:
        pool.shutdown(cancel_futures=True)


def by_episode(replies: Path) -> list[float]:
    """The share of right actions in each."""
    episodes = defaultdict(list)
    for row in _read(replies):
        episodes[row["episode"]].append(_action(row["reply"]) == _action(row["wanted"]))
    return [fmean(each) for each in episodes.values()]


def _action(reply: str) -> str | None:
    """Whatever its quotes and spaces."""
    call = re.search(r"\w+\(.*\)", reply.rpartition("Action:")[2])
    try:
        return ast.dump(ast.parse(call[0])) if call else None
    except (SyntaxError, ValueError):
        return None


def _read(file: Path) -> list[Row]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.endswith("\n")]
