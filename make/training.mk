# The targets that need PyTorch and download small models.
TRAIN := .venv-train/bin
TRAINING_RUNS := runs/check-training
# Without huge pages, most of a CPU's time can go on faulting in large tensors.
TRAIN_ENV := HF_HUB_DISABLE_TELEMETRY=1 THP_MEM_ALLOC_ENABLE=1

.PHONY: test-trl check-grpo check-training check-served-model fine-tune

fine-tune: .venv-train/.installed
	$(TRAIN)/python examples/fine_tune/recipe.py $(ARGS)

check-training: setup .venv-train/.installed
	rm -rf $(TRAINING_RUNS)
	$(BIN)/workarena-pp run --agent oracle --task L1-report-value --task L1-open-module --out $(TRAINING_RUNS)/oracle
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/oracle --format trl --out $(TRAINING_RUNS)/text.jsonl
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/oracle --format trl-vision --out $(TRAINING_RUNS)/vision
	$(BIN)/workarena-pp run --agent oracle --interface tools --task L2-navigate-filter-incident-list --task L3-onboard \
		--task L2-compose-mail --out $(TRAINING_RUNS)/tools
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/tools --format trl --out $(TRAINING_RUNS)/tools.jsonl
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/tools --rows episodes --format trl --out $(TRAINING_RUNS)/tool-episodes.jsonl
	$(BIN)/workarena-pp run --agent oracle --mistakes 0.5 --task L1-sort-user-list --out $(TRAINING_RUNS)/slips
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/slips --rows episodes --format trl --observation compact \
		--out $(TRAINING_RUNS)/episodes.jsonl
	$(BIN)/workarena-pp run --agent noop --task L1-open-module --seeds 0-2 --out $(TRAINING_RUNS)/idle
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/idle --rows pairs --format trl --observation compact \
		--out $(TRAINING_RUNS)/pairs.jsonl
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/idle --rows pairs --format trl-vision --observation screenshot \
		--out $(TRAINING_RUNS)/vision-pairs
	$(BIN)/workarena-pp run --agent noop --interface tools --task L3-onboard --out $(TRAINING_RUNS)/noop
	$(BIN)/workarena-pp export $(TRAINING_RUNS)/noop --rows pairs --format trl --out $(TRAINING_RUNS)/tool-pairs.jsonl
	$(TRAIN_ENV) $(TRAIN)/python tests/export/trainer_check.py \
		$(addprefix $(TRAINING_RUNS)/,text.jsonl vision/train.jsonl tools.jsonl tool-episodes.jsonl episodes.jsonl) \
		$(addprefix $(TRAINING_RUNS)/,pairs.jsonl vision-pairs/train.jsonl tool-pairs.jsonl)

test-trl: .venv-train/.installed
	$(TRAIN_ENV) $(TRAIN)/python -m pytest tests/harnesses/grpo_check.py

# The example on a CPU, with a model that is too small to win.
check-grpo: .venv-train/.installed
	rm -rf runs/check-grpo
	$(TRAIN_ENV) $(TRAIN)/python examples/fine_tune/tool_template.py HuggingFaceTB/SmolLM2-135M-Instruct runs/check-grpo/model
	$(TRAIN_ENV) $(TRAIN)/python examples/grpo/train.py --model runs/check-grpo/model --output_dir runs/check-grpo/tuned \
		--level 3 --max_steps 3 --num_generations 2 --gradient_accumulation_steps 2 --max_completion_length 64 \
		--use_cpu --bf16 false --activation_checkpointing false $(ARGS)

check-served-model: setup .venv-train/.installed
	$(BIN)/python tests/agents/served_model_check.py $(TRAIN)/transformers
