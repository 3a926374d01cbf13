"""The accessibility trees of the header and the menu are kept from step to step, and must never be stale."""

import pytest

from workarena_pp.env import upstream
from workarena_pp.env.devtools import ProtocolError
from workarena_pp.env.frames import Frames
from workarena_pp.traces.observing import axtree_text

CHANGES = [
    "document.title = 'Another'",
    "history.replaceState(null, '', '?another')",
    "document.querySelector('input').value = 'set by a script'",
    "document.querySelector('input').focus()",
    "document.querySelector('.brand').firstChild.data = 'Renamed'",
    "document.querySelector('.brand').ariaLabel = 'Labeled'",
    "document.head.appendChild(document.createElement('style')).textContent = 'header { display: none !important }'",
    "frames.content.document.querySelector('textarea').focus()",
]
COME_AND_GO = "document.body.appendChild(document.createElement('iframe')).remove()"


@pytest.mark.parametrize("dom", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_any_change_around_the_content_shows(start, dom):
    session = start(dom=dom)
    for change in CHANGES:
        before = axtree_text(session.obs)
        session.page.evaluate(change)
        session.step("noop(0)")
        assert before != axtree_text(session.obs) == axtree_text(upstream.marked_trees(session.page)), change
        session.step("noop(0)")  # BrowserGym's own marking was a change too.


def test_an_unchanged_menu_is_not_fetched_again_nor_shared_between_observations(start, monkeypatch):
    session, fetched = start(dom=False), []
    session.do("fill", "textbox", "Short description", "one")
    expected = axtree_text(session.obs).replace("'one'", "'two'")
    fill = f"fill({session.bid('textbox', 'Short description')!r}, 'two')"
    for node in session.obs["axtree_object"]["nodes"]:
        node.clear()
    fetch = Frames._fetch
    monkeypatch.setattr(Frames, "_fetch", lambda self, **which: fetched.append(which) or fetch(self, **which))
    session.step(fill)
    assert (len(fetched), axtree_text(session.obs)) == (1, expected)


def test_a_change_shows_in_a_frame_whose_page_took_over_the_empty_documents_window(start):
    session = start(dom=False)
    session.page.evaluate(
        """() => new Promise((onload) => {
          const frame = Object.assign(document.createElement("iframe"), { name: "late", src: "/ui/none", onload });
          document.body.append(frame);
          frame.contentWindow.wasEmpty = true;
        }).then(() => document.querySelector("[name=late]").contentDocument.querySelector("main")?.remove())"""
    )
    frame = session.page.frame("late")
    assert frame.evaluate("wasEmpty")
    for text in ("Sooner", "Later"):
        frame.evaluate("(text) => document.body.append(text)", text)
        session.step("noop(0)")
        assert text in axtree_text(session.obs)
        session.step("noop(0)")


def test_an_observation_that_starts_again_leaves_no_marks(start, monkeypatch):
    session, frames_of = start(), Frames.of
    expected = axtree_text(session.obs)

    async def lose_a_frame(devtools):
        monkeypatch.setattr(Frames, "of", frames_of)
        await devtools.send("Runtime.evaluate", {"expression": COME_AND_GO})
        raise ProtocolError("Frame with the given id was not found.")

    monkeypatch.setattr(Frames, "of", lose_a_frame)
    session.page.evaluate(COME_AND_GO)
    session.step("noop(0)")
    assert Frames.of == frames_of
    assert axtree_text(session.obs) == expected
    assert "browsergym_id_" not in session.page.content() + session.content.content()
