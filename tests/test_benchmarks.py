"""The benchmarks use private modules and are seldom run, so a rename could break one unnoticed."""

import ast
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parents[1] / "benchmarks").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_what_a_benchmark_imports_from_the_package_exists(script):
    for node in ast.parse(script.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("workarena_pp"):
            module = __import__(node.module, fromlist=[each.name for each in node.names])
            assert [each.name for each in node.names if not hasattr(module, each.name)] == []
