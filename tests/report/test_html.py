"""The HTML report, opened from disk in a browser that has no network."""

import gzip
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
    page.get_by_text("Last result", exact=True).wait_for()  # A link's `hashchange` comes after the click.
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


FORM = Observation(
    axtree="[a3] textbox 'Email', required\n[a45] button \"Ann's <b>\"\n[a9] generic\n\tStaticText 'More'",
    screenshot="0.png",
    marks={"a3": (0, 0, 300, 100), "a45": (10, 10, 20, 20)},
)
MET, LOST = ({"name": "Order", "nth": 1, "passed": passed} for passed in (True, False))
ASTRAY = [
    {"action": "fill('a3', 'x@y')", "label": {"action": "fill('a3', 'a@b')"}, "changed_checks": [MET]},
    {"action": "click('a9')", "by_oracle": True, "proposal": {"action": "click('b1')", "thought": MARKUP}},
    {
        "action": "click('a45')",
        "harm": MARKUP,
        "entered_at": 1,
        "changed_checks": [LOST],
        "log": {MARKUP: MARKUP},
    }
    | {"label": {"action": "click('a3')", "thought": MARKUP, "target": (0, 0, 300, 100)}},
    {"action": "mouse_click(15, 15)", "harm": "More.", "label": {"unrecoverable": MARKUP}},
]
CHECKS = [
    {"name": "Order", "passed": True},
    {"name": "Order", "passed": False, "detail": 'Email is "x@y", not "a@b".'},
]


@pytest.fixture
def view(make_run, report, page, tmp_path):
    """Opens the report of one lost episode with these steps, at this address."""

    def view(steps, address="#L3-a_s0_r0/1", as_version_1=False, **result):
        trace = Trace(steps=[TraceStep(observation=FORM, **each) for each in steps], final=FORM)
        info = {"checks": CHECKS, "failure": "missing_step"}
        folder = make_run([("L3-a", 0, "failure", {"task_info": info, **result})], trace=trace)
        if as_version_1:
            old = trace.model_dump(include={"steps": {"__all__": {"observation", "action", "error"}}})
            (folder / "traces/L3-a_s0_r0/trace.json.gz").write_bytes(gzip.compress(json.dumps(old).encode()))
        report(folder, "--html", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri() + address)
        if not address:
            page.click("#rows button")
        page.wait_for_selector("#steps a")

    return view


def test_an_episode_opens_at_its_first_harm_with_the_oracle_beside_it(view, page):
    view(ASTRAY, "", first_harm=3, ending="out_of_steps")
    assert page.locator("#diagnosis p").all_text_contents() == [
        "Step 3 was the first to do harm.",
        MARKUP,
        "The value was entered at step 1.",
        """The oracle at step 1: fill('a3', 'a@b') → textbox "Email\"""",
        "More harm at step 4.",
        "It ran out of steps with 1 of 2 checks unmet.",
    ]
    assert page.text_content("#harm") == f"harm{MARKUP}"
    assert page.text_content("#other") == f"""The oracle wouldclick('a3') → textbox "Email"{MARKUP}"""
    assert page.wait_for_selector("#oracle-target").bounding_box()["width"] == pytest.approx(300, abs=1)
    assert page.text_content("#log dl") == MARKUP * 2
    assert page.locator("#verdict span.quiet").all_text_contents() == [
        " · held from the start",
        " · met at step 1 · lost at step 3",
    ]
    assert page.locator("#steps a").all_text_contents() == [
        """wrong value✓fill('a3', 'x@y') → textbox "Email\"""",
        """oracleclick('a9') → generic "More\"""",
        """harm✗click('a45') → button "Ann's <b>\"""",
        """harmmouse_click(15, 15) → button "Ann's <b>\"""",
        "(last page)",
    ]
    page.keyboard.press("ArrowRight")
    assert page.text_content("#other") == f"No action can still win {MARKUP}"
    assert page.locator("img").count() == 1


def test_each_step_has_an_address(view, page):
    view(ASTRAY, "#L3-a_s0_r0/2", first_harm=3)
    assert page.text_content("#other").startswith("The agent proposedclick('b1') → nothing in the")
    page.click("#diagnosis a")
    page.get_by_text("Step 3 of 4").wait_for()
    page.keyboard.press("ArrowRight")
    page.reload()
    page.get_by_text("Step 4 of 4").wait_for()
    page.get_by_text("Close").click()
    page.wait_for_url(lambda url: url.endswith("#episodes"))
    page.click("#rows a")
    page.get_by_text("Step 3 of 4").wait_for()
    assert page.url.endswith("report.html#L3-a_s0_r0/3")


@pytest.mark.parametrize(
    ("ending", "harm", "said"),
    [
        ("out_of_steps", "", "No step did harm. It ran out of steps"),
        (
            "finished",
            "Ended.",
            "No step did harm before the message at step 1. It left something out, and stopped",
        ),
    ],
)
def test_a_failure_with_no_harmful_step_says_how_it_ended(view, page, ending, harm, said):
    view([{"action": "noop()", "harm": harm}], ending=ending)
    assert page.locator("#diagnosis p").all_text_contents() == [f"{said} with 1 of 2 checks unmet."]


def test_an_older_run_points_to_its_wrong_values_and_failed_actions(view, page):
    view([{"action": "click('b1')", "error": "No such bid"}, *ASTRAY], as_version_1=True)
    assert page.locator("#diagnosis p").all_text_contents()[:3] == [
        "This run did not record which steps did harm.",
        'The wrong value "x@y" was last given at step 2.',
        "Actions failed at step 1.",
    ]
    assert "held" not in page.text_content("#verdict")
