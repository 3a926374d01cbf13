"""The sentences that notices, waivers and their entries are put together from."""

TITLES = (
    "Operational update",
    "For the attention of the desk",
    "Following the quarterly review",
    "Process note",
    "Interim guidance",
    "Audit follow-up",
    "Please read",
    "Outcome of the working group",
    "Housekeeping",
    "Feedback from the sites",
    "Desk bulletin",
    "A point of practice",
)
BACKGROUNDS = (
    "We have been through last quarter's tickets with the auditors.",
    "Several teams have asked how this is meant to be handled.",
    "The working group met on this twice last month.",
    "Volumes have been higher than planned since the autumn.",
    "This came up at the service review.",
    "Finance and the site leads have compared notes.",
    "A customer's questionnaire made us look at our own practice.",
    "The pilot has ended, and we have read the feedback.",
    "We sampled forty closed tickets.",
    "The desk's team leads raised this at their monthly meeting.",
    "We have looked at how the other regions go about it.",
    "The article was due for its yearly review.",
    "Internal Audit has sent us its findings.",
)
LEAD_INS = ("As a result,", "It has been decided that", "Please note that", "For now,", "The upshot is that")
REPLACEMENTS = (
    "in {place}, {label} is {value}",
    "{label} in {place} becomes {value}",
    "{place} takes {value} as {label}",
    "you should use {value} as {label} in {place}",
)
SUSPENSIONS = (
    "{place} is left out",
    "{place} is suspended",
    "you should skip {place}",
    "{place} is not carried out",
)
WIDENINGS = (
    "{place} is carried out whether or not its condition is met",
    "the condition at the start of {place} is dropped, so that the rest is done every time",
    "{place} no longer depends on its condition, and is done in every case",
)
FREEZES = (
    "requests are frozen, and none passes the check in {place}",
    "the check in {place} counts as failed, whatever the records show",
    "every ticket fails the check in {place}, even one that is otherwise in order",
)
RESTORATIONS = (
    "{place} goes back to its printed wording",
    "{place} is to be followed as printed again",
    "{place} reverts to the text in the handbook",
)
REMINDERS = (
    "We have found that {place} is sometimes rushed, so please take care over it.",
    "A proposal to shorten {place} is out for comment.",
    "Training on {place} will be offered next month.",
    "We considered a change to {place}, and are making none at this time.",
    "The auditors will sample {place} again in the summer.",
    "A worked example of {place} has been added to the induction slides.",
    "We are collecting figures on how long {place} takes.",
)
IDEAS = (
    "As a result, one team has asked us to rule that {ruling}. We have said no.",
    "It has been decided that we will not take up the proposal that {ruling}. Nothing comes of it.",
    "Please note that a draft now out for comment says that {ruling}. That draft has no force.",
    "For now, some are saying that {ruling}. That is only a rumor.",
    "The upshot is that we were urged to rule that {ruling}. We have turned that down.",
)
"""Sentences that quote a change without making it. Each opens as a real one can, so no search tells them apart."""
CLOSINGS = (
    "Questions to the issuer, please.",
    "Please pass this on to anyone who is away.",
    "Thank you for your patience.",
    "Team leads, please mention this at your next stand-up.",
    "We will report back at the next review.",
)
WITHDRAWALS = (
    "This is withdrawn.",
    "After talking it over, this is off. Please disregard it.",
    "On hold until further word; don't apply it.",
    "This went out before it was ready, and should not be acted on.",
    "Pulling this, as it caused more trouble than it saved.",
)
REINSTATEMENTS = (
    "The objections are settled, so this applies again.",
    "Back on. Please follow it after all.",
    "Ignore the note that stopped this: it stands.",
)
CORRECTIONS = (
    "A slip in the text: the new value should be {}.",
    "After feedback, please take the new value to be {}.",
    "The text was copied from an old draft. The value that was agreed is {}.",
)
EXEMPTIONS = (
    "This does not apply to people based in {}.",
    "{} has asked to be excused from this, and we have agreed.",
    "{} isn't ready, so this does not hold for that site.",
)
WAIVERS = (
    "By way of exception for this person, {ruling}.",
    "The line manager asked for this. On tickets that concern this person, {ruling}.",
    "The reasons are on file. For this person only, {ruling}.",
)
