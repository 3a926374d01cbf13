"""The wheel and its requirements. `make check-install` also installs it with its dependencies, and from git."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import tomlkit
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
NESTED = ("tasks", "oracle", "knowledge_base")
PROJECT = tomlkit.parse((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8")).unwrap()["project"]
SOURCE_EXTRAS = {
    "workarena_pp/agentlab.py": ("agentlab", "experiments"),
    "workarena_pp/experiments.py": ("experiments",),
    "workarena_pp/inspect_ai/__init__.py": ("inspect",),
    "workarena_pp/inspect_ai/players.py": ("inspect",),
    "workarena_pp/inspect_ai/solving.py": ("inspect",),
    "workarena_pp/report/figure.py": ("paper",),
    "workarena_pp/report/latex.py": ("paper",),
    "workarena_pp/servers/gate.py": ("serve",),
    "workarena_pp/servers/mcp_server.py": ("mcp",),
    "workarena_pp/servers/openenv_server.py": ("serve",),
}
NOT_DISTRIBUTED = {*sys.stdlib_module_names, "_typeshed", "workarena_pp", "tests"}
DISTRIBUTIONS = {
    "PIL": "pillow",
    "browsergym-utils": "browsergym-core",
    "bs4": "beautifulsoup4",
    "httpx": "httpx2",  # The tests take either.
    "markdown_it": "markdown-it-py",
    "yaml": "pyyaml",
}


@pytest.mark.parametrize("symlinks", [True, False])
def test_the_wheel_holds_one_whole_package(tmp_path, symlinks):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("workarena_pp", *NESTED):
        shutil.copytree(CHECKOUT / name, source / name, symlinks=True)
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    for name in () if symlinks else NESTED:
        # What git leaves where it cannot make a symlink.
        (source / "workarena_pp" / name).unlink()
        (source / "workarena_pp" / name).write_text(f"../{name}")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"workarena_pp"}
        assert {f"workarena_pp/suites/curricula/{name}.csv" for name in ("core", "office")} <= {
            *wheel.namelist()
        }
        wheel.extractall(site)

    script = (
        "import workarena_pp.oracle, workarena_pp.common.version as v; print(v.__file__, v.suite_checksum())"
    )
    here, there = (
        subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split()
        for folder in (CHECKOUT, site)
    )
    assert Path(there[0]).is_relative_to(site)
    assert there[1] == here[1]


@pytest.mark.parametrize("name", NESTED)
def test_the_editable_install_exposes_no_other_name(tmp_path, name):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(
        [sys.executable, "-c", f"import {name}"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert b"ModuleNotFoundError" in result.stderr


@pytest.mark.parametrize(
    "name", ["constraints.txt", "make/inspect-constraints.txt", "make/serve-constraints.txt"]
)
def test_a_pin_applies_only_to_the_pythons_that_can_install_it(name):
    """Only the releases that are installed here can be checked."""
    installed = {
        (canonicalize_name(each.name), f"=={each.version}"): each for each in metadata.distributions()
    }
    pythons = [f"3.{minor}.{patch}" for minor in range(10, 14) for patch in range(10)]
    for pin in map(Requirement, (CHECKOUT / name).read_text().splitlines()):
        if release := installed.get((canonicalize_name(pin.name), str(pin.specifier))):
            supported = SpecifierSet(release.metadata.get("Requires-Python", ""))
            for python in (each for each in pythons if each not in supported):
                versions = {"python_full_version": python, "python_version": python.rpartition(".")[0]}
                assert not pin.marker.evaluate(versions), f"{pin} cannot be installed on {python}."


def declared(*extras):
    """The distributions that the package requires, with these extras."""
    lines = [
        *PROJECT["dependencies"],
        *(each for name in extras for each in PROJECT["optional-dependencies"][name]),
    ]
    return {canonicalize_name(Requirement(line).name) for line in lines}


def imported(path):
    """The distributions that a file imports, apart from the standard library and the scripts beside it."""
    siblings = (
        () if (path.parent / "__init__.py").exists() else {each.stem for each in path.parent.glob("*.py")}
    )
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else [node.module]
            for parts in (name.split(".") for name in names):
                name = "-".join(parts[:2]) if parts[0] == "browsergym" else parts[0]
                if name not in NOT_DISTRIBUTED and name not in siblings:
                    yield canonicalize_name(DISTRIBUTIONS.get(name, name))


@pytest.mark.parametrize("folder", ["workarena_pp", *NESTED, "tests", "benchmarks", "docs", "examples"])
def test_every_import_is_declared(folder):
    is_source = folder in ("workarena_pp", *NESTED)
    undeclared = {}
    for path in (CHECKOUT / folder).rglob("*.py"):
        name = path.relative_to(CHECKOUT).as_posix()
        extras = SOURCE_EXTRAS.get(name, ()) if is_source else PROJECT["optional-dependencies"]
        if lacking := set(imported(path)) - declared(*extras):
            undeclared[name] = lacking
    assert not undeclared
