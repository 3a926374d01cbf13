"""Whether a reader can name the oracle's next action from the goal, the earlier thoughts and the present page.

`ask RUN… --out DIR` writes a question for one step each of some L3 episodes, and DIR/key.json, which no reader may see.
A reader writes the action for NAME.md to NAME.txt beside it. `score DIR` compares them.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from workarena_pp.common.calls import parse_call
from workarena_pp.common.dice import Dice
from workarena_pp.suites.registry import find_suite, find_task
from workarena_pp.tools.catalog import schemas_of
from workarena_pp.traces.folder import Run

IN_A_BROWSER = (
    "One of: click(bid), fill(bid, text), select_option(bid, option), upload_file(bid, name), "
    "send_msg_to_user(text), report_infeasible(reason). Bids are strings."
)


def ask(runs: list[str], out: Path, per_run: int) -> None:
    """Writes at most one question for each task, since the thoughts in one would give another away."""
    dice, key = Dice("next action"), {}
    out.mkdir(parents=True)
    for run in map(Run, runs):
        by_task = {
            each.task: each for each in dice.shuffled(sorted(run.results(), key=lambda each: each.key))
        }
        tasks = [find_task(id) for id in sorted(by_task)]
        for task in dice.shuffled(each for each in tasks if each.level == 3)[:per_run]:
            trace = run.trace(by_task[task.id])
            at = dice.between(1, len(trace.steps) - 1)
            seen = trace.steps[at].observation
            name = f"{'tools' if seen.result else 'browser'}-{len(key):02d}"
            actions = IN_A_BROWSER
            if seen.result:
                (out / f"{task.suite}.json").write_text(schemas_of(find_suite(task.suite).site))
                actions = f"One call, as name(argument=value), of a function in {task.suite}.json."
            parts = {
                "Goal": trace.goal,
                "Thoughts so far": "\n".join(
                    f"{n}. {each.thought}" for n, each in enumerate(trace.steps[:at], 1)
                ),
                "Present page": seen.result or seen.axtree,
                "Next action": actions,
            }
            (out / f"{name}.md").write_text(
                "\n\n".join(f"# {title}\n\n{text}" for title, text in parts.items())
            )
            key[name] = {"task": task.id, "step": at + 1, "action": trace.steps[at].action}
    (out / "key.json").write_text(json.dumps(key, indent=1))


def score(folder: Path) -> None:
    right, asked = Counter[str](), Counter[str]()
    for name, about in json.loads((folder / "key.json").read_text()).items():
        given = (folder / f"{name}.txt").read_text().strip()
        interface = name.partition("-")[0]
        asked[interface] += 1
        if parse_call(given) == parse_call(about["action"]):
            right[interface] += 1
        else:
            print(
                f"{name} {about['task']} step {about['step']}\n  oracle: {about['action']}\n  reader: {given}"
            )
    for interface, count in asked.items():
        print(f"{interface}: {right[interface]} of {count} the same")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    asking = commands.add_parser("ask")
    asking.add_argument("runs", nargs="+")
    asking.add_argument("--out", type=Path, required=True)
    asking.add_argument("--per-run", type=int, default=30)
    commands.add_parser("score").add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.command == "ask":
        ask(options.runs, options.out, options.per_run)
    else:
        score(options.folder)


if __name__ == "__main__":
    main()
