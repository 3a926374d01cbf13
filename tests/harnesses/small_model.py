"""Saves SmolLM2 to a folder for `make check-grpo`, with a chat template that has tools.

The template names each tool and its arguments, and no more. Whole schemas cost a CPU minutes a rollout.
"""

import sys
from pathlib import Path

import torch
import trl
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl.chat_template_utils import add_response_schema

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SCHEMA = "tool | tojson"
SIGNATURE = 'tool.function.name ~ "(" ~ tool.function.parameters.properties | join(", ") ~ ")"'

(folder,) = sys.argv[1:]
# Qwen2.5's marks turns with the same tokens as SmolLM2's own, which has no place for tools.
template = (Path(trl.__file__).with_name("chat_templates") / "qwen2_5.jinja").read_text(encoding="utf-8")
assert template.count(SCHEMA) == 1
tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.chat_template = template
add_response_schema(tokenizer)
tokenizer.chat_template = template.replace(SCHEMA, SIGNATURE)
tokenizer.save_pretrained(folder)
AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).save_pretrained(folder)
