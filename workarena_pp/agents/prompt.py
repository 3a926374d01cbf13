"""The messages that a model is sent. The `openai` agent and the exports both build them here."""

import ast
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from browsergym.utils.obs import overlay_som
from PIL import Image

from workarena_pp.agents.base import AgentMisconfigured, Turn, action_set
from workarena_pp.agents.compact import compact_page, shortened
from workarena_pp.agents.history import ACTIONS, Entry, Form, cut_to_fit
from workarena_pp.agents.memory import new_text
from workarena_pp.agents.messages import Message, user_message
from workarena_pp.agents.notes import notes
from workarena_pp.agents.replies import FORM, write_reply
from workarena_pp.agents.sizes import BYTES_PER_TOKEN, IMAGE_TOKENS, byte_size, first_bytes
from workarena_pp.common.screens import COMPUTER_USE
from workarena_pp.traces.format import ActionKind, AgentSettings, Observation, TraceStep

WITH_IMAGE = ("screenshot", "axtree+screenshot", "som")
HISTORY_SHARE = 0.25
"""The history keeps at least this share of the room for page and history. The page takes whole multiples of it."""
SMALLEST_ROOM = 500
LONGEST_REMARK = 2000
CUT = "(The rest is left out.)"
COMPACT_SYSTEM = (
    "Operate the page with click(bid), {upload}fill(bid, text), select_option(bid, option), "
    "send_msg_to_user(text) or report_infeasible(text). Reply:\nThought: why, and facts for later\nAction: one call"
)
COMPACT_STEPS = 3
NOTE_TOKENS = 1200
READING_TOKENS = 1200
"""What a compact page may add for a ticket, a policy, a chart or a narrowed list."""

_ARTICLE = re.compile(r"/knowledge/([\w-]+)")
_POINTING = {
    "bid": "Name an element by its bid, the short id shown with it, as a string: click('a12').",
    "coord": "Point with pixel coordinates, counted from the top left corner of the screenshot.",
}


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    image: bytes | None
    """The screenshot, as a PNG."""

    def messages(self) -> list[Message]:
        return [{"role": "system", "content": self.system}, user_message(self.user, self.image)]


def check_settings(settings: AgentSettings) -> None:
    if settings.actions in COMPUTER_USE and settings.observation != "screenshot":
        raise AgentMisconfigured(
            f"--actions {settings.actions} shows screenshots, not {settings.observation}."
        )
    if settings.actions == "coord" and settings.observation not in WITH_IMAGE:
        raise AgentMisconfigured(f"Coordinate actions need a screenshot, which {settings.observation} lacks.")
    if settings.actions == "bid" and settings.observation == "screenshot":
        raise AgentMisconfigured("A bare screenshot shows no bids. Use --actions coord or --observation som.")
    if settings.conversation and settings.observation in WITH_IMAGE:
        raise AgentMisconfigured(
            f"A conversation holds no images, which {settings.observation} has. Use axtree, compact or html."
        )


def build_prompt(turn: Turn, settings: AgentSettings) -> Prompt:
    """Builds a step's prompt, with what changes least first, so that servers can reuse the start of the last one."""
    system = system_message(settings, turn.uploads)
    if settings.observation == "compact":
        return _compact_prompt(turn, system)
    goal, image = f"# Goal\n{turn.goal}", page_image(turn, settings)
    heading = f"# Current page\n{_whereabouts(turn.observation)}"
    room = int((settings.token_budget - (IMAGE_TOKENS if image else 0)) * BYTES_PER_TOKEN)
    room -= _size(system, goal)
    if turn.history:  # The model can open any number of tabs, at addresses of any length.
        heading = shortened_to(heading, room // 2)
    if (lacking := SMALLEST_ROOM + _size(heading) - room) > 0 and not turn.history:
        needed = settings.token_budget + math.ceil(lacking / BYTES_PER_TOKEN)
        raise AgentMisconfigured(
            f"The token budget leaves no room for the page. It must be {needed} or more."
        )
    page = _page(turn.observation, settings)
    history = _history(turn, settings, room, _size(heading, page))
    current = f"{heading}\n{_fitted(page, room - _size(heading, history))}".rstrip()
    return Prompt(system, "\n\n".join(filter(None, [goal, history, current])), image)


def system_message(settings: AgentSettings, uploads: bool) -> str:
    if settings.observation == "compact":
        return COMPACT_SYSTEM.format(upload="upload_file(bid, name), " * uploads)
    return _system(settings.actions, uploads)


def page_turn(turn: Turn, settings: AgentSettings) -> str:
    """What a conversation is told before a step: the last action's error, and the page."""
    error = _error(turn.history[-1]) if turn.history else ""
    if settings.observation == "compact":
        return f"{error}\n\n# Page\n{_compact_page(turn)}".strip()
    page = f"{_whereabouts(turn.observation)}\n{_page(turn.observation, settings)}"
    return f"{error}\n\n# Current page\n{page}".strip()


def quoted_steps(turn: Turn) -> list[str]:
    """Words each earlier step as an uncut prompt has it."""
    return [_step(number, step) for number, step in enumerate(turn.history, 1)]


def article_of(observation: Observation) -> str:
    """Returns the number of the article that the page shows, or nothing if it shows none."""
    found = _ARTICLE.search(observation.url)
    return found[1] if found else ""


def shortened_to(text: str, size: int) -> str:
    """Cuts the text to about `size` bytes, and marks the cut."""
    if _size(text) <= size:
        return text
    return f"{first_bytes(text, size - _size(CUT))} {CUT}"


def _compact_prompt(turn: Turn, system: str) -> Prompt:
    """Builds a small model's prompt, which holds the last few steps and notes from the thoughts before them."""
    steps = [
        f"{shortened(step.thought, LONGEST_REMARK)} {shortened(step.action)}{' failed' * bool(step.error)}".strip()
        for step in turn.history[-COMPACT_STEPS:]
    ]
    parts = {
        "Goal": turn.goal,
        "Notes": "\n".join(_notes(turn)),
        "Page": _compact_page(turn),
        "Last steps": "\n".join(steps),
    }
    return Prompt(system, "\n\n".join(f"# {name}\n{text}" for name, text in parts.items() if text), None)


def _notes(turn: Turn) -> list[str]:
    return notes([step.thought for step in turn.history[:-COMPACT_STEPS]], int(NOTE_TOKENS * BYTES_PER_TOKEN))


def _compact_page(turn: Turn) -> str:
    thoughts = [*_notes(turn), *(step.thought[:LONGEST_REMARK] for step in turn.history[-COMPACT_STEPS:])]
    return compact_page(turn.goal, turn.observation.axtree, thoughts=thoughts, reading_tokens=READING_TOKENS)


@cache
def _system(kind: ActionKind, uploads: bool) -> str:
    return "\n\n".join(
        [
            f"You do tasks in a company's web portal, one browser action at a time. {_POINTING[kind]}",
            "# Actions\n" + "\n".join(_actions(kind, uploads)),
            f"# Reply in this form\n{FORM}",
        ]
    )


def _actions(kind: ActionKind, uploads: bool) -> Iterator[str]:
    for name, action in action_set(kind, uploads).action_set.items():
        definition: Any = ast.parse(f"def {action.signature}: ...").body[0]
        required = definition.args.args[: -len(definition.args.defaults) or None]
        summary = action.description.split(". ")[0].rstrip(".")
        yield f"{name}({', '.join(each.arg for each in required)}): {summary}."


def _whereabouts(observation: Observation) -> str:
    if len(observation.tabs) < 2:
        return f"URL: {observation.url}"
    return "\n".join(
        f"Tab {at}{' (active)' * (at == observation.active_tab)}: {tab.title}, {tab.url}"
        for at, tab in enumerate(observation.tabs)
    )


def _page(observation: Observation, settings: AgentSettings) -> str:
    if settings.observation == "screenshot":
        return ""
    if settings.observation != "html":
        return observation.axtree
    if observation.html is None:
        raise AgentMisconfigured("Only a run with --observation html records the HTML.")
    # Indentation would be about half of it.
    return "\n".join(line.strip() for line in observation.html.splitlines())


def page_image(turn: Turn, settings: AgentSettings) -> bytes | None:
    if settings.observation not in WITH_IMAGE:
        return None
    if turn.screenshot is None:
        raise AgentMisconfigured(f"The observation {settings.observation} needs a run with screenshots.")
    if settings.observation != "som":
        return turn.screenshot
    marks = {bid: {"set_of_marks": True, "bbox": box} for bid, box in turn.observation.marks.items()}
    png = io.BytesIO()
    Image.fromarray(overlay_som(np.array(Image.open(io.BytesIO(turn.screenshot))), marks)).save(png, "PNG")
    return png.getvalue()


def _history(turn: Turn, settings: AgentSettings, room: int, page_size: int) -> str:
    """Words the earlier steps, to fit in `room` bytes together with the current page."""
    steps = quoted_steps(turn)
    left = {} if settings.observation == "screenshot" else _pages_left(turn)
    heading, share = "# Earlier steps", max(int(room * HISTORY_SHARE), 1)
    # The page takes whole shares, or the cut would move with the size of each page.
    is_whole = _size(heading, *steps, *left.values()) <= room - page_size
    room = max(room - (page_size if is_whole else math.ceil(page_size / share) * share), share)
    entries = []
    for at, step in enumerate(turn.history):
        alone, page = _size(steps[at]), _size(left[at]) if at in left else 0
        unless_long = alone + page * (page <= room / 2)
        sizes = alone + page, unless_long, unless_long, alone, 0
        # Leaving an article tells all of it, whereas a step within it tells only what that changed.
        after = turn.history[at + 1].observation if at + 1 < len(steps) else turn.observation
        article = article_of(step.observation) if page and after.url != step.observation.url else ""
        entries.append(Entry(sizes, step.thought, article))
    forms, notes = cut_to_fit(entries, room - _size(heading), ACTIONS)
    parts = []
    for at, form in enumerate(forms):
        if entries[at].sizes[form] > _size(steps[at]):
            parts.append(left[at])
        if form is not Form.LEFT_OUT:
            parts.append(steps[at])
    return "\n\n".join(filter(None, [notes, heading * bool(parts), *parts]))


def _step(number: int, step: TraceStep) -> str:
    return f"Step {number}\n{write_reply(step.thought[-LONGEST_REMARK:], step.action)}{_error(step)}"


def _error(step: TraceStep) -> str:
    return f"\nError: {step.error.splitlines()[0][:LONGEST_REMARK]}" if step.error else ""


def _pages_left(turn: Turn) -> dict[int, str]:
    """Maps each step to the text that left the screen after it, unless a recent step gave the same text."""
    seen = turn.observations
    said_at: dict[str, int] = {}
    left = {}
    for at, step in enumerate(turn.history):
        moved = seen[at + 1].url != step.observation.url
        # After a move, whatever two pages share by chance is still a fact about each.
        text = new_text(step.observation.axtree, "" if moved else seen[at + 1].axtree)
        # A page that is read again much later is said again, since the first telling may have been left out.
        if text and at - said_at.get(text, -math.inf) > ACTIONS.recent / 2:
            said_at[text], left[at] = at, f"Seen at step {at + 1}:\n{text}"
    return left


def _fitted(page: str, room: int) -> str:
    if _size(page) <= room:
        return page
    return first_bytes(page, room - _size(CUT) - 1).rpartition("\n")[0] + f"\n{CUT}"


def _size(*texts: str) -> int:
    """Counts the bytes of the texts, with a blank line after each."""
    return sum(byte_size(text) + 2 for text in texts)
