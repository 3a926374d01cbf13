import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.portal.menu import MODULES
from workarena_pp.portal.query import EVERYTHING
from workarena_pp.suites.office import OFFICE

TRICKY = [
    "<script>alert(1)</script>",
    "'; DROP TABLE incident; --",
    "{{ 7 * 7 }}",
    '"><b>x',
    "100%_\\",
    "NEAR(a b)*",
]


def test_every_module_opens_and_is_recorded(visitor):
    assert len(MODULES) >= 100
    assert len({module.slug for module in OFFICE.site.modules}) == len(OFFICE.site.modules)
    for module in MODULES:
        page = visitor.open(f"/ui/module/{module.slug}")
        assert (visitor.status, visitor.portal.session.module) == (200, module.slug)
        assert page.h1.text
    assert visitor.portal.store.changes() == []


def test_saving_an_untouched_form_changes_nothing(visitor):
    store = visitor.portal.store
    for table in visitor.portal.site.tables.keys() - {"report"}:
        for id in store.ids(table, limit=4):
            assert "was saved" in visitor.submit(f"/ui/record/{table}/{id}").text
    assert store.changes() == []


@pytest.mark.parametrize(
    ("table", "typed", "complaint"),
    [
        ("incident", {"caller": ""}, "Caller is mandatory"),
        ("incident", {"caller": "Nobody Atall"}, 'no user is named "Nobody Atall"'),
        ("incident", {"due_date": "2025-02-30"}, "Due date must be a real date"),
        ("incident", {"due_date": "03/04/2025"}, "written YYYY-MM-DD"),
        ("incident", {"users_affected": "1.5"}, "whole number"),
        ("incident", {"users_affected": "nan"}, "must be a number"),
        ("incident", {"short_description": "x" * 201}, "200 characters at most"),
        ("user", {"email": "nobody"}, "not a valid Email"),
        ("user", {"user_id": "ABENA.KESSLER"}, "already has the User ID"),
        (
            "change",
            {"planned_start": "2025-04-02 09:00", "planned_end": "2025-04-01 09:00"},
            "cannot be before",
        ),
    ],
)
def test_an_invalid_form_names_the_fault_and_keeps_what_was_typed(visitor, table, typed, complaint):
    path = f"/ui/record/{table}/{visitor.portal.store.ids(table)[0]}"
    sent = visitor.filled_in(visitor.open(path)) | typed
    page = visitor.open(path, sent)
    assert visitor.status == 422
    assert complaint in page.select_one("[role=alert]").text
    assert visitor.filled_in(page) == sent
    assert not page.select_one("[aria-invalid]").find_parent(hidden=True)
    assert visitor.portal.store.changes() == []


def test_an_invalid_order_keeps_its_options(visitor):
    path = f"/ui/catalog/item/{visitor.portal.store.named('catalog_item', 'Slate Mini Tablet')[0]}"
    page = visitor.submit(path, quantity="0", Color="Sand")
    assert "Quantity must be between 1 and 50" in page.text
    assert visitor.filled_in(page)["Color"] == "Sand"
    assert visitor.portal.store.changes() == []


def test_an_invalid_filter_is_kept_but_not_applied(visitor):
    page = visitor.open("/ui/list/incident?field=due_date&op=is+before&value=soon")
    assert "Due date must be a real date" in page.select_one("[role=alert]").text
    assert '"value": "soon"' in page.select_one("#builder")["data-builder"]
    assert visitor.portal.session.lists.get("incident", EVERYTHING) == EVERYTHING


@pytest.mark.parametrize("text", TRICKY)
def test_typed_text_stays_text(visitor, text):
    store = visitor.portal.store
    caller = visitor.portal.user_name
    page = visitor.submit("/ui/new/incident", caller=caller, short_description=text, description=text)
    (change,) = store.changes()
    assert change.record["short_description"] == visitor.filled_in(page)["description"] == text
    for path in ("/ui/list/incident", "/ui/knowledge", "/ui/catalog"):
        response = visitor.client.get(path, query_string={"q": text})
        page = visitor.open(response.request.full_path)
        assert (visitor.status, page.select_one("[type=search]")["value"]) == (200, text)
        assert len(page.select("script")) == 1
        if "list" in path:
            assert [row.select("td")[2].text for row in page.select("tr")[1:]] == [text]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/nowhere", 404, "not found"),
        ("/ui/list/nothing", 404, 'no table "nothing"'),
        ("/ui/list/user?field=shoe&op=is&value=1", 400, 'no field "shoe"'),
        ("/ui/list/user?field=name&op=like&value=1", 400, '"like" is not an operator'),
        ("/ui/list/user?field=name", 400, "equally often"),
        ("/ui/list/user?sort=name&dir=up", 400, "not a sort direction"),
        ("/ui/list/user?page=two", 400, "not a page number"),
        ("/ui/list/user?" + "sort=name&dir=ascending&" * 21, 400, "at most"),
        ("/ui/record/user/1", 404, "does not exist"),
        ("/ui/record/user/" + "9" * 30, 400, "not a record id"),
        ("/ui/new/ticket", 403, "cannot be created"),
        ("/ui/knowledge/KB1", 404, 'no article "KB1"'),
    ],
)
def test_a_mangled_address_gets_a_page_that_names_the_cause(visitor, path, status, cause):
    page = visitor.open(path)
    assert visitor.status == status
    assert cause in page.select_one("[role=alert]").text


def test_no_request_makes_the_portal_fail(visitor):
    dice, store = Dice("mangle"), visitor.portal.store
    junk = [
        *TRICKY,
        "",
        "%00",
        "%ff",
        "%ED%A0%80",
        "-1",
        "²",
        "1e999",
        "9" * 400,
        "0001-01-01",
        "is",
        "name",
        "state",
    ]
    paths = [
        "/nav/list/user", "/ui/list/user", "/ui/list/change", "/ui/new/change", "/ui/new/user", "/ui/delete/stock",
        "/ui/knowledge", "/ui/catalog", "/api/suggest/user", "/api/impersonate",
        *(f"/ui/record/{table}/{store.ids(table)[0]}" for table in ("problem", "report", "request", "catalog_item")),
        f"/ui/catalog/item/{store.ids('catalog_item')[0]}", f"/ui/catalog/order/{store.ids('request')[0]}",
    ]  # fmt: skip
    names = [
        "q",
        "page",
        "deleted",
        "id",
        "action",
        "user",
        "type",
        "category",
        "match",
        "quantity",
        "impact",
        "price",
    ]
    for _ in range(500):
        path = dice.pick(paths) + dice.pick(["", "", "", f"/{dice.pick(junk)}"])
        pairs = [(name, dice.pick(junk)) for name in dice.sample(names, 2)]
        if dice.chance(0.4):
            pairs += [
                ("field", dice.pick(["name", "created", "estimated_cost"])),
                ("op", "is"),
                ("value", dice.pick(junk)),
            ]
        query = "&".join(f"{name}={value}" for name, value in pairs)
        method = dice.pick(["GET", "POST"])
        response = visitor.client.open(
            f"{path}?{query}", method=method, data=query, content_type="application/x-www-form-urlencoded"
        )
        assert response.status_code < 500, (method, path, query)


def test_restrictions_hold_on_the_server_too(visitor):
    portal = visitor.portal
    portal.restrictions |= {
        ("user", "job_title"): "locked", ("user", "desk"): "absent", ("user", "email"): "not filterable",
    }  # fmt: skip
    path = f"/ui/record/user/{portal.store.ids('user')[0]}"
    page = visitor.submit(path, job_title="Pilot", desk="Z-1")
    assert "Job title is locked" in page.text
    assert not page.find("label", string="Desk")
    assert portal.store.changes() == []
    assert "Email is not filterable" in visitor.open("/ui/list/user?field=email&op=is+empty&value=").text


def test_the_signed_in_account_cannot_be_deleted(visitor):
    session, store = visitor.portal.session, visitor.portal.store
    visitor.open("/ui/delete/user", {"id": [store.ids("user")[0], session.account]})
    assert (visitor.status, store.changes()) == (403, [])
