# The measurements behind the manual's figures. Pass options as ARGS="…".
.PHONY: bench bench-memory bench-overload bench-rows bench-import bench-tools bench-snapshots \
	bench-desk bench-month bench-curriculum bench-thoughts benchmark-reports benchmark-prompts parity sweep-without-dom

bench: setup
	$(BIN)/python benchmarks/speed.py $(ARGS)

bench-memory: setup
	$(BIN)/python benchmarks/memory.py $(ARGS)

bench-overload: setup
	$(BIN)/python benchmarks/overload.py $(ARGS)

bench-rows: setup
	$(BIN)/python benchmarks/rows.py

bench-import: setup
	$(BIN)/python benchmarks/import_time.py

bench-tools: setup
	$(BIN)/python benchmarks/tool_episodes.py $(ARGS)

bench-snapshots: setup
	$(BIN)/python benchmarks/snapshots.py $(ARGS)

bench-desk: setup
	$(BIN)/python benchmarks/desk.py $(ARGS)

bench-month: setup
	$(BIN)/python benchmarks/month.py $(ARGS)

bench-curriculum: setup
	$(BIN)/python benchmarks/curriculum.py $(ARGS)

bench-thoughts: setup
	$(BIN)/python benchmarks/thoughts.py $(ARGS)

benchmark-reports: setup
	$(BIN)/python benchmarks/reports.py $(ARGS)

benchmark-prompts: setup
	$(BIN)/python benchmarks/prompts.py $(ARGS)

parity: setup
	PARITY_TASKS=all $(BIN)/pytest -n $(JOBS) tests/env/test_parity.py

sweep-without-dom: setup
	WITHOUT_DOM_TASKS=all $(BIN)/pytest -n $(JOBS) tests/env/test_without_dom.py
