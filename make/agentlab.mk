.PHONY: test-agentlab

# AgentLab is large and holds other packages back, so it gets an environment of its own.
# It needs PyTorch but no GPU: set TORCH to the pip arguments for a CPU build, to save gigabytes.
TORCH ?= torch==2.13.0

# pip takes too long to resolve AgentLab. uv leaves out `editables`, which our editable install needs.
.venv-agentlab/installed: pyproject.toml | setup
	test -x .venv-agentlab/bin/pip || $(BIN)/python -m venv .venv-agentlab
	.venv-agentlab/bin/pip install --quiet uv $(TORCH)
	.venv-agentlab/bin/uv pip install --quiet --python .venv-agentlab --compile-bytecode \
		--editable '.[agentlab]' editables pytest
	touch $@

test-agentlab: .venv-agentlab/installed ## Run an AgentLab study with two parallel jobs on Ray
	tests/ray_sandbox.sh .venv-agentlab/bin/python -m pytest tests/harnesses/agentlab_check.py
