"""Does a model learn from oracle traces, and does that survive another skin?

Generates traces, fine-tunes, serves, evaluates and compares. The same command resumes.
"""

import argparse
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import accuracy
import serve
import table
import to_gguf
import train

import workarena_pp

TASKS = ("L1-open-module", "L1-impersonate", "L1-sort-incident-list", "L1-order-slate-mini-tablet")
TESTS = ("test-seeds", "test-skin")
LOOP_LIMIT = 1
"""At temperature 0, a model that repeats itself on an unchanged page is not going to stop."""


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a chat model's name or folder")
    add("--out", type=Path, default=Path("runs/fine-tune"), help="where everything is kept")
    add("--task", nargs="+", default=list(TASKS), help="ids or globs, for training and testing alike")
    add("--seeds", default="0-49", help="to train on")
    add("--mistakes", type=float, default=0.0, help="the oracle's chance of a slip in the training traces")
    add("--observation", choices=("compact", "axtree"), default="compact", help="what the model is shown")
    add("--epochs", type=float, default=1.0, help="passes over the training rows")
    add("--learning-rate", type=float, default=5e-4, help="of the LoRA weights")
    add("--test-seeds", default="1000000-1000014", help="to test on")
    add("--scored-steps", type=int, default=1, help="steps of each test episode for next-action accuracy")
    add("--max-output-tokens", type=int, default=64, help="for one reply")
    add("--server", choices=serve.SERVERS, default="transformers", help="llama.cpp is faster on a CPU")
    add("--jobs", type=int, default=2, help="episodes at a time")
    return parser.parse_args()


def workarena(*arguments: object) -> None:
    # The model's server is our own, so it is not sent the user's key.
    command = [sys.executable, "-m", "workarena_pp", *map(str, arguments)]
    if status := subprocess.call(command, env=os.environ | {"OPENAI_API_KEY": ""}):
        raise SystemExit(status)


class Study:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.out = options, options.out

    def fix_plan(self) -> None:
        """What is tested, and how, is settled before any training."""
        plan = {name: value for name, value in vars(self.options).items() if name not in ("out", "jobs")}
        plan["suite_version"] = workarena_pp.SUITE_VERSION
        file = self.out / "plan.json"
        if file.exists() and (self.out / "train.jsonl").exists():
            if changed := [name for name, was in json.loads(file.read_text()).items() if plan[name] != was]:
                raise SystemExit(
                    f"{self.out} was begun with another {', '.join(changed)}. Choose another --out."
                )
        else:
            self.out.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(plan, indent=2))

    def run(self, folder: str, split: str, *arguments: object) -> None:
        options = self.options
        seeds = options.seeds if split == "train" else options.test_seeds
        workarena(
            *("run", "--split", split, "--no-screenshots"),
            *("--out", self.out / folder, "--jobs", options.jobs),
            *(part for task in options.task for part in ("--task", task)),
            *("--seeds", seeds),
            *arguments,
        )

    def rows(self, split: str, *arguments: object) -> Path:
        file, folder = self.out / f"{split}.jsonl", f"oracle-{split}"
        if not file.exists():
            self.run(folder, split, "--agent", "oracle", *arguments)
            workarena(
                *("export", self.out / folder, "--format", "trl", "--out", file),
                *("--observation", self.options.observation),
                *(() if split == "train" else ("--include-curriculum", "--include-held-out")),
            )
        return file

    def evaluate(self, name: str, weights: str) -> None:
        options = self.options
        with serve.serving(weights, options.server, options.jobs, self.out / f"{name}-server") as url:
            for split in TESTS:
                self.run(
                    *(name, split, "--agent", "openai", "--model", weights, "--base-url", url),
                    *("--observation", options.observation, "--temperature", 0, "--loop-limit", LOOP_LIMIT),
                    *("--max-output-tokens", options.max_output_tokens),
                )
                steps = accuracy.draw_steps(self.rows(split), options.scored_steps)
                replies = self.out / f"{name}-{split}-replies.jsonl"
                accuracy.ask(steps, url, weights, options.max_output_tokens, options.jobs, replies)


def main() -> None:
    options = read_options()
    if options.server == "llama.cpp":
        to_gguf.check(options.model)
        if not find_spec("llama_cpp"):
            raise SystemExit("--server llama.cpp needs one more package: pip install llama-cpp-python")
    study, tuned = Study(options), options.out / "model"
    study.fix_plan()
    for split in TESTS:
        study.rows(split)
    rows = study.rows("train", "--skin", "default", "--mistakes", options.mistakes)
    if not tuned.exists():
        train.fine_tune(options.model, rows, tuned, options.epochs, options.learning_rate)
    study.evaluate("after", str(tuned))
    study.evaluate("before", options.model)
    (options.out / "results.md").write_text(results := table.compare(options.out), encoding="utf-8")
    print(results)


if __name__ == "__main__":
    main()
