.PHONY: test-agentlab

# An AgentLab study with two parallel jobs on Ray.
test-agentlab: .venv-agentlab/installed
	tests/ray_sandbox.sh .venv-agentlab/bin/python -m pytest tests/harnesses/agentlab_check.py
