.PHONY: test-serve bench-sessions bench-serve lock-serve

# OpenEnv needs an older `mcp` than the MCP server, so it gets an environment of its own.
# Without bytecode, each server and client would compile Gradio again.
SERVE_PYTHON := GRADIO_ANALYTICS_ENABLED=False HF_HUB_DISABLE_TELEMETRY=1 FASTMCP_CHECK_FOR_UPDATES=off \
	PYTHONDONTWRITEBYTECODE= .venv-serve/bin/python

.venv-serve/.installed: pyproject.toml make/serve-constraints.txt | setup
	test -x .venv-serve/bin/pip || $(BIN)/python -m venv .venv-serve
	.venv-serve/bin/pip install --quiet uv
	.venv-serve/bin/uv pip install --quiet --python .venv-serve --constraint make/serve-constraints.txt \
		--editable '.[serve]' editables pytest
	touch $@

test-serve: .venv-serve/.installed
	$(SERVE_PYTHON) -m pytest tests/servers/serve_check.py $(ARGS)

bench-sessions: .venv-serve/.installed
	$(SERVE_PYTHON) benchmarks/serve_sessions.py $(ARGS)

bench-serve: .venv-serve/.installed
	$(SERVE_PYTHON) benchmarks/serve_workers.py $(ARGS)

lock-serve: .venv-serve/.installed
	.venv-serve/bin/pip freeze --exclude-editable \
		| sed -E '/^(greenlet|lxml|uv)==/d; s/$$/; python_version >= "3.11"/' > make/serve-constraints.txt
