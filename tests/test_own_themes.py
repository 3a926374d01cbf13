"""examples/device_buyout as a plugin, and the errors for a part or a theme that is badly made."""

import json
import os
import re
import runpy
import subprocess
import sys
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import gymnasium
import pytest

from workarena_pp import authoring
from workarena_pp.authoring import desk
from workarena_pp.oracle import Oracle
from workarena_pp.suites import registry
from workarena_pp.tasks.description import describe
from workarena_pp.tasks.desk.pools import HELD_OUT_THEMES

EXAMPLE = Path(__file__).parents[1] / "examples" / "device_buyout"


@pytest.fixture
def sandbox(monkeypatch):
    for name in ("_SUITES", "_TASKS", "_GENERATORS"):
        monkeypatch.setattr(registry, name, dict(getattr(registry, name)))
    before = set(gymnasium.registry)
    yield
    for id in set(gymnasium.registry) - before:
        del gymnasium.registry[id]


@pytest.fixture
def theme(sandbox):
    return runpy.run_path(EXAMPLE / "device_buyout.py")["THEME"]


def win(task, seed):
    with gymnasium.make(f"workarena_pp.{task}", interface="tools") as env:
        assert env.spec.max_episode_steps == registry.find_task(task).max_calls
        obs, _ = env.reset(seed=seed)
        oracle, over = Oracle(env), False
        while not over:
            obs, reward, terminated, truncated, info = env.step(oracle.act(obs))
            over = terminated or truncated
    assert reward == 1, info["task_info"]
    return {each["theme"] for each in info["task_info"]["tickets"]}


@pytest.mark.parametrize(
    "task", ["L2-buyout-1", "L3-buyout-3", pytest.param("L3-buyout-8", marks=pytest.mark.slow)]
)
def test_the_oracle_wins_a_shift_with_the_new_theme_and_no_held_out_one(theme, task):
    themes = win(task, 0)
    assert theme.name in themes
    assert themes.isdisjoint(HELD_OUT_THEMES)


@pytest.mark.parametrize("seed", [1, 1_000_600, 1_000_800])
def test_the_expected_price_is_the_one_that_the_goal_describes(theme, seed):
    instance = registry.build_instance("L2-buyout-1", seed)
    text, store = describe(instance, with_answer=True), instance.start.store
    (tag,) = {each.name for each in store.select("hardware") if each.name in text}
    device = store.get("hardware", store.named("hardware", tag)[0])
    percent, bought = int(re.search(r"less (\d+)% of", text)[1]), date.fromisoformat(device["purchased"])
    years = (int(f"{desk.TODAY:%Y%m%d}") - int(f"{bought:%Y%m%d}")) // 10_000
    price = Decimal(str(device["cost"])) * (100 - years * percent) / 100
    assert f'Reported amount: "${price:,.2f}"' in text.partition("Expected outcome")[2]


def with_a_day(theme, number):
    """It takes a day from its ticket, makes a record and reads plain fields, so every live mechanism can suit it."""
    day, user = desk.Given("the day of the sale", desk.DAY, "day"), desk.Requester()

    def runbook(d):
        price = desk.FieldOf(DEVICE, "cost")
        order = d.order(("Corvid Air 13 Laptop", "Corvid Pro 14 Laptop"), requested_for=user, needed_by=day)
        task = d.create("incident", "Wipe a laptop", caller=user, due_date=day)
        return d.compose(
            core=[d.update(DEVICE, state="Retired"), order if number % 2 else task, desk.Report(price)]
        )

    def stage(scene):
        return {**theme.stage(scene), "day": scene.dice.day(desk.TODAY, 10, 30)}

    names = {"name": f"sale-{number}", "title": f"Sale of equipment, kind {number}"}
    requests = [f"May I buy {{device}} on {{day}}? It is a sale of kind {number}."]
    return replace(theme, **names, requests=requests, runbook=runbook, stage=stage)


@pytest.mark.slow
def test_each_live_mechanism_comes_to_a_theme_of_ones_own_and_the_oracle_wins(theme):
    themes = [with_a_day(theme, number) for number in range(8)]
    desk.register_themes("sales", themes)
    live, names = {"ask", "correction", "colleague", "cascade", "planted"}, {each.name for each in themes}

    def has_all(seed):
        tickets = registry.build_instance("L3-sales-8", seed).shift.tickets.values()
        return live <= {each for about in tickets if about["theme"] in names for each in about["mechanisms"]}

    assert names & win("L3-sales-8", next(filter(has_all, range(40))))


def test_the_built_in_shifts_do_not_change(sandbox):
    before = describe(registry.build_instance("L3-desk-2", 0), with_answer=True)
    runpy.run_path(EXAMPLE / "device_buyout.py")
    registry.build_instance("L3-buyout-2", 0)
    assert describe(registry.build_instance("L3-desk-2", 0), with_answer=True) == before


@pytest.mark.slow
def test_once_installed_it_runs_in_workers_and_passes_the_audit(tmp_path):
    offline = ["--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, EXAMPLE], check=True)
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")])

    def command(*words):
        words = [sys.executable, "-m", "workarena_pp", *words]
        return subprocess.check_output(words, env=os.environ | {"PYTHONPATH": path}, cwd=tmp_path, text=True)

    command("run", "--agent", "oracle", "--task", "L3-buyout-2", "--interface", "tools", "--out", "run")
    assert (
        json.loads(command("report", "run", "--json"))["levels"]["3"]["difficulties"]["2"]["successes"] == 1
    )
    assert "from 1 episode to" in command("export", "run", "--format", "trl", "--out", "rows")
    assert json.loads(command("audit", "--task", "L3-buyout-2", "--json"))["failures"] == []


@dataclass(frozen=True, eq=False)
class Retire(desk.Action):
    update: desk.Action
    words = 'retire the device (State "Retired")'

    def run(self, work):
        self.update.run(work)


DEVICE = desk.Given("the device", desk.record_of("hardware"), "device")


def test_an_action_of_ones_own_writes_through_built_in_ones(theme):
    def runbook(d):
        mails = [d.mail(desk.FieldOf(desk.Requester(), "manager"), "Retired")]
        return d.compose(core=[Retire(d.update(DEVICE, state="Retired")), *mails])

    desk.register_themes("retiring", [replace(theme, runbook=runbook)])
    assert theme.name in win("L3-retiring-2", 0)
    assert 'State: "Retired"' in describe(registry.build_instance("L3-retiring-2", 0), with_answer=True)


@dataclass(frozen=True, eq=False)
class Three(desk.Value):
    type, words = desk.COUNT, "three"

    def evaluate(self, work):
        return 3


@dataclass(frozen=True, eq=False)
class Mute(desk.Value):
    type = desk.COUNT

    def evaluate(self, work):
        return 3


@dataclass(frozen=True)
class Comparable(Three):
    pass


class Undeclared(Three):
    def __init__(self):
        self.inner = Three()


class Uncalled(Three):
    def words(self):
        return "three"


class Mistyped(Three):
    def evaluate(self, work):
        return "3"


class Undecided(Three):
    def evaluate(self, work):
        raise desk.Redraw("It is always a tie.")


def reporting(part):
    return {"runbook": lambda d: d.compose(core=[desk.Report(part())])}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "Device buyout"}, "must be kebab-case"),
        ({"name": "leaver"}, "Two themes have the name 'leaver'"),
        ({"subjects": "Help"}, "subjects must be a list"),
        ({"requests": ["May I buy it?"]}, r"use \{device\}, which the request 'May I buy it\?' does not"),
        ({"person": "the buyer"}, r"use \{person\}"),
        ({"runbook": lambda d: [desk.Report(Three())]}, "must return what `compose` gives"),
        ({"runbook": lambda d: d.compose(core=[Three()])}, "Three"),
        (
            {"runbook": lambda d: d.compose(core=[d.update(DEVICE, colour="Red")])},
            r"colour.*test_own_themes.py, line \d+\)$",
        ),
        ({"runbook": lambda d: gymnasium.spaces.Box(1, 0)}, r"test_own_themes.py, line \d+\)$"),
        (reporting(lambda: DEVICE), "'the device' is a hardware record, not a money"),
        (reporting(Mute), "Mute .* words|Mute .*'words'"),
        (reporting(Comparable), r"Comparable must be a @dataclass\(frozen=True, eq=False\)"),
        (reporting(Undeclared), "Undeclared must be a @dataclass"),
        (reporting(Uncalled), "words of Uncalled must be a property"),
    ],
)
def test_a_fault_that_a_runbook_shows_is_named_and_registers_nothing(theme, changes, cause):
    with pytest.raises(ValueError, match=cause):
        desk.register_themes("faulty", [replace(theme, **changes)])
    assert "workarena_pp.L3-faulty-1" not in gymnasium.registry


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (reporting(Mistyped), r"Mistyped \(three\) gave '3', which is no int"),
        (reporting(Undecided), "None of 12 tickets could be worked through. It is always a tie"),
        ({"stage": lambda scene: {}}, r"\{device\}, which its stage function does not give"),
        ({"stage": lambda scene: None}, "must return a dict"),
        ({"stage": lambda scene: {"device": "AST-1"}}, "gave 'AST-1'"),
        ({"requests": ["{device} costs {price}?"]}, r"\{price\}, which its stage function does not give"),
    ],
)
def test_a_fault_that_only_a_ticket_shows_is_named_at_the_first_shift(theme, changes, cause):
    desk.register_themes("faulty", [replace(theme, **changes)])
    with pytest.raises(ValueError, match=f"The theme 'device-buyout' cannot be used.*{cause}"):
        registry.build_instance("L3-faulty-1", 0)


def test_a_suite_of_themes_takes_no_other_suites_name(theme):
    for name in ("desk", "buyout"):
        with pytest.raises(ValueError, match="suite name"):
            desk.register_themes(name, [theme])
    with pytest.raises(ValueError, match="suite name"):
        authoring.register("buyout", [])
    with pytest.raises(ValueError, match="a list of one Theme"):
        desk.register_themes("other", theme)
