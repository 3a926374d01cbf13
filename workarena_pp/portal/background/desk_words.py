"""The desk suite's vocabulary. Every name here is invented."""


def _lines(text: str) -> tuple[str, ...]:
    return tuple(" ".join(part.split()) for part in text.split("|"))


STEWARDS = {
    "user": "Human Resources",
    "hardware": "IT",
    "service": "IT",
    "incident": "IT",
    "change": "IT",
    "role_grant": "IT",
    "expense": "Finance",
    "fund": "Finance",
    "vendor": "Finance",
    "contract": "Legal",
    "customer": "Sales",
    "stock": "Operations",
    "request": "Operations",
}
"""The department that keeps each table."""
AGENT_ROLE = "Desk agent"
ROLES = {
    AGENT_ROLE: ("Works tickets and the records that they concern", True),
    "Policy editor": ("Publishes notices and decides waivers", True),
    "Directory admin": ("Keeps roles and delegations, and may impersonate", True),
    "Payroll approver": ("Releases pay runs", True),
    "Payments clerk": ("Prepares supplier payments", True),
    "Production deployer": ("Releases to production", True),
    "Database operator": ("Reads and restores production data", True),
    "Personnel files reader": ("Reads personnel files", True),
    "Code contributor": ("Pushes to source repositories", False),
    "CRM user": ("Reads and edits customers", False),
    "Design library editor": ("Edits shared design files", False),
    "Expense submitter": ("Files expense claims", False),
    "Lab booker": ("Reserves lab equipment", False),
    "Report viewer": ("Opens the data warehouse's reports", False),
    "Support console user": ("Answers customer cases", False),
    "Travel booker": ("Books trips with the agency", False),
    "Warehouse picker": ("Uses the warehouse scanners", False),
    "Wiki editor": ("Edits team pages", False),
}
"""What each role is for, and whether it is sensitive."""
CONTRACTS = _lines(
    """Printer maintenance|Design software seats|Monitoring subscription|Office cleaning|Network support|
    Backup storage|Translation services|Survey tool seats|Courier account|Lab calibration|Payroll software seats"""
)
CLOSED_TICKETS = {
    "Spare charger?": "I left mine at a customer's. Could I borrow one for the afternoon?",
    "Meeting room screen": "The screen in the corner room shows nothing from my laptop.",
    "Badge at the side door": "My badge opens the front door but not the one by the bike racks.",
    "Shared folder": "I can see the team folder but cannot save into it.",
    "Visitor on Tuesday": "A customer is with us for the day and will need the guest wireless.",
    "Second monitor": "There is an unused monitor at the next desk. May I take it?",
    "Calendar muddle": "Invitations reach me an hour off since the clocks changed.",
    "Name on the phone list": "My extension still shows the person who sat here before me.",
}
SMALL_TALK = _lines(
    """Looked at this during the quarterly data check.|Included in the sample for the internal audit.|
    Moved to the new folder structure, unchanged.|Mentioned at the weekly operations call; no actions.|
    Exported for the monthly report.|Subscriber list tidied up.|
    Still on the old template, which is fine for now.|Link shared with the auditors, read only.|
    Checked the spelling after last month's import."""
)
CHATTER = {
    "user": _lines(
        """Completed the annual security course.|Emergency contact confirmed.|Badge photo retaken.|
        Asked about the cycle-to-work scheme and was sent the leaflet.|Year-end review is on file.|
        Spent two days at another office for a workshop.|Has joined the first-aid rota.|
        Payslip address checked after a letter came back.|Is mentoring one of this year's graduates.|
        Asked whether a move to another team is possible one day. Nothing is planned.|
        Their manager has signed off last year's holiday carry-over.|Signed the updated code of conduct."""
    ),
    "hardware": _lines(
        """Asset label reprinted.|Firmware brought up to date.|Seen at the spring floor walk.|
        Battery health is 87%.|Charger swapped like for like.|Hinge is a little loose but usable.|
        Lent to a neighbor for one meeting and returned the same day.|Cleaned and checked at the drop-in clinic.|
        Missed one inventory scan while switched off.|Warranty papers are in the purchasing folder."""
    ),
    "notice": _lines(
        """Passed on to the team leads.|Added to the monthly digest.|
        Typo fixed in the title. The content is unchanged.|Translations are on the way.|
        Questions about this can go to the operations channel.|Read out at the desk's stand-up.|
        We will look at how this has worked at the next quarterly review.|A one-page summary is in the shared folder.|
        A few people have asked for the background; I will present it at the next town hall.|
        Printed and pinned up by the service counter.|Copied to the works council for information."""
    ),
    "waiver": _lines(
        """Supporting papers are on file.|Counted in the quarterly waiver report.|The line manager has been told.|
        Reminder set for a month before it runs out.|Thanks for the quick answer."""
    ),
    "approval": _lines(
        """Reminder sent.|Opened on a phone.|Sorry for the wait, I was traveling.|Copy kept for the auditors.|
        Please keep me posted on how it goes."""
    ),
    "desk_ticket": _lines(
        """Any news on this?|Routed to the desk's queue.|Acknowledgement sent.|
        The requester prefers mail to the phone.|No attempt to call back yet."""
    ),
    "service": _lines(
        """Runbook links checked.|Certificate renewed on schedule.|Failover drill passed.|
        Dashboard moved to the new monitoring.|Capacity is fine until the autumn.|On-call calendar published."""
    ),
    "incident": _lines(
        """Called back and left a message.|Logs collected.|Asked for a screenshot.|Monitoring shows nothing new.|
        Reproduced on a test machine.|The caller is out until the afternoon."""
    ),
    "change": _lines(
        """Peer review done.|Backout plan read through.|Stakeholders have had the heads-up.|
        Rehearsed in staging.|Runbook attached to the team's wiki page."""
    ),
    "expense": _lines(
        """Receipt is legible.|Cost center checked.|Picked for a spot check; nothing found.|
        The submitter asked when the next pay run is.|Tax code confirmed."""
    ),
    "vendor": _lines(
        """Bank details confirmed by phone.|Insurance certificate received.|They have a new account manager.|
        Annual questionnaire returned.|Their office is closed over Easter."""
    ),
    "contract": _lines(
        """Signed copy is in the archive.|Data processing annex checked.|The vendor sent its usual price list.|
        Usage report requested.|No disputes are open."""
    ),
    "customer": _lines(
        """Sent the spring newsletter.|Met briefly at the trade fair.|Prefers calls in the morning.|
        Asked for the product roadmap.|Their finance contact is on leave."""
    ),
    "stock": _lines(
        "Shelf relabeled.|Moved to a lower shelf.|One box is dented but sealed.|Bin location checked."
    ),
    "request": _lines(
        "Confirmation sent.|Cost center checked.|The supplier has it in stock.|Asked for a tracking link."
    ),
    "role_grant": _lines(
        "Included in the last review.|Synchronized with the directory.|Training record checked."
    ),
    "fund": _lines(
        "Forecast submitted.|Reconciled with the ledger last month.|Next year's amount is not set yet."
    ),
}
