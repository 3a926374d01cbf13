"""Serves a sitting to a person's own browser, with the goal and a message box beside the portal.

Every page of an attempt lives under /task/<token>/, so a tab, frame or history entry can only reach its own task.
The portal's links know nothing of that prefix: they are sent on to the task of the page that they came from.
"""

import re
import secrets
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote

import flask
from flask import redirect, render_template, request, url_for
from werkzeug import Response

from workarena_pp.answers import MAX_MESSAGE_LENGTH
from workarena_pp.portal.app import PORTAL_KEY, app_for
from workarena_pp.portal.files.cabinet import all_files
from workarena_pp.portal.server import listen
from workarena_pp.portal.state import Portal
from workarena_pp.runs.play import VERDICTS, Attempt, Sitting, objection
from workarena_pp.steps.step import Reply
from workarena_pp.tasks.goals import UPLOADS

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIEnvironment

LAST_PAGE_SECONDS = 20
"""How long to wait for a window to show the last verdict. The person may have closed it."""


class PlayServer:
    def __init__(self, sitting: Sitting, port: int = 0) -> None:
        self.last_page_shown = threading.Event()
        self._sitting = sitting
        self._lock = threading.Lock()
        self._app = self._create_app()
        with self._lock:
            port = listen(self._serve, port)
            # Cookies ignore ports, so the name keeps two sittings in one browser apart.
            self._cookie, self._secret = f"play-{port}", secrets.token_urlsafe(16)
        self.url = f"http://127.0.0.1:{port}/play?key={self._secret}"

    def wait(self) -> None:
        """Returns once the last task has ended and its verdict has been shown."""
        self._sitting.over.wait()
        self.last_page_shown.wait(LAST_PAGE_SECONDS)

    def _serve(self, environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        with self._lock:
            return self._app(environ, start_response)

    def _create_app(self) -> flask.Flask:
        app = flask.Flask(__name__, static_folder=None)
        app.jinja_env.globals.update(
            sitting=self._sitting, verdicts=VERDICTS, uploads=UPLOADS, longest=MAX_MESSAGE_LENGTH
        )
        app.before_request(self._admit)
        app.after_request(_forbid_storing)
        app.get("/play")(self.enter)
        app.post("/play/begin")(self.begin)
        app.post("/play/leave")(self.leave)
        app.get("/task/<token>/play")(self.frame)
        app.get("/task/<token>/play/alive")(self.alive)
        app.post("/task/<token>/play/reply")(self.reply)
        app.get("/static/<path:path>")(_asset)
        for prefix, view in (("/task/<token>", self.portal), ("", self.send_on)):
            for rest in ("/", "/<path:path>"):
                app.route(prefix + rest, methods=["GET", "POST"])(view)
        return app

    def _admit(self) -> Response | None:
        offers = (request.args.get("key", ""), request.cookies.get(self._cookie, ""))
        if any(secrets.compare_digest(each.encode(), self._secret.encode()) for each in offers):
            return None
        return Response("Open the address that `workarena-pp` printed last.", 403)

    def enter(self) -> Response:
        attempt = self._sitting.attempt
        response = (
            redirect(url_for("frame", token=attempt.token))
            if attempt
            else flask.make_response(render_template("play_between.html"))
        )
        response.set_cookie(self._cookie, self._secret, httponly=True, samesite="Lax")
        return response

    def begin(self) -> Response:
        self._sitting.begin()
        return redirect("/play", 303)

    def leave(self) -> Response:
        self.last_page_shown.set()
        return Response(status=204)

    def frame(self, token: str) -> str:
        if attempt := self._sitting.under_way(token):
            return render_template("play_task.html", attempt=attempt)
        result, trace = self._sitting.played.get(token, (None, None))
        return render_template("play_between.html", result=result, trace=trace, is_unknown=result is None)

    def alive(self, token: str) -> Response:
        return Response(status=204 if self._sitting.under_way(token) else 410)

    def reply(self, token: str) -> Response:
        if attempt := self._sitting.under_way(token):
            text = request.form.get("message", "").replace("\r\n", "\n")
            reply = Reply(text, infeasible="infeasible" in request.form)
            if why := objection(reply, attempt.form):
                return Response(why, 422, mimetype="text/plain")
            self._sitting.grade(attempt, reply)
        return Response(status=204)

    def send_on(self, path: str = "") -> Response:
        """Leads an address without a token to the task of the page that it came from. A typed one has no such page."""
        if came_from := re.match(r"https?://[^/]+/task/(\w+)/", request.referrer or ""):
            token = came_from[1]
        elif self._sitting.attempt and request.method == "GET":
            token = self._sitting.attempt.token
        else:
            return redirect("/play", 303)
        return redirect(f"/task/{token}/{_with_query(path)}", 307)

    def portal(self, token: str, path: str = "") -> Response:
        attempt, destination = self._sitting.under_way(token), request.headers.get("Sec-Fetch-Dest")
        if attempt is None:
            # A redirect would show the verdict inside the portal's frame.
            page = flask.render_template_string(
                "<script>top.location.replace({{ frame|tojson }})</script>",
                frame=url_for("frame", token=token),
            )
            return Response(
                "This task has ended." if destination == "empty" else page, 410, mimetype="text/html"
            )
        if destination == "document" and path.partition("/")[0] in ("", "nav"):
            attempt.page = _with_query(path.partition("/")[2] or "home")
            return redirect(url_for("frame", token=token))
        response = _ask(attempt.episode.portal, f"/{path}")
        if path.startswith("ui/") and response.mimetype == "text/html":
            _offer_files(attempt, response, is_preview=path.startswith("ui/record/file/"))
            if destination in ("frame", "iframe") and (request.method, response.status_code) == ("GET", 200):
                attempt.page = _with_query(path.removeprefix("ui/"))
        self._sitting.grade(attempt)
        return response


def _ask(portal: Portal | None, path: str) -> Response:
    """The portal's answer to this request, had it been made for `path`."""
    environ = request.environ | {PORTAL_KEY: portal, "PATH_INFO": path.encode().decode("latin-1")}
    return Response.from_app(app_for(portal), environ, buffered=True)


def _asset(path: str) -> Response:
    return _ask(None, request.path)


def _offer_files(attempt: Attempt, response: Response, *, is_preview: bool) -> None:
    """Gives a person what an agent's upload action does, and downloads."""
    if (is_preview and response.status_code == 200) or b'type="file"' in response.data:
        files = {file.name: file.encoded for file in all_files(attempt.episode.portal.store)}
        response.data += render_template("play_files.html", files=files, is_preview=is_preview).encode()


def _with_query(path: str) -> str:
    return f"{quote(path)}?{request.query_string.decode(errors='replace')}".removesuffix("?")


def _forbid_storing(response: Response) -> Response:
    # Otherwise Back would show a task that has ended as if it were under way.
    if request.endpoint != "_asset":
        response.headers["Cache-Control"] = "no-store"
    return response
