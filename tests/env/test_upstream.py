import ast
from pathlib import Path

import browsergym.core
import pytest
import typer
from browsergym.core import observation
from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.chat import Chat
from browsergym.core.env import BrowserEnv
from playwright.async_api import Page

from workarena_pp.cli import doctor
from workarena_pp.env import upstream
from workarena_pp.env.environment import PortalEnv


@pytest.mark.parametrize("assumption", upstream.ASSUMPTIONS)
def test_the_assumption_holds(assumption):
    assert upstream.ASSUMPTIONS[assumption]()


@pytest.mark.parametrize(
    ("owner", "name", "changed", "named"),
    [
        (BrowserEnv, "post_step", BrowserEnv.pre_step, "two hooks"),
        (Chat, "_js_user_message_received_callback", None, "user's messages"),
        (upstream, "observation", browsergym.core.chat, "marked and unmarked"),
        (observation, "extract_screenshot", observation.extract_dom_snapshot, "scale factor"),
        (upstream, "_click", lambda: ("", "click(1)"), "its definitions, then its calls"),
        (Page, "__module__", "playwright.moved", "two modules"),
        (upstream, "BID_COUNTER", "another_counter", "counts bids"),
        (upstream, "SMALLEST_MARK", 2, "of some size"),
        (upstream, "_ACTION_TIMEOUT", "timeout=700", "500 ms"),
        (upstream, "OBSTACLES", ("is worded otherwise", "is not stable"), "keeps the pointer"),
        (upstream, "TAB_CLOSED", "AnotherError", "closed tab"),
    ],
)
def test_a_change_upstream_is_named_by_doctor_and_by_the_environment(
    monkeypatch, capsys, owner, name, changed, named
):
    monkeypatch.setattr(owner, name, changed)
    with pytest.raises(typer.Exit):
        doctor.command()
    assert named in capsys.readouterr().out.partition("FAILED  Upstream")[2]
    upstream.warn_of_broken_assumptions.cache_clear()
    with pytest.warns(RuntimeWarning, match=named):
        PortalEnv("L1-open-module")


def test_a_longer_timeout_leaves_the_text_of_an_action_alone():
    code = upstream.with_timeout(HighLevelActionSet("bid").to_python_code("fill('1', 'timeout=500')"), 9000)
    assert code.count("timeout=500") == 1
    assert "timeout=9000" in code
    assert code.endswith("fill('1', 'timeout=500')\n")


def test_no_other_module_uses_a_private_name_of_theirs():
    theirs = {
        *dir(BrowserEnv),
        *dir(Chat),
        *dir(observation),
        *dir(browsergym.core),
        *dir(browsergym.core.env),
    }
    theirs |= {"_impl", "_impl_obj", "_generated", "_bgym_scale_factor"}
    private = {name for name in theirs if name.startswith("_") and not name.startswith("__")}
    for path in Path(upstream.__file__).parent.glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        texts = [value for node in nodes for _, value in ast.iter_fields(node) if isinstance(value, str)]
        used = private & {word for text in texts for word in text.split(".")}
        assert bool(used) == (path.name == "upstream.py"), (path.name, used)
