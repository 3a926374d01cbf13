"""Names for the vendors, services, stockrooms and funds that cases add."""

from workarena_pp.common.dice import Dice

_STEMS = "Alder Bram Cald Dorn Elm Fen Garn Hal Ister Jor Kel Lorn Marl Nor Orr Pell Quill Rath Sel Thorn Ulver Wex"
_ENDINGS = "brook combe dale field gate haven hurst mere ridge stead wick worth"
_KINDS = {
    "vendor": ("Freight", "Software", "Print", "Systems", "Supplies", "Analytics", "Telecom", "Labs"),
    "service": ("Reporting", "Gateway", "Scheduler", "Portal", "Sync", "Archive", "Messaging", "Search"),
    "stockroom": ("cage", "store", "depot"),
    "fund": ("project fund", "pilot fund", "program fund"),
}


def invented(dice: Dice, kind: str) -> str:
    return f"{dice.pick(_STEMS.split())}{dice.pick(_ENDINGS.split())} {dice.pick(_KINDS[kind])}"
