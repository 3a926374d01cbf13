"""LoRA fine-tuning with TRL, on a GPU if there is one."""

import shutil
from pathlib import Path

import torch
from datasets import load_dataset
from peft import LoraConfig
from transformers import set_seed
from transformers.trainer_utils import get_last_checkpoint
from trl import SFTConfig, SFTTrainer


def fine_tune(
    model: str, rows: Path, out: Path, *, epochs: float, learning_rate: float, conversations: bool
) -> None:
    """`out` appears only once it holds the finished model, with the LoRA weights merged in."""
    checkpoints = out.with_name("checkpoints")
    on_gpu = torch.cuda.is_available()
    in_bf16 = torch.cuda.is_bf16_supported() if on_gpu else _cpu_has_bf16()
    settings = SFTConfig(
        str(checkpoints),
        max_length=None,
        assistant_only_loss=conversations,
        num_train_epochs=epochs,
        learning_rate=learning_rate,
        warmup_steps=3 if conversations else 10,
        # With so few rows, the number of updates matters more than their noise.
        per_device_train_batch_size=1,
        use_cpu=not on_gpu,
        bf16=in_bf16,
        activation_checkpointing=on_gpu,
        model_init_kwargs={"dtype": torch.bfloat16 if in_bf16 else torch.float32},
        logging_steps=10,
        save_steps=10,
        save_total_limit=2,
        report_to="none",
    )
    set_seed(settings.seed)
    trainer = SFTTrainer(
        model,
        settings,
        train_dataset=load_dataset("json", data_files=str(rows), split="train"),
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
    )
    for checkpoint in checkpoints.glob("checkpoint-*"):
        if not (checkpoint / "trainer_state.json").exists():  # It is written last, so this one was cut short.
            shutil.rmtree(checkpoint)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(checkpoints))
    draft = checkpoints / "merged"
    trainer.model.merge_and_unload().save_pretrained(draft)
    trainer.processing_class.save_pretrained(draft)
    draft.replace(out)


def _cpu_has_bf16() -> bool:
    """Emulated, it is slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
