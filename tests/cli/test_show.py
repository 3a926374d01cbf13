import re
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from workarena_pp import list_tasks
from workarena_pp.cli import build
from workarena_pp.env.blocking import blocking
from workarena_pp.env.browsers import warm_browser
from workarena_pp.episodes.episode import build_episode
from workarena_pp.steps.step import Reply
from workarena_pp.suites.registry import build_instance

ONE_OF_EACH_FAMILY = {
    (task.level, task.family): task.id for task in list_tasks() if not task.tickets
}.values()


def show(*arguments):
    return CliRunner().invoke(build(), ["show", *arguments], catch_exceptions=False).output


def answer(task):
    return show(task, "--answer").partition("\nExpected outcome\n")[2]


@pytest.mark.slow
@pytest.mark.parametrize("task", ONE_OF_EACH_FAMILY)
def test_the_answer_is_only_added_when_asked_for(task):
    instance, plain = build_episode(task, 2).instance, show(task, "--seed", "2")
    assert instance.goal in plain
    if instance.shift:
        assert all(f"\nTicket {number}" in plain for number in instance.shift.tickets)
    else:
        assert ("\nTicket TKT" in plain and "Superseded" in plain) == (instance.task.level == 3)
    assert "Expected outcome" not in plain
    before, heading, _ = show(task, "--seed", "2", "--answer").partition(
        "\nExpected outcome\n================\n* "
    )
    assert heading
    assert before.partition("\nTo come on TKT")[0] == plain


@pytest.mark.slow
def test_what_is_to_come_in_a_week_is_shown_only_with_the_answer():
    plain, whole = show("L3-desk-week"), show("L3-desk-week", "--answer")
    arrivals = build_instance("L3-desk-week", 0).shift.arrivals
    for text, batches in ((plain, arrivals[:1]), (whole, arrivals)):
        numbers = {case.ticket.name for each in batches for job in each.jobs for case in job.cases}
        assert set(re.findall(r"^Ticket (TKT\d+)", text, re.MULTILINE)) == numbers
    coming = [job.sources.coming for each in arrivals for job in each.jobs if job.sources.coming]
    assert coming
    assert all(f"To come on {each.ticket.name}" in whole and each.entry.text in whole for each in coming)
    assert "To come" not in plain
    assert "\nHB-1" in plain


def test_the_printed_ticket_and_policies_lead_to_the_printed_answer():
    places = set()
    for seed in range(4):
        text, _, expected = show("L3-onboard", "--seed", str(seed), "--answer").partition("Expected outcome")
        region = re.search(r"^Region: (.+)", text, re.MULTILINE)[1]
        pattern = r'Applies to: ([^·]+) · Version \d · (\w+)[^=]*?\*\*Access profile\*\* to "(\w+)"'
        editions = {(where, state): profile for where, state, profile in re.findall(pattern, text)}
        assert len(editions) == 3
        assert f'- Access profile: "{editions[region, "Current"]}"' in expected
        places.add(list(editions).index((region, "Current")))
    assert len(places) > 1


def test_every_printed_answer_wins():
    task = "L2-investment-choice-identical-some-fit-both-large"
    messages = re.findall(r'"(Answer: [^"]+)"', answer(task))
    assert len(set(messages)) > 1
    for message in messages[:3] + messages[-3:]:
        assert build_episode(task, 0).judge(Reply(message))[0] == 1


@pytest.mark.parametrize(
    ("task", "pattern"),
    [
        ("L2-duplicate-problems-both-critical-large", r"Either:\n  \* On problem .*\n  Or:\n  \* On problem"),
        ("L2-infeasible-sort-user-list-marked", 'infeasible with "Blocker: Language"'),
        ("L2-compose-mail", 'Body: "Please hand in your receipts by Friday."'),
        ("L2-reconcile-expenses", r"debit Expenses:\S+ \$566.28 and credit Assets:Bank:Fieldwork"),
        ("L2-export-spending", r'Amount is more than "5000"\n  Mail the export to'),
    ],
)
def test_the_answer_has_the_values(task, pattern):
    assert re.search(pattern, answer(task), re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["L3-onbord"], "The nearest are workarena_pp.L3-onboard"),
        (["L3-onboard", "--skin", "legacy"], "add --open"),
        (["L2-compose-mail", "--open", "--skin", "shuffled-x"], "where N is a whole number"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        show(*arguments)


@pytest.mark.slow
def test_the_portal_opens_on_the_ticket_and_nothing_is_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    # A test run in a shell's background hands down an ignored SIGINT.
    main = "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    main += "runpy.run_module('workarena_pp', run_name='__main__')"
    command = [sys.executable, "-c", main, "show", "L3-onboard", "--open", "--skin", "modern"]
    context = blocking(warm_browser().browser, {}).new_context()
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            page = context.new_page()
            page.goto(next(line for line in process.stdout if line.startswith("Open http")).split()[1])
            subject = page.frame_locator("iframe").get_by_label("Subject").input_value()
            assert f"Subject: {subject}\n" in show("L3-onboard")
        finally:
            context.close()
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not list(tmp_path.iterdir())
