import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from browsergym.core.action.highlevel import HighLevelActionSet

ADD_FILE_INPUT = """() => document.body.insertAdjacentHTML(
  "beforeend", '<input type="file" aria-label="Attachment" style="position: fixed; left: 0; top: 0; z-index: 9">'
)"""
UPLOADED = "[...document.querySelector('[type=file]').files].map((file) => file.name)"


@pytest.fixture
def neighbour():
    """Another server on this machine, with the list of requests that reached it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", requests
        server.shutdown()


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret.txt").write_text("confidential")
    return tmp_path / "secret.txt"


def test_goto_reaches_the_portal_and_nothing_else(start, neighbour, secret):
    host, requests = neighbour
    session = start()
    url = session.obs["url"]
    for address in (
        f"http://{host}/",
        f"http://portal.test@{host}/",
        f"http://portal.test:80@{host}/",
        secret.as_uri(),
        f" FILE://{secret}",
        f"view-source:{secret.as_uri()}",
        "chrome://version",
        "javascript:document.body.remove()",
        "data:text/html,hello",
    ):
        assert session.step(f"goto({address!r})").startswith("PermissionError"), address
        assert session.obs["url"] == url
    assert requests == []
    assert session.do("fill", "textbox", "Description", "still here") == ""
    assert session.step("goto('http://portal.test/nav/list/asset')") == ""
    assert session.screen.find("table", "Assets")


def test_a_link_or_script_reaches_nothing_else_either(start, neighbour, secret):
    host, requests = neighbour
    session = start()
    session.page.evaluate(f"fetch('http://{host}/', {{mode: 'no-cors'}}).then(() => {{}}, () => {{}})")
    for address in (secret.as_uri(), f"https://{host}/", f"http://{host}/"):
        session.reset()
        link = session.bid("link", "Incidents")
        session.content.evaluate(
            "([bid, to]) => document.querySelector(`[bid=${bid}]`).href = to", [link, address]
        )
        session.step(f"click('{link}')")
        assert "confidential" not in session.screen.text
        assert session.do("click", "link", "Norvale Service Portal") == ""
        assert session.obs["url"] == "http://portal.test/nav/home"
    assert requests == []


def test_only_the_tasks_own_files_can_be_uploaded(start, secret, tmp_path, monkeypatch):
    session = start(action_mapping=HighLevelActionSet(["bid", "coord"]).to_python_code)
    session.page.evaluate(ADD_FILE_INPUT)
    session.step("noop(0)")
    field = session.bid("button", "Attachment")
    assert "no files to upload" in session.step(f"upload_file('{field}', {str(secret)!r})")

    folder = tmp_path / "files"
    monkeypatch.setattr(type(session.env.unwrapped.task), "files_dir", folder)
    folder.mkdir()
    (folder / "receipt.txt").write_text("12.50")
    (folder / "link.txt").symlink_to(secret)
    for name in (str(secret), "../secret.txt", "link.txt", ["receipt.txt", str(secret)]):
        assert session.step(f"upload_file('{field}', {name!r})").startswith("PermissionError"), name
    assert session.step(f"mouse_upload_file(20, 10, {str(secret)!r})").startswith("PermissionError")
    assert session.page.evaluate(UPLOADED) == []

    assert session.step(f"upload_file('{field}', 'receipt.txt')") == ""
    assert session.page.evaluate(UPLOADED) == ["receipt.txt"]
