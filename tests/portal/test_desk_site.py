"""The desk's menu and office applications in every skin, without a browser."""

import io
from functools import partial

import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.portal import activity, operations
from workarena_pp.portal.addresses import record_path
from workarena_pp.portal.app import PORTAL_KEY, create_app
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.library import Article, Library
from workarena_pp.portal.office import mail, traffic
from workarena_pp.portal.query import where
from workarena_pp.portal.skins import LEGACY, SKINS
from workarena_pp.tasks.world import World

every_skin = pytest.mark.parametrize("skin", SKINS.values(), ids=SKINS)


@pytest.fixture
def portal():
    return World(0, Dice("desk site"), DESK_SITE).portal


def client_of(portal, skin):
    portal.skin = skin
    client = create_app(skin).test_client()
    client.environ_base[PORTAL_KEY] = portal
    return client


@every_skin
def test_every_module_opens(portal, skin):
    portal.library = Library(lambda: [Article("HB-100", "Terms", "Desk handbook", "", "", "2025-01-06")])
    client = client_of(portal, skin)
    for module in DESK_SITE.modules:
        assert client.get(f"/ui/module/{module.slug}", follow_redirects=True).status_code == 200, module.path


def test_a_user_with_the_longest_name_can_save_and_open_their_lists(portal):
    store, names = portal.store, {"first_name": "Z" * 200, "last_name": "Y" * 200}
    store.listener = partial(DESK_SITE.on_save, portal)
    me = operations.update(portal, store.get("user", portal.session.user), names)
    operations.update(portal, me, {"vip": not me["vip"]})
    assert activity.stream(portal, me)[0].author == names["first_name"]
    client = client_of(portal, LEGACY)
    for path in ("module/service-desk-my-queue", "list/notice", record_path(me)):
        assert client.get(f"/ui/{path}", follow_redirects=True).status_code == 200, path


@every_skin
def test_the_office_pages_open_with_the_date_and_offer_no_files(portal, skin):
    traffic.save_plot(
        portal,
        {"metric": "Visits", "chart_type": "Line", "first_day": "2025-03-01", "last_day": "2025-03-09"},
    )
    [message] = mail.send(portal, portal.user_name, "Figures", "", File("figures.csv", b"a,b\n1,2\n"))
    tables = ("email", "event", "project_task", "customer", "plot", "ledger_account", "journal_entry")
    paths = [record_path(portal.store.select(table, limit=1)[0]) for table in tables]
    paths += [f"mail/{action}/{message.id}" for action in ("reply", "forward", "attachment")]
    client = client_of(portal, skin)
    for path in (*paths, "mail/compose", "calendar", "boards", "list/ledger_account"):
        page = client.get(f"/ui/{path}")
        assert page.status_code == 200, path
        assert not [each for each in ("Files", "Export", 'type="file"') if each in page.text], path
        assert skin.framed or "Thursday, March 13, 2025" in page.text, path


def test_nothing_reaches_files(visitor):
    [message] = mail.send(visitor.portal, visitor.portal.user_name, "Figures", "", File("a.csv", b"a\n"))
    posts = ("export/user", "ledger/export", "import", f"mail/attachment/{message.id}")
    for path, data in (("list/file", None), ("import", None), *((each, {}) for each in posts)):
        visitor.open(f"/ui/{path}", data)
        assert visitor.status == 404, path
    upload = {"to": visitor.portal.user_name, "subject": "Upload", "attachment": (io.BytesIO(b"a"), "a.txt")}
    visitor.open("/ui/mail/compose", upload)
    [sent] = visitor.portal.store.select("email", where(subject="Upload"))
    assert not sent["attachment"]
    assert "file" not in {change.record.table.name for change in visitor.portal.store.changes()}


def test_users_and_colleagues_are_suggested_and_written_to_by_name(visitor):
    user, colleague = (visitor.portal.store.select(table, limit=1)[0] for table in ("user", "colleague"))

    def suggested(typed):
        return visitor.client.get("/api/suggest/recipient", query_string={"q": typed}).json

    assert visitor.open("/ui/mail/compose").select_one("#to")["data-lookup"] == "recipient"
    assert suggested(user["email"].upper()) == [user.name]
    assert suggested("nobody at all") == []
    [both] = suggested(f"{user.name}; {colleague.name[:-1]}")
    assert both == f"{user.name}, {colleague.name}"
    page = visitor.open("/ui/mail/compose", {"to": both, "subject": "Hello"})
    assert "sent to 2 people" in page.text
    assert f"To: {user.name} <{user['email']}>" in page.text
    window = client_of(visitor.portal, LEGACY).get("/lookup/recipient", query_string={"q": user.name[:-1]})
    assert f"data-picks>{user.name}<" in window.text


def test_a_namesake_is_written_to_by_address_only(visitor):
    store = visitor.portal.store
    first, second = store.select("user", limit=2)
    store.update(
        "user", second.id, {name: first[name] for name in ("first_name", "last_name")}, by=first.name
    )
    page = visitor.open("/ui/mail/compose", {"to": first.name, "subject": "Hello"})
    assert (visitor.status, "More than one person is named" in page.text) == (422, True)
    suggested = visitor.client.get("/api/suggest/recipient", query_string={"q": first.name}).json
    assert suggested == [f"{first.name} <{each['email']}>" for each in (first, second)]
    visitor.open("/ui/mail/compose", {"to": suggested[1], "subject": "Hello"})
    assert store.cells("email", ["correspondent"], where(subject="Hello")) == [(second["email"],)]
