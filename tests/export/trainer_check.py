"""TRL's trainer takes a step on each export given. `make check-training` runs this in its own environment.

The tokenizer, processor and chat templates are those of published models. The weights are tiny and random.
"""

import contextlib
import copy
import json
import math
import sys
import tempfile
from functools import partial
from itertools import groupby
from pathlib import Path

import torch
import trl
from datasets import load_dataset
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoTokenizer,
    Idefics3Processor,
)
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

TEXT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
# SmolLM2's own template has no place for tools. Qwen2.5's marks turns with the same tokens.
TEMPLATES = Path(trl.__file__).with_name("chat_templates")
TOOLS_TEMPLATE = TEMPLATES / "qwen2_5.jinja"
OTHER_TEMPLATES = ("deepseekv3_training", "gptoss", "llama3_1", "mistral_7b_v0_3", "mistral_nemo", "qwen3")
ONE_STEP = {
    "max_steps": 1,
    "per_device_train_batch_size": 1,
    "use_cpu": True,
    "bf16": False,
    "save_strategy": "no",
    "report_to": "none",
}
TINY = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
TINY_TEXT = {**TINY, "num_key_value_heads": 2, "head_dim": 8}


def text_model():
    config = AutoConfig.from_pretrained(TEXT_MODEL, **TINY_TEXT)
    return AutoModelForCausalLM.from_config(config, dtype=torch.float32), AutoTokenizer.from_pretrained(
        TEXT_MODEL
    )


def vision_model():
    config = AutoConfig.from_pretrained(VISION_MODEL)
    config.text_config.update(TINY_TEXT)
    config.vision_config.update(TINY)
    processor = Idefics3Processor.from_pretrained(VISION_MODEL)
    processor.image_processor.do_image_splitting = False
    return AutoModelForImageTextToText.from_config(config, dtype=torch.float32), processor


def rendered(reply) -> str:
    if "tool_calls" in reply:
        call = json.dumps(reply["tool_calls"][0]["function"], ensure_ascii=False)
        return f"{reply['content']}\n<tool_call>\n{call}\n</tool_call>".strip()
    return reply["content"] if isinstance(reply["content"], str) else reply["content"][0]["text"]


def learnt_from(batch, processor) -> list[str]:
    """The text of each run of tokens that has a loss."""
    runs = groupby(batch["labels"][0].tolist(), lambda label: label != -100)
    texts = (processor.decode(list(run), skip_special_tokens=True).strip() for is_on, run in runs if is_on)
    return list(filter(None, texts))


def check(file: Path) -> None:
    rows = load_dataset("json", data_files=str(file), split="train", cache_dir="cache")
    assert list(map(json.dumps, rows)) == file.read_text().splitlines(), "Loading changed a row."
    model, processor = vision_model() if "images" in rows.column_names else text_model()
    if "tools" in rows.column_names:
        processor.chat_template = TOOLS_TEMPLATE.read_text()
    first_layer = next((model.model.vision_model if "images" in rows.column_names else model).parameters())
    before = first_layer.detach().clone()
    trainer = (pairs_trainer if "chosen" in rows.column_names else replies_trainer)(rows, model, processor)
    loss = trainer.train().training_loss
    assert math.isfinite(loss)
    assert not torch.equal(before, first_layer), "The step did not reach the first layer."
    print(f"{file}: {len(rows)} rows, none dropped, loss on the replies alone. One step, at loss {loss:.2f}.")


def check_other_templates(row, tokenizer) -> None:
    messages = row["prompt"] + row["completion"]
    last = messages[-1]["tool_calls"][0]["function"]["name"]
    for name in OTHER_TEMPLATES:
        template = (TEMPLATES / f"{name}.jinja").read_text()
        text = tokenizer.apply_chat_template(messages, row["tools"], chat_template=template, tokenize=False)
        assert last in text[-500:], f"The template {name} leaves out the last call."


def pairs_trainer(rows, model, processor):
    settings = DPOConfig("tuned", max_length=None, **ONE_STEP)
    trainer = DPOTrainer(
        model, copy.deepcopy(model), settings, train_dataset=rows, processing_class=processor
    )
    assert len(trainer.train_dataset) == len(rows), "Rows were dropped."
    for row, prepared in zip(rows, trainer.train_dataset, strict=True):
        batch = trainer.data_collator([prepared])
        for side, ids, mask in zip(
            ("chosen", "rejected"), batch["input_ids"], batch["completion_mask"], strict=True
        ):
            compared = processor.decode(ids[mask == 1], skip_special_tokens=True).strip()
            assert compared == rendered(*row[side]), f"The {side} side is {compared!r}."
    return trainer


def replies_trainer(rows, model, processor):
    vision = "images" in rows.column_names
    are_episodes = any(len(row["completion"]) > 1 for row in rows)
    settings = partial(SFTConfig, "tuned", assistant_only_loss=are_episodes, **ONE_STEP)
    trainer = SFTTrainer(model, settings(max_length=None), train_dataset=rows, processing_class=processor)
    assert len(trainer.train_dataset) == len(rows), "Rows were dropped."

    for row, prepared in zip(rows, trainer.train_dataset, strict=True):
        batch = trainer.data_collator([prepared])
        learnt = learnt_from(batch, processor)
        assert learnt == list(map(rendered, row["completion"][::2])), f"The loss is on {learnt!r}."
        if "tools" in row:
            shown = processor.decode(batch["input_ids"][batch["labels"] == -100])
            parts = [
                *(json.dumps(tool, ensure_ascii=False) for tool in row["tools"]),
                *map(rendered, row["prompt"] + row["completion"][1::2]),
            ]
            assert all(part in shown for part in parts), "The prompt lacks a schema, a call or a result."
            check_other_templates(row, processor)
        assert not vision or batch["pixel_values"].std() > 0, "A row has no pixels."

    if not are_episodes:
        usual = SFTTrainer(model, settings(), train_dataset=rows, processing_class=processor)
        kept = sum(bool((usual.data_collator([row])["labels"] != -100).any()) for row in usual.train_dataset)
        assert usual.args.max_length == 1024, "The export names another default."
        assert kept < len(rows), "The export's warning about max_length is out of date."
        print(f"The default max_length would learn from {kept} of {len(rows)} rows.")
    return trainer


if __name__ == "__main__":
    torch.set_num_threads(1)
    for file in [Path(each).resolve() for each in sys.argv[1:]]:
        # Rows must load from any directory.
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            check(file)
