# What needs PyTorch and downloads small models. It has its own environment and is not in `make test`.
TRAIN := .venv-train/bin
TRAINING_RUNS := runs/check-training
# Where PyTorch's default build is a CUDA one, install the CPU build into .venv-train first to save 3 GB.
TORCH ?= torch==2.13.0

.PHONY: check-training check-served-model fine-tune benchmark-reports benchmark-prompts

.venv-train/.installed: | setup
	test -x $(TRAIN)/pip || $(BIN)/python -m venv .venv-train
	$(TRAIN)/pip install --quiet '$(TORCH)'
	$(TRAIN)/pip install --quiet --editable '.[training]'
	@touch $@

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
	HF_HUB_DISABLE_TELEMETRY=1 $(TRAIN)/python tests/export/trainer_check.py \
		$(addprefix $(TRAINING_RUNS)/,text.jsonl vision/train.jsonl tools.jsonl tool-episodes.jsonl episodes.jsonl) \
		$(addprefix $(TRAINING_RUNS)/,pairs.jsonl vision-pairs/train.jsonl tool-pairs.jsonl)

check-served-model: setup .venv-train/.installed
	$(BIN)/python tests/agents/served_model_check.py $(TRAIN)/transformers

benchmark-reports: setup
	$(BIN)/python benchmarks/reports.py

benchmark-prompts: setup
	$(BIN)/python benchmarks/prompts.py $(ARGS)
