import json
import os
import struct
import subprocess

from playwright._impl._driver import compute_driver_executable

from workarena_pp.env.driver import _node_options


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
