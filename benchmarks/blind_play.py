"""Lets a model that has only a shell play episodes, by tools or in a browser, and records them in a run folder.

`start` plays one episode in the background and writes the command `desk` into the player's folder. Any number of
episodes can share a run folder, each being added as it ends. `stop` ends one that its player has left.
"""

import argparse
import contextlib
import os
import socket
import sys
import traceback
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from filelock import FileLock

from workarena_pp.agents.base import AgentFailure, Choice, Turn, action_set
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import PlayedEpisode, Recording
from workarena_pp.runs.manifest import new_manifest
from workarena_pp.runs.planning import plan
from workarena_pp.traces.folder import MANIFEST, Run, RunWriter, write_run
from workarena_pp.traces.format import AgentSettings, EpisodeKey, Manifest, RunSettings

BATCH_CHARACTERS = 25_000
"""Characters of results after which no further call of a batch is run."""
PAGE_CHARACTERS = 28_000
"""The most that is printed at once, since a player's shell cuts at 30,000."""
PATIENCE_SECONDS = 3 * 3600
SOCKET = ".socket"
ENDED = "The episode has ended."
USAGE = """\
desk start     prints the goal, the first observation and the tools, and costs nothing
desk <<'END'   runs the calls in order, one on each line, and each costs a step
tool_name(argument="text", other=3)
END
desk more      prints the rest of a long output, and costs nothing
Once a batch's output is full, its remaining calls are not run, and it says so.
"""
IN_A_BROWSER = """\
A call is one of the actions below. The page is printed after the last call that you send, or the first that fails,
as an accessibility tree. Its first lines are left out where they are as they were.
"""
CLIENT = f"""\
import os, socket, sys

word = " ".join(sys.argv[1:])
if word not in ("", "start", "more"):
    sys.exit({USAGE!r})
calls = b"" if word else sys.stdin.buffer.read()
os.chdir(os.path.dirname(os.path.abspath(__file__)))
with socket.socket(socket.AF_UNIX) as line:
    try:
        line.connect({SOCKET!r})
    except OSError:
        sys.exit({ENDED!r})
    line.sendall(word.encode() + b"\\n" + calls)
    line.shutdown(socket.SHUT_WR)
    sys.stdout.buffer.write(line.makefile("rb").read())
"""


class Player:
    """An agent that takes its actions from whoever runs `desk`."""

    def __init__(self, server: socket.socket) -> None:
        self._server = server
        self._caller: socket.socket | None = None
        self._calls: list[str] = []
        self._unread = ""
        self._page: list[str] = []

    def act(self, turn: Turn) -> Choice:
        if turn.history and not turn.tools:
            self._show_page(turn)
        elif turn.history:
            self._unread += f"{turn.observation.result}\n"
        if self._calls and len(self._unread) >= BATCH_CHARACTERS:
            self._unread += (
                f"\nThe output is full, so the last {len(self._calls)} of your calls were NOT run, "
                f"from this one on: {self._calls[0][:200]}\n"
            )
            self._calls = []
        while not self._calls:
            self._answer()
            self._listen(turn)
        call = self._calls.pop(0)
        self._unread += f"\n[{len(turn.history) + 1}] {call[:80]}\n"
        return Choice(call)

    def finish(self, last_result: str) -> None:
        self._unread = f"{self._unread}{last_result}"[: PAGE_CHARACTERS - 100] + f"\n\n{ENDED}\n"
        self._answer()

    def _show_page(self, turn: Turn) -> None:
        if error := turn.raw["last_action_error"]:
            self._unread += f"It failed, and no later call was run: {error[:500]}\n"
            self._calls = []
        if not self._calls:
            page = turn.observation.axtree.splitlines()
            same = sum(takewhile(bool, map(str.__eq__, page[1:], self._page[1:])))
            self._unread += "\n".join(
                [page[0], *[f"({same} lines as before)"] * bool(same), *page[1 + same :], ""]
            )
            self._page = page

    def _listen(self, turn: Turn) -> None:
        try:
            self._caller, _ = self._server.accept()
        except TimeoutError:
            raise AgentFailure(f"The player was silent for {PATIENCE_SECONDS} seconds.") from None
        with self._caller.makefile("rb") as request:
            word, *lines = request.read().decode(errors="replace").split("\n")
        self._calls = [line.strip() for line in lines if line.strip()]
        if word == "stop":
            raise AgentFailure("The player left before the episode ended.")
        if word == "start":
            first = turn.history[0].observation if turn.history else turn.observation
            tools = turn.raw.get("tools") or IN_A_BROWSER + action_set().describe(with_long_description=False)
            self._unread += f"# Goal\n{turn.goal}\n\n# First observation\n{first.result or first.axtree}\n\n"
            self._unread += f"# How to act\n{USAGE}\n# Tools\n{tools}\n"
        elif not self._calls and not self._unread:
            self._unread = f"There is nothing to print.\n{USAGE}"

    def _answer(self) -> None:
        if self._caller is None:
            return
        cut = (
            PAGE_CHARACTERS
            if len(self._unread) <= PAGE_CHARACTERS
            else self._unread.rfind("\n", PAGE_CHARACTERS // 4, PAGE_CHARACTERS) + 1 or PAGE_CHARACTERS
        )
        page, self._unread = self._unread[:cut], self._unread[cut:]
        if self._unread:
            page += "\n\nThe output goes on. Run `desk more` for the rest.\n"
        with self._caller, contextlib.suppress(OSError):
            self._caller.sendall(page.encode(errors="replace"))
        self._caller = None


def start(task: str, *, seed: int, repeat: int, out: Path, folder: Path, name: str, interface: str) -> None:
    if name in ("oracle", "openai", "noop", "random", "human"):
        raise ValueError(f"{name} is the name of a built-in agent. Choose another.")
    keys = plan([task], seeds=str(seed), interface=interface)
    if len(keys) != 1:
        raise ValueError(f"{task} names {len(keys)} tasks. Name one.")
    key = keys[0]._replace(repeat=repeat)
    if out.is_relative_to(folder) or (folder.exists() and any(folder.iterdir())):
        raise ValueError(f"The player's folder {folder} must be new or empty, and not hold the run.")
    settings = RunSettings(
        agent=AgentSettings(name=name), interface=interface, screenshots=False, deadline=PATIENCE_SECONDS
    )
    manifest = new_manifest(settings).model_copy(update={"episodes": [key]})
    with _writing(out, manifest) as run:
        if any(each.key == key and each.status != "error" for each in run.results()):
            raise ValueError(f"{out} has {key.name} already. Give another --repeat.")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)  # A socket's path may be only about a hundred characters long.
    server = socket.socket(socket.AF_UNIX)
    server.bind(SOCKET)
    server.listen()
    server.settimeout(PATIENCE_SECONDS)
    Path("desk").write_text(f"#!{os.path.realpath(sys.executable)} -IS\n{CLIENT}")
    Path("desk").chmod(0o755)
    if process := os.fork():
        print(f"{folder / 'desk'} plays {key.name}, in process {process}.")
        return
    os.setsid()
    with open(os.devnull) as nothing, open(f"{out}.log", "a") as log:
        for stream, number in ((nothing, 0), (log, 1), (log, 2)):
            os.dup2(stream.fileno(), number)
    _play(key, manifest, out, server)


def _play(key: EpisodeKey, manifest: Manifest, out: Path, server: socket.socket) -> None:
    player, recording = Player(server), Recording(key, manifest.settings)
    try:
        ended = run_episode(key, manifest.settings, lambda env, key: player, recording.add)
        _store(recording.end(ended), manifest, out)
    except Exception:
        print(f"{key.name} is not recorded.\n{traceback.format_exc()}", flush=True)
        player.finish("A fault that is not yours has stopped the episode.")
    else:
        player.finish(recording.latest.result if recording.latest and not ended.error else "")
    finally:
        server.close()
        Path(SOCKET).unlink(missing_ok=True)


def _store(played: PlayedEpisode, manifest: Manifest, out: Path) -> None:
    try:
        with _writing(out, manifest) as run:
            run.add(played.result, played.trace)
    except ValueError as refusal:  # As when the suite's code changed between two starts.
        aside = out.with_name(f"{out.name}-{played.result.key.name}")
        print(f"{refusal} The episode is in {aside} instead.", flush=True)
        with write_run(aside, manifest) as run:
            run.add(played.result, played.trace)


@contextlib.contextmanager
def _writing(out: Path, manifest: Manifest) -> Iterator[RunWriter]:
    """Opens the run once no other episode is writing to it, where `write_run` alone would refuse."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{out}.lock"):
        # A folder with no result yet would forget the episodes under way.
        earlier = Run(out).manifest.episodes if (out / MANIFEST).exists() else []
        episodes = list(dict.fromkeys([*earlier, *manifest.episodes]))
        with write_run(out, manifest.model_copy(update={"episodes": episodes})) as run:
            yield run


def stop(folder: Path) -> None:
    with socket.socket(socket.AF_UNIX) as line:
        try:
            os.chdir(folder)
            line.connect(SOCKET)
        except OSError:
            raise ValueError(f"No episode is under way in {folder}.") from None
        line.sendall(b"stop\n")
        line.shutdown(socket.SHUT_WR)
        line.makefile("rb").read()
    print(ENDED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    starting, stopping = commands.add_parser("start"), commands.add_parser("stop")
    starting.add_argument("--task", required=True)
    starting.add_argument("--seed", type=int, required=True)
    starting.add_argument("--repeat", type=int, default=0)
    starting.add_argument("--interface", choices=("tools", "browser"), default="tools")
    starting.add_argument("--out", type=Path, required=True, help="the run folder")
    starting.add_argument("--name", required=True, help="the agent's name in the run folder")
    for each in (starting, stopping):
        each.add_argument("--player", type=Path, required=True, help="the player's own folder")
    given = parser.parse_args()
    try:
        if given.command == "stop":
            stop(given.player)
        else:
            start(
                given.task,
                seed=given.seed,
                repeat=given.repeat,
                out=given.out.resolve(),
                folder=given.player.resolve(),
                name=given.name,
                interface=given.interface,
            )
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
