.PHONY: test-ray throughput

# The runner on a Ray cluster of two worker nodes, one of which is killed.
test-ray: .venv-ray/.installed
	tests/ray_sandbox.sh .venv-ray/bin/python -m pytest tests/runs/cluster_check.py

throughput: setup
	$(BIN)/python benchmarks/throughput.py
