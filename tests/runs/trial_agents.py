"""BrowserGym-style agents for the runner's tests."""

import contextlib
import json
import os
import signal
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
    answers = ("noop(3600000)",)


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
