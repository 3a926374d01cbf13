.PHONY: test-serve bench-sessions bench-serve

# Without bytecode, each server and client would compile Gradio again.
SERVE_PYTHON := GRADIO_ANALYTICS_ENABLED=False HF_HUB_DISABLE_TELEMETRY=1 FASTMCP_CHECK_FOR_UPDATES=off \
	PYTHONDONTWRITEBYTECODE= .venv-serve/bin/python

test-serve: .venv-serve/.installed
	$(SERVE_PYTHON) -m pytest tests/servers/serve_check.py $(ARGS)

bench-sessions: .venv-serve/.installed
	$(SERVE_PYTHON) benchmarks/serve_sessions.py $(ARGS)

bench-serve: .venv-serve/.installed
	$(SERVE_PYTHON) benchmarks/serve_workers.py $(ARGS)
