"""An episode in a browser as one conversation, with a user turn for each page."""

import json
from dataclasses import replace

from workarena_pp.agents.base import Turn
from workarena_pp.agents.history import ACTIONS, Entry, Form, cut_to_fit
from workarena_pp.agents.messages import Message
from workarena_pp.agents.prompt import CUT, article_of, page_turn, shortened_to, system_message
from workarena_pp.agents.replies import write_reply
from workarena_pp.agents.sizes import BYTES_PER_TOKEN, byte_size
from workarena_pp.common.calls import parse_call
from workarena_pp.traces.format import AgentSettings


def conversation(turn: Turn, settings: AgentSettings) -> list[Message]:
    """Builds the messages. Over the budget, earlier pages are dropped first, then steps, and last this page is cut."""
    pages = [
        page_turn(replace(turn, observation=observation, history=turn.history[:at]), settings)
        for at, observation in enumerate(turn.observations)
    ]
    replies = [
        write_reply(each.thought, str(parse_call(each.action) or each.action)) for each in turn.history
    ]
    system, goal = system_message(settings, turn.uploads), f"# Goal\n{turn.goal}\n\n"
    room = int(settings.token_budget * BYTES_PER_TOKEN) - byte_size(system) - byte_size(goal)
    echoes = [step.echo or {} for step in turn.history]
    entries = []
    for step, page, reply, echo in zip(turn.history, pages, replies, echoes, strict=False):
        plain = byte_size(page) + byte_size(reply)
        whole = plain + (byte_size(json.dumps(echo)) if echo else 0)
        sizes = whole, whole, plain, byte_size(CUT) + byte_size(reply), 0
        entries.append(Entry(sizes, step.thought, article_of(step.observation)))
    # This page is at most cut short.
    forms, notes = cut_to_fit([*entries, Entry([byte_size(pages[-1])])], room, ACTIONS)
    messages: list[Message] = []
    for at, (entry, form) in enumerate(zip(entries, forms, strict=False)):
        if form is not Form.LEFT_OUT:
            room -= entry.sizes[form]
            messages += [
                {"role": "user", "content": pages[at] if form < Form.WITHOUT_WHAT_WAS_SEEN else CUT},
                {"role": "assistant", "content": replies[at]}
                | (echoes[at] if form < Form.WITHOUT_REASONING else {}),
            ]
    notes += "\n\n" * bool(notes)
    room -= byte_size(notes)
    last = shortened_to(pages[-1], room) if byte_size(pages[-1]) > room else pages[-1]
    messages.append({"role": "user", "content": last})
    messages[0]["content"] = goal + notes + messages[0]["content"]
    return [{"role": "system", "content": system}, *messages]
