"""Seeded agents that act at random, but plausibly enough that many of their writes are accepted.

Each reads `obs`, the present observation, and `advice`, the oracle's action for it. None sends a message.
"""

from workarena_pp.common.calls import Call, parse_call
from workarena_pp.oracle.repairs import OFFICE_APPLICATIONS
from workarena_pp.oracle.screen import read_screen
from workarena_pp.portal.schema import Kind
from workarena_pp.steps import intents
from workarena_pp.steps.live import Ask, KeepChange
from workarena_pp.steps.mistakes import other_value
from workarena_pp.steps.step import Role, solutions, work_for_driver

ENDINGS = ("send_msg_to_user", "report_infeasible")


class Meddler:
    WHIMS = ()

    def __init__(self, draw, episode):
        self.draw, self.portal = draw, episode.portal
        self.steps = next(solutions(episode.instance.steps))
        self.obs = self.advice = None

    def whims(self, count):
        for _ in range(count):
            yield from getattr(self, self.draw.choice(self.WHIMS))()

    def some_record(self, tables):
        """Mostly one that the task is about, or that has been made."""
        store = self.portal.store
        near = [
            each
            for step in self.steps
            for each in (getattr(step, "record", None), *getattr(step, "records", ()))
        ]
        near += [each.record for each in store.changes()] * 5
        near = [each for each in near if each and each.table.name in tables and store.has(*each.table_and_id)]
        if near and self.draw.random() < 0.8:
            return store.get(*self.draw.choice(near).table_and_id)
        return self.draw.choice(
            store.select(self.draw.choice([each for each in tables if store.count(each)]), limit=50)
        )

    def other_text(self, field, now):
        if not field.mandatory and self.draw.random() < 0.15:
            return ""
        return field.show(field.parse(other_value(self.portal.store, field, now)))


class ToolMeddler(Meddler):
    WHIMS = (
        *["edit", "garble", "anticipate"] * 4,
        *["repeat", "look", "copy"] * 2,
        "delete",
        "other",
        "invalid",
    )

    @property
    def is_office(self):
        return self.portal.site.has_office and not self.portal.site.has_desk

    def some(self):
        return self.some_record(list(OFFICE_APPLICATIONS if self.is_office else self.portal.site.tables))

    def on(self, verb, table, record=None, values=None):
        if self.is_office:
            typed = {
                name: int(text) if table[name].kind is Kind.INTEGER and text else text
                for name, text in (values or {}).items()
            }
            number = {"number": record.name} if record else {}
            return str(Call(f"{OFFICE_APPLICATIONS.get(table.name)}_{verb}", (), number | typed))
        given = {"table": table.name, "record": record and str(record.id), "values": values}
        return str(Call(f"record_{verb}", (), {name: each for name, each in given.items() if each}))

    def edit(self):
        record = self.some()
        fields = [each for each in record.table.fields if each.editable or each.action]
        if self.draw.random() < 0.5:
            yield self.on("get", record.table, record)
        chosen = self.draw.sample(fields, min(len(fields), self.draw.randint(1, 2)))
        yield self.on(
            "update",
            record.table,
            record,
            {each.name: self.other_text(each, record[each.name]) for each in chosen},
        )

    def garble(self):
        """The oracle's call with one value changed."""
        call = parse_call(self.advice)
        arguments = dict(call.kwargs)
        values = arguments["values"] = dict(arguments["values"]) if "values" in arguments else None
        if values is None:
            del arguments["values"]
        changed = values or arguments
        name = self.draw.choice(list(changed) or ["page"])
        table = self.portal.site.tables.get(arguments.get("table", "request"))
        if values and table and name in table.by_name:
            changed[name] = self.other_text(table[name], changed[name])
        else:
            changed[name] = f"{changed.get(name)}1"
        yield str(Call(call.name, (), arguments)) if call.name not in ENDINGS else "noop()"

    def anticipate(self):
        """Any of the task's writes, out of turn, and half of the time with a value wrong or left out."""
        writes = [each for step in self.steps if step.role is Role.WORK for each in work_for_driver(step)]
        intent = self.draw.choice(writes) if writes else None
        if isinstance(intent, intents.DeleteRecord):
            yield self.on("delete", intent.record.table, intent.record)
        elif isinstance(intent, intents.CreateRecord | intents.UpdateRecord):
            values = {field.name: text for field, text in intent.entries}
            field, text = self.draw.choice(intent.entries)
            if (chance := self.draw.random()) < 0.35:
                values[field.name] = self.other_text(field, text)
            elif chance < 0.5:
                del values[field.name]
            record = getattr(intent, "record", None)
            yield self.on(
                "update" if record else "create", record.table if record else intent.table, record, values
            )

    def repeat(self):
        if not (advice := self.advice).startswith(ENDINGS):
            yield from (advice, advice)

    def look(self):
        record = self.some()
        yield self.on("get", record.table, record)
        if not self.is_office:
            yield f"list_show(table={record.table.name!r}, search={record.name[:3]!r})"

    def copy(self):
        record = self.some()
        fields = (each for each in record.table.fields if each.editable)
        yield self.on(
            "create",
            record.table,
            values={each.name: record.show(each.name) + "2" * each.unique for each in fields},
        )

    def delete(self):
        record = self.some()
        yield self.on("delete", record.table, record)

    def other(self):
        user = self.draw.choice(self.portal.store.select("user", limit=30))
        calls = ["catalog_order(item='Footrest', values={})", f"user_impersonate(user={user.name!r})"]
        if self.portal.site.has_office:
            calls = [f"mail_send(to={user['email']!r}, subject='Hello', body='Hello')"]
            calls += [
                "analytics_save_plot(metric='Visits', chart_type='Bar', first_day='2025-03-01', last_day='2025-03-05')"
            ]
        if self.portal.site.has_desk:
            debit, credit = (each.name for each in self.portal.store.select("ledger_account", limit=2))
            calls[1:] = [
                "catalog_order(item='Footrest', values={})",
                f"ledger_post(date='2025-03-13', payee='A', memo='B', debit={debit!r}, credit={credit!r}, amount='5')",
                f"ledger_void(record={self.some_record(['journal_entry']).name!r})",
                f"activity_add(table='user', record='{user.id}', text='Seen')",
            ]
        yield self.draw.choice(calls)

    def invalid(self):
        yield self.draw.choice(["record_get(", "nothing()", "knowledge_get(number='0')"])


class LiveMeddler(ToolMeddler):
    """Keeps to one job, and strikes around its writes, where its events are."""

    WHIMS = (
        *["anticipate", "garble", "edit"] * 3,
        "close",
        "close",
        "overwrite",
        "overwrite",
        "wait",
        "look",
    )

    def __init__(self, draw, episode, job):
        super().__init__(draw, episode)
        self.steps = [*job.steps, *(job.interim.steps if job.interim else ())]
        self.ticket, self._bursts = episode.portal.store.get_named("desk_ticket", job.numbers[0]), 3

    def strikes(self, turn):
        is_near = self.advice.startswith(
            ("record_update", "record_create", "catalog_order", "mail", "ledger")
        )
        is_due = self._bursts and (is_near or self.ticket.name in self.advice) and self.draw.random() < 0.3
        self._bursts -= bool(is_due)
        return is_due

    def close(self):
        resolution = self.draw.choice(self.ticket.table["resolution"].choices)
        yield self.on("update", self.ticket.table, self.ticket, {"state": "Closed", "resolution": resolution})

    def overwrite(self):
        for step in (each for each in self.steps if isinstance(each, KeepChange)):
            yield self.on(
                "update",
                step.record.table,
                step.record,
                {name: step.record.show(name) for name in step.values},
            )

    def wait(self):
        questions = [each.question for each in self.steps if isinstance(each, Ask)]
        questions += ["Everything" if self.draw.random() < 0.15 else ""]
        yield self.on(
            "update", self.ticket.table, self.ticket, {"state": "Waiting", "waiting_for": questions[0]}
        )


class BrowserMeddler(Meddler):
    WHIMS = (
        *["click", "enter", "enter_and_save", "garble"] * 4,
        "edit",
        "edit",
        "wander",
        "wander",
        "key",
        "idle",
    )
    CONTROLS = ("link", "button", "checkbox", "radio", "tab", "menuitem", "combobox", "option")
    SAVING = ("Save", "Submit", "Order now", "Post", "Confirm", "Run")
    ADDRESSES = (
        "nav/home",
        "nav/list/incident?page=2",
        "nav/new/problem",
        "ui/list/user",
        "nav/knowledge",
        "nav/nowhere",
    )

    def nodes(self, roles):
        """Mostly of the page's content, since the menu has so many."""
        screen = read_screen(self.obs["axtree_object"])
        parts = [
            screen.find("dialog"),
            screen.find("Iframe", "Main content"),
            screen.find("region", "Main content"),
        ]
        part = next(filter(None, parts), screen) if self.draw.random() < 0.8 else screen
        boxes = self.obs["extra_element_properties"]
        return [
            each
            for each in part.all(roles)
            if boxes.get(each.bid, {}).get("bbox") and not each.is_("disabled")
        ]

    def click(self):
        if nodes := self.nodes(self.draw.choice([self.CONTROLS, "button"])):
            yield f"click({self.draw.choice(nodes).bid!r})"

    def enter(self):
        if not (nodes := self.nodes(("textbox", "combobox", "searchbox", "checkbox"))):
            return
        node = self.draw.choice(nodes)
        if node.role == "checkbox":
            yield f"click({node.bid!r})"
        elif options := node.all("option"):
            yield f"select_option({node.bid!r}, {self.draw.choice(options).name!r})"
        else:
            yield f"fill({node.bid!r}, {self.draw.choice(['', 'a', '7', '2025-03-20', f'{node.value}x'])!r})"

    def enter_and_save(self):
        yield from self.enter()
        captions = [self.portal.skin.caption(each) for each in self.SAVING]
        for button in [each for each in self.nodes("button") if each.name in captions][:1]:
            yield f"click({button.bid!r})"

    def garble(self):
        """The oracle's typing with a letter more, or its click twice."""
        call = parse_call(advice := self.advice)
        if call.name == "fill":
            yield f"fill({call.args[0]!r}, {call.args[1] + 'x'!r})"
        elif call.name == "click":
            yield from (advice, advice)

    def edit(self):
        record = self.some_record(
            [
                each
                for each in ("incident", "user", "hardware", "event", "desk_ticket")
                if each in self.portal.site.tables
            ]
        )
        yield f"goto('http://portal.test/nav/record/{record.table.name}/{record.id}')"
        yield from self.enter_and_save()

    def wander(self):
        address = f"goto('http://portal.test/{self.draw.choice(self.ADDRESSES)}')"
        yield self.draw.choice(
            [address, address, "go_back()", "go_back()", "new_tab()", "tab_close()", "goto('about:blank')"]
        )

    def key(self):
        for node in self.draw.sample(nodes := self.nodes(self.CONTROLS), min(1, len(nodes))):
            yield f"press({node.bid!r}, {self.draw.choice(['Enter', 'Escape', 'ArrowDown', 'Tab'])!r})"

    def idle(self):
        yield self.draw.choice(["noop(0)", "scroll(0, 600)", "click('nothing')"])


class ComputerMeddler(Meddler):
    """Works the mouse and keyboard, on the grid."""

    WHIMS = (*["click", "click", "miss", "scroll", "enter"] * 2, "key", "key", "drag", "zoom")
    KEYS = ("Tab", "Return", "Escape", "Down", "space", "Page_Down", "ctrl+a", "alt+Left", "F5", "BackSpace")

    def point(self):
        """Mostly on a control."""
        boxes = [
            each["bbox"] for each in self.obs["extra_element_properties"].values() if each["set_of_marks"]
        ]
        left, top, width, height = self.draw.choice([*filter(None, boxes), (0, 0, 1280, 720)])
        return [min(max(each, 0), 1000) for each in ((left + width / 2) / 1.28, (top + height / 2) / 0.72)]

    def click(self):
        action = self.draw.choice([*["left_click"] * 6, "double_click", "middle_click"])
        yield {"action": action, "coordinate": self.point()}

    def miss(self):
        """Near where the oracle would act."""
        point = parse_call(self.advice).kwargs.get("coordinate") or self.point()
        yield {"action": "left_click", "coordinate": [abs(each - self.draw.randrange(45)) for each in point]}

    def enter(self):
        yield self.advice if self.advice.startswith("computer") else {"action": "wait"}
        yield {"action": "type", "text": self.draw.choice(["a", "Ma", "12\t", "x\n"])}

    def scroll(self):
        way = self.draw.choice(["down", "down", "up", "right"])
        yield {"action": "scroll", "coordinate": self.point(), "scroll_direction": way, "scroll_amount": 9}

    def key(self):
        yield {"action": "key", "text": self.draw.choice(self.KEYS)}

    def drag(self):
        yield {"type": "drag", "path": [self.point(), self.point()]}

    def zoom(self):
        yield {"action": "zoom", "region": [0, 0, 400, 300]}
