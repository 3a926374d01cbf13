"""A browser context serves one episode after another only where nothing of the first can reach the second."""

import asyncio
import re

import playwright.sync_api
import pytest

from workarena_pp.env import contexts
from workarena_pp.env.blocking import unwrap
from workarena_pp.env.browsers import warm_browser
from workarena_pp.env.driver import driver
from workarena_pp.portal.app import TEMPLATES
from workarena_pp.portal.assets import STATIC
from workarena_pp.traces.observing import axtree_text

STATE = "() => [history.length, window.name, document.querySelector(':hover')?.tagName, document.hasFocus()]"

LOW = {"width": 1280, "height": 300}
"""The form and the menu can both be scrolled in this viewport."""


def comes_back(session):
    """Resets until the session's context serves it again, if it ever does."""
    first = unwrap(session.env.unwrapped.context)
    for _ in range(contexts.MOST_SPARES + 1):
        session.reset()
        if unwrap(session.env.unwrapped.context) is first:
            return True
    return False


@pytest.fixture
def session(start, monkeypatch):
    """Its context is not about to wear out, however many tests have run in it."""
    monkeypatch.setattr(contexts, "MOST_EPISODES", 10**9)
    return start(screenshot=True)


def test_a_used_context_comes_back_like_a_new_one(session, start):
    old_context, old_page = session.env.unwrapped.context, session.page
    old_mouse = old_page.mouse
    old_cookies = {each["value"] for each in old_context.cookies()}
    session.do("fill", "textbox", "Short description", "left behind")
    session.do("press", "textbox", "Short description", "ctrl+a")
    session.do("press", "textbox", "Short description", "ctrl+c")
    session.do("click", "link", "Incidents")
    session.do("hover", "button", "Incidents")
    session.env.unwrapped.context.new_page().goto("http://portal.test/nav/home")
    old_url = old_page.url
    assert comes_back(session)
    assert old_page.url == old_url != session.page.url

    # Options of the caller's own get a context that has never been used.
    new = start(screenshot=True, pw_context_kwargs={"offline": False})
    assert axtree_text(session.obs) == axtree_text(new.obs)
    assert session.obs["open_pages_urls"] == new.obs["open_pages_urls"]
    assert session.obs["extra_element_properties"] == new.obs["extra_element_properties"]
    assert (abs(session.obs["screenshot"].astype(int) - new.obs["screenshot"]) <= 32).all()
    assert session.page.evaluate(STATE) == new.page.evaluate(STATE)
    assert not old_cookies & {each["value"] for each in session.env.unwrapped.context.cookies()}
    session.do("press", "textbox", "Short description", "ctrl+v")
    assert session.screen.get("textbox", "Short description").value == ""

    assert old_page.is_closed()
    old_page.close()
    old_context.close()
    for reach in (
        lambda: old_context.pages,
        lambda: old_page.context,
        lambda: old_context.new_page(),
        lambda: old_mouse.move(1, 1),
    ):
        with pytest.raises(playwright.sync_api.Error, match="closed with its episode"):
            reach()
    assert session.step("noop(0)") == ""


def test_a_used_tab_has_the_pointer_focus_and_history_of_a_new_one(start, monkeypatch):
    monkeypatch.setattr(contexts, "MOST_EPISODES", 10**9)
    used, new = start(viewport=LOW), start(viewport=LOW, pw_context_kwargs={"offline": False})
    tab = unwrap(used.page)
    used.do("click", "button", "Incidents")
    used.do("click", "link", "Create new")
    used.step("go_back()")
    used.do("click", "textbox", "Short description")
    used.step("scroll(0, 100)")
    used.do("hover", "button", "Incidents")  # Here the wheel would turn the menu, and not the form.
    assert comes_back(used)
    assert unwrap(used.page) is tab

    for action in ("noop(0)", "scroll(0, 100)", "go_forward()", "go_back()", "go_back()", "go_forward()"):
        assert used.step(action) == new.step(action) == ""
        for key in ("url", "focused_element_bid", "extra_element_properties"):
            assert used.obs[key] == new.obs[key], (action, key)
        assert axtree_text(used.obs) == axtree_text(new.obs)


def test_a_tab_that_opens_after_its_episode_reaches_no_other(session):
    context = unwrap(session.env.unwrapped.context)
    session.env.close()
    driver().run(asyncio.wait(warm_browser().contexts._spares))
    driver().run(context.new_page())
    for _ in range(contexts.MOST_SPARES):
        session.reset()
        assert len(session.obs["open_pages_urls"]) == 1


def test_episodes_that_run_together_each_paste_what_they_copied(start):
    sessions = {"mine": start(), "theirs": start()}
    for text, session in sessions.items():
        field = session.bid("textbox", "Short description")
        session.step(f"fill({field!r}, {text!r})\npress({field!r}, 'ctrl+a')\npress({field!r}, 'ctrl+c')")
    for text, session in sessions.items():
        session.do("press", "textbox", "Work notes", "ctrl+v")
        assert session.screen.get("textbox", "Work notes").value == text


@pytest.mark.parametrize(
    "meddle",
    [
        lambda page: page.context.on("request", print),
        lambda page: page.mouse.down(),
        lambda page: page.close(),
        pytest.param(lambda page: page.context.route("**/x", lambda route: None), marks=pytest.mark.slow),
        pytest.param(
            lambda page: page.locator("body").evaluate("localStorage.a = 1"), marks=pytest.mark.slow
        ),
    ],
    ids=["listener", "held button", "first tab closed", "route", "script"],
)
def test_a_context_that_the_caller_has_changed_is_closed(session, meddle):
    context = unwrap(session.env.unwrapped.context)
    meddle(session.page)
    session.env.close()
    assert context not in context.browser.contexts


@pytest.mark.slow
def test_a_worn_context_is_closed(session, monkeypatch):
    monkeypatch.setattr(contexts, "MOST_EPISODES", 1)
    assert not comes_back(session)


def test_the_portal_keeps_nothing_in_the_browser_that_outlives_a_page():
    lasting = re.compile(
        "localStorage|sessionStorage|indexedDB|cookie|caches|serviceWorker|navigator.storage|window.name *=[^=]",
        re.IGNORECASE,
    )
    sources = [*STATIC.rglob("*.js"), *TEMPLATES.rglob("*.html")]
    assert sources
    assert [path.name for path in sources if lasting.search(path.read_text("utf-8"))] == []
