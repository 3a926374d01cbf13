.PHONY: test-ray throughput

# A network namespace with loopback alone, where the system lets us make one.
RAY_OFFLINE = $(shell unshare -rn ip link set lo up 2>/dev/null && \
	echo "unshare -rn sh -c 'ip link set lo up && exec \"\$$@\"' --")

.venv-ray/.installed: pyproject.toml | setup
	$(BIN)/python -m venv .venv-ray
	.venv-ray/bin/python -m pip install --quiet --editable '.[ray]' psutil pytest
	touch $@

# The runner on a Ray cluster of two worker nodes, one of which is killed.
test-ray: .venv-ray/.installed
	$(RAY_OFFLINE) .venv-ray/bin/python -m pytest tests/runs/cluster_check.py

throughput: setup
	$(BIN)/python benchmarks/throughput.py
