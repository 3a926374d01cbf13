"""Gives a model that has no tools in its chat template, such as SmolLM2, a template that has.

It names each tool and its arguments, and no more: whole schemas would fill half of SmolLM2's context.
"""

import sys
from pathlib import Path

import trl
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl.chat_template_utils import add_response_schema, get_training_chat_template

SCHEMA = "tool | tojson"
SIGNATURE = 'tool.function.name ~ "(" ~ tool.function.parameters.properties | list | join(", ") ~ ")"'


def with_tools(model: str, folder: Path) -> str:
    """Gives `model` itself if its template has tools, and otherwise `folder`, with a copy that has."""
    tokenizer = AutoTokenizer.from_pretrained(model)
    if "tools" in tokenizer.chat_template:
        return model
    if "<|im_start|>" not in tokenizer.chat_template:
        raise SystemExit(
            f"The chat template of {model} has no tools. Choose another model, or --study browser."
        )
    if not folder.exists():
        # Qwen2.5's marks turns with the same tokens, and TRL can parse its calls.
        templates = Path(trl.__file__).with_name("chat_templates")
        tokenizer.chat_template = (templates / "qwen2_5.jinja").read_text(encoding="utf-8")
        add_response_schema(tokenizer)
        before, after = get_training_chat_template(tokenizer).split(SCHEMA)
        tokenizer.chat_template = before + SIGNATURE + after
        draft = folder.with_suffix(".draft")
        tokenizer.save_pretrained(draft)
        AutoModelForCausalLM.from_pretrained(model, dtype="float32").save_pretrained(draft)
        draft.replace(folder)
    return str(folder)


if __name__ == "__main__":
    with_tools(sys.argv[1], Path(sys.argv[2]))
