import re
import sys

import pytest

from workarena_pp.common.errors import InfrastructureError
from workarena_pp.env import discovery
from workarena_pp.env.browsers import browser_version
from workarena_pp.env.discovery import SETTING, FoundBrowser, find_browser

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems have browsers outside PATH")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes executables on a machine that has no browser but those."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(SETTING, raising=False)
    monkeypatch.setattr(discovery, "_playwright_browser", lambda: tmp_path / "downloaded")

    def make(name):
        (tmp_path / name).touch(mode=0o755)
        return tmp_path / name

    return make


def test_each_source_wins_over_the_ones_after_it(program, monkeypatch):
    system = program("chromium")
    assert find_browser() == FoundBrowser(system, "system")
    downloaded = program("downloaded")
    assert find_browser() == FoundBrowser(downloaded, "playwright")
    chosen = program("chosen")
    monkeypatch.setenv(SETTING, str(chosen))
    assert find_browser() == FoundBrowser(chosen, "setting")
    assert find_browser(executable_path=system) == FoundBrowser(system, "executable_path")


def test_the_headless_shell_is_preferred_only_without_a_window(program):
    shell = program("chromium-headless-shell")
    with pytest.raises(InfrastructureError, match="--headed"):
        find_browser(headless=False)
    full = program("chromium")
    assert find_browser().path == shell
    assert find_browser(headless=False).path == full


def test_a_setting_that_points_nowhere_is_an_error(program, monkeypatch, tmp_path):
    program("chromium")
    monkeypatch.setenv(SETTING, str(tmp_path / "missing"))
    with pytest.raises(InfrastructureError, match=f"{SETTING} is .*missing"):
        find_browser()


def test_without_a_browser_the_error_says_how_to_install_one(program):
    with pytest.raises(InfrastructureError, match=re.escape("-m workarena_pp.env.install")):
        find_browser()


def test_a_program_that_is_no_browser_is_an_infrastructure_error(tmp_path):
    impostor = tmp_path / "impostor"
    impostor.write_text("#!/bin/sh\nexit 1\n")
    impostor.chmod(0o755)
    with pytest.raises(InfrastructureError, match="did not start"):
        browser_version(executable_path=impostor)


def test_the_running_browser_tells_its_version():
    assert re.fullmatch(r"\d+(\.\d+){3}", browser_version())
