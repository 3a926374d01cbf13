"""What does a model learn from oracle traces, and does that hold on interfaces and workflows that it never saw?

Records traces, fine-tunes, serves, evaluates and compares. The same command resumes.
"""

import argparse
import json
from pathlib import Path

import accuracy
import design
import serve
import table
import tool_template
import train
from traces import Traces, run

import workarena_pp

TASKS = ("L1-open-module", "L1-impersonate", "L1-sort-incident-list", "L1-order-slate-mini-tablet")
SHARED_OPTIONS = ("model", "epochs", "learning_rate", "server")
FREE_OPTIONS = ("out", "study", "jobs")
LOOP_LIMIT = 1
"""At temperature 0, a model that repeats itself on an unchanged page is not going to stop."""


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a chat model's name or folder")
    add("--out", type=Path, default=Path("runs/fine-tune"), help="where everything is kept")
    add("--study", nargs="+", choices=design.STUDIES, default=list(design.STUDIES), help="which to run")
    add("--epochs", type=float, default=1.0, help="passes over the training rows")
    add("--learning-rate", type=float, default=5e-4, help="of the LoRA weights")
    add("--server", choices=serve.SERVERS, default="transformers", help="llama.cpp is faster on a CPU")
    add("--jobs", type=int, default=2, help="episodes at a time")

    add = parser.add_argument_group("The browser study").add_argument
    add("--task", nargs="+", default=list(TASKS), help="ids or globs, for training and testing alike")
    add("--seeds", default="0-39", help="to train on")
    add("--rows", type=int, default=600, help="the most that each model trains on")
    add("--mistakes", type=float, default=0.0, help="the oracle's chance of a slip in the training traces")
    add("--observation", choices=("compact", "axtree"), default="compact", help="what the model is shown")
    add("--test-seeds", default="1000000-1000011", help="to test on")
    add("--scored-steps", type=int, default=1, help="of each test episode, for next-action accuracy")
    add("--max-output-tokens", type=int, default=64, help="for one reply")

    add = parser.add_argument_group("The desk study").add_argument
    add("--desk-shifts", type=int, default=20, help="to train on, as conversations")
    add("--desk-test-seeds", type=int, default=10, help="for each test at difficulty 1")
    add("--desk-harder-seeds", type=int, default=5, help="for the test at difficulty 2")
    add("--desk-scored-steps", type=int, default=3, help="of each test episode, for next-action accuracy")
    add("--desk-token-budget", type=int, default=15_000, help="as the agent counts, which fills SmolLM2")
    add("--desk-output-tokens", type=int, default=512, help="for one reply")
    return parser.parse_args()


def fix_plan(study: design.Study, options: argparse.Namespace, out: Path) -> None:
    """Records the study's options, and refuses others once it has exported any traces."""
    plan = {
        name: value
        for name, value in vars(options).items()
        if name in SHARED_OPTIONS or (name not in FREE_OPTIONS and name.startswith("desk_") == study.by_tools)
    }
    plan["suite_version"] = workarena_pp.SUITE_VERSION
    file = out / "plan.json"
    if any(out.glob("oracle/*.jsonl")):
        earlier = json.loads(file.read_text(encoding="utf-8"))
        if changed := [name for name in plan if plan[name] != earlier.get(name)]:
            raise SystemExit(f"{out} was begun with another {', '.join(changed)}. Choose another --out.")
    else:
        out.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(plan, indent=2), encoding="utf-8")


def train_and_test(study: design.Study, options: argparse.Namespace, out: Path) -> None:
    traces = Traces(study, out, options.jobs)
    rows = traces.training_rows()
    tests = {test: episodes(traces.sources_of) for test, episodes in study.tests.items()}
    steps = {test: traces.test_steps(test, episodes) for test, episodes in tests.items()}
    base = tool_template.with_tools(options.model, out / "base") if study.by_tools else options.model
    tuned = {name: out / name / "model" for name in rows}
    for name, folder in tuned.items():
        if not folder.exists():
            train.fine_tune(
                base,
                rows[name],
                folder,
                epochs=options.epochs,
                learning_rate=options.learning_rate,
                conversations=study.by_tools,
            )
    for name, model in study.models.items():
        weights = str(tuned.get(name, base))
        with serve.serving(weights, options.server, options.jobs, out / name) as url:
            for test in model.tests:
                run(
                    tests[test],
                    out / name / test,
                    *("--agent", "openai", "--model", weights, "--base-url", url, "--jobs", options.jobs),
                    *("--temperature", 0, "--loop-limit", LOOP_LIMIT),
                    *("--max-output-tokens", study.reply_tokens),
                    *study.prompt_options,
                )
                accuracy.ask(
                    accuracy.draw_steps(steps[test], study.scored_steps),
                    out / name / f"{test}-replies.jsonl",
                    url=url,
                    model=weights,
                    max_tokens=study.reply_tokens,
                    jobs=options.jobs,
                )


def main() -> None:
    options = read_options()
    serve.check(options.model, options.server)
    studies = {options.out / name: design.STUDIES[name](options) for name in options.study}
    for out, study in studies.items():
        fix_plan(study, options, out)
    for out, study in studies.items():
        train_and_test(study, options, out)
        (out / "results.md").write_text(results := table.compare(study, out), encoding="utf-8")
        print(results)


if __name__ == "__main__":
    main()
