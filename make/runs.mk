.PHONY: test-ray throughput

.venv-ray/.installed: pyproject.toml | setup
	$(BIN)/python -m venv .venv-ray
	.venv-ray/bin/python -m pip install --quiet --editable '.[ray]' psutil pytest
	touch $@

# The runner on a Ray cluster of two worker nodes, one of which is killed.
test-ray: .venv-ray/.installed
	tests/ray_sandbox.sh .venv-ray/bin/python -m pytest tests/runs/cluster_check.py

throughput: setup
	$(BIN)/python benchmarks/throughput.py
