"""Seeded agents that use every action, with ordinary and with odd arguments."""

import inspect
import json
import random
import re

from browsergym.core.action import functions

from workarena_pp.agents import pointer
from workarena_pp.oracle.screen import read_screen

TEXTS = [
    *("", " ", "a", "an", "Ada", "Yes", "0", "1", "-1", "2", "1.5", "007", "1e5", "NaN", "$", "-0"),
    *("10001", "1:Done"),
    *("9" * 11, "9" * 19, "9" * 190, "9" * 5000, "²", "٣", "1,000", "100000000", "0.001"),
    *("2025-03-13", "2025-03-13 10:00", "2025-02-30", "0001-01-01", "0001-01-01 00:00", "0999/1/1"),
    "1900-01-01",
    *("2999-12-31", "9999-12-31", "9999-12-31 23:59", "2025-03-13 24:00", "2025-03-13 23:59", "٢٠٢٥-٠٣-١٣"),
    *("'", '"', '"]', "\\", "%", "%00", "%ff", "_", "*", "a OR", "NEAR(", "../..", "/", "?", "#"),
    *("&page=0", ",", ";"),
    *("<script>alert(1)</script>", "{{ 7 * 7 }}", "{0}", "=1+1", "a@b.c", "@", "a@b.c, " * 25),
    "(deleted record)",
    *("é", "İß", "😀", "\u202eabc", "\u2028", "\x00", "a\x00b", "\x1b", "\ud800", "\uffff", "\t", "\n"),
    "a\r\nb",
    *("x" * 200, "x " * 4000, "😀" * 8000, "line\n" * 60, "line\n" * 10_000, "x" * 200_000),
]
NOT_TEXTS = [None, True, 0, -1, 1.5, 10**30, 1e39, [], [""], ["a", "a"], [[1]], {}, {"a": None}, ()]
NUMBERS = [0, -1, 0.5, 5, -5000, 1e5, 10**9, -(10**9), 2**31, 1e39, -1e308, 1e-320, 10**90]
KEYS = [
    *("Enter", "ENTER", "Return", "Tab", "shift+tab", "esc", "arrowdown", "alt+left", "Alt+ArrowDown"),
    *(" ", "End"),
    *("ctrl+a", "cmd+c", "Control+v", "Control+z", "ctrl+Enter", "Shift+Enter", "Alt+Enter", "Backspace"),
    "PageDown",
    *("Control", "Shift", "Alt", "Meta", "F5", "F12", "ctrl+w", "ctrl+p", "ctrl+s", "ContextMenu"),
    *("é", "ctrl+é", "+", "Control+", "Control+Foo", "a+b", "Control+" * 500 + "a"),
]
PATHS = [
    *("", "nav/home", "nav/list/incident", "nav/new/incident", "nav/record/user/10001"),
    "nav/catalog/item/10001",
    *("nav/knowledge", "nav/mail", "nav/mail/compose", "nav/calendar", "nav/boards", "nav/import"),
    "nav/new/plot",
    *("ui/list/user", "ui/new/change", "api/suggest/user", "lookup/user", "frame/menu", "static/default.css"),
    *("nav/%2e%2e%2fnav%2fhome", "nav/..%2fapi%2fsuggest%2fuser", "nav/..%2f", "/nav//", "%", "favicon.ico"),
]
SCHEMES = [
    *("about:blank", "about:crash", "chrome://crash", "chrome://hang", "view-source:http://portal.test/"),
    *("javascript:for(;;);", "data:text/html,<script>for(;;);</script>", "blob:http://portal.test/1"),
    "portal.test",
]
GARBLED = [
    *("", "1noop(12000)", "noop(1e12)", "noop(1e999)", "noop(-1e999)", "noop(nan)", "click('a1'"),
    "click(*['a1'])",
    *(f"tab_focus(0x{'f' * 5000})", f"scroll(0, {'9' * 5000})", f"noop({'[' * 150}{']' * 150})"),
    "noop(" * 15_000,
    *("noop(0)" * 10_000, "a" * 90_000, "#a(" * 30_000, "a('" * 30_000, "click('\0')", "click('\ud800')"),
    *("fill('a1', 'one\ntwo')", "fill({1}, 'noop(9000)')", f"noop({'1+' * 40_000}1)", "exit()"),
    "__import__('os')",
]
ENDINGS = ("send_msg_to_user", "report_infeasible")
FIELDS = ("textbox", "searchbox", "combobox")
CONTROLS = (*FIELDS, "link", "button", "checkbox", "radio", "tab", "option", "menuitem")


class BrowserMonkey:
    def __init__(self, seed, actions):
        self.random = random.Random(seed)
        # Clicks and fills take it to other pages and states, in which to try the rest.
        self.names = [name for name in actions if name not in ENDINGS]
        self.names += [
            name for name in ("click", "click", "click", "click", "fill", "fill") if name in actions
        ]

    def look(self, obs):
        self.screen, self.boxes = read_screen(obs["axtree_object"]), obs["extra_element_properties"]

    def act(self, obs):
        draw = self.random
        self.look(obs)
        if not self.screen.all("link") and draw.random() < 0.5:
            return f"goto('http://portal.test/{draw.choice(PATHS[:13])}')"
        if draw.random() < 0.05:
            return draw.choice(GARBLED)
        name = draw.choice(self.names)
        parameters = inspect.signature(getattr(functions, name, None) or getattr(pointer, name)).parameters
        self.aim(FIELDS if re.search("fill|clear|select", name) else CONTROLS)
        given = [each for each in parameters.values() if each.default is each.empty or draw.random() < 0.3]
        given = parameters.values() if name == "noop" else given
        return f"{name}({', '.join(f'{each.name}={self.argument(each.name)!r}' for each in given)})"

    def aim(self, roles):
        """Mostly at a control, else at any element, hidden ones too."""
        controls = [node for node in self.screen.all(roles) if node.bid]
        self.node = self.random.choice(controls) if controls and self.random.random() < 0.75 else None
        self.bid = self.node.bid if self.node else self.random.choice([*self.boxes, "a0"])

    def argument(self, name):
        draw = self.random
        if draw.random() < 0.05:
            return draw.choice(draw.choice([TEXTS, NOT_TEXTS]))
        if name.startswith("to_") and name != "to_y":
            self.aim(CONTROLS)
        left, top, width, height = self.boxes.get(self.bid, {}).get("bbox") or (0, 0, 0, 0)
        options = [each.name for each in self.node.all("option")] if self.node else []
        address = f"http://portal.test/{draw.choice(PATHS)}"
        query = f"?{draw.choice(['q', 'page', 'day', 'words', 'sort'])}={draw.choice(TEXTS)}"
        choices = {
            "bid": [self.bid],
            "x": [left + width / 2] * 60 + NUMBERS,
            "y": [top + height / 2] * 60 + NUMBERS,
            "dx": [300, *NUMBERS],
            "dy": [300, *NUMBERS],
            "key": KEYS,
            "comb": KEYS,
            "button": ["left", "middle", "right", "fourth"],
            "modifiers": [[], ["Shift"], ["ctrl"], ["Alt"], ["Meta", "Shift"], "Control", ["Foo"]],
            "menu": [True],
            "option": options or TEXTS,
            "options": [*options, options, options[:1] * 2, draw.choice(TEXTS)],
            "url": [address, address, address + query, address + draw.choice(TEXTS), draw.choice(SCHEMES)],
            "index": [0, 1, -1, 2, 99, 10**30],
            "ms": [0, 1, -1, 10_001, 1e39],
        }
        return draw.choice(choices.get(name.rpartition("_")[2], TEXTS))


class ToolMonkey:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seen = {}

    def act(self, obs):
        """A call as text. It reuses the values that results have shown, so that it gets past the checks."""
        draw = self.random
        for name, value in re.findall(r'"(\w+)": "([^"\\]*)"', obs["result"]):
            self.seen.setdefault(value[:2] if name == "number" else name, []).append(value)
            self.seen.setdefault("field", []).append(name)
        if draw.random() < 0.03:
            return draw.choice(GARBLED)
        tools = [each["function"] for each in json.loads(obs["tools"])]
        tool = draw.choice([each for each in tools if each["name"] not in ENDINGS])
        schema = tool["parameters"]
        given = [name for name in schema["properties"] if name in schema["required"] or draw.random() < 0.25]
        arguments = (f"{name}={self.argument(name, schema['properties'][name])!r}" for name in given)
        return f"{tool['name']}({', '.join(arguments)})"

    def argument(self, name, schema):
        draw = self.random
        if draw.random() < 0.25:
            return draw.choice(draw.choice([TEXTS, TEXTS, TEXTS, NOT_TEXTS, NUMBERS]))
        if schema["type"] == "array":
            return [self.argument(name, schema["items"]) for _ in range(draw.choice([0, 1, 1, 2, 30]))]
        if schema["type"] == "object":
            keys = schema.get("properties") or [self.argument("field", {"type": "string"}) for _ in range(2)]
            parts = schema.get("properties", {})
            return {
                str(key): self.argument(str(key), parts.get(str(key), {"type": "string"})) for key in keys
            }
        name = {"record": "id", "item": "name", "user": "name", "value": "state"}.get(name, name)
        if name in ("table", "id", "field") and name in self.seen and draw.random() < 0.9:
            return draw.choice(self.seen[name][-20 if name != "table" else -1 :])
        if prefix := re.search(r"such as ([A-Z]{2})", schema.get("description", "")):
            name = prefix[1]
        if "YYYY" in schema.get("description", ""):
            return draw.choice([text for text in TEXTS if re.match(r"\d{4}[-/]", text)])
        if schema["type"] == "integer":
            return draw.choice([1, 2, 30, 480, 10**8])
        return draw.choice(schema.get("enum") or self.seen.get("email" if name == "to" else name) or TEXTS)
