# The environments of the extras that are large, or that hold other packages back. `make test` needs none of them.
LOCKED_EXTRAS := inspect serve
# Where PyTorch's default build is a CUDA one, set TORCH to the pip arguments for a CPU build to save 3 GB.
TORCH ?= torch==2.13.0

.PHONY: $(LOCKED_EXTRAS:%=lock-%)

# uv leaves out `editables`, which our editable install needs.
$(LOCKED_EXTRAS:%=.venv-%/.installed): .venv-%/.installed: pyproject.toml make/%-constraints.txt | setup
	test -x $(@D)/bin/pip || $(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet uv
	$(@D)/bin/uv pip install --quiet --python $(@D) --constraint make/$*-constraints.txt \
		--editable '.[$*]' editables pytest
	touch $@

$(LOCKED_EXTRAS:%=lock-%): lock-%: .venv-%/.installed
	.venv-$*/bin/$(FREEZE) > make/$*-constraints.txt

# pip takes too long to resolve AgentLab.
.venv-agentlab/installed: pyproject.toml | setup
	test -x $(@D)/bin/pip || $(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet uv $(TORCH)
	$(@D)/bin/uv pip install --quiet --python $(@D) --compile-bytecode --editable '.[agentlab]' editables pytest
	touch $@

.venv-ray/.installed: pyproject.toml | setup
	test -x $(@D)/bin/pip || $(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable '.[ray]' pytest
	touch $@

.venv-train/.installed: pyproject.toml | setup
	test -x $(@D)/bin/pip || $(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet $(TORCH)
	$(@D)/bin/pip install --quiet --editable '.[training]' pytest
	touch $@
