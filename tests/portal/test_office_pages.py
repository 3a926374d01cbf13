import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.portal import menu
from workarena_pp.portal.app import PORTAL_KEY, create_app
from workarena_pp.portal.tables import OFFICE_TABLES, TABLES
from workarena_pp.suites.core import CORE
from workarena_pp.suites.office import OFFICE
from workarena_pp.tasks.world import World

APP = create_app()
PLOT = {"metric": "Search visits", "first_day": "2025-01-01", "last_day": "2025-03-12"}


def client_of(world):
    client = APP.test_client()
    client.environ_base[PORTAL_KEY] = world.portal
    world.store.start()
    return client


@pytest.fixture
def office():
    world = World(0, Dice("office pages"), OFFICE.site)
    yield world
    assert world.portal.fault is None


def written(world):
    return [change.record for change in world.store.changes()]


def test_the_sizes(office):
    sizes = {"colleague": 20, "event": 300, "email": 500, "visit": 1000, "project_task": 300, "customer": 200}
    assert {table: office.store.count(table) for table in sizes} == sizes


def test_every_module_opens_and_reading_changes_nothing(office):
    client = client_of(office)
    for module in menu.OFFICE_MODULES:
        assert client.get(f"/ui/module/{module.slug}", follow_redirects=True).status_code == 200, module.path
    for table in ("colleague", "email", "event", "project_task", "customer", "visit"):
        assert client.get(f"/ui/record/{table}/{office.store.ids(table)[0]}").status_code == 200
    assert "Today&#39;s meetings" in client.get("/ui/home").text
    assert not written(office)


def test_a_core_episode_has_none_of_it():
    world = World(0, Dice("core pages"), CORE.site)
    client = client_of(world)
    for module in menu.OFFICE_MODULES:
        for path in (f"module/{module.slug}", module.destination("")):
            assert client.get(f"/ui/{path}").status_code == 404, path
    assert client.get("/api/suggest/colleague?q=a").status_code == 404
    assert "Inbox" not in client.get("/").text
    assert not set(world.portal.site.tables) & set(OFFICE_TABLES)


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("mail?first_day=soon", 200, "must be a real date"),
        ("mail?folder=Spam", 200, "not a choice"),
        ("mail?words=%27%22+%25&deleted=x", 200, "No messages"),
        ("agenda?last_day=9999-12-31", 200, "between the years"),
        ("accounts?owner=%00", 200, "control character"),
        ("boards?page=x", 400, "page number"),
        ("calendar?day=2025-02-30", 400, "not a date"),
        ("traffic?first_day=2001-01-01", 200, "366 days"),
        ("mail/reply/1", 404, "does not exist"),
    ],
)
def test_bad_addresses_are_explained(office, path, status, text):
    response = client_of(office).get(f"/ui/{path}")
    assert (response.status_code, text in response.text) == (status, True)


def test_mail_goes_to_everyone_or_to_nobody(office):
    client, message = client_of(office), {"subject": "<b>Hi</b>", "body": "Text"}
    refused = client.post("/ui/mail/compose", data=message | {"to": "Chiara Voss, Nobody"})
    assert (refused.status_code, written(office)) == (422, [])
    to = "chiara voss; Eamon Sato <EAMON.SATO@norvale.example>, chiara.voss@norvale.example"
    page = client.post("/ui/mail/compose", data=message | {"to": to}, follow_redirects=True).text
    assert "sent to 2 people" in page
    assert "<b>Hi</b>" not in page
    assert [each["correspondent"][:5] for each in written(office)] == ["chiar", "eamon"]


def test_a_reply_joins_its_conversation_and_cannot_be_deleted(office):
    message = office.add("email", folder="Inbox")
    client = client_of(office)
    page = client.post(f"/ui/mail/reply/{message.id}", data={"body": "Agreed"}, follow_redirects=True).text
    assert f"Re: {message['subject']}" in page
    (reply,) = written(office)
    for path in ("mail/delete", "delete/email"):
        assert client.post(f"/ui/{path}", data={"id": [message.id, reply.id]}).status_code == 403
    assert len(written(office)) == 1


def test_the_week_shows_odd_meetings_too(office):
    for start in ("2025-03-15 06:00", "2025-03-15 06:30", "2025-03-16 23:30"):
        office.add("event", start=start, minutes=90)
    page = client_of(office).get("/ui/calendar").text
    assert all(text in page for text in ("Saturday 2025-03-15", "06:00–07:30", "--lane: 1", "23:30–01:00"))


def test_a_card_moves_and_a_form_leads_back_to_the_search(office):
    task = office.add("project_task", stage="Backlog")
    client = client_of(office)
    client.post("/ui/boards?assignee=Kenji", data={"move": f"{task.id}:In progress"}, follow_redirects=True)
    assert [each["stage"] for each in written(office)] == ["In progress"]
    assert "/ui/boards?assignee=Kenji" in client.get(f"/ui/record/project_task/{task.id}").text
    assert client.post("/ui/boards", data={"move": f"{task.id}:Nowhere"}).status_code == 400


@pytest.mark.parametrize("chart", TABLES["plot"]["chart_type"].choices)
def test_a_plot_is_previewed_without_being_saved(office, chart):
    client, values = client_of(office), PLOT | {"chart_type": chart}
    assert "<title>2025-02-01: " in client.post("/ui/new/plot", data=values | {"preview": ""}).text
    assert client.post("/ui/new/plot", data=values | {"last_day": "2024-01-01"}).status_code == 422
    assert not written(office)
    assert "was saved" in client.post("/ui/new/plot", data=values, follow_redirects=True).text
    assert [each["chart_type"] for each in written(office)] == [chart]


@pytest.mark.parametrize("page", ["mail", "agenda", "calendar", "boards", "accounts", "list/customer"])
def test_only_a_whole_number_in_the_address_is_a_count(office, page):
    client = client_of(office)
    assert "Deleted 2 " in client.get(f"/ui/{page}?deleted=2").text
    for odd in ("inf", "1e300"):
        assert 'role="status">Deleted' not in client.get(f"/ui/{page}?deleted={odd}").text
