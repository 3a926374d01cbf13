"""The wheel. `make check-install` also installs it with its dependencies, and from git."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
NESTED = ("tasks", "oracle", "knowledge_base")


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
