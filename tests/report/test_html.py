"""The HTML report, opened from disk in a browser that has no network."""

import json
import shutil

import pytest

from workarena_pp.env.blocking import blocking
from workarena_pp.env.browsers import warm_browser
from workarena_pp.traces.format import Observation, Trace, TraceStep

MARKUP = """</script><img src=x onerror="document.title='ran'"><!-- & {{ 7 * 7 }}"""
PAGE = Observation(url=MARKUP, axtree=f"[a1] button {MARKUP}", screenshot="0.png")
TRACE = Trace(
    goal=MARKUP,
    steps=[
        TraceStep(observation=PAGE, thought="I save.", action="click('a1')", target=(100, 50, 40, 20)),
        TraceStep(observation=PAGE, thought=MARKUP, action=MARKUP, error=MARKUP),
    ],
    final=PAGE,
)
INFO = {"checks": [{"name": "Answer", "passed": False, "detail": MARKUP}], "side_effects": [MARKUP]}
EPISODES = [
    ("L1-won", 0, "success"),
    ("L1-lost", 0, "failure", {"task_info": INFO, "error": MARKUP}),
    ("L2-broke", 0, "error", {"error": MARKUP}),
]


@pytest.fixture
def page():
    context = blocking(warm_browser().browser, {}).new_context(offline=True)
    yield context.new_page()
    context.close()


def test_the_viewer_marks_the_target_and_shows_agent_text_as_text(make_run, report, page, tmp_path):
    folder = make_run(EPISODES, "my run #1", agent="openai", model=MARKUP, trace=TRACE)
    report(folder, "--html", tmp_path / "out" / "report.html")
    page.goto((tmp_path / "out" / "report.html").as_uri())
    assert page.locator("#rows tr").count() == 3
    page.select_option("#outcome", "Missing step")
    assert page.locator("#rows tr").count() == 1

    page.click("#rows button")
    page.wait_for_selector("#target")
    picture, target = (page.locator(each).bounding_box() for each in ("#screenshot", "#target"))
    box = target["x"] - picture["x"], target["y"] - picture["y"], target["width"], target["height"]
    assert box == pytest.approx((100, 50, 40, 20), abs=1)

    page.keyboard.press("ArrowRight")
    for id in ("goal", "thought", "action", "action-error", "address"):
        assert page.text_content(f"#{id}") == MARKUP
    assert page.text_content("#verdict").count(MARKUP) == 3
    assert page.text_content("h1").startswith(MARKUP)
    assert page.locator("img").count() == 1

    shutil.rmtree(folder)
    (tmp_path / "out" / "report.html").rename(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.click("#rows button")
    assert page.wait_for_selector("#tree mark").text_content() == f"{PAGE.axtree}\n"


def test_a_tools_result_is_laid_out_under_the_call_that_returned_it(make_run, report, page, tmp_path):
    article = Observation(result=json.dumps({"body": "<b>First</b>\nC:\\new " + "long " * 200}))
    trace = Trace(steps=[TraceStep(observation=Observation(result="{}"), action=MARKUP)], final=article)
    report(make_run(EPISODES[:1], interface="tools", trace=trace), "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.click("#rows button")
    page.get_by_text("(last result)", exact=True).click()
    assert page.text_content("#address") == f"Result of {MARKUP}"
    assert page.text_content("#tree").startswith('{\n  "body": "<b>First</b>\nC:\\\\new long')
    assert page.locator("#tree").evaluate("tree => tree.scrollWidth <= tree.clientWidth")


def test_a_traceback_can_be_read_without_the_trace(make_run, report, page, tmp_path):
    error = "Traceback (most recent call last):\n  File \"mine.py\", line 7, in get_action\nKeyError: 'oops'"
    folder = make_run([("L1-a", 0, "failure", {"ending": "agent_failed", "error": error})])
    report(folder, "--html", tmp_path / "report.html", "--trace-mb", 0)
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_text("KeyError: 'oops'", exact=True).click()
    assert page.wait_for_selector("#rows pre").inner_text() == error


def test_a_persons_episode_shows_its_time_and_reply(make_run, report, page, tmp_path):
    episodes = [("L1-a", 0, "success", {"steps": 0, "seconds": 83.2})]
    report(make_run(episodes, agent="human", trace=Trace(reply=MARKUP)), "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    cells = (page.locator(f"#episodes {tag}").all_text_contents() for tag in ("th", "td"))
    assert dict(zip(*cells, strict=True))["Seconds"] == "83"
    page.click("#rows button")
    assert page.wait_for_selector("#reply p").text_content() == MARKUP


def test_failures_come_first_when_not_every_trace_fits(make_run, report, tmp_path):
    folder = make_run([*EPISODES, ("L1-absent", 0, "failure")], trace=TRACE)
    shutil.rmtree(folder / "traces" / "L1-absent_s0_r0")
    size = (folder / "traces" / "L1-lost_s0_r0" / "trace.json.gz").stat().st_size
    report(folder, "--html", tmp_path / "report.html", "--trace-mb", 2 * size / 1e6)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert 'id="trace-L1-lost_s0_r0"' in html
    assert "the steps of 1 of 3 graded episodes" in html
