.PHONY: test-inspect

# Without bytecode, the command line's test would compile Inspect again.
test-inspect: .venv-inspect/.installed
	PYTHONDONTWRITEBYTECODE= .venv-inspect/bin/python -m pytest tests/harnesses/inspect_check.py $(ARGS)
