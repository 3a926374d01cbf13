BIN := .venv/bin
# BrowserGym's own pins install on these versions only. A newer one needs uv, for the overrides in pyproject.toml.
TAKES_THE_PINS := import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))
PYTHON ?= $(shell for python in python3 python3.12 python3.11 python3.10; do \
	$$python -c '$(TAKES_THE_PINS)' 2>/dev/null && echo $$python && exit; done; echo python3)
INSTALL := install --quiet --constraint constraints.txt --editable '.[dev]'
JOBS ?= 2
# Some pinned releases need Python 3.11, and soupsieve 3.11.5, so an older one resolves them freely.
# The overridden packages and the installer are not pinned.
FREEZE := pip freeze --exclude-editable | sed -E '/^(greenlet|lxml|uv)==/d; s/$$/; python_version >= "3.11"/; \
	/^soupsieve==/s/;.*/; python_full_version >= "3.11.5"/'

.PHONY: demo test test-slow setup lint by-heart docs lock audit audit-browser sweep sweep-skins sweep-mistakes check-install

demo: setup
	$(BIN)/workarena-pp demo

# Tests start many processes, which would each compile the package where Python is told to keep no bytecode.
test: lint
	$(BIN)/python -m compileall -q workarena_pp tasks oracle knowledge_base
	$(BIN)/pytest -n $(JOBS) --dist worksteal -m 'not slow'

test-slow: setup
	$(BIN)/pytest -n $(JOBS) --dist worksteal -m slow

setup: .venv/.installed
	@$(BIN)/python -m workarena_pp.env.install

.venv/.installed: pyproject.toml constraints.txt
	@test -x $(BIN)/pip || $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' \
		|| { echo "Python 3.10 or later is needed: make PYTHON=/path/to/python3.12" >&2; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	if $(BIN)/python -c '$(TAKES_THE_PINS)'; then $(BIN)/pip $(INSTALL); \
	else $(BIN)/pip install --quiet uv && $(BIN)/uv pip $(INSTALL) --python .venv --compile-bytecode; fi
	@touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

by-heart: setup
	$(BIN)/python docs/by_heart.py > docs/by-heart.csv

docs: setup
	$(BIN)/python docs/catalog.py

lock: setup
	$(BIN)/$(FREEZE) > constraints.txt

audit: setup
	$(BIN)/workarena-pp audit --seeds 0-19 --jobs $(JOBS)
	$(BIN)/workarena-pp audit --guesses --jobs $(JOBS)

audit-browser: setup
	$(BIN)/workarena-pp audit --browser --jobs $(JOBS)

# The oracle on the atomic tasks, onboarding and offboarding; then its recorded actions, in new processes.
sweep: setup
	rm -rf runs/sweep
	$(BIN)/workarena-pp run --agent oracle --task 'L1-*' --task 'L?-onboard' --task 'L?-offboard' --seeds 0-9 \
		--no-screenshots --jobs $(JOBS) --out runs/sweep
	$(BIN)/workarena-pp replay runs/sweep --jobs $(JOBS)

LAST_OF_EACH_FAMILY := import workarena_pp as w; \
	print(*(f"--task {t.id}" for t in {(t.level, t.family): t for t in w.list_tasks(suite="core") if t.level > 1}.values()))

# The oracle in the other skins, on every atomic task and on one task of each family and level.
sweep-skins: setup
	rm -rf runs/sweep-skins
	$(BIN)/workarena-pp run --agent oracle --task 'L1-*' $$($(BIN)/python -c '$(LAST_OF_EACH_FAMILY)') \
		--skin legacy --skin modern --no-screenshots --jobs $(JOBS) --out runs/sweep-skins
	$(BIN)/workarena-pp report runs/sweep-skins

# Recovery traces in every skin, and their replay.
sweep-mistakes: setup
	rm -rf runs/sweep-mistakes
	$(BIN)/workarena-pp run --agent oracle --mistakes 0.5 --task L1-open-module --task 'L1-*-change*' \
		--task 'L1-order-slate-*' --task L2-onboard --task L3-offboard --skin default --skin legacy --skin modern \
		--no-screenshots --jobs $(JOBS) --out runs/sweep-mistakes
	$(BIN)/workarena-pp replay runs/sweep-mistakes --jobs $(JOBS)

check-install: setup
	tests/install_elsewhere.sh $(BIN)/python

include $(wildcard make/*.mk)
