import urllib.error
import urllib.request

import pytest

from workarena_pp.env.blocking import blocking
from workarena_pp.env.browsers import warm_browser
from workarena_pp.registry import build_episode
from workarena_pp.runs.folder import Run, write_run
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.planning import plan
from workarena_pp.runs.play import HUMAN, PlayServer, Sitting


def test_a_person_plays_two_episodes(cli, tmp_path):
    process = cli("play", "--task", "L1-open-module", "--task", "L3-onboard", "--no-open", "--out", "person")
    url = process.stdout.readline().removeprefix("Open ").strip()
    episode = build_episode("L1-open-module", 0)
    page = blocking(warm_browser().browser, {}).new_page()
    try:
        page.set_default_timeout(300_000)
        page.goto(url)
        page.get_by_role("button", name="Start").click()
        assert page.locator("#goal").text_content() == episode.goal

        application, *_, module = episode.steps[0].module.path.split(" > ")
        portal = page.frame_locator("iframe")
        portal.get_by_role("button", name=application, exact=True).click()
        portal.get_by_role("link", name=module, exact=True).click()
        assert page.get_by_role("status").text_content() == "Solved."

        page.get_by_role("button", name="Start").click()
        page.wait_for_selector("#goal")
        page.reload()
        page.get_by_label("Your message").fill("Blocker: <b>none</b>")
        page.get_by_role("button", name="Report infeasible").click()
        assert page.get_by_role("status").text_content() == "Not solved."
    finally:
        page.close()
    assert process.wait() == 0

    run = Run(tmp_path / "person")
    solved, refused = run.results()
    assert (solved.status, refused.status, refused.task_info.failure) == (
        "success",
        "failure",
        "false_infeasible",
    )
    assert refused.task_info.policy_opened is False
    assert run.trace(refused).reply == "Blocker: <b>none</b>"


def test_the_key_is_needed_and_a_stale_reply_is_ignored(tmp_path):
    with write_run(tmp_path, new_manifest(HUMAN)) as folder:
        episodes = plan(["L1-report-value"], seeds="0-1")
        server = PlayServer(Sitting(folder, episodes))
        address = server.url.partition("?")[0]
        browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        with pytest.raises(urllib.error.HTTPError, match="403"):
            browser.open(f"{address}?key=wrong")
        browser.open(server.url).close()
        for _ in range(2):
            browser.open(f"{address}/begin", b"").close()
            browser.open(f"{address}/reply/1", b"message=done").close()
        assert [each.key for each in folder.results()] == episodes[:1]
        assert Sitting(folder, episodes).waiting == episodes[1:]
