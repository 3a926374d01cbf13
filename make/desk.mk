# The desk suite's sweeps. Narrow one, or take it up where it stopped, with ARGS="--task 'L?-desk-[78]'".
.PHONY: sweep-desk sweep-desk-browser sweep-interpreter

# The oracle and the careful searcher by tools, with a line for each task.
sweep-desk: SEEDS ?= 200
sweep-desk: setup
	$(BIN)/python -m tests.audit.sweep_desk --seeds 0-$$(($(SEEDS) - 1)) --jobs $(JOBS) $(ARGS)

sweep-desk-browser: SEEDS ?= 3
sweep-desk-browser: setup
	$(BIN)/python -m tests.audit.sweep_desk --browser --seeds 0-$$(($(SEEDS) - 1)) --jobs $(JOBS) $(ARGS)

sweep-interpreter: DRAWS ?= 10000
sweep-interpreter: setup
	$(BIN)/python -m tests.desk.sweep --draws $(DRAWS) --jobs $(JOBS) $(ARGS)
