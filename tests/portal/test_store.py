import sqlite3
from contextlib import suppress

import pytest

from workarena_pp.common.dice import Dice
from workarena_pp.portal.query import Condition, Query, SortKey, where
from workarena_pp.portal.schema import DELETED
from workarena_pp.portal.store import InvalidRecord, Store
from workarena_pp.portal.tables import TABLES


def dump(store, table):
    names = [field.name for field in TABLES[table].fields if not field.automatic]
    return dict(zip(store.ids(table), store.cells(table, names), strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_the_diff_equals_a_comparison_of_whole_tables(portal, seed):
    store, dice = portal.store, Dice("diff", seed)
    before, ids = dump(store, "stock"), store.ids("stock")[:4]
    for _ in range(12):
        values, id = {"quantity": dice.between(0, 2)}, dice.pick(ids)
        with suppress(InvalidRecord):
            match dice.between(0, 3):
                case 0:
                    new = {"item": "Webcam", "stockroom": "Attic", **values}
                    ids.append(store.insert("stock", new, by="Test").id)
                case 1:
                    store.delete("stock", id)
                case 2 if id in before:
                    store.update("stock", id, {"quantity": before[id][2]}, by="Test")
                case _:
                    store.update("stock", id, values, by="Test")
    after = dump(store, "stock")
    differing = {id for id in {*before, *after} if before.get(id) != after.get(id)}
    assert {change.record.id for change in store.changes()} == differing


def test_every_background_row_obeys_the_rules_of_its_form(portal):
    for table in portal.site.tables.values():
        for record in portal.store.select(table.name):
            shown = {field.name: record.show(field.name) for field in table.fields if not field.automatic}
            portal.store.update(table.name, record.id, shown, by="Test")
    assert portal.store.changes() == []


def test_episodes_do_not_share_rows(portal):
    from workarena_pp.episodes.episode import build_episode

    (vendor,) = portal.store.select("vendor", limit=1)
    portal.store.delete("vendor", vendor.id)
    assert build_episode("L1-open-module", 0).portal.store.get("vendor", vendor.id) == vendor


def test_a_deletion_does_not_cascade_and_its_id_is_not_reused(portal):
    store = portal.store
    incident = store.select("incident", limit=1)[0]
    store.delete("user", store.named("user", incident["caller"])[0])
    assert store.get("incident", incident.id)["caller"] == DELETED
    assert len(store.changes()) == 1
    store.update("incident", incident.id, {"caller": DELETED, "users_affected": 999}, by="Test")
    assert store.changes()[-1].fields == ("users_affected",)

    first = store.insert("vendor", {"name": "One"}, by="Test")
    store.delete("vendor", first.id)
    assert store.insert("vendor", {"name": "One"}, by="Test").id != first.id


def test_a_rehearsal_leaves_nothing_behind(portal):
    before, next_id = dump(portal.store, "vendor"), portal.store.next_id("vendor")
    with portal.rehearsal():
        portal.store.insert("vendor", {"name": "One"}, by="Test")
        portal.session.lists["vendor"] = where(name="One")
    assert (dump(portal.store, "vendor"), portal.store.next_id("vendor")) == (before, next_id)
    assert (portal.store.changes(), portal.session.lists) == ([], {})


@pytest.mark.parametrize(
    ("field", "operator", "value", "holds"),
    [
        ("channel", "is not", "Chat", lambda cell: cell != "Chat"),
        ("location", "is", "austin", lambda cell: cell == "Austin"),
        ("location", "is not", "Austin", lambda cell: cell != "Austin"),
        ("location", "is empty", "", lambda cell: cell is None),
        ("vendor_case", "is not empty", "", lambda cell: cell is not None),
        ("short_description", "contains", "vpn", lambda cell: "VPN" in cell),
        ("short_description", "starts with", "how", lambda cell: cell.startswith("How")),
        ("work_notes", "does not contain", "logs", lambda cell: "logs" not in (cell or "")),
        ("escalated", "is", "Yes", bool),
        ("users_affected", "is more than", "9", lambda cell: cell > 9),
        ("users_affected", "is less than", "10", lambda cell: cell < 10),
        ("created", "is on", "2025-01-06", lambda cell: cell.startswith("2025-01-06")),
        ("created", "is after", "2025-01-06", lambda cell: cell >= "2025-01-07"),
        ("due_date", "is before", "2025/01/06", lambda cell: cell < "2025-01-06"),
    ],
)
def test_a_condition_selects_what_it_says(portal, field, operator, value, holds):
    cells = [cell for (cell,) in portal.store.cells("incident", [field])]
    found = portal.store.cells("incident", [field], Query((Condition(field, operator, value),)))
    assert [cell for (cell,) in found] == [cell for cell in cells if holds(cell)]
    assert 0 < len(found) < len(cells)


def test_references_sort_by_name_and_amounts_by_size(portal):
    keys = (SortKey("vendor"), SortKey("cost", "descending"))
    rows = portal.store.cells("asset", ["vendor", "cost"], Query(sort=keys))
    assert rows == sorted(rows, key=lambda row: (row[0] or "", -row[1]))


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        *((each, True) for each in ("AN", "finance", "%", "0%_\\", "Ünï", "x" * 60 + "y", "(Del", "record)")),
        *((each, False) for each in ("a_e", "a%e", "a\0", "\0", "x" * 60 + "z", "%a" * 40_000)),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_search_finds_the_rows_that_show_its_text(portal, text, is_found):
    store = portal.store
    gone, first, second = store.select("user", limit=3)
    store.update("user", first.id, {"job_title": "100%_\\ Ünï", "manager": gone.name}, by="Test")
    store.update("user", second.id, {"job_title": "x" * 60 + "y"}, by="Test")
    store.delete("user", gone.id)
    columns = [name for name in TABLES["user"].columns if name != "active"]
    showing = [
        each.id
        for each in store.select("user")
        if any(text.lower() in each.show(name).lower() for name in columns)
    ]
    assert store.ids("user", Query(search=text)) == showing
    assert bool(showing) is is_found


def test_a_problem_is_no_duplicate_of_itself(portal):
    (problem,) = portal.store.select("problem", limit=1)
    with pytest.raises(InvalidRecord, match=r"^Duplicate of cannot be this problem itself\.$"):
        portal.store.update("problem", problem.id, {"duplicate_of": problem.name}, by="Test")


def test_a_store_that_is_dropped_frees_its_database_at_once():
    database = Store()._db
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        database.execute("SELECT 1")
