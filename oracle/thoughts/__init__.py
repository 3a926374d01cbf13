"""What the oracle thinks aloud before an action: what it has just read, what follows, and what remains."""

import re

from workarena_pp.oracle.thoughts.actions import LACKS_COLUMN, reword
from workarena_pp.oracle.thoughts.moment import Bookmark, Moment
from workarena_pp.oracle.thoughts.narration import narrate
from workarena_pp.oracle.thoughts.notes import note, who_and_when
from workarena_pp.oracle.thoughts.outlook import outlook
from workarena_pp.oracle.thoughts.reasons import fields_are_usable, look_alikes, reason
from workarena_pp.oracle.thoughts.wording import Voice, joined
from workarena_pp.steps.step import Role

__all__ = ["Bookmark", "Moment", "think"]


def think(moment: Moment, about_the_action: str) -> str:
    """The thought for an action, which the driver describes in a plain sentence."""
    keys = (moment.instance.task.id, moment.instance.seed, moment.steps_taken)
    voice = Voice(*keys)
    # A list that lacks a column is noted once it has it.
    is_partial = re.fullmatch(LACKS_COLUMN, about_the_action)
    read = [each for each in moment.read if not (is_partial and each is moment.step)]
    # With the same voice, two steps that read the same thing word it alike, and it is said once.
    sentences = [who_and_when(moment, voice), *(note(step, moment, Voice(*keys, "note")) for step in read)]
    narration, begun = narrate(moment), moment.begun
    if narration.story:
        moment.bookmark.story, moment.bookmark.told = narration.story, narration.told
    if moment.instance.shift:
        # A look that was made for an earlier ticket or batch needs no reason now.
        begun = [each for each in begun if each is moment.step or each.role is not Role.READ]
    sentences += [
        narration.account,
        *(
            reason(each, moment, voice)
            for each in begun
            if not (each is moment.step and narration.gives_reason)
        ),
        look_alikes(moment, about_the_action, voice),
        fields_are_usable(moment, about_the_action, voice),
        outlook(moment, voice),
    ]
    return joined([*dict.fromkeys(sentences), reword(about_the_action, voice)])
