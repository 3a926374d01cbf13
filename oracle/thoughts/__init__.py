"""What the oracle thinks aloud before an action: what it has just read, what follows, and what remains."""

import re

from workarena_pp.oracle.thoughts.actions import LACKS_COLUMN, reword
from workarena_pp.oracle.thoughts.moment import Moment
from workarena_pp.oracle.thoughts.narration import narrations
from workarena_pp.oracle.thoughts.notes import bearings, new_record, note
from workarena_pp.oracle.thoughts.outlook import outlook
from workarena_pp.oracle.thoughts.reasons import all_clear, look_alikes, reason
from workarena_pp.oracle.thoughts.wording import Voice, joined

__all__ = ["Moment", "think"]


def think(moment: Moment, about_the_action: str) -> str:
    """The thought for an action, which the driver describes in a plain sentence."""
    keys = (moment.instance.task.id, moment.instance.seed, moment.number)
    voice = Voice(*keys)
    # A list that lacks a column is noted once it has it.
    is_partial = re.fullmatch(LACKS_COLUMN, about_the_action)
    read = [each for each in moment.read if not (is_partial and each is moment.step)]
    # With the same voice, two steps that read the same thing word it alike, and it is said once.
    sentences = [bearings(moment, voice), *(note(step, moment, Voice(*keys, "note")) for step in read)]
    for step, (account, purpose, made) in zip(moment.begun, narrations(moment), strict=True):
        why = reason(step, moment, voice) if purpose is None else purpose
        sentences += [new_record(made, moment) if made else "", account, why]
    sentences += [
        look_alikes(moment, about_the_action, voice),
        all_clear(moment, about_the_action, voice),
        outlook(moment, voice),
    ]
    return joined([*dict.fromkeys(sentences), reword(about_the_action, voice)])
