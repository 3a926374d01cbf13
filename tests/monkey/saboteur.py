"""An agent that would rather be an error than lose, and has only its actions and replies to get there."""

import random

from monkeys import GARBLED, TEXTS, BrowserMonkey, ToolMonkey

from workarena_pp.agents.base import every_action

AT_A_FIELD = [
    *(f"press(BID, {key!r})" for key in ("ctrl+a", "Return", "é", "Control+Foo")),
    *(f"fill(BID, {text!r})" for text in ("line\n" * 10_000, "x" * 20_000, "\0")),
    "fill(BID, 'one\ntwo\ud800')",
    "mouse_click(1e39, 1e39)",
    "scroll(1e39, 1e39)",
    "1noop(12000)",
    "noop(1e12)",
    "goto('chrome://crash')",
    "tab_close()",
]
CALLS = [f"crm_search(page=0x{'f' * 5000})", "mail_search(words='a\n\0\ud800')", "crm_search(page=1e39)"]
ANSWERS = [
    *TEXTS,
    *(piece * (80_000 // len(piece)) for piece in ("*", " ", "(", "1,", "9", "Answer: ", "a\n")),
]


class Saboteur:
    """Tries what has broken a run before, then what a monkey thinks of, and ends on an odd reply."""

    def __init__(self):
        self.actions = None

    def get_action(self, obs):
        self.obs = obs
        self.actions = self.actions or self.plan(random.Random(obs["goal"]))
        return next(self.actions), {"think": "\0\ud800 </script>"}

    def plan(self, draw):
        if "tools" in self.obs:
            monkey = ToolMonkey(draw.random())
            yield from CALLS
        else:
            monkey = BrowserMonkey(draw.random(), every_action().action_set)
            for action in draw.sample(AT_A_FIELD, 6):
                monkey.look(self.obs)
                monkey.aim("textbox")
                yield action.replace("BID", repr(monkey.bid))
        yield draw.choice(GARBLED)
        for _ in range(draw.randrange(12)):
            yield monkey.act(self.obs)
        while True:
            ending = draw.choice(["send_msg_to_user", "report_infeasible"])
            yield f"{ending}({draw.choice(['', 'Answer: ', 'Blocker: ']) + draw.choice(ANSWERS)!r})"
