import sys

import pytest

from workarena_pp.env import discovery, install
from workarena_pp.env.discovery import SETTING, find_browser

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="plays a Debian machine")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A machine with no browser, on which the download fails and apt-get hands over the real browser."""
    real_browser = find_browser().path
    scripts = {
        "playwright": "exit 1",
        "sudo": "exit 1",
        "env": 'shift; exec "$@"',
        "apt-get": f'[ "$1" = update ] || /bin/ln -s {real_browser} {tmp_path}/chromium-headless-shell',
    }
    log = tmp_path / "log"
    log.touch()
    for name, body in scripts.items():
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {log}\n{body}\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(SETTING, raising=False)
    monkeypatch.setattr(discovery, "_playwright_browser", lambda: tmp_path / "downloaded")
    monkeypatch.setattr(install, "_RUN_PLAYWRIGHT", ["playwright"])
    return lambda: [line for line in log.read_text().splitlines() if not line.startswith("env ")]


def test_nothing_is_run_when_a_browser_is_found(monkeypatch, capsys):
    monkeypatch.setattr(install, "_run", pytest.fail)
    assert install.install()
    assert str(find_browser().path) in capsys.readouterr().out


def test_root_falls_back_on_the_package_manager(machine, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 0)
    assert install.install()
    download, update, packages = machine()
    assert (download, update) == ("playwright install chromium", "apt-get update")
    assert {"chromium-headless-shell", "fonts-liberation"} <= set(packages.split())


def test_anyone_else_is_told_what_to_run(machine, monkeypatch, capsys):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    assert not install.install()
    assert machine() == ["playwright install chromium", "sudo -n true"]
    assert "sudo apt-get update && sudo" in capsys.readouterr().err


def test_a_wrong_setting_is_reported_and_nothing_is_installed(machine, monkeypatch, capsys):
    monkeypatch.setenv(SETTING, "no-such-browser")
    assert not install.install()
    assert machine() == []
    assert "no-such-browser" in capsys.readouterr().err
