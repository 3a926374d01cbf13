.PHONY: sweep-takeover

# Random actions at random points, and a new oracle at every step.
sweep-takeover: setup
	$(BIN)/python -m tests.oracle.takeover --episodes 500 --jobs $(JOBS)
	$(BIN)/python -m tests.oracle.takeover --episodes 100 --jobs $(JOBS) --browser
	$(BIN)/python -m tests.oracle.takeover --episodes 25 --jobs $(JOBS) --live
