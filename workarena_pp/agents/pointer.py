"""Two actions that BrowserGym's coordinate set lacks, so that a step by bid is also one step by coordinates.

BrowserGym copies their source into the code that it runs, where `page` and its own actions are defined.
"""

from browsergym.core.action.functions import mouse_click, page
from browsergym.core.action.utils import map_coordinates


def mouse_fill(x: float, y: float, value: str) -> None:
    """
    Click the text field at a location and replace its text.

    Examples:
        mouse_fill(560, 178, 'Ada Lovelace')
    """
    mouse_click(x, y)
    page.keyboard.press("Meta+a" if "Mac" in page.evaluate("navigator.platform") else "Control+a")
    if value:
        page.keyboard.insert_text(value)
    else:
        page.keyboard.press("Delete")


def mouse_select_option(x: float, y: float, option: str) -> None:
    """
    Choose an option, by its text, in the drop-down list at a location.

    Examples:
        mouse_select_option(1078, 143, 'On hold')
    """
    # An open drop-down list is not part of the page, so it is neither in a screenshot nor under the mouse.
    x, y = map_coordinates(page, x, y)
    frame, left, top = page.main_frame, 0.0, 0.0
    while True:
        found = frame.evaluate_handle("([x, y]) => document.elementFromPoint(x, y)", [x - left, y - top])
        element = found.as_element()
        if element is None:
            raise ValueError("That location is outside the page.")
        inner, box = element.content_frame(), element.bounding_box()
        if inner is None or box is None:
            element.select_option(option, timeout=5000)
            return
        frame, left, top = inner, box["x"], box["y"]
