"""What the exception of someone's own agent counts as. Real clients raise them, at a server on loopback."""

import socket
import urllib.request

import openai
import pytest
import requests

from workarena_pp.agents.faults import ending_by_name, ending_of

try:
    import httpx
except ImportError:  # Recent versions of openai bring this fork in its place.
    import httpx2 as httpx

CLIENTS = {
    "openai": lambda url: openai.OpenAI(base_url=url, max_retries=0).chat.completions.create(
        model="m", messages=[]
    ),
    "httpx": lambda url: httpx.post(url, json={}).raise_for_status(),
    "requests": lambda url: requests.post(url, json={}).raise_for_status(),
    "urllib": lambda url: urllib.request.urlopen(url, b"{}"),
}


def raised_by(client, url):
    try:
        CLIENTS[client](url)
    except Exception as error:
        return error
    pytest.fail("Nothing was raised.")


@pytest.mark.parametrize("client", CLIENTS)
def test_outages_of_the_usual_clients_are_errors(server, client):
    for status, ending in ((429, "error"), (503, "error"), (401, "error"), (400, "agent_failed")):
        server.script = [(status, {"error": {"message": "No."}})]
        error = raised_by(client, f"{server.url}/responses")  # Some clients quote the address.
        assert ending_of(error) == ending_by_name([type(error).__name__], str(error)) == ending
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        error = raised_by(client, f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert ending_of(error) == ending_by_name([type(error).__name__], str(error)) == "error"


@pytest.mark.parametrize("client", ["openai", "httpx", "requests"])
@pytest.mark.parametrize(
    ("status", "words", "ending"),
    [
        (403, "Your input was flagged for violence", "refused"),
        (500, "error parsing tool call", "agent_failed"),
        (400, "context_length_exceeded", "agent_failed"),
    ],
)
def test_what_the_model_brought_about_counts(server, client, status, words, ending):
    server.script = [(status, {"error": {"message": words}})]
    assert ending_of(raised_by(client, server.url)) == ending


@pytest.mark.parametrize(
    "kind", [httpx.ReadTimeout, httpx.RemoteProtocolError, httpx.ProxyError, httpx.ReadError]
)
def test_an_outage_is_found_behind_the_error_raised_from_it(kind):
    error = RuntimeError("No luck.")
    error.__cause__ = kind("")
    assert ending_of(error) == "error"


class RetryError(Exception):
    """AgentLab has two classes of this name."""


GAVE_UP = "Failed to get a response from the API after 4 retries\nLast error: "


@pytest.mark.parametrize(
    ("error", "ending"),
    [
        (RetryError(f"{GAVE_UP}Connection error."), "error"),
        (RetryError(f"{GAVE_UP}Error code: 429 - {{}}"), "error"),
        (RetryError(f"{GAVE_UP}Error code: 400 - {{'code': 'content_filter'}}"), "refused"),
        (RetryError(f"{GAVE_UP}Error code: 400 - {{'message': 'Error code: 503'}}"), "agent_failed"),
        (RetryError("Could not parse a valid value after 4 retries."), "agent_failed"),
        (ValueError(f"{GAVE_UP}Connection error."), "agent_failed"),
        (ValueError("Error code: 503 - ConnectError"), "agent_failed"),
    ],
)
def test_a_retry_error_is_read_but_a_models_words_are_not(error, ending):
    assert ending_of(error) == ending


def test_an_error_that_is_its_own_cause():
    error = ValueError()
    error.__cause__ = error
    assert ending_of(error) == "agent_failed"
