"""An episode in a browser as one conversation, with a user turn for each page."""

import json
import math
from dataclasses import replace

from workarena_pp.agents.base import AgentSettings, Turn
from workarena_pp.agents.controls import Message
from workarena_pp.agents.prompt import BYTES_PER_TOKEN, CUT, page_turn, shortened_to, system_message
from workarena_pp.agents.replies import write_reply
from workarena_pp.common.calls import parse_call


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    """Over the budget, earlier pages give way from the middle outwards, then the steps, and last this page."""
    seen = [*(step.observation for step in turn.history), turn.observation]
    pages = [
        page_turn(replace(turn, observation=observation, history=turn.history[:at]), settings)
        for at, observation in enumerate(seen)
    ]
    replies = [
        write_reply(each.thought, str(parse_call(each.action) or each.action)) for each in turn.history
    ]
    system, goal = system_message(settings, turn.uploads), f"# Goal\n{turn.goal}\n\n"
    excess = sum(map(_size, [system, goal, *pages, *replies])) - int(settings.token_budget * BYTES_PER_TOKEN)
    earlier = sorted(range(len(replies)), key=lambda at: abs(2 * at - len(replies)))
    kept = set(earlier)
    for at in earlier:
        if excess > 0:
            excess, pages[at] = excess - _size(pages[at]) + _size(CUT), CUT
    for at in earlier:
        if excess > 0:
            excess -= _size(pages[at]) + _size(replies[at])
            kept.remove(at)
    last = shortened_to(pages[-1], _size(pages[-1]) - excess) if excess > 0 else pages[-1]
    texts = [*(text for at in sorted(kept) for text in (pages[at], replies[at])), last]
    texts[0] = goal + texts[0]
    turns = ({"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts))
    return [{"role": "system", "content": system}, *turns]


def tokens_of(value: object) -> int:
    """A `token_budget` that is enough for these messages and schemas."""
    return math.ceil(_size(json.dumps(value, ensure_ascii=False)) / BYTES_PER_TOKEN)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
