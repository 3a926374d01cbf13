"""Files, attachments, the importer and the ledger, through their pages."""

import io
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core.data import Transaction

from workarena_pp.common.spreadsheets import read_rows
from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal.files.attachments import attachment_of
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.ledger import journal
from workarena_pp.portal.query import where
from workarena_pp.portal.tables.files import MAX_FILE_BYTES

HEADER = "User ID,First name,Last name,Manager,Start date\n"
ENTRY = {
    "date": "2025-02-10",
    "payee": 'The "Back\\slash" Café',
    "account": ["Expenses:Sundry", "Expenses:Rent", "", "Assets:Bank:Main"],
    "debit": ["0.10", "$1,000.20", "", ""],
    "credit": ["", "", "", "1000.30"],
}


@pytest.fixture
def portal():
    return build_episode("L2-reconcile-expenses", 0).portal


def upload(text, name="hires.csv"):
    return io.BytesIO(text.encode()), name


def alert(page):
    return page.select_one("[role=alert]").text


def created(visitor):
    return [change.record for change in visitor.portal.store.changes()]


def test_core_episodes_have_none_of_it(visitor):
    visitor.client.environ_base["workarena_pp.portal"] = build_episode("L1-open-module", 0).portal
    assert "Export" not in visitor.open("/ui/list/incident").text
    for path, data in (("list/file", None), ("import", None), ("export/incident", {}), ("ledger/export", {})):
        visitor.open(f"/ui/{path}", data)
        assert visitor.status == 404


def test_an_export_holds_every_page_of_the_filtered_list_and_changes_nothing(visitor):
    store, query = visitor.portal.store, where(state="Paid")
    form = visitor.open(f"/ui/list/expense?{query.encode()}").select_one("form[action*=export]")
    page = visitor.open(form["action"], {})
    (file,) = all_files(store)
    header, *rows = (row.cells for row in read_rows(file.content))
    assert "Saved to Files as expense-lines.csv" in page.text
    assert header[:3] == ("Number", "Short description", "Amount")
    assert [(row[0], float(row[2])) for row in rows] == store.cells("expense", ("number", "amount"), query)
    assert f"Rows 1 to 50 of {len(rows)}" in page.text
    assert store.changes() == []


def test_saving_never_overwrites_and_keeps_one_copy_of_the_same_file(visitor):
    for state in ("Paid", "Pending", "Paid"):
        visitor.open(f"/ui/export/expense?{where(state=state).encode()}", {})
    names = [link.text for link in visitor.open("/ui/list/file").select("td a")]
    assert sorted(names) == ["expense-lines-2.csv", "expense-lines.csv"]


def test_a_rehearsal_takes_a_saved_file_back(visitor):
    with visitor.portal.rehearsal():
        visitor.open("/ui/export/vendor", {})
    assert all_files(visitor.portal.store) == []


def test_an_attachment_is_previewed_and_saved_as_it_is(visitor):
    store = visitor.portal.store
    message = store.select("email", where(correspondent="statements@harborline-bank.example"))[0]
    path = visitor.open(f"/ui/record/email/{message.id}").select_one(".opened .attached a")["href"]
    assert len(visitor.open(path).select("table tr")) == 13
    visitor.open(path, {})
    assert all_files(store) == [attachment_of(message)]
    assert store.changes() == []


def test_a_refused_message_keeps_its_attachment(visitor):
    page = visitor.open("/ui/mail/compose", {"to": "Nobody", "subject": "Hi", "attachment": upload("a,b")})
    assert "Not sent" in alert(page)
    kept = page.select_one("[name=kept][checked]")["value"]
    visitor.open("/ui/mail/compose", {"to": "Chiara Voss", "subject": "Hi", "kept": kept})
    (message,) = created(visitor)
    assert attachment_of(message).content == b"a,b"


@pytest.mark.parametrize(("path", "field"), [("/ui/import", "sheet"), ("/ui/mail/compose", "attachment")])
def test_a_file_over_the_stated_size_is_refused_on_its_form(visitor, path, field):
    assert "up to 1 MB" in visitor.open(path).text
    large = upload((HEADER + "a,A,B\n").ljust(MAX_FILE_BYTES + 1, "\n"))
    page = visitor.open(path, {"to": "Chiara Voss", "subject": "Hi", field: large})
    assert "larger than 1 MB" in alert(page)
    assert created(visitor) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("First name,Last name\nA,B", "these columns too: User ID"),
        ("User ID,First name,Last name,user_id\na,A,B,b", "two columns for User ID"),
        (HEADER + "a,A,B\n" * 1001, "at most 1,000"),
    ],
    ids=range(5),
)
def test_a_sheet_that_will_not_do_imports_nothing(visitor, text, cause):
    assert cause in alert(visitor.open("/ui/import", {"sheet": upload(text)}))
    assert created(visitor) == []


def test_a_title_loose_headings_and_a_manager_further_down_are_understood(visitor):
    text = "Hires, spring\n\nuser_id;FIRST NAME;Last-name;Manager;Shoe size\nab;Al;Bo;Cy Do;9\ncd;Cy;Do\n"
    page = visitor.open("/ui/import", {"sheet": upload(text)})
    assert "Imported 2 of 2 rows" in page.text
    assert "Shoe size" in page.select_one(".warning").text
    assert {user.name: user["manager"] for user in created(visitor)} == {"Al Bo": "Cy Do", "Cy Do": None}


def test_a_rejected_row_shows_every_cause_and_is_imported_once_corrected(visitor):
    text = HEADER + "ab,Al,Bo,,2025-04-01\nab,<b>Cy</b>,Do,Nobody,04/07/2025\nef,Ed,Fo,,,stray\n"
    page = visitor.open("/ui/import", {"sheet": upload(text)})
    several, too_wide = page.select(".cause")
    assert all(cause in several.text for cause in ("already has", "no user is named", "could be April 7"))
    assert '"stray" stands beyond' in too_wide.text
    assert not page.select("td b")
    path = several.a["href"]
    assert "could be April 7" in alert(visitor.submit(path, user_id="cd", manager="Al Bo"))
    assert len(created(visitor)) == 1
    assert "Imported 2 of 3" in visitor.submit(path, start_date="2025-07-04").text
    visitor.open(path, {"user_id": "again"})
    assert [(user["user_id"], user["start_date"]) for user in created(visitor)][1:] == [("cd", "2025-07-04")]


def test_the_chosen_date_order_still_holds_when_a_row_is_corrected(visitor):
    page = visitor.open("/ui/import", {"sheet": upload(HEADER + "ab,Al,,,04/07/2025"), "order": "Day first"})
    visitor.submit(page.select_one(".cause a")["href"], last_name="Bo")
    assert created(visitor)[0]["start_date"] == "2025-07-04"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"credit": ["", "", "", "1000.29"]}, "debits are $1,000.30, credits $1,000.29"),
        ({"credit": ["5", "", "", "1000.30"]}, "Line 1 needs either"),
        ({"debit": ["-0.10", "1000.40", "", ""]}, "Line 1 debit must be between"),
        ({"debit": ["0.10", "1000.20", "3", ""]}, "Line 3 needs an account"),
        ({"account": ["Assets:Mattress", "Expenses:Rent", "", "Assets:Bank:Main"]}, "No account is named"),
        ({"account": [], "debit": [], "credit": []}, "at least two lines"),
        ({"date": "9999-12-31"}, "Date must be in the years"),
        ({"date": "", "payee": ""}, "Date is mandatory. Payee is mandatory."),
    ],
)
def test_only_a_complete_and_balanced_entry_is_posted(visitor, typed, complaint):
    assert complaint in alert(visitor.open("/ui/new/journal_entry", ENTRY | typed))
    assert created(visitor) == []


def test_adding_a_line_keeps_what_was_typed_and_posts_nothing(visitor):
    page = visitor.open("/ui/new/journal_entry", ENTRY | {"more": ""})
    assert [each["value"] for each in page.select("[name=debit]")] == [*ENTRY["debit"], ""]
    assert created(visitor) == []


def test_a_void_entry_is_no_change_and_a_posted_one_cannot_be_edited(visitor):
    before = journal.balances(visitor.portal.store)
    visitor.open("/ui/new/journal_entry", ENTRY)
    path = f"/ui/record/journal_entry/{created(visitor)[0].id}"
    visitor.open(path, {"postings": "Expenses:Rent 1.00"})
    assert visitor.status == 400
    assert "is void" in visitor.open(path, {"state": "Void"}).text
    assert (created(visitor), journal.balances(visitor.portal.store)) == ([], before)


def test_beancount_accepts_the_export_and_agrees_on_every_balance(visitor):
    store = visitor.portal.store
    visitor.open("/ui/new/journal_entry", ENTRY)
    visitor.open(f"/ui/record/journal_entry/{store.ids('journal_entry')[0]}", {"state": "Void"})
    assert "operating_currency" in visitor.open("/ui/ledger/export", {}).pre.text
    text = all_files(store)[0].content.decode()
    directives, errors, _ = loader.load_string(text)
    assert errors == []
    entries = [each for each in directives if isinstance(each, Transaction)]
    assert len(entries) == store.count("journal_entry") - 1
    assert ENTRY["payee"] in [each.payee for each in entries]
    totals = dict.fromkeys(journal.account_names(store), Decimal(0))
    for posting in (posting for entry in entries for posting in entry.postings):
        totals[posting.account] += posting.units.number
    assert totals == journal.balances(store)
    # The balance assertions bite: a cent moved between two accounts leaves each entry balanced.
    assert loader.load_string(text.replace(" 0.10 USD", " 0.11 USD").replace(" 1000.20 USD", " 1000.19 USD"))[
        1
    ]
