# The measurements behind docs/results.md. Narrow one with SEEDS=0.
.PHONY: sweep-shuffled sweep-layouts bench-bids

ONE_OF_EACH_FAMILY := import workarena_pp as w; \
	print(*(f"--task {t.id}" for t in {(s, t.family): t for s in ("core", "office") for t in w.list_tasks(suite=s)}.values()))

# The oracle on a task of each family and on three desk difficulties. Each task and seed draws another interface.
sweep-shuffled: SEEDS ?= 0-4
sweep-shuffled: setup
	rm -rf runs/sweep-shuffled
	$(BIN)/workarena-pp run --agent oracle $$($(BIN)/python -c '$(ONE_OF_EACH_FAMILY)') \
		--task L3-desk-1 --task L3-desk-3 --task L3-desk-5 --skin shuffled --seeds $(SEEDS) \
		--no-screenshots --jobs $(JOBS) --out runs/sweep-shuffled
	$(BIN)/workarena-pp report runs/sweep-shuffled

sweep-layouts: setup
	MORE_SKINS=40 $(BIN)/pytest -n $(JOBS) tests/pages/test_shuffled.py

bench-bids: SEEDS ?= 0-19
bench-bids: setup
	rm -rf runs/bids
	$(BIN)/workarena-pp run --agent oracle --task L1-open-module --task L1-impersonate --task L1-sort-user-list \
		--task L1-create-problem --task L1-order-pulse-watch --skin default --skin shuffled \
		--seeds $(SEEDS) --no-screenshots --jobs $(JOBS) --out runs/bids
	$(BIN)/python benchmarks/bid_guessing.py runs/bids
