# The desk suite's sweeps. Narrow one, or take it up where it stopped, with ARGS="--task 'L?-desk-[78]'".
.PHONY: sweep-desk sweep-desk-browser sweep-desk-long sweep-desk-long-browser sweep-interpreter

# The oracle and the careful searcher by tools, with a line for each task. ARGS=--replay also replays their actions.
sweep-desk: SEEDS ?= 200
sweep-desk: setup
	$(BIN)/python -m tests.audit.sweep_desk --seeds 0-$$(($(SEEDS) - 1)) --jobs $(JOBS) $(ARGS)

sweep-desk-browser: SEEDS ?= 3
sweep-desk-browser: setup
	$(BIN)/python -m tests.audit.sweep_desk --browser --seeds 0-$$(($(SEEDS) - 1)) --jobs $(JOBS) $(ARGS)

sweep-desk-long: WEEKS ?= 20
sweep-desk-long: MONTHS ?= 3
sweep-desk-long: setup
	$(BIN)/python -m tests.audit.sweep_desk --task L3-desk-week --seeds 0-$$(($(WEEKS) - 1)) --jobs $(JOBS) $(ARGS)
	$(BIN)/python -m tests.audit.sweep_desk --task L3-desk-month --seeds 0-$$(($(MONTHS) - 1)) --jobs $(JOBS) $(ARGS)

sweep-desk-long-browser: setup
	$(BIN)/python -m tests.audit.sweep_desk --browser --task L3-desk-week --seeds 0 $(ARGS)

sweep-interpreter: DRAWS ?= 10000
sweep-interpreter: setup
	$(BIN)/python -m tests.desk.sweep --draws $(DRAWS) --jobs $(JOBS) $(ARGS)
