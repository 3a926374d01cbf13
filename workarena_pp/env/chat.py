"""BrowserGym's chat, without the second browser that it launches for itself."""

import time
from pathlib import Path
from typing import Any

from browsergym.core.chat import CHATBOX_DIR, Chat, get_chatbox_modern
from playwright.sync_api import Browser

from workarena_pp.env.upstream import user_message_handler


class _NoWindow:
    def evaluate(self, script: str) -> None:
        pass


class WindowlessChat(Chat):
    """Only the list of messages, for when nobody is watching."""

    def __init__(self) -> None:
        self.messages = []
        self.page: Any = _NoWindow()
        self.recording_start_time = None

    def wait_for_user_message(self) -> None:
        raise RuntimeError("This chat has no window. Make the environment with wait_for_user_message=True.")

    def close(self) -> None:
        pass


class ChatWindow(Chat):
    """The usual chat box, in a context of its own within the episode's browser."""

    def __init__(self, browser: Browser, height: int, record_video_dir: str | None) -> None:
        self.messages = []
        self.browser = browser
        self.context = browser.new_context(
            viewport={"width": 500, "height": height},
            record_video_dir=Path(record_video_dir) / "chat_video" if record_video_dir else None,
            record_video_size={"width": 500, "height": height},
        )
        # The chat box links to web fonts, and nothing in an episode may depend on the network.
        self.context.set_offline(True)
        self.page = self.context.new_page()
        self.recording_start_time = time.time() if record_video_dir else None
        self.page.expose_function("send_user_message", user_message_handler(self))
        self.page.set_content(get_chatbox_modern(CHATBOX_DIR))

    def close(self) -> None:
        self.context.close()
