"""BrowserGym-style agents for the runner's tests."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from browsergym.core.action.highlevel import HighLevelActionSet

DONE = "send_msg_to_user('done')"


class Saying:
    answers = ()

    def __init__(self):
        self.rest = iter(self.answers)

    def get_action(self, obs):
        answer = next(self.rest)
        if isinstance(answer, BaseException):
            raise answer
        return answer() if callable(answer) else answer


class RateLimited(Exception):
    status_code = 429


class Raises(Saying):
    answers = (("scroll(0, 0)", {"stats": {"input_tokens": 7, "output_tokens": 2}}), KeyError("oops"))


class Exits(Saying):
    answers = (SystemExit(3),)


class IsCancelled(Saying):
    answers = (asyncio.CancelledError(),)


class Interrupts(Saying):
    answers = (KeyboardInterrupt(),)


class Unprintable(Exception):
    def __str__(self):
        raise SystemError


class RaisesNonsense(Saying):
    answers = (Unprintable(),)


class Quits(Saying):
    answers = (lambda: os._exit(0),)


class Crashes(Saying):
    answers = (lambda: os.kill(os.getpid(), signal.SIGSEGV),)


class ForksAndQuits(Saying):
    answers = (lambda: os._exit(4) if os.fork() else time.sleep(3600),)


class Spawns:
    """Starts a child, one that ignores SIGTERM in a session of its own, and an orphan. Then hangs."""

    def get_action(self, obs):
        deaf = "import signal, time; signal.signal(15, signal.SIG_IGN); print(flush=True); time.sleep(3600)"
        stubborn = subprocess.Popen(
            [sys.executable, "-c", deaf], start_new_session=True, stdout=subprocess.PIPE
        )
        stubborn.stdout.readline()
        orphan = int(subprocess.check_output("sleep 3600 >/dev/null & echo $!", shell=True))
        Path("draft").write_text(json.dumps([subprocess.Popen(["sleep", "3600"]).pid, stubborn.pid, orphan]))
        Path("draft").rename("spawned")
        time.sleep(3600)


class GivesUp(Saying):
    answers = ((None, {}),)


class ReturnsANumber(Saying):
    answers = ((12, {}),)


class Refused(Saying):
    answers = (ConnectionRefusedError("the server is down"),)


class Throttled(Saying):
    answers = (RateLimited("slow down"),)


class Leaks:
    def get_action(self, obs):
        raise RuntimeError(f"Bad key {os.environ['TRIAL_API_KEY']}")


class Echoes:
    def get_action(self, obs):
        key = os.environ["TRIAL_API_KEY"]
        return f"send_msg_to_user('{key}')", {"think": f"{key} sk-{'a1' * 12}"}


class Babbles(Saying):
    answers = (
        ("I wonder.", {"think": "half an emoji: \ud83d"}),
        (f"scroll(0, 0)\n{DONE}", {}),
        ("click('no-such-bid')", {}),
        lambda: print("chatter") or ("mouse_move(30, 40)", {}),
        (DONE, {}),
    )


class Wanders(Saying):
    answers = ("?",) * 100


class Stalls(Saying):
    answers = ("scroll(0, 0)", lambda: time.sleep(3600))


class Waits(Saying):
    answers = ("I wait: noop (9000)", DONE)


def teleport():
    """Goes anywhere.

    Examples:
        teleport()
    """


class Inventive(Saying):
    def __init__(self):
        self.action_set = HighLevelActionSet(["chat", "custom"], custom_actions=[teleport])


class Arguments:
    def make_agent(self):
        return Preprocesses()


class Preprocesses:
    def obs_preprocessor(self, obs):
        return {"words": obs["goal"].split()}

    def get_action(self, obs):
        return DONE, {"think": obs["words"][0]}


class Parrot:
    """Says what script.json lists for the goal. Before its second action, does what the goal's mishap file says."""

    def __init__(self):
        self.folder = Path(os.environ["PARROT_FOLDER"])
        self.step = 0

    def get_action(self, obs):
        script = json.loads((self.folder / "script.json").read_text())
        mishap = self.folder / f"mishap-{list(script).index(obs['goal'])}"
        if self.step == 1 and mishap.exists():
            name = mishap.read_text()
            mishap.unlink()
            getattr(self, name)()
        thought, action = script[obs["goal"]][self.step]
        self.step += 1
        return action, {"think": thought}

    def kill_worker(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def kill_browser(self):
        (playwright,) = psutil.Process().children()
        for process in playwright.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

    def hang(self):
        (self.folder / "draft").write_text(str(os.getpid()))
        (self.folder / "draft").rename(self.folder / "hanging")
        time.sleep(3600)


class Diarist:
    """Keeps its own history, as AgentLab's agents do, and logs it."""

    def __init__(self):
        self.actions, self.thoughts = [], []

    def get_action(self, obs):
        print("Key:", os.environ["TRIAL_API_KEY"])
        info = {
            "think": "I look.",
            "history": [*self.actions],
            "last": obs["last_action"],
            "long": "x" * 9000,
        }
        info |= {"chat_messages": ["The prompt", "The reply"], "odd": {(1, 2): 3}, "nothing": None}
        self.actions.append("directory_search()")
        self.thoughts.append("I look.")
        return "directory_search()", info
