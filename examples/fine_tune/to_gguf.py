"""Writes a SmolLM2 model as an 8-bit GGUF file, for llama.cpp.

Builds of llama.cpp come without its general converter, and this family needs little of it.
"""

import tempfile
from pathlib import Path

import gguf
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

SMOLLM_VOCABULARY = 49152


def check(model: str) -> None:
    config = AutoConfig.from_pretrained(model)
    if (config.model_type, config.vocab_size) != ("llama", SMOLLM_VOCABULARY):
        raise SystemExit(f"--server llama.cpp converts only SmolLM2 models. Leave it out for {model}.")


def convert(model: str, out: Path) -> None:
    weights = AutoModelForCausalLM.from_pretrained(model, dtype="float32")
    config, draft = weights.config, out.with_suffix(".draft")
    writer = gguf.GGUFWriter(draft, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    _add_tokenizer(writer, model)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    heads = {"q_proj": config.num_attention_heads, "k_proj": config.num_key_value_heads}
    for name, parameter in weights.named_parameters():
        values = parameter.detach().numpy()
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring dimensions, where transformers rotates the halves of a head.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(out)


def _add_tokenizer(writer: gguf.GGUFWriter, model: str) -> None:
    tokenizer, ids = AutoTokenizer.from_pretrained(model), list(range(SMOLLM_VOCABULARY))
    special = tokenizer.added_tokens_decoder
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(ids))
    writer.add_token_types([gguf.TokenType.CONTROL if id in special else gguf.TokenType.NORMAL for id in ids])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        writer.add_token_merges(gguf.SpecialVocab(folder, load_merges=True).merges)
