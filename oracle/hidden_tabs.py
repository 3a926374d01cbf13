"""What the oracle remembers of a form's other tabs, where it has no DOM to read them in."""

from dataclasses import dataclass, field

from workarena_pp.oracle.page import Page
from workarena_pp.oracle.screen import Node


@dataclass
class HiddenTabs:
    panels: dict[str, Node] = field(default_factory=dict)
    """Each tab of the form as it was last seen, by its name."""
    are_as_loaded: bool = False
    """Whether a tab that is missing from `panels` is sure to hold the values that it was loaded with."""
    _form: object = None
    _expected: tuple[int, str] = (0, "")

    def expect(self, steps_taken: int, action: str) -> None:
        """Notes the oracle's next action. If another one follows, a tab may have changed unseen."""
        self._expected = steps_taken + 1, action

    def follow(self, page: Page, steps_taken: int, last_action: str) -> None:
        if (steps_taken, last_action) != self._expected:
            self.panels = {}
        if panel := page.screen.find("tabpanel"):
            if page.document_id != self._form:
                self._form, self.panels = page.document_id, {}
            self.panels[panel.name] = panel
