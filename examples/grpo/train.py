"""GRPO on the desk suite by function calls. The difficulty rises as the model wins.

Every setting of TRL's GRPOConfig is an option too, such as --use_vllm or --resume_from_checkpoint.
"""

from dataclasses import dataclass

import trl
from datasets import Dataset
from difficulty import difficulty_after
from peft import LoraConfig
from transformers import TrainerCallback

from workarena_pp.trl import environment_class

SEEDS = range(100_000)  # The held-out ones start at 1,000,000.
WIN_RATE = "rewards/won/mean"
GRPO_DEFAULTS = {
    "output_dir": "runs/grpo",
    "max_steps": 500,
    "learning_rate": 1e-5,
    "num_generations": 8,
    "per_device_train_batch_size": 1,
    "gradient_accumulation_steps": 32,
    # For the whole transcript, results included.
    "max_completion_length": 32_768,
    "model_init_kwargs": {"dtype": "auto"},
    # The win rate is read from the log, and `won` adds nothing to the reward.
    "logging_steps": 1,
    "reward_weights": [0.0],
    "save_steps": 10,
    "save_total_limit": 2,
}


@dataclass
class Options:
    model: str = "Qwen/Qwen3-4B-Instruct-2507"
    level: int = 2
    easiest: int = 1
    hardest: int = 4
    win_rate: float = 0.7
    window: int = 5


class Schedule(TrainerCallback):
    """Sets the difficulty between steps, so that a group's rollouts share their instance.

    It depends only on the trainer's log, which every process has and a checkpoint keeps.
    """

    def __init__(self, options: Options):
        self.options, self.difficulty = options, options.easiest

    def on_step_begin(self, args, state, control, **_):
        rates, given = [log[WIN_RATE] for log in state.log_history if WIN_RATE in log], self.options
        self.difficulty = difficulty_after(
            rates, easiest=given.easiest, hardest=given.hardest, enough=given.win_rate, window=given.window
        )


def build_trainer(options: Options, config: trl.GRPOConfig) -> trl.GRPOTrainer:
    if options.level not in (2, 3) or not 1 <= options.easiest <= options.hardest <= 8 or options.window < 1:
        raise SystemExit(
            "--level is 2 or 3, --easiest and --hardest rise from 1 to 8, and --window is 1 or more."
        )
    schedule = Schedule(options)

    class Desk(environment_class("desk", reward="fine")):
        def reset(self, seed, **_):
            return super().reset(task=f"L{options.level}-desk-{schedule.difficulty}", seed=seed)

    def won(environments, log_metric, **_):
        log_metric("difficulty", schedule.difficulty)
        return [float(each.verdict["success"]) for each in environments]

    return trl.GRPOTrainer(
        options.model,
        reward_funcs=won,
        args=config,
        train_dataset=Dataset.from_dict({"seed": SEEDS}),
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
        callbacks=[schedule],
        environment_factory=Desk,
    )


def parse(arguments: list[str] | None = None) -> tuple[Options, trl.GRPOConfig]:
    parser = trl.TrlParser((Options, trl.GRPOConfig), description=__doc__)
    parser.set_defaults(**GRPO_DEFAULTS)
    return parser.parse_args_into_dataclasses(arguments)


if __name__ == "__main__":
    options, config = parse()
    trainer = build_trainer(options, config)
    trainer.train(resume_from_checkpoint=config.resume_from_checkpoint)
    trainer.save_model()
