.PHONY: test-inspect lock-inspect

# Inspect needs older releases of some packages than constraints.txt has, so it gets an environment of its own.
.venv-inspect/.installed: pyproject.toml make/inspect-constraints.txt | setup
	test -x .venv-inspect/bin/pip || $(BIN)/python -m venv .venv-inspect
	.venv-inspect/bin/pip install --quiet uv
	.venv-inspect/bin/uv pip install --quiet --python .venv-inspect --constraint make/inspect-constraints.txt \
		--editable '.[inspect]' editables pytest
	touch $@

# Without bytecode, the command line's test would compile Inspect again.
test-inspect: .venv-inspect/.installed
	PYTHONDONTWRITEBYTECODE= .venv-inspect/bin/python -m pytest tests/harnesses/inspect_check.py $(ARGS)

lock-inspect: .venv-inspect/.installed
	.venv-inspect/bin/pip freeze --exclude-editable \
		| sed -E '/^(greenlet|lxml|uv)==/d; s/$$/; python_version >= "3.11"/' > make/inspect-constraints.txt
