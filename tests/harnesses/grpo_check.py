"""Runs in TRL's trainer. `make test-trl` runs this file; its name keeps it out of the default tests.

The weights are tiny and random, and a script gives the text. The template, parser, tool loop and update are TRL's.
"""

import importlib
import json
import re
from pathlib import Path

import gymnasium
import pytest
import torch
import trl
from datasets import Dataset
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.pre_tokenizers import ByteLevel
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from typer.testing import CliRunner

from tests.manual.pages import blocks
from workarena_pp import cli, list_tasks
from workarena_pp.common.seeds import CURRICULUM_SEEDS
from workarena_pp.trl import environment_class

ROOT = Path(__file__).parents[2]
TEMPLATES = Path(trl.__file__).with_name("chat_templates")
TINY = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "head_dim": 16}
ONE_HEAD = {"num_attention_heads": 1, "num_key_value_heads": 1, "max_position_embeddings": 32_768}
ON_CPU = {"use_cpu": True, "bf16": False, "num_generations": 2, "gradient_accumulation_steps": 2}
# At each step of the example, the difficulty that it must have and which rollouts are right.
STEPS = [(1, (True, False)), (1, (True, True)), (2, (False, False))]
EPISODES = [(f"workarena_pp.L2-desk-{difficulty}", seed) for seed, (difficulty, _) in enumerate(STEPS)]


@pytest.fixture(scope="module")
def model(tmp_path_factory, oracle_calls, in_gymnasium):
    """Its few tokens are long pieces of these very episodes, which keeps an update quick on a CPU."""
    with gymnasium.make("workarena_pp.L2-desk-1", interface="tools") as env:
        texts = [json.dumps(each) for each in env.unwrapped.tools]
    for episode in EPISODES:
        goal, calls = oracle_calls(*episode)
        texts += [goal, *in_gymnasium(*episode, calls)[0]]
    pieces = ByteLevelBPETokenizer()
    pieces.pre_tokenizer = ByteLevel(add_prefix_space=False, use_regex=False)
    pieces.train_from_iterator(texts, 2000, special_tokens=["<pad>", "<|im_start|>", "<|im_end|>"])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(pieces.to_str()),
        pad_token="<pad>",
        eos_token="<|im_end|>",
        chat_template=(TEMPLATES / "qwen2_5.jinja").read_text(encoding="utf-8"),
    )
    folder = tmp_path_factory.mktemp("model")
    tokenizer.save_pretrained(folder)
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **TINY, **ONE_HEAD)).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/grpo")
    return importlib.import_module("train")


def speak_for(trainer, calls_for):
    """Has the model make the calls that `calls_for(transcript, place in the batch)` gives, and then stop.

    Returns a list that gains the prompts of each new batch.
    """
    tokenizer, batches = trainer.processing_class, []

    def reply(transcript, place):
        calls = calls_for(transcript, place)[transcript.count("<tool_response>") :]
        return (
            f"<tool_call>\n{json.dumps(calls[0])}\n</tool_call>" if calls else "Goodbye."
        ) + tokenizer.eos_token

    def generate(input_ids, attention_mask, **_):
        transcripts = [
            tokenizer.decode(ids[mask == 1]) for ids, mask in zip(input_ids, attention_mask, strict=True)
        ]
        if "<tool_response>" not in transcripts[0]:
            batches.append(transcripts)
        replies = [reply(transcript, place) for place, transcript in enumerate(transcripts)]
        new = tokenizer(replies, padding=True, padding_side="right", return_tensors="pt")["input_ids"]
        return torch.cat([input_ids, new], dim=1)

    trainer.model.generate = generate
    return batches


def logged(trainer, name):
    return [log[name] for log in trainer.state.log_history if name in log]


@pytest.mark.parametrize("suite", ["core", "office", "desk"])
def test_the_prompt_has_the_environments_own_schemas(suite, model, tmp_path):
    task = list_tasks(2, suite=suite)[0].id
    trainer = trl.GRPOTrainer(
        model,
        args=trl.GRPOConfig(
            tmp_path, max_steps=1, per_device_train_batch_size=1, save_strategy="no", **ON_CPU
        ),
        train_dataset=Dataset.from_list([{"task": task, "seed": 0}]),
        environment_factory=environment_class(suite),
    )
    batches = speak_for(trainer, lambda *_: [])
    trainer.train()

    with gymnasium.make(task, interface="tools") as env:
        goal, own = env.reset(seed=0)[0]["goal"], env.unwrapped.tools
    ((prompt, twin),) = batches
    shown = re.search(r"<tools>\n(.*)\n</tools>", prompt, re.DOTALL)[1].splitlines()
    assert sorted(shown) == sorted(json.dumps(each, ensure_ascii=False) for each in own)
    assert goal in prompt
    assert prompt == twin
    assert logged(trainer, "reward") == [0]


def test_the_example_gets_gymnasiums_verdicts_and_raises_the_difficulty(
    example, model, oracle_calls, in_gymnasium, tmp_path
):
    after_the_end = {"name": "record_delete", "arguments": {"table": "user", "record": "1"}}
    verdicts = []

    def train(until, resume=None):
        arguments = ON_CPU | {"model": model, "output_dir": tmp_path, "max_steps": until, "window": 1}
        arguments |= {
            "shuffle_dataset": False,
            "lr_scheduler_type": "constant",
        }
        trainer = example.build_trainer(
            *example.parse([f"--{key}={value}" for key, value in arguments.items()])
        )

        def calls_for(transcript, place):
            step = trainer.state.global_step
            rights = STEPS[step][1]
            # The wrong script is the shorter, so a right one keeps its place in the batch.
            return [*oracle_calls(*EPISODES[step], rights[place])[1], after_the_end]

        class Watch(example.TrainerCallback):
            def on_step_end(self, *_, **__):
                verdicts.append([(each.get_reward(), each.verdict) for each in trainer.environments])

        trainer.add_callback(Watch)
        batches = speak_for(trainer, calls_for)
        trainer.train(resume_from_checkpoint=resume)
        return trainer, batches

    _, early = train(until=2)
    trainer, late = train(until=3, resume=str(tmp_path / "checkpoint-2"))

    for episode, (_, rights), prompts, got in zip(EPISODES, STEPS, early + late, verdicts, strict=True):
        assert prompts[0] == prompts[1]
        assert oracle_calls(*episode)[0] in prompts[0]
        scripts = [oracle_calls(*episode, right)[1] for right in rights]
        assert got == [in_gymnasium(*episode, calls, reward="fine")[1:] for calls in scripts]
    assert logged(trainer, "difficulty") == [1, 1, 2]
    assert logged(trainer, "rewards/won/mean") == [0.5, 1, 0]
    assert logged(trainer, "reward") == pytest.approx([(one[0] + other[0]) / 2 for one, other in verdicts])
    assert [norm > 0 for norm in logged(trainer, "grad_norm")] == [True, False, False]
    assert logged(trainer, "tools/failure_frequency") == [0, 0, 0]


def test_the_example_trains_on_no_held_out_seed(example):
    assert not set(example.SEEDS) & set(CURRICULUM_SEEDS)


def test_the_manuals_example(model, monkeypatch, tmp_path):
    (code,) = (each for each in blocks("docs/fine-tuning.md", "python") if "GRPOTrainer" in each)
    small = {"max_steps": 1, "per_device_train_batch_size": 1, "max_completion_length": 4, **ON_CPU}
    config, names = trl.GRPOConfig, {}
    monkeypatch.setattr(trl, "GRPOConfig", lambda *given, **named: config(*given, **named | small))
    monkeypatch.chdir(tmp_path)
    exec(code.replace("Qwen/Qwen3-4B-Instruct-2507", model), names)
    assert logged(names["trainer"], "rewards/DeskEnvironment/mean") == [0]


def test_the_manuals_supervised_examples(model, monkeypatch, tmp_path):
    training, moving = (each for each in blocks("docs/fine-tuning.md", "python") if "load_dataset" in each)
    config, trainer, trainers, names = trl.SFTConfig, trl.SFTTrainer, [], {}
    small = {"max_steps": 1, "per_device_train_batch_size": 1, "use_cpu": True}
    monkeypatch.setattr(trl, "SFTConfig", lambda *given, **named: config(*given, **named | small))
    monkeypatch.setattr(
        trl, "SFTTrainer", lambda *given, **named: trainers.append(trainer(*given, **named)) or trainers[0]
    )
    monkeypatch.chdir(tmp_path)
    for command in (
        "run --agent oracle --task L2-offboard --interface tools --out run",
        "export run --format trl --out train.jsonl",
    ):
        assert CliRunner().invoke(cli.build(), command.split()).exit_code == 0
    exec(training.replace("HuggingFaceTB/SmolLM2-135M-Instruct", model), names)
    assert len(trainers[0].train_dataset) == len(Path("train.jsonl").read_text("utf-8").splitlines())
    assert logged(trainers[0], "train_loss")[0] > 0

    Path("moved").mkdir()
    Path("moved/train.jsonl").write_text('{"images": ["/elsewhere/images/0.png"]}')
    exec(moving, names)
    assert names["rows"][0]["images"] == [str(tmp_path.resolve() / "moved/images/0.png")]
