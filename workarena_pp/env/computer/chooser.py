"""The environment's half of the file chooser that scripts/chooser.js draws."""

from importlib.resources import files

from playwright.sync_api import Page

from workarena_pp.env.task import PortalTask

SCRIPT = (files("workarena_pp.env") / "scripts" / "chooser.js").read_text("utf-8")


def answer_chooser(page: Page, task: PortalTask) -> None:
    """Lists the task's files if the page has asked for one, or hands over the one that was chosen."""
    news = page.evaluate("window.fileChooser?.takeNews()") or {}
    if news.get("isAsked") and (folder := task.files_dir):
        page.evaluate("(names) => fileChooser.show(names)", sorted(path.name for path in folder.iterdir()))
    elif news.get("chosen") and (field := page.evaluate_handle("fileChooser.input").as_element()):
        field.set_input_files(news["chosen"])
