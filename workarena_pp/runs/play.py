"""A person does episodes in their own browser, with the goal and an answer box beside the portal.

Both are served from one address, because the portal's pages expect the top window to be of their own origin.
"""

import secrets
import socket
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import flask
from waitress.server import create_server
from werkzeug import Request, Response

from workarena_pp.env.task import PortalTask, task_class
from workarena_pp.errors import InfrastructureError
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.server import MAX_REQUEST_BYTES
from workarena_pp.runs.events import Ended, Recording
from workarena_pp.runs.folder import RunWriter
from workarena_pp.runs.format import AgentSettings, EpisodeKey, Result, RunSettings, TaskInfo, Trace

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIEnvironment

HUMAN = RunSettings(agent=AgentSettings(name="human"), screenshots=False)


class Sitting:
    """The episodes that a folder lacks, one after another."""

    def __init__(self, folder: RunWriter, episodes: Sequence[EpisodeKey]) -> None:
        finished = {each.key for each in folder.results() if each.status != "error"}
        self.waiting = [key for key in episodes if key not in finished]
        self.total = len(episodes)
        self.task: PortalTask | None = None
        """Of `waiting[0]`, once it has begun."""
        self.last: Result | None = None
        self._folder = folder

    @property
    def number(self) -> int:
        return self.total - len(self.waiting) + 1

    def begin(self) -> None:
        if self.waiting and self.task is None:
            key = self.waiting[0]
            self.task = task_class(key.task)(key.seed, skin=key.skin)
            self._recording = Recording(key, HUMAN, goal=self.task.episode.goal)

    def grade(self, reply: str | None = None, infeasible: bool = False) -> None:
        """Records the episode if the task says that it has ended."""
        if self.task is None:
            return
        role = "infeasible" if infeasible else "assistant"
        try:
            _, ended, _, info = self.task.validate(
                None, [] if reply is None else [{"role": role, "message": reply}]
            )
        except InfrastructureError as error:
            end = Ended("error", str(error))
        else:
            if not ended:
                return
            end, self._recording.task_info = Ended("finished"), TaskInfo.model_validate(info)
        self.last = self._recording.end(end).result
        self._folder.add(self.last, Trace(goal=self._recording.goal, reply=reply))
        self.task.episode.portal.close()
        self.task = None
        del self.waiting[0]


class PlayServer:
    def __init__(self, sitting: Sitting, port: int = 0) -> None:
        self.over = threading.Event()
        """Set when the person has been sent the last page."""
        self._sitting = sitting
        self._lock = threading.Lock()
        self._frame = self._create_frame()
        listener = socket.create_server(("127.0.0.1", port))
        port = listener.getsockname()[1]
        # Cookies ignore ports, so the name keeps two sittings in one browser apart.
        self._cookie, self._secret = f"play-{port}", secrets.token_urlsafe(16)
        self.url = f"http://127.0.0.1:{port}/play?key={self._secret}"
        server = create_server(self._serve, sockets=[listener], max_request_body_size=MAX_REQUEST_BYTES)
        threading.Thread(target=server.run, name="play", daemon=True).start()

    def _serve(self, environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        request = Request(environ)
        offered = request.args.get("key") if request.path == "/play" else None
        offered = offered or request.cookies.get(self._cookie, "")
        if not secrets.compare_digest(offered.encode(), self._secret.encode()):
            return Response("Open the address that `workarena-pp play` printed.", 403)(
                environ, start_response
            )
        is_window = request.headers.get("Sec-Fetch-Dest") == "document"
        is_shell = request.path == "/" or request.path.startswith("/nav/")
        with self._lock:
            task = self._sitting.task
            if request.path.split("/")[1] == "play" or (is_window and is_shell):
                return self._frame(environ, start_response)
            environ[PORTAL_KEY] = task.episode.portal if task else None
            response = app_for(environ[PORTAL_KEY])(environ, start_response)
            self._sitting.grade()
            return response

    def _create_frame(self) -> flask.Flask:
        app, sitting = flask.Flask(__name__, static_folder=None), self._sitting

        @app.get("/play")
        def between_episodes() -> Response:
            if sitting.task:
                return flask.redirect(f"/nav/{sitting.task.episode.page}")
            page = flask.make_response(flask.render_template("play.html", sitting=sitting))
            if not sitting.waiting:
                page.call_on_close(self.over.set)
            return page

        @app.get("/")
        @app.get("/nav/")
        @app.get("/nav/<path:_>")
        def beside_the_portal(_: str = "") -> Response | str:
            if sitting.task is None:
                return flask.redirect("/play")
            return flask.render_template("play.html", sitting=sitting)

        @app.post("/play/begin")
        def begin() -> Response:
            sitting.begin()
            return flask.redirect("/play", 303)

        @app.post("/play/reply/<int:number>")
        def reply(number: int) -> Response:
            if number == sitting.number:  # Else it comes from a window left open on an earlier episode.
                form = flask.request.form
                sitting.grade(form.get("message", "").replace("\r\n", "\n"), "infeasible" in form)
            return flask.redirect("/play", 303)

        @app.get("/play/current")
        def current() -> str:
            return str(sitting.number)

        @app.after_request
        def admit(response: Response) -> Response:
            response.set_cookie(self._cookie, self._secret, httponly=True, samesite="Strict")
            response.headers["Cache-Control"] = "no-store"
            return response

        return app
