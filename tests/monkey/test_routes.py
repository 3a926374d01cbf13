"""Every route of the portal with odd addresses and forms, and no browser. A view that raises voids its episode."""

import io
import random
import re
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest
from lxml import html
from monkeys import TEXTS

from workarena_pp.episodes.episode import build_episode
from workarena_pp.portal import menu
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.query import OPERATORS
from workarena_pp.portal.skins import SKINS

SENDABLE = [text for text in TEXTS if len(text) <= 20_000 and "\ud800" not in text]
DATES = [text for text in TEXTS if re.match(r"\d{4}[-/]", text)]
PARAMETERS = [
    *("q", "page", "day", "first_day", "last_day", "words", "category", "of"),
    *("deleted", "sent", "saved", "created", "match", "folder", "type"),
]
SHEETS = [
    *(b"", b"\0", b"\xff\xfe\0", b",", b'"', b"a\rb", b"User ID\n", b"User ID,User ID\na,b", b"x" * 200_000),
    *(b"User ID,First name,Last name\n" + text.encode() + b",a,b\n" for text in SENDABLE),
]


class Crawler:
    """Follows links, sends forms and makes up addresses, with some of the values replaced by odd ones."""

    def __init__(self, task, skin, seed):
        self.random = random.Random(seed)
        self.episode = build_episode(task, seed)
        self.portal = self.episode.portal
        self.portal.skin = SKINS[skin]
        self.app = app_for(self.portal)
        self.client = self.app.test_client()
        self.client.environ_base[PORTAL_KEY] = self.portal
        self.tables = list(self.portal.site.tables.values())

    def crawl(self, rounds):
        for rule in [*self.app.url_map.iter_rules()] * rounds:
            page = self.open(
                self.address_for(rule), self.random.choice(sorted(rule.methods - {"HEAD", "OPTIONS"}))
            )
            for _ in range(3):
                page = page if page is None else self.go_on_from(*page)
        # What was written must not trip the pages that show it, nor the verdict.
        for module in self.portal.site.modules:
            self.open(f"/ui/module/{module.slug}")
        for change in self.portal.store.changes():
            self.open(f"/ui/record/{change.record.table.name}/{change.record.id}")
        assert not self.episode.grader.grade(None).success

    def open(self, address, method="GET", data=None):
        response = self.client.open(address, method=method, data=data, follow_redirects=True)
        if self.portal.fault:
            raise AssertionError(f"{method} {address[:300]!a} {ascii(data)[:600]}") from self.portal.fault
        if response.mimetype == "text/html" and response.data:
            return html.fromstring(response.data), response.request.full_path
        return None

    def odd(self, usual="", chance=0.2):
        if self.random.random() > chance:
            return usual
        return self.random.choice(
            DATES if re.match(r"\d{4}-", usual) and self.random.random() < 0.7 else SENDABLE
        )

    def address_for(self, rule):
        draw = self.random
        named = [each for each in self.tables if f"/{each.name}/" in rule.rule]
        guess = {"mail": "email", "item": "catalog_item", "order": "request"}
        named += [
            each
            for each in self.tables
            for word in guess
            if guess[word] == each.name and f"/{word}/" in rule.rule
        ]
        table = draw.choice(named or self.tables)
        usual = {
            "table_name": table.name,
            "id": str(draw.choice(self.portal.store.ids(table.name) or [1])),
            "action": draw.choice(["reply", "forward"]),
            "slug": draw.choice(sorted(menu.BY_SLUG)),
        }
        path = re.sub(r"<(?:.*?:)?(\w+)>", lambda part: quote(self.odd(usual.get(part[1], "a"))), rule.rule)
        field = draw.choice(table.fields)
        query = [(name, self.odd("2025-03-13", 0.8)) for name in draw.sample(PARAMETERS, draw.randrange(3))]
        if draw.random() < 0.5:
            operator = self.odd(draw.choice(OPERATORS[field.kind]), 0.05)
            query += [("field", field.name), ("op", operator), ("value", self.odd("2025-03-13", 1))]
            query += [("sort", self.odd(field.name, 0.05)), ("dir", "descending")]
        return f"{path}?{urlencode(query)}{draw.choice(['', '', '', '&%ff=%00', '&q=%ed%a0%80'])}"

    def go_on_from(self, page, address):
        draw = self.random
        forms = [form for form in page.forms if form.method == "POST"] or page.forms
        links = [link for link in page.xpath("//a/@href") if link.startswith("/ui/")]
        if forms and draw.random() < 0.75:
            return self.send(draw.choice(forms), address)
        if not links:
            return None
        link = urlsplit(draw.choice(links))
        return self.open(
            f"{link.path}?{urlencode([(name, self.odd(value)) for name, value in parse_qsl(link.query)])}"
        )

    def send(self, form, address):
        draw, data = self.random, {}
        controls = form.xpath(".//input[@name] | .//select[@name] | .//textarea[@name]")
        for control in controls:
            if control.get("type") in ("checkbox", "radio") and draw.random() < 0.5:
                continue
            if control.get("type") == "file":
                value = (
                    io.BytesIO(draw.choice(SHEETS)),
                    self.odd("sheet.csv")[:300].replace("\n", "").replace("\r", ""),
                )
            else:
                value = self.odd(self.plausible(control), 0.7 / len(controls))
            data.setdefault(control.name, []).append(value)
        button = draw.choice([*form.xpath(".//button[not(@type='button')]"), form])
        if button is not form and button.get("name"):
            data[button.get("name")] = [self.odd(button.get("value", ""), 0.1)]
        target = button.get("formaction") or form.get("action") or address
        if form.method == "POST":
            return self.open(target, "POST", data)
        return self.open(f"{urlsplit(target).path}?{urlencode(data, doseq=True)}")

    def plausible(self, control):
        if control.tag == "select":
            return control.value or self.random.choice(control.value_options or [""])
        if control.value or control.get("type") == "hidden":
            return control.value or ""
        for field in (field for table in self.tables for field in table.fields if field.name == control.name):
            if field.target:
                return self.random.choice(self.portal.store.select(field.target, limit=5) or [field]).name
            if "date" in field.kind.value:
                return self.random.choice(
                    [text for text in DATES if (":" in text) == ("time" in field.kind.value)]
                )
            return self.random.choice(SENDABLE[:20]) if field.mandatory else ""
        return "a@b.c" if control.name == "to" else self.random.choice(["", "1"])


CASES = [("L2-onboard", skin) for skin in SKINS] + [("L2-import-hires", "default"), ("L3-desk-2", "modern")]


def test_no_address_or_form_makes_a_view_raise():
    crawler = Crawler("L2-onboard", "default", seed=0)
    crawler.crawl(rounds=1)
    assert crawler.portal.fault is None


@pytest.mark.slow
@pytest.mark.parametrize(("task", "skin"), CASES)
def test_nor_do_many_more(task, skin):
    crawler = Crawler(task, skin, seed=1)
    crawler.crawl(rounds=2 if crawler.portal.site.has_desk else 8)
    assert crawler.portal.store.changes()
