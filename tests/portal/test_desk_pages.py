"""The pages that only the desk suite's portal has."""

import pytest
from bs4 import BeautifulSoup

from workarena_pp.common.dice import Dice
from workarena_pp.portal.activity import ENTRIES_PER_PAGE, stream
from workarena_pp.portal.addresses import list_path, record_path
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.entries import subject_of
from workarena_pp.portal.library import Article, Library
from workarena_pp.portal.query import where
from workarena_pp.portal.skins import SKINS
from workarena_pp.tasks.world import World

MARKUP = "<img src=x onerror=alert(1)>"


class Desk(World):
    """A desk with one ticket in the queue, and a client for its pages."""

    def __init__(self):
        super().__init__(0, Dice("desk pages"), DESK_SITE)
        self.person = self.add("user", active=True, department="Finance")
        self.laptop = self.add("hardware", assigned_to=self.person)
        self.incident = self.add("incident", state="New", resolution_code=None)
        self.add("role_grant", user=self.agent, role=self.pick("role", 1, sensitive=False)[0], state="Active")
        self.ticket = self.add(
            "desk_ticket",
            state="New",
            resolution=None,
            subject="Laptop gone",
            requested_by=self.person,
            assigned_to=self.agent,
            description=f"I lost {self.laptop} ({self.incident}). See HB-120, not HB-999 or INC0000001. {MARKUP}",
        )
        self.notice = self.add("notice", title="New limit", article="HB-120", text="Replaces HB-121.")
        texts = {"HB-120": "See HB-121 and [the rules, HB-121](HB-121). `HB-121` <b>", "HB-121": "Rules"}
        articles = [
            Article(number, f"Lost laptops {number[-1]}", "Desk handbook", "", text, "2025-01-01", region="")
            for number, text in texts.items()
        ]
        self.portal.library = Library(lambda: articles)

    def open(self, page, data=None):
        client = app_for(self.portal).test_client()
        client.environ_base[PORTAL_KEY] = self.portal
        address = page if page.startswith("/") else f"/ui/{page}"
        response = client.open(
            address, method="GET" if data is None else "POST", data=data, follow_redirects=True
        )
        self.status, self.path = response.status_code, response.request.path.removeprefix("/ui/")
        return BeautifulSoup(response.text, "lxml")

    def attach(self, record, name, content):
        self.store.insert(
            "attachment", {"subject": subject_of(record), "name": name, "content": content}, by=""
        )

    def now(self, record):
        return self.store.get(*record.table_and_id)


@pytest.fixture
def desk():
    desk = Desk()
    yield desk
    assert desk.portal.fault is None


def links(node):
    return {
        each.get("aria-label") or each.text: each["href"].removeprefix("/ui/") for each in node.select("a")
    }


def tools(page):
    return [each.text for each in page.select(".toolbar > :is(button, .button)")]


def activity_of(record):
    return f"activity/{subject_of(record)}"


@pytest.mark.parametrize("skin", SKINS)
def test_the_header_searches_and_offers_roles_in_place_of_impersonation(desk, skin):
    desk.portal.skin = SKINS[skin]
    header = desk.open("/frame/banner" if skin == "legacy" else "/")
    assert header.select_one("form.everything")["action"] == "/ui/search"
    assert "mpersonat" not in header.text
    role = desk.store.select("role_grant", where(user=desk.agent))[0]["role"]
    assert role in desk.open(links(header)["My roles"]).select_one("table").text
    home = desk.open("home")
    assert f"Your roles: {role}" in home.text
    assert list(links(home.select_one("[aria-label=Queue]")))[:2] == [desk.ticket.name, desk.person.name]


def test_references_and_numbers_link_to_what_exists_and_text_stays_text(desk):
    form = desk.open(record_path(desk.ticket)).select_one("#record")
    named = (desk.person, desk.agent, desk.laptop, desk.incident)
    assert links(form) == {each.name: record_path(each) for each in named} | {"HB-120": "knowledge/HB-120"}
    assert form.select_one(".wide .prose-value").text == desk.ticket["description"]
    assert not form.img
    listed = links(desk.open("list/notice").table)
    assert listed["HB-120"] == "knowledge/HB-120"


def test_a_reference_leads_to_the_right_namesake_and_a_deleted_one_nowhere(desk):
    desk.add("user", first_name=desk.person["first_name"], last_name=desk.person["last_name"], user_id="twin")
    assert links(desk.open(record_path(desk.ticket)))[desk.person.name] == record_path(desk.person)
    desk.store.delete(*desk.person.table_and_id)
    page = desk.open(record_path(desk.ticket))
    assert page.select_one("#field-requested-by")["value"] == "(deleted record)"


def test_an_article_links_numbers_once_and_has_its_notices(desk):
    page = desk.open("knowledge/HB-120")
    assert [each.text for each in page.article.select("a")] == ["HB-121", "the rules, HB-121"]
    assert not page.article.b
    assert desk.notice.name in desk.open(links(page)["Notices"]).table.text


def test_related_lists_show_what_refers_to_a_record(desk):
    related = links(desk.open(record_path(desk.person)).select_one(".related"))
    assert related["Hardware (Assigned to)"] == list_path("hardware", where(assigned_to=desk.person))
    approval = desk.add("approval", approval_for=desk.ticket.name)
    approvals = links(desk.open(record_path(desk.ticket)))["Approvals"]
    assert links(desk.open(approvals).table)[approval.name] == record_path(approval)


def test_a_record_tells_nothing_of_its_stream_which_is_paged_newest_first(desk):
    before = desk.open(record_path(desk.ticket))
    for number in range(ENTRIES_PER_PAGE + 1):
        page = desk.open(activity_of(desk.ticket), {"kind": "Comment", "text": f"{number} {MARKUP} HB-120"})
    assert desk.open(record_path(desk.ticket)) == before
    entries = page.select(".stream article")
    assert [each.select_one(".entry-text").text.split()[0] for each in entries[:2]] == ["10", "9"]
    assert entries[0].p.text == f"{desk.agent} IT · Comment · 2025-03-13 09:00"
    assert (links(entries[0]), page.img) == ({"HB-120": "knowledge/HB-120"}, None)
    last = desk.open(activity_of(desk.ticket) + links(page)["Next"])
    assert [each.text for each in last.select(".entry-text")] == [f"0 {MARKUP} HB-120"]


@pytest.mark.parametrize(
    ("kind", "text", "status"),
    [("Comment", " ", 422), ("Comment", "x" * 8001, 422), ("Field change", "x", 403)],
)
def test_a_bad_entry_is_refused(desk, kind, text, status):
    page = desk.open(activity_of(desk.ticket), {"kind": kind, "text": text})
    assert (desk.status, stream(desk.portal, desk.ticket)) == (status, [])
    assert page.select_one("[role=alert]")


def test_every_kind_of_record_leads_to_its_stream(desk):
    for table in DESK_SITE.tables:
        for record in desk.store.select(table, limit=1):
            assert (
                desk.open(links(desk.open(record_path(record)))["Activity"]).h1.text
                == f"Activity of {record}"
            )


def test_attachments_open_as_a_table_or_as_lines(desk):
    desk.attach(desk.ticket, "a&b #1.csv", "Item,Cost\n" + f'"{MARKUP}, too",5\n' * 51)
    desk.attach(desk.ticket, "note.txt", MARKUP)
    files = links(desk.open(record_path(desk.ticket)).select_one(".attachments"))
    sheet = desk.open(files["a&b #1.csv"])
    assert [each.text for each in sheet.select("td")[:2]] == [f"{MARKUP}, too", "5"]
    assert len(desk.open(desk.path + links(sheet)["Next"]).select("tr")) == 2
    assert desk.open(files["note.txt"]).pre.text.strip() == MARKUP
    desk.open(f"attachment/{subject_of(desk.person)}?name=note.txt")
    assert desk.status == 404


@pytest.mark.parametrize(("button", "state"), [("Approve", "Approved"), ("Reject", "Rejected")])
def test_an_approver_decides_with_a_button(desk, button, state):
    approval = desk.add(
        "approval", approval_for=desk.ticket, approver=desk.agent, state="Requested", decided=None
    )
    pressed = desk.open(record_path(approval)).find("button", string=button)
    page = desk.open(record_path(approval), {"state": "Requested", pressed["name"]: pressed["value"]})
    assert (desk.now(approval)["state"], desk.now(approval)["decided"]) == (state, "2025-03-13")
    assert button not in tools(page)


def test_a_refusal_shows_on_the_form_with_what_was_typed(desk):
    approval = desk.add("approval", approval_for=desk.ticket, approver=desk.person, state="Requested")
    assert tools(desk.open(record_path(approval))) == ["Delete", "Save"]
    page = desk.open(record_path(approval), {"decision": "Approved", "comments": MARKUP})
    assert "Only its approver" in page.select_one("[role=alert]").text
    assert (page.textarea.text, desk.now(approval)["state"]) == (MARKUP, "Requested")


def test_a_state_rule_opens_the_tab_of_the_missing_field(desk):
    page = desk.open(record_path(desk.incident), {"state": "Resolved"})
    assert "Resolution code is mandatory" in page.select_one(".complaint").text
    assert page.select_one("[role=tab][aria-selected=true]").text == "Resolution"


def test_a_table_is_read_only_without_its_role(desk):
    form, listed = desk.open(record_path(desk.notice)), desk.open("list/notice")
    assert (tools(form), form.select("#record [name]")) == ([], [])
    assert (tools(listed), listed.select(".tick")) == (["Filter and sort", "Columns"], [])
    assert all("Policy editor" in each.select_one(".read-only").text for each in (form, listed))
    for page, data in (
        ("new/notice", None),
        ("delete/notice", {"id": desk.notice.id}),
        ("edit/notice", None),
    ):
        assert "Policy editor" in desk.open(page, data).text
        assert desk.status == 403
    desk.add("role_grant", user=desk.agent, role="Policy editor", state="Active")
    assert tools(desk.open(record_path(desk.notice))) == ["Delete", "Save"]


def test_a_search_goes_straight_to_the_only_thing_of_that_name(desk):
    for text, page in (
        (f" {desk.laptop.name.lower()}", record_path(desk.laptop)),
        ("hb-120", "knowledge/HB-120"),
    ):
        desk.open(f"search?q={text}")
        assert desk.path == page
    twin = desk.add(
        "user", first_name=desk.person["first_name"], last_name=desk.person["last_name"], user_id="t"
    )
    users = desk.open(f"search?q={twin}").select_one("section[aria-label='Exact matches']")
    assert {f"/ui/{record_path(each)}" for each in (twin, desk.person)} <= {
        a["href"] for a in users.select("a")
    }


def test_a_search_shows_lists_and_articles(desk):
    found = links(desk.open("search?q=laptop").main)
    assert {desk.ticket.name, "Lost laptops 0"} <= set(found)
    assert any(page == "list/incident?q=laptop" for page in found.values())
    page = desk.open("search?q=<zzz>")
    assert 'For "<zzz>"' in page.text
    assert "No record or article matches." in page.text


def test_a_bulk_edit_changes_the_given_fields_of_all_records_or_none(desk):
    other = desk.add(
        "incident", state="New", resolution_code=desk.incident.table["resolution_code"].choices[0]
    )
    page = f"edit/incident?id={other.id}&id={desk.incident.id}"
    desk.store.start()
    refused = desk.open(page, {"state": "Resolved"})
    assert (desk.status, desk.store.changes()) == (422, [])
    assert refused.select_one("[name=state] [selected]").text == "Resolved"
    assert "at least one field" in desk.open(page, {}).text
    done = desk.open(
        page, {"state": "On hold", "escalated": "Yes", "short_description": "", "emptied": "Service"}
    )
    assert "Updated 2 records." in done.text
    for record in (other, desk.incident):
        now = desk.now(record)
        assert (now["state"], now["escalated"], now["service"]) == ("On hold", True, None)
        assert now["short_description"] == record["short_description"]
    assert "1 to 50 records" in desk.open("edit/incident").text


def test_chosen_columns_stay_until_the_usual_ones_are_asked_for(desk):
    def headings(page):
        return [each.text for each in page.select("th a")]

    listed = desk.open(list_path("hardware", where(assigned_to=desk.person)))
    action = listed.select_one("#columns form")["action"]
    chosen = desk.open(action, {"column": ["vendor", "state"]})
    assert headings(chosen) == headings(desk.open("list/hardware")) == ["Asset tag", "State", "Vendor"]
    assert len(chosen.select("tr")) == 2
    assert "cannot show 'nope'" in desk.open(action, {"column": "nope"}).text
    assert headings(desk.open(action, {"usual": "", "column": "state"})) == headings(listed)


def test_other_suites_have_none_of_these_pages(visitor):
    for page in ("search?q=a", "activity/user/10001", "attachment/user/10001", "edit/user?id=10001"):
        visitor.open(f"/ui/{page}")
        assert visitor.status == 404


def test_the_boards_begin_with_unfinished_tasks(desk):
    def cards(page):
        return [len(each.select("li")) for each in desk.open(page).select(".board section")]

    *unfinished, done = cards("boards")
    assert (sum(unfinished), done) == (40, 0)
    assert cards("boards?page=8") == [0, 0, 0, 20]


def test_the_directory_passes_its_search_on_to_the_other_staff(desk):
    note = desk.open(f"list/colleague?q={desk.person}").select_one("[role=note]")
    assert desk.person.name in links(desk.open(links(note)["Users"]).select_one(".grid"))
