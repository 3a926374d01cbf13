"""From the names that agents give keys to the ones that Playwright knows."""

import re
import string

MODIFIERS = ("Alt", "Control", "ControlOrMeta", "Meta", "Shift")
_HELD = (
    *MODIFIERS,
    *(key + side for key in ("Alt", "Control", "Meta", "Shift") for side in ("Left", "Right")),
)
_NAMED = """
    AltGraph ArrowDown ArrowLeft ArrowRight ArrowUp Backquote Backslash Backspace BracketLeft BracketRight CapsLock
    Comma ContextMenu Delete End Enter Equal Escape Home Insert Minus NumLock NumpadAdd NumpadDecimal NumpadDivide
    NumpadEnter NumpadMultiply NumpadSubtract PageDown PageUp Pause Period PrintScreen Quote ScrollLock Semicolon
    Slash Space Tab
"""
KEYS = (
    *_HELD,
    *_NAMED.split(),
    *(f"F{number}" for number in range(1, 13)),
    *(f"Key{letter}" for letter in string.ascii_uppercase),
    *(kind + digit for kind in ("Digit", "Numpad") for digit in string.digits),
)
_ALSO_CALLED = {
    "Alt": "option opt altl",
    "Backspace": "back bksp",
    "Control": "ctrl ctl controll",
    # Whoever presses Cmd+A means to select all, on any system.
    "ControlOrMeta": "cmd command cmdorctrl ctrlorcmd commandorcontrol mod",
    "Delete": "del",
    "Enter": "return kpenter",
    "Escape": "esc",
    "Insert": "ins",
    "Meta": "super win windows",
    "PageDown": "pgdn pgdown next",
    "PageUp": "pgup prior",
    "Shift": "shiftl",
    "Space": "spacebar",
    "+": "plus",
    **{f"Arrow{way.title()}": f"{way} {way}arrow" for way in ("up", "down", "left", "right")},
}
_BY_NAME = {key.lower(): key for key in KEYS} | {
    name: key for key, names in _ALSO_CALLED.items() for name in names.split()
}
_BY_CHARACTER = {"\n": "Enter", "\r": "Enter", "\t": "Tab"}
_LEADING_NAME = re.compile(r" *([A-Za-z_]+) *[-+] *(?=.)", re.DOTALL)


def read_keys(combination: object) -> list[str]:
    """The keys of a combination such as "ctrl+a": modifiers, then one key or character."""
    if not isinstance(combination, str):
        raise TypeError(f"A key is a string such as 'Enter', not {type(combination).__name__}.")
    held: list[str] = []
    rest = combination
    while (name := _LEADING_NAME.match(rest)) and (key := _key(name[1])) in _HELD and key not in held:
        held.append(key)
        rest = rest[name.end() :]
    if not (key := _key(rest)):
        raise ValueError(
            f"Unknown key {combination[:50]!r}. Give one key, after any modifiers: 'Enter', 'a', 'Control+a'."
        )
    return [*held, key]


def read_modifier(name: object) -> str:
    key = _key(name) if isinstance(name, str) else ""
    if key not in MODIFIERS:
        raise ValueError(f"Unknown modifier {str(name)[:50]!r}. Choose from {', '.join(MODIFIERS)}.")
    return key


def _key(name: str) -> str:
    """Playwright's name for a key, or an empty string if there is no such key."""
    if len(name) == 1:
        return name if name.isprintable() else _BY_CHARACTER.get(name, "")
    return _BY_NAME.get(re.sub("[-_ ]", "", name.lower()), "")
