"""The portal's interfaces. Each is a set of choices, and all show the same data through the same views."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from workarena_pp.portal.ordering import DisplayOrder
from workarena_pp.portal.wording import SHORT_CAPTIONS, Wording, abbreviated, in_full

Navigation = Literal["tree", "frames", "rail"]
Choices = Literal["select", "combobox"]
References = Literal["suggestions", "lookup_window"]
Sections = Literal["tabs", "stacked"]
Builder = Literal["folded", "open", "panel"]
Appearance = Literal["plain", "dense", "rounded"]


@dataclass(frozen=True, eq=False)
class Skin:
    name: str
    navigation: Navigation = "tree"
    """How the menu works. The templates in the folder of this name replace the shared ones."""
    choices: Choices = "select"
    references: References = "suggestions"
    sections: Sections = "tabs"
    builder: Builder = "folded"
    form_panel: bool = False
    """Whether a form opens beside its list, which it can only with the rail."""
    look: Appearance = "plain"
    touches: tuple[str, ...] = ()
    """Further pieces, none of which changes how the portal is operated."""
    rows_per_page: int = 20
    wording: Wording = in_full
    captions: Mapping[str, str] = field(default_factory=dict)
    """What the skin writes on a button or link instead of the usual words."""
    order: DisplayOrder = field(default_factory=DisplayOrder)
    theme: str | None = None
    """The color theme. None leaves it to the instance."""
    menu_width: int = 216
    header_height: int = 48
    wrapper_depth: int = 0
    """How many plain elements are nested around a page's tools, its content and each field."""
    padding: int = 0
    """How many empty elements each document opens with. They move every bid."""

    @property
    def framed(self) -> bool:
        """Whether pages load into a frame of the shell. If not, each page draws the shell around itself."""
        return self.navigation != "rail"

    @property
    def pieces(self) -> list[str]:
        """The names of its styles and scripts under static/pieces/. Later ones override, and some have no file."""
        controls = [self.navigation, self.choices, self.references, self.sections]
        return [
            *controls,
            self.look,
            *["form_panel"] * self.form_panel,
            f"builder_{self.builder}",
            *self.touches,
        ]

    def caption(self, usual: str) -> str:
        return self.captions.get(usual, usual)

    def label(self, usual: str) -> str:
        return self.wording(usual)


DEFAULT = Skin("default")
LEGACY = Skin(
    "legacy",
    navigation="frames",
    references="lookup_window",
    sections="stacked",
    builder="open",
    look="dense",
    rows_per_page=30,
    menu_width=170,
    wording=abbreviated,
    captions=SHORT_CAPTIONS,
)
MODERN = Skin(
    "modern",
    navigation="rail",
    choices="combobox",
    builder="panel",
    form_panel=True,
    look="rounded",
    touches=("light_header", "labels_above", "toasts"),
    menu_width=164,
    header_height=52,
)
SKINS = {skin.name: skin for skin in (DEFAULT, LEGACY, MODERN)}
