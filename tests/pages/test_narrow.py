"""Pages stay legible in a window as narrow as the one that `play` leaves to the portal."""

import pytest

from workarena_pp.portal.addresses import slug
from workarena_pp.portal.charts import DASHBOARDS

NARROW = {"width": 900, "height": 720}
CAPTION_FAULTS = """() => [...document.querySelectorAll(".chart svg")].flatMap((svg) => {
  const card = svg.parentElement.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")];
  const boxes = texts.map((text) => text.getBoundingClientRect());
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
  return texts.filter((text, at) => {
    const size = parseFloat(getComputedStyle(text).fontSize) * svg.getScreenCTM().a;
    const box = boxes[at];
    const sticksOut = box.left < card.left || box.right > card.right;
    return size < 9.5 || sticksOut || boxes.some((b) => b !== box && overlap(b, box));
  }).map((text) => `${svg.parentElement.ariaLabel}: ${text.textContent}`);
})"""


def content(hands, address):
    page = hands.env.unwrapped.page
    page.goto(f"http://portal.test/nav/{address}")
    return page.frame("content") or page


@pytest.mark.slow
def test_every_caption_of_every_chart_is_large_enough_and_clear_of_the_others(start):
    hands = start("L2-plot-if-total", viewport=NARROW)
    plot = {"metric": "Visits", "first_day": "2025-02-10", "last_day": "2025-03-05"}
    addresses = [f"dashboard/{slug(name)}" for name in DASHBOARDS]
    addresses += [f"record/report/{id}" for id in hands.store.ids("report")]
    for style in ("Column", "Bar"):
        addresses.append(
            f"record/plot/{hands.store.insert('plot', plot | {'chart_type': style}, by='Test').id}"
        )
    faults = []
    for address in addresses:
        frame = content(hands, address)
        assert frame.locator(".chart text").count()
        faults += frame.evaluate(CAPTION_FAULTS)
    assert faults == []


@pytest.mark.slow
@pytest.mark.parametrize("skin", ["default", "legacy", "modern"])
def test_a_tickets_subject_and_a_lists_title_are_whole(start, skin):
    hands = start("L3-offboard", skin, viewport=NARROW)
    longest = max(hands.store.select("ticket"), key=lambda ticket: len(ticket["subject"]))
    for address, selector in [(f"record/ticket/{longest.id}", "#field-subject"), ("list/incident", "h1")]:
        assert content(hands, address).eval_on_selector(
            selector, "each => each.scrollWidth <= each.clientWidth"
        )
