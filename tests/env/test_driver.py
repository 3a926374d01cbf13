import asyncio
import json
import os
import struct
import subprocess

from playwright._impl._driver import compute_driver_executable

from workarena_pp.env.browsers import warm_browser
from workarena_pp.env.driver import _node_options, driver


def test_a_driver_whose_caller_died_in_a_call_ends_quietly(monkeypatch):
    monkeypatch.delenv("NODE_OPTIONS", raising=False)
    unread, answers = os.pipe()
    os.close(unread)
    with _node_options():
        command = [*compute_driver_executable(), "run-driver"]
        node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=answers, stderr=subprocess.PIPE)
    os.close(answers)
    call = {"id": 1, "guid": "", "method": "initialize", "params": {"sdkLanguage": "python"}, "metadata": {}}
    message = json.dumps(call).encode()
    with node:
        node.stdin.write(struct.pack("<I", len(message)) + message)
        node.stdin.flush()
        assert node.wait(120) == 0
        assert node.stderr.read() == b""


def test_closing_a_page_while_it_opens_does_not_end_the_driver():
    """As happens to the spare context when a program ends right after a reset."""
    browser = warm_browser().browser

    async def open_and_close(seconds):
        context = await browser.new_context()
        opening = asyncio.create_task(context.new_page())
        await asyncio.sleep(seconds)
        await context.close()
        opening.cancel()
        await asyncio.gather(opening, return_exceptions=True)

    for attempt in range(20):
        driver().run(open_and_close(attempt % 5 * 0.002))
    assert browser.is_connected()
