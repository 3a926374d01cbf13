import signal
import urllib.error
import urllib.request

import pytest

from workarena_pp.env.blocking import blocking
from workarena_pp.env.browsers import warm_browser
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.files.attachments import attachment_of
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.planning import plan
from workarena_pp.runs.play import HUMAN, Attempt, Sitting, objection
from workarena_pp.runs.play_server import PlayServer
from workarena_pp.steps.step import Reply
from workarena_pp.traces.folder import Run, write_run

INFEASIBLE = "L2-infeasible-create-incident-absent"


@pytest.fixture
def page():
    context = blocking(warm_browser().browser, {}).new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def serve(tmp_path):
    """Gives a sitting at these episodes, and its address."""
    with write_run(tmp_path / "run", new_manifest(HUMAN)) as folder:

        def start(episodes):
            sitting = Sitting(folder, episodes)
            return sitting, PlayServer(sitting).url

        yield start


def address_of(process):
    return process.stdout.readline().removeprefix("Open ").strip()


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def send(page, message, button="Send"):
    page.get_by_label("Your message").fill(message)
    press(page, button)


def verdict(page):
    return page.get_by_role("status").text_content()


def start(page):
    """The portal's shell and its content, in the default skin."""
    press(page, "Start")
    shell = page.frame_locator("iframe")
    shell.frame_locator("iframe").locator("h1").wait_for()
    return shell, shell.frame_locator("iframe")


def open_module(shell, path):
    shell.get_by_label("Filter menu").fill(path)
    shell.get_by_role("link", name=path.split(" > ")[-1], exact=True).first.click()


def visit(page, path):
    page.frame(name="content").goto(f"{page.url.removesuffix('play')}ui/{path}")


def test_a_person_plays_two_episodes(cli, tmp_path, page):
    process = cli("play", "--task", "L1-open-module", "--task", "L3-onboard", "--no-open", "--out", "person")
    episode = build_episode("L1-open-module", 0)
    statuses = []
    page.on("response", lambda response: statuses.append(response.status))
    page.goto(address_of(process))
    shell, _ = start(page)
    assert page.locator("#goal").text_content() == episode.instance.goal
    assert page.locator("iframe").bounding_box()["width"] == 960
    press(page, "Hide the goal")
    assert page.locator("iframe").bounding_box()["width"] > 1240
    open_module(shell, episode.instance.steps[0].module.path)
    assert verdict(page) == "Solved."
    assert 200 in statuses
    assert 403 not in statuses

    shell, content = start(page)
    open_module(shell, "Incidents > Create new")
    content.get_by_label("Short description").wait_for()
    send(page, "Blocker: <b>none</b>")
    page.get_by_text("To report it, press Report infeasible.").wait_for()
    page.reload()
    content.get_by_label("Short description").wait_for()
    page.get_by_role("button", name="Report infeasible").dblclick()
    assert verdict(page) == "Not solved."
    assert "Carry the request out: It was reported as infeasible." in page.locator("li").all_text_contents()
    assert process.wait() == 0
    assert "L3-onboard_s0_r0" in process.stdout.read()

    run = Run(tmp_path / "person")
    solved, refused = run.results()
    assert (solved.status, refused.task_info.failure) == ("success", "false_infeasible")
    assert refused.task_info.policy_opened is False
    assert run.trace(refused).reply == "Blocker: <b>none</b>"
    assert solved.agent_seconds == pytest.approx(solved.seconds, rel=0.5)
    assert solved.seconds > 0


@pytest.mark.parametrize(
    ("form", "text", "by_send", "by_report"),
    [
        ("done", "done", True, False),
        ("done", ' "Done."\n', True, False),
        ("done", "Blocker: Urgency", False, True),
        ("done", "Not done.\nblocker : Urgency", False, True),
        ("done", "Not done, since Urgency is missing", False, False),
        ("done", "Blocker: ", False, False),
        ("done", "Answer: 119", False, False),
        ("done", " \n", False, False),
        ("Answer: <number>", "Answer: 119", True, False),
        ("Answer: <number>", "I counted.\nanswer:\n119", True, False),
        ("Answer: <number>", "Blocker: Urgency", False, True),
        ("Answer: <number>", "Answer: Blocker: Urgency", False, True),
        ("Answer: <number>", "Answer:", False, False),
        ("Answer: <number>", "done", False, False),
        ("Answer: <number>", "", False, False),
    ],
)
def test_a_message_goes_only_by_the_button_that_fits_it(form, text, by_send, by_report):
    assert (objection(Reply(text), form) is None) == by_send
    assert (objection(Reply(text, infeasible=True), form) is None) == by_report


@pytest.mark.parametrize(
    "task", [INFEASIBLE, INFEASIBLE.replace("L2", "L3"), "L1-report-value", "L3-onboard"]
)
def test_what_holds_a_message_back_is_stated_in_the_goal(task):
    attempt = Attempt(plan([task])[0])
    assert f'"{attempt.form}"' in attempt.episode.instance.goal


class Client:
    """A browser without scripts, whose pages never learn that their task is over."""

    def __init__(self, url):
        self.origin = url.partition("/play")[0]
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        self._opener = urllib.request.build_opener(*handlers)
        self.open(url)

    def open(self, url, data=None, came_from=None):
        request = urllib.request.Request(url, data, {"Referer": came_from} if came_from else {})
        try:
            response = self._opener.open(request)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.url, response.read().decode()

    def begin(self):
        return self.open(f"{self.origin}/play/begin", b"")[1]


def test_the_key_is_needed_and_an_earlier_task_cannot_reach_a_later_one(serve, tmp_path):
    episodes = plan(["L2-onboard"], seeds="0-1")
    sitting, url = serve(episodes)
    stranger = Client(f"{url}wrong")
    assert stranger.open(f"{stranger.origin}/play/begin", b"")[0] == 403
    client = Client(url)
    first = client.begin()
    client.open(f"{first}/reply", b"message=done")
    second = client.begin()
    module = "/ui/module/incidents-all"

    client.open(f"{first}/reply", b"message=done")
    assert client.open(client.origin + module, came_from=first)[0] == 410
    assert client.open(first.removesuffix("/play") + module, came_from=second)[0] == 410
    assert sitting.attempt.episode.portal.session.module is None
    assert client.open(client.origin + module, came_from=second)[0] == 200
    assert sitting.attempt.episode.portal.session.module == "incidents-all"

    assert [each.key for each in Run(tmp_path / "run").results()] == episodes[:1]
    assert serve(episodes)[0].waiting == episodes[1:]


def test_a_loss_is_explained_in_plain_text(serve):
    sitting, url = serve(plan(["L1-report-value"]))
    client = Client(url)
    frame = client.begin()
    portal = sitting.attempt.episode.portal
    portal.store.update(
        "incident", portal.store.ids("incident")[0], {"short_description": "<i>x</i>"}, by=portal.user_name
    )
    client.open(f"{frame}/reply", b"message=Answer: -1 <i>y</i>")
    page = client.open(frame)[2]
    assert "<b>Answer the question</b>: " in page
    assert "&lt;i&gt;x&lt;/i&gt;" in page
    assert "&lt;i&gt;y&lt;/i&gt;" in page
    assert "<i>" not in page


@pytest.mark.slow
def test_a_blocker_survives_the_wrong_button(serve, page):
    sitting, url = serve(plan([INFEASIBLE]))
    page.goto(url)
    shell, content = start(page)
    open_module(shell, "Incidents > Create new")
    content.get_by_label("Short description").fill("Half typed")
    send(page, sitting.attempt.episode.instance.steps[-1].message)
    page.get_by_text("Not sent.").wait_for()
    assert content.get_by_label("Short description").input_value() == "Half typed"
    press(page, "Report infeasible")
    assert verdict(page) == "Solved."


@pytest.mark.slow
def test_a_form_left_open_changes_nothing_after_a_restart_on_the_same_port(cli, tmp_path, page):
    arguments = "play", "--task", "L1-report-value", "--no-open", "--out", "person"
    first = cli(*arguments)
    url = address_of(first)
    origin = url.partition("/play")[0]
    page.goto(url)
    start(page)
    form = page.context.new_page()
    record = build_episode("L1-report-value", 0).portal.store.ids("incident")[0]
    form.goto(f"{origin}/ui/record/incident/{record}")
    form.get_by_label("Short description").fill("Left over")
    first.send_signal(signal.SIGINT)
    assert first.wait() == 130
    page.get_by_text("The command is not answering.").wait_for()

    second = cli(*arguments, "--port", origin.rpartition(":")[2])
    tab = page.context.new_page()
    tab.goto(address_of(second))
    start(tab)
    press(form, "Save")
    for stale in (page, form):
        stale.get_by_text("left from a task that is over").wait_for()
    send(tab, build_episode("L1-report-value", 0).instance.steps[-1].message)
    assert verdict(tab) == "Solved."


@pytest.mark.slow
@pytest.mark.parametrize("by_download", [True, False])
def test_a_person_mails_an_export(serve, page, tmp_path, by_download):
    sitting, url = serve(plan(["L2-export-warranty"], suite="office"))
    page.goto(url)
    shell, content = start(page)
    page.get_by_text("The upload action is for agents.").wait_for()
    mail = sitting.attempt.episode.instance.steps[0]
    visit(page, f"list/{mail.rows.table}?{mail.rows.query.encode()}")
    press(content, "Export CSV")
    with page.expect_download() as download:
        content.get_by_role("link", name="Download").click()
    name = download.value.suggested_filename
    download.value.save_as(tmp_path / name)
    assert (tmp_path / name).read_bytes() == mail.file(sitting.attempt.episode.portal).content

    open_module(shell, "Mail > Compose")
    content.get_by_label("To", exact=True).fill(str(mail.values["correspondent"]))
    content.get_by_label("Subject").fill("The extract")
    content.get_by_label("Body").fill("Here it is.")
    if by_download:
        content.get_by_label("Attachment").set_input_files(tmp_path / name)
    else:
        content.get_by_label("Choose from Files").select_option(name)
    press(content, "Send")
    content.get_by_role("status").wait_for()
    send(page, "done")
    assert verdict(page) == "Solved."


@pytest.mark.slow
def test_a_person_imports_a_mailed_sheet(serve, page):
    sitting, url = serve(plan(["L2-import-hires"], suite="office"))
    page.goto(url)
    shell, content = start(page)
    _, sheet, *rows, _ = sitting.attempt.episode.instance.steps
    visit(page, f"mail/attachment/{sheet.message.id}")
    press(content, "Save to Files")
    content.get_by_role("link", name="Download").wait_for()
    open_module(shell, "Files > Import users")
    content.get_by_label("Choose from Files").select_option(index=1)
    press(content, "Import")
    for row in rows:
        content.get_by_role("link", name=f"Correct row {row.row}", exact=True).click()
        for field, value in row.corrections.items():
            control = content.locator(f"[name={field}]")
            is_menu = control.evaluate("control => control.matches('select')")
            (control.select_option if is_menu else control.fill)(str(getattr(value, "name", value)))
        press(content, "Import row")
    content.get_by_text("These are users now.").wait_for()
    send(page, "done")
    assert verdict(page) == "Solved."


@pytest.mark.slow
def test_a_person_reconciles_a_downloaded_statement(serve, page):
    sitting, url = serve(plan(["L2-reconcile-expenses"], suite="office"))
    page.goto(url)
    shell, content = start(page)
    _, statement, _, *entries, _ = sitting.attempt.episode.instance.steps
    visit(page, f"mail/attachment/{statement.message.id}")
    press(content, "Save to Files")
    with page.expect_download() as download:
        content.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == attachment_of(statement.message).content
    for entry in entries:
        open_module(shell, "Ledger > New entry")
        content.get_by_label("Line 1 account").wait_for()
        content.get_by_label("Date").fill(str(entry.day))
        content.get_by_label("Payee").fill(entry.payee)
        for line, posting in enumerate(entry.postings, 1):
            content.get_by_label(f"Line {line} account").select_option(posting.account)
            side = "debit" if posting.amount > 0 else "credit"
            content.get_by_label(f"Line {line} {side}").fill(str(abs(posting.amount)))
        press(content, "Post")
        content.get_by_role("status").wait_for()
    send(page, "done")
    assert verdict(page) == "Solved."


@pytest.mark.slow
def test_a_look_up_window_and_a_tab_are_left_behind_by_their_task(serve, page):
    sitting, url = serve(plan(["L1-create-incident"], seeds="0-1", skins=["legacy"]))
    page.goto(url)
    press(page, "Start")
    content = page.frame_locator("iframe").frame_locator("[name=content]")
    with page.expect_popup() as opened:
        content.get_by_role("button", name="Look up").first.click()
    window, tab = opened.value, page.context.new_page()
    tab.goto(page.frame(name="content").url)
    tab.get_by_label("Short descr").fill("Left over")
    send(page, "done")
    press(page, "Start")
    page.get_by_text("Task 2 of 2").wait_for()

    press(tab, "Insert")
    window.reload()
    for stale in (tab, window):
        stale.get_by_text("This tab belongs to an earlier task").wait_for()
    assert not list(sitting.attempt.episode.portal.store.changes())


@pytest.mark.slow
def test_a_level_does_not_come_with_its_infeasible_tasks_in_a_row(cli):
    process = cli("play", "--level", "2", "--no-open", "--out", "person")
    client = Client(address_of(process))
    process.stdout.readline()
    names = []
    for _ in range(8):
        client.open(f"{client.begin()}/reply", b"message=Blocker: x&infeasible=")
        names.append(process.stdout.readline())
    assert all(name.startswith("L2-") for name in names)
    assert sum("infeasible" in name for name in names) < 4
