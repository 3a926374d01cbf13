"""Patterns that recognize the drivers' stock sentences about an action, and other wordings for them."""

import re

from workarena_pp.oracle.thoughts.wording import Voice

LACKS_COLUMN = r"The list does not show .+"
PICKS_ARTICLE = r'".+" fits, is current and applies to .+'
SENDS_WHOLE_FORM = r"I (?:add the|order|show the) .+"
REWORDINGS = {
    r'(.+) should be "(.*)", so I set it\.': (
        '[{0} should be "{1}", so I set it|For {0} I need "{1}", so I enter that|{0} has to be "{1}", so I fill '
        'it in|Next is {0}, which must be "{1}"].'
    ),
    r'(.+) should be "(.*)", so I pick it\.': (
        '[{0} should be "{1}", so I pick it|"{1}" is on offer, and {0} needs it|For {0} I need "{1}", so I '
        "choose it]."
    ),
    r"I check the fields of the (.+) table\.": (
        "[I check the fields of the {0} table first, to name them rightly|I need the field names of the "
        "{0} table first|For that I have to know the fields of the {0} table]."
    ),
    r"I check the order form of (.+)\.": (
        "[I check the order form of the {0} first, for its field names|First I need to know what the order "
        "form of the {0} asks for]."
    ),
    r"I order (.+)\.": "[I|Now I|I'll|Let me] order the {0}.",
    r"I list the (.+): all\.": "[I list|Let me list|Now I list] all the {0}.",
    r"I run the search\.": "[I run the search|That is typed in, so I search|Now I submit the search].",
    r"There (?:is|are) more, so I (?:go on|turn the page)\.": (
        "[There is more, so I go on|That is not the last page, so I turn it|The next page may matter too, "
        "so I go on]."
    ),
    r"The work is done, so I close the ticket\.": (
        "[The work is done, so I close the ticket|That completes the request, so the ticket can be "
        "closed|Only the ticket is left, which must be closed before I send a message]."
    ),
    r"Everything that was asked for is done\.": (
        "[Everything that was asked for is done|Nothing remains, so I say that I am done|No work is left, "
        "so I finish]."
    ),
}
_PLAIN_ACTION = re.compile(
    r"I (?!(?:have|am|was|do|can|cannot|see|know|must|still|\w+ed)\b)(?!.*(?:, so |\. [A-Z][a-z]))(\w+)(.*)"
)
"""A plain "I do this", which can be turned into "Let me do this"."""
_SYNONYMS = {"read": "[read|read|open|look at]", "show": "[show|bring up]", "add": "[add|create]"}


def vary(sentence: str, voice: Voice) -> str:
    """The sentence, or another wording if it is a stock one."""
    for pattern, template in REWORDINGS.items():
        if found := re.fullmatch(pattern, sentence):
            return voice.say(template, *found.groups())
    return sentence


def reword(about_the_action: str, voice: Voice) -> str:
    deed = _PLAIN_ACTION.fullmatch(about_the_action)
    if deed and not any(re.fullmatch(pattern, about_the_action) for pattern in REWORDINGS):
        return voice.say(
            "[I|I|Now I|Next I|I'll|Let me] {}{}", voice.say(_SYNONYMS.get(deed[1], deed[1])), deed[2]
        )
    return vary(about_the_action, voice)
