import pytest
from bs4 import BeautifulSoup

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.app import PORTAL_KEY, create_app


class Visitor:
    """Uses the portal's pages as a browser without scripts would."""

    def __init__(self, app, portal):
        self.portal = portal
        self.client = app.test_client()
        self.client.environ_base[PORTAL_KEY] = portal

    def open(self, path, data=None):
        method = "GET" if data is None else "POST"
        response = self.client.open(path, method=method, data=data, follow_redirects=True)
        self.status = response.status_code
        return BeautifulSoup(response.text, "lxml")

    def filled_in(self, page):
        """What the page's record form would send."""
        sent = {}
        for control in page.select("main form [name]"):
            if control.name == "select":
                option = control.select_one("[selected]") or control.option
                sent[control["name"]] = option.get("value", option.text)
            elif control.name == "textarea":
                sent[control["name"]] = control.text.replace("\n", "\r\n")
            elif control.get("type") not in ("checkbox", "radio") or control.has_attr("checked"):
                sent[control["name"]] = control["value"]
        return sent

    def submit(self, path, **typed):
        return self.open(path, self.filled_in(self.open(path)) | typed)


@pytest.fixture(scope="session")
def app():
    return create_app()


@pytest.fixture
def portal():
    return build_episode("L1-open-module", 0).portal


@pytest.fixture
def visitor(app, portal):
    yield Visitor(app, portal)
    assert portal.fault is None
