# The measurements behind docs/results.md. Narrow one with SKINS=modern, or widen it with SEEDS=0-4.
.PHONY: sweep-computer sweep-computer-takeover

COMPUTER_EPISODES = $$($(BIN)/python -c '$(ONE_OF_EACH_FAMILY)') $(addprefix --task L3-desk-,1 2 3) $(addprefix --skin ,$(SKINS)) \
	--seeds $(SEEDS) --no-screenshots --jobs $(JOBS)

# The oracle on a task of each family and kind, on the grid and by bids. Then a replay, and the counts behind the budget.
sweep-computer: SEEDS ?= 0
sweep-computer: SKINS ?= default legacy modern
sweep-computer: setup
	rm -rf runs/sweep-computer runs/sweep-computer-bids
	$(BIN)/workarena-pp run --agent oracle --actions grid $(COMPUTER_EPISODES) --out runs/sweep-computer
	$(BIN)/workarena-pp replay runs/sweep-computer --jobs $(JOBS)
	$(BIN)/workarena-pp run --agent oracle $(COMPUTER_EPISODES) --out runs/sweep-computer-bids
	$(BIN)/python benchmarks/computer_steps.py runs/sweep-computer runs/sweep-computer-bids

# Random clicks, keys, drags and zooms at random points, and a new oracle at every step.
sweep-computer-takeover: setup
	$(BIN)/python -m tests.oracle.takeover --episodes 100 --jobs $(JOBS) --computer
