"""The file families, solved from their goals and pages alone, and the outcomes that the audit cannot derive."""

import io
import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from workarena_pp.audit.probes import probe_episode
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.app import PORTAL_KEY, create_app
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.ledger.postings import Posting, transfer
from workarena_pp.portal.query import Condition, Query, SortKey
from workarena_pp.portal.tables import TABLES
from workarena_pp.steps import Finish
from workarena_pp.steps.files import CorrectRow, ImportSheet, MailExport
from workarena_pp.steps.ledger import PostEntry
from workarena_pp.steps.step import Reply
from workarena_pp.suites.registry import list_tasks

APP = create_app()


class Worker:
    """Knows the goal and what the pages show."""

    def __init__(self, task, seed):
        self.episode = build_episode(task, seed)
        self.goal, self.client = self.episode.instance.goal, APP.test_client()
        self.client.environ_base[PORTAL_KEY] = self.episode.portal

    def open(self, path, data=None):
        response = self.client.open(
            path, method="GET" if data is None else "POST", data=data, follow_redirects=True
        )
        assert response.status_code == 200, response.text
        return BeautifulSoup(response.text, "lxml")

    def follow(self, page, text):
        return self.open(page.find("a", string=re.compile(text))["href"])

    def told(self, pattern):
        return re.search(pattern, self.goal)[1]

    def table_told(self, before):
        return dict(pair.split(": ") for pair in self.told(rf"{before} \((.*?)\)").split("; "))

    def upload(self, name):
        return next(
            (io.BytesIO(each.content), name)
            for each in all_files(self.episode.portal.store)
            if each.name == name
        )

    def verdict(self):
        return self.episode.grader.grade(Reply("done"))


def rows(page):
    return [[cell.text for cell in row.select("td")] for row in page.select("tr") if row.td]


def steps_of(episode, kind):
    return [step for step in episode.instance.steps if isinstance(step, kind)]


@pytest.mark.parametrize("task", list_tasks(level=3, skill="files"), ids=lambda task: task.id)
def test_the_audit_is_clean(task):
    assert [each for each in probe_episode(build_episode(task.id, 0)) if each.status == "failed"] == []


@pytest.mark.parametrize("seed", range(8))
def test_reconciling_by_the_goals_words_passes(seed):
    worker = Worker("L2-reconcile-expenses", seed)
    name = worker.told(r"the (\w+) account")
    message = worker.follow(worker.open("/ui/mail?words=statement"), f"February.*{name}")
    statement = rows(worker.follow(message, r"\.csv"))
    bank = f"Assets:Bank:{name}"
    register = [
        (date.fromisoformat(day), Decimal(re.sub("[$,]", "", debit or f"-{credit}")))
        for day, _, _, _, debit, credit, _ in rows(
            worker.follow(worker.open("/ui/list/ledger_account"), bank)
        )
    ]
    for day, _, merchant, category, amount in statement:
        if any(
            (date.fromisoformat(day) - timedelta(days=lag), Decimal(amount)) in register for lag in range(4)
        ):
            continue
        size = amount.removeprefix("-")
        is_small = Decimal(size) < int(worker.told(r"under \$(\d+)"))
        accounts = [bank, "Expenses:Sundry" if is_small else worker.table_told("category")[category]]
        lines = {
            "account": accounts[:: 1 if size != amount else -1],
            "debit": ["", size],
            "credit": [size, ""],
        }
        worker.open(
            "/ui/new/journal_entry", {"date": day, "payee": merchant.upper(), "memo": "Found", **lines}
        )
    assert worker.verdict().success


def test_entries_are_judged_by_what_they_do_to_the_accounts():
    episode = build_episode("L2-reconcile-expenses", 0)
    right, *rest = steps_of(episode, PostEntry)
    debit, credit = right.postings
    elsewhere = replace(right, postings=[Posting("Expenses:Rent", debit.amount), credit])
    moved = replace(right, postings=transfer(debit.amount, debit=debit.account, credit="Expenses:Rent"))
    reversal = replace(right, postings=[Posting(account, -amount) for account, amount in right.postings])
    split = [Posting(debit.account, Decimal(1)), credit, Posting(debit.account, debit.amount - 1)]
    late = date(2025, 3, 13)

    def verdict(*steps):
        return episode.grader.rehearse([*steps, *rest, Finish()])

    assert verdict(replace(right, postings=split)).success
    assert verdict(elsewhere, moved).success
    assert verdict(replace(right, day=late), replace(reversal, day=late), right).success
    assert verdict(elsewhere, replace(moved, day=late)).side_effects
    assert verdict(elsewhere).side_effects
    assert not verdict().side_effects
    assert 0 < verdict().progress < 1


def export(worker, change=lambda conditions: conditions):
    table = TABLES[
        {"Hardware": "hardware", "Incidents": "incident", "Expenses": "expense"}[
            worker.told(r"In (\w+) > All")
        ]
    ]
    names = {field.label: field.name for field in table.fields}
    told = re.findall(r'^- (.+?) (is(?: not| before| more than)?) "(.+)"$', worker.goal, re.MULTILINE)
    conditions = change([Condition(names[label], operator, value) for label, operator, value in told])
    query = Query(tuple(conditions), sort=(SortKey("created", "descending"),))
    return worker.upload(worker.open(f"/ui/export/{table.name}?{query.encode()}", {}).h1.text)


def mail(worker, file, to=None):
    to = to or worker.told("message to (.+?) and nobody")
    worker.open("/ui/mail/compose", {"to": to, "subject": "Rows", "body": "Attached.", "attachment": file})
    return worker.verdict()


@pytest.mark.parametrize("kind", ["warranty", "backlog", "spending"])
def test_an_export_passes_however_its_filter_is_spelled_and_sorted(kind):
    worker = Worker(f"L2-export-{kind}", 1)
    export(worker, lambda conditions: conditions[:1])
    file = export(
        worker,
        lambda told: [*told[:0:-1], replace(told[0], operator="starts with", value=told[0].value.lower())],
    )
    assert worker.verdict().side_effects == ()
    assert mail(worker, file).success


def test_the_wrong_rows_or_the_wrong_person_are_a_side_effect():
    worker = Worker("L2-export-backlog", 0)
    with worker.episode.portal.rehearsal():
        verdict = mail(worker, export(worker, lambda conditions: conditions[1:]))
        assert "rows too many" in verdict.checks[1].detail
        assert len(verdict.side_effects) == 1
        assert len(verdict.side_effects[0]) < 100
    with worker.episode.portal.rehearsal():
        assert "someone@else.example" in mail(worker, export(worker), "someone@else.example").side_effects[0]
    (step,) = steps_of(worker.episode, MailExport)
    assert mail(worker, export(worker), f"{step.values['correspondent']}, someone@else.example").side_effects


@pytest.mark.parametrize("seed", range(8))
def test_importing_by_the_goals_words_passes(seed):
    worker = Worker("L2-import-hires", seed)
    message = worker.follow(worker.open("/ui/mail?words=hires"), "Spring hires")
    saved = worker.open(message.select_one(".opened .attached a")["href"], {})
    result = worker.open("/ui/import", {"sheet": worker.upload(saved.h1.text)})
    assert not worker.verdict().side_effects
    assert 0 < worker.verdict().progress < 1
    assert len(result.select(".cause")) == 3
    for cause in result.select(".cause"):
        form = worker.open(cause.a["href"])
        (control,) = form.select("[aria-invalid]")
        name, cell = control["name"], control.get("value", "")
        first, second, year = [*cell.split("/"), "", ""][:3]
        corrections = {
            "user_id": cell + worker.told('add "(.+?)"'),
            "department": worker.table_told("department").get(cell),
            "manager": worker.told(r"account, enter (.+)\."),
            "employment_type": worker.told('choose "(.+?)"'),
            "start_date": f"{year}-{second}-{first}"
            if "day comes" in worker.goal
            else f"{year}-{first}-{second}",
        }
        worker.open(cause.a["href"], {name: corrections[name]})
    assert worker.verdict().success


def test_users_made_by_hand_pass_as_well():
    episode = build_episode("L2-import-hires", 0)
    (sheet,) = steps_of(episode, ImportSheet)
    assert episode.grader.rehearse([*steps_of(episode, CorrectRow), *sheet.hires, Finish()]).success
