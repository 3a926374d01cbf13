"""`InOrder`: one write must be complete before the next is made."""

import pytest

from workarena_pp import authoring as wa
from workarena_pp.portal.desk_site import DESK_SITE
from workarena_pp.steps import Finish
from workarena_pp.steps.grading import Grader
from workarena_pp.steps.mistakes import edit
from workarena_pp.suites.core import CORE

WORLD = wa.World(0, wa.Dice("ordering"), CORE.site)
INCIDENT, VENDOR = WORLD.pick("incident", 1, state="New")[0], WORLD.pick("vendor", 1)[0]
NOTE = wa.Update(INCIDENT, {"work_notes": "Checked", "users_affected": 4321})
CREATE = wa.Create("vendor", {"name": "Acme", "phone": "1"})
CLOSE = wa.Update(INCIDENT, {"state": "Closed"})
DELETE = wa.Delete(VENDOR)
HALF = wa.Update(INCIDENT, {"work_notes": "Checked"})
OPEN_NOTE = wa.Update(INCIDENT, {"work_notes": wa.Constrained("Checked")})
ORDER, SAME_ORDER = (wa.Order("Footrest", {"requested_for": WORLD.agent}) for _ in range(2))


@pytest.mark.parametrize(
    ("required", "done", "passes"),
    [
        ([NOTE, CREATE, DELETE], [NOTE, CREATE, DELETE], True),
        ([NOTE, CREATE, DELETE], [NOTE, DELETE, CREATE], False),
        ([CREATE, CLOSE], [CLOSE, CREATE], False),
        ([DELETE, CREATE], [CREATE, DELETE], False),
        ([NOTE, CREATE], [HALF, CREATE, NOTE], False),
        ([NOTE, CREATE], [NOTE, NOTE.undo(), CREATE, NOTE], False),
        ([CREATE, NOTE], [HALF, CREATE, NOTE], False),
        ([CREATE, CLOSE], [CLOSE, CREATE, CLOSE], False),
        ([CREATE, CLOSE], [CLOSE, CREATE, CLOSE.undo(), CLOSE], True),
        ([NOTE, CREATE], [CREATE, NOTE, CREATE.undo(), CREATE], True),
        ([NOTE, CREATE], [NOTE, CREATE, NOTE.undo(), NOTE], True),
        ([NOTE, CLOSE], [edit(INCIDENT, {**NOTE.values, **CLOSE.values})], True),
        ([DELETE, NOTE, CREATE], [NOTE, CREATE, DELETE, NOTE.undo(), NOTE], False),
        ([OPEN_NOTE, CREATE], [OPEN_NOTE, CREATE], True),
        ([OPEN_NOTE, CREATE], [CREATE, OPEN_NOTE], False),
        ([ORDER, CLOSE, SAME_ORDER], [ORDER, CLOSE, ORDER], True),
        ([ORDER, CLOSE, SAME_ORDER], [ORDER, ORDER, CLOSE], False),
    ],
)
def test_the_order_is_judged_by_when_each_write_last_took_effect(required, done, passes):
    verdict = Grader(WORLD.portal, [wa.InOrder(required), Finish()]).rehearse([*done, Finish()])
    assert verdict.failure == (None if passes else "wrong_value")


def test_an_order_earns_nothing_by_itself_and_a_wrong_one_costs_progress():
    grader = Grader(WORLD.portal, [wa.InOrder([CREATE, CLOSE])])
    progress = [grader.rehearse(steps).progress for steps in ([], [CREATE], [CLOSE], [CREATE, CLOSE])]
    assert progress == pytest.approx([0, 1 / 2, 1 / 3, 1])


def test_each_alternative_has_its_own_order():
    grader = Grader(WORLD.portal, [wa.InOrder([wa.AnyOf([[NOTE], [DELETE]]), CREATE])])
    assert [grader.rehearse(steps).success for steps in ([DELETE, CREATE], [CREATE, DELETE])] == [True, False]


def test_only_writes_can_be_ordered():
    with pytest.raises(ValueError, match="not Impersonate"):
        wa.InOrder([wa.Impersonate(WORLD.agent), CREATE])


def test_what_the_portal_writes_in_between_does_not_upset_the_order():
    world = wa.World(0, wa.Dice("ordering"), DESK_SITE)
    edits = [wa.Update(each, {"users_affected": 4321}) for each in world.pick("incident", 4, state="New")]
    # A live portal logs each save in the record's activity stream.
    grader = Grader(world.portal.copy(world.portal.skin), [wa.InOrder(edits)])
    assert [grader.rehearse(steps).success for steps in (edits, edits[::-1])] == [True, False]
