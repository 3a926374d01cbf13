"""Whose fault each answer of a provider is. The official client talks to a server on loopback."""

import json
import socket
import sys
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from workarena_pp.agents import endpoint, openai
from workarena_pp.agents.base import AgentMisconfigured
from workarena_pp.agents.controls import ASK_LITTLE
from workarena_pp.agents.openai import OpenAIAgent
from workarena_pp.runs.acting import run_episode
from workarena_pp.runs.events import Excused, Recording
from workarena_pp.traces.format import AgentSettings, EpisodeKey, RunSettings, Usage

EPISODE = EpisodeKey("workarena_pp.L2-compose-mail", 0)


def says(content=None, finish="stop", tokens=(900, 10, 910), choice=(), **message):
    usage = dict(zip(("prompt_tokens", "completion_tokens", "total_tokens"), tokens, strict=True))
    reply = {"finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [reply | dict(choice)], "usage": usage}


def call(name="crm_search", arguments=(), **more):
    function = {"name": name, "arguments": json.dumps(dict(arguments))}
    return {"id": "one", "type": "function", "function": function, **more}


def fails(status, message, **more):
    return status, {"error": {"message": message, **more}}


def calls_in(request):
    return [each for each in request["messages"] if "tool_calls" in each]


def size(request):
    return len(json.dumps(request, ensure_ascii=False).encode())


DONE = says("done")
SEARCH = says(tool_calls=[call()])


@pytest.fixture
def pauses(monkeypatch):
    """The waits between tries, which take no time here."""
    asked = []
    monkeypatch.setattr(endpoint, "time", SimpleNamespace(monotonic=time.monotonic, sleep=asked.append))
    return asked


@pytest.fixture
def play(server, pauses):
    """Runs one episode with function calls, as a worker does."""

    def play(*script, tell=None, takeover_from=None, **options):
        server.script = list(script)
        agent = AgentSettings(**{"name": "openai", "model": "m", "base_url": server.url} | options)
        settings = RunSettings(agent=agent, interface="tools", screenshots=False, takeover_from=takeover_from)
        recording = Recording(EPISODE, settings)
        ended = run_episode(EPISODE, settings, lambda *_: OpenAIAgent(agent), tell or recording.add)
        play.steps = recording.steps
        return recording.end(ended).result

    return play


PROVIDERS_FAULTS = {
    "a gateway lost its upstream": says("", "error", choice={"error": {"code": 502, "message": "Gone"}}),
    "it lost it in mid-sentence": says(
        "I will now", "error", choice={"error": {"code": 502, "message": "Gone"}}
    ),
    "an error with no detail": says("I will now", "error"),
    "an engine aborted": says("I will now", "abort"),
    "no capacity": says("", "insufficient_system_resource"),
    "an error in place of choices": fails(200, "Upstream is down", code=502),
    "a rate limit with status 200": fails(200, "Slow down", code=429),
    "a rate limit": fails(429, "Slow down"),
    "a rate limit passed on with its address": fails(429, "Too Many Requests for url '/v1/responses'"),
    "a limit on tokens": fails(429, "Quota exceeded for 'input token count limit per model per minute'"),
    "a rate limit in a list": (429, [{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED"}}]),
    "a broken server": fails(500, "Oops"),
    "an overloaded one": fails(529, "Overloaded"),
    "a filter that is down": fails(503, "The content filter is unavailable"),
    "a web page": (200, b"<html>Sign in to the network</html>"),
    "no object": (200, b"null"),
}


@pytest.mark.parametrize("answer", PROVIDERS_FAULTS.values(), ids=PROVIDERS_FAULTS)
def test_a_providers_fault_is_retried_and_then_an_error(play, pauses, answer):
    result = play(answer)
    assert (result.status, result.steps, len(pauses)) == ("error", 0, openai.RETRIES)
    assert play(answer, answer, DONE).ending == "finished"
    assert [step.action for step in play.steps] == ["send_msg_to_user(text='done')"]


REFUSALS = {
    "a refusal": says(refusal="I won't."),
    "a filtered reply": says("I will now", "content_filter"),
    "a filtered prompt with no message": (200, {"choices": [{"finish_reason": "content_filter: SAFETY"}]}),
    "moderation": fails(
        403, "This model requires moderation. Your input was flagged for 'violence'", code=403
    ),
    "moderation with status 200": fails(200, "Your input was flagged for 'violence'", code=403),
    "a usage policy": fails(400, "Possible security risk.", code="cyber_policy"),
    "a prompt shield": fails(400, "No.", code="content_filter"),
}


@pytest.mark.parametrize("answer", REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_is_a_loss_of_its_own_kind(play, server, answer):
    result = play(answer, DONE)
    assert (result.status, result.ending, len(server.received)) == ("failure", "refused", 1)


BAD_OUTPUT = {
    "a call that the server rejects": fails(400, "Failed.", code="tool_use_failed", failed_generation="x"),
    "one that names a setting": fails(
        400, "", failed_generation="insufficient_quota v1/responses context length"
    ),
    "a parser's crash": fails(500, "The model produced output that does not match the expected format"),
    "another parser's crash": fails(500, "error parsing tool call: raw='{'"),
    "a call that transformers cannot parse": (400, {"detail": "json parser could not parse region as JSON."}),
    "one in which it finds no name": (
        400,
        {"detail": "transform placeholder '{name}' is missing key 'name'."},
    ),
    "a malformed call as the reason": says(
        "", "error", choice={"native_finish_reason": "MALFORMED_FUNCTION_CALL"}
    ),
    "thinking that used up the limit": fails(400, "max_tokens or model output limit was reached."),
    "thinking that was cut off": says("", "length", reasoning_content="Hmm"),
    "thinking that never closed": says("<think>Hmm"),
    "a name that is no name": says(tool_calls=[call("look up")]),
    "a name that no server takes back": says(tool_calls=[call("é")]),
    "calls that are no list": says(tool_calls={"function": 1}),
    **{
        text: says(text)
        for text in (
            '<tool_call>\n{"name": "crm_search", "arguments": {"words": "x"}\n</tool_call>',
            "I will look.\n<function=crm_search>",
            '[TOOL_CALLS]crm_search{"words"',
            '```json\n{"name": "search", "parameters": {}}\n```',
            "[crm_search(words='x')]",
            "<|tool_calls_section_begin|>",
            "<\uff5ctool\u2581calls\u2581begin\uff5c>",
        )
    },
}


@pytest.mark.parametrize("answer", BAD_OUTPUT.values(), ids=BAD_OUTPUT)
def test_bad_output_is_asked_for_again_and_then_a_loss(play, server, answer):
    result = play(answer)
    assert (result.ending, result.steps, len(server.received)) == ("agent_failed", 0, openai.ASKS)
    assert play(answer, DONE).ending == "finished"
    assert [step.action for step in play.steps] == ["send_msg_to_user(text='done')"]


@pytest.mark.parametrize(
    "text",
    [
        "I used crm_search(words='x') and found none.",
        'Answer: {"name": "Ada"}',
        "The function is <b>off</b>.",
    ],
)
def test_prose_about_functions_is_still_the_final_message(play, text):
    play(says(text))
    assert [step.action for step in play.steps] == [f"send_msg_to_user(text={text!r})"]


SETTINGS = [
    (
        fails(400, "To use function tools, use /v1/responses or set reasoning_effort to 'none'."),
        "add --api responses",
    ),
    (fails(404, "This model is only supported in v1/responses."), "add --api responses"),
    ((400, [{"error": {"code": 400, "message": "API key not valid."}}]), "Check OPENAI_API_KEY"),
    (fails(402, "Insufficient credits"), "Insufficient credits"),
    (fails(400, "This model does not support tools"), "does not support tools"),
    (fails(400, "The maximum context length is 4096 tokens."), "No shorter prompt"),
    (fails(429, "Request too large for m on tokens per min."), "Lower --token-budget"),
]


@pytest.mark.parametrize(("answer", "advice"), SETTINGS)
@pytest.mark.parametrize("before", [(), (SEARCH,)], ids=["at once", "later"])
def test_a_wrong_setting_stops_the_run(play, before, answer, advice):
    with pytest.raises(AgentMisconfigured, match=advice):
        play(*before, answer)


@pytest.mark.parametrize("limit", [{"max_output_tokens": 99_999}, {"extra_body": {"max_tokens": 99_999}}])
def test_a_limit_that_the_server_refuses_stops_the_run(play, limit):
    with pytest.raises(AgentMisconfigured, match="too large"):
        play(lambda request: fails(400, "It is too large.") if request["max_tokens"] > 999 else DONE, **limit)


def test_a_server_that_refuses_any_history_stops_the_run(play):
    with pytest.raises(AgentMisconfigured, match="must alternate"):
        play(lambda request: fails(400, "Roles must alternate") if calls_in(request) else SEARCH)


def test_one_unexplained_rejection_is_asked_for_again(play):
    assert play(fails(400, "Hm"), DONE).ending == "finished"


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413, 422, 500, 502, 504])
@pytest.mark.parametrize("place", ["arguments", "content", "reasoning_content"])
def test_an_error_that_the_models_own_words_set_off_counts(play, status, place):
    words = "../../etc/passwd"
    first = {"tool_calls": [call(arguments={"words": words} if place == "arguments" else ())], place: words}
    result = play(says(**first), lambda request: fails(status, "No.") if words in str(request) else DONE)
    assert (result.status, result.ending, result.steps) == ("failure", "agent_failed", 1)


def test_a_name_that_servers_refuse_is_not_sent_back(play, server):
    play(says(tool_calls=[call("x" * 99)]), DONE)
    assert "no tool" in play.steps[0].error
    assert calls_in(server.received[-1])[0]["tool_calls"][0]["function"]["name"] == "x" * 64


def test_half_a_character_in_a_call_is_no_outage(play):
    assert play(says(tool_calls=[call(arguments={"words": "\ud83d"})]), DONE).steps == 2


@pytest.mark.parametrize(
    "wordy",
    [
        says(tool_calls=[call(arguments={"words": "7" * 90_000})]),
        says(
            "7" * 90_000, tool_calls=[call(arguments={"words": "7" * 1900})], reasoning_content="7" * 90_000
        ),
        says(tool_calls=[call("mail_send", {"to": "Ada", "subject": "7" * 90_000})]),
    ],
    ids=["arguments", "thinking", "results"],
)
def test_the_history_keeps_to_the_budget_whatever_the_model_writes(play, server, wordy):
    result = play(*[wordy] * 6, DONE, token_budget=10_000)
    assert (result.ending, result.steps) == ("finished", 7)
    assert max(map(size, server.received)) < 10_000 * 2.5 + 100
    assert all(map(calls_in, server.received[1:]))


def with_room_for(most, answer):
    return lambda request: fails(400, "context_length_exceeded") if size(request) > most else answer


@pytest.mark.parametrize("answer", [SEARCH, says(tool_calls=[call(arguments={"words": "7" * 30_000})])])
def test_an_overflow_leads_to_a_shorter_prompt_for_the_rest_of_the_episode(play, server, answer):
    result = play(with_room_for(30_000, answer))
    assert (result.ending, result.steps) == ("out_of_steps", result.max_steps)
    assert 1 <= len(server.received) - result.steps <= 2
    assert play.steps[0].token_budget is None
    assert play.steps[-1].token_budget < 32_000


@pytest.mark.parametrize(
    "detail",
    [
        "The prompt has 9000 tokens, but the model takes at most 8192, prompt and answer (`--max-model-len`).",
        "The prompt has 9000 tokens, but the KV cache holds at most 8192 tokens for a single request.",
    ],
)
def test_an_overflow_is_known_in_the_words_of_transformers(play, detail):
    assert play(*[SEARCH] * 5, (400, {"detail": detail}), DONE).ending == "finished"
    assert play.steps[-1].token_budget


def test_an_accounts_limit_never_shortens_the_prompt(play):
    limit = fails(413, "Request too large for m on tokens per minute (TPM).")
    with pytest.raises(AgentMisconfigured, match="your account's limit"):
        play(lambda request: limit if size(request) > 30_000 else SEARCH)


@pytest.mark.parametrize(
    ("cut_off", "is_shortened"),
    [
        (says("I", "length", tokens=(8100, 92, 8192)), True),
        (says("I", "model_context_window_exceeded"), True),
        (says("I", "length", tokens=(8100, 500, 8600)), False),
        pytest.param(says("I", "length", tokens=(7000, 9384, 16_384)), False, id="a reply that ran on"),
        pytest.param(says("I", "length", tokens=(12_000, 10_000, 22_000)), False, id="at our own limit"),
    ],
)
def test_a_reply_that_the_context_cut_off_is_asked_for_with_a_shorter_prompt(play, cut_off, is_shortened):
    assert play(*[SEARCH] * 5, cut_off, DONE, max_output_tokens=10_000).ending == "finished"
    assert bool(play.steps[-1].token_budget) == is_shortened


def counting(tokens_of):
    return lambda request: says("done", tokens=(tokens_of(request), 1, 0))


@pytest.mark.parametrize("context", [2050, 3000, 4096])
def test_a_prompt_cut_in_silence_stops_the_run(play, context):
    with pytest.raises(AgentMisconfigured, match=f"cuts prompts.*{context:,} tokens"):
        play(counting(lambda request: min(size(request) // 3, context)))


def test_a_count_that_is_round_by_chance_is_no_cut(play, server):
    result = play(counting(lambda request: 4096 + (size(request) - size(server.received[0])) // 3))
    assert (result.ending, len(server.received), result.usage.input_tokens) == ("finished", 2, 4096)


def is_probe(request):
    return request["messages"][-1]["content"].endswith(ASK_LITTLE)


def without_schemas(context):
    """A server whose chat template only names the tools."""

    def answer(request):
        tokens = min(1800 + size(request["messages"]) // 3, context)
        return says(tool_calls=[call()], tokens=(tokens, 1, 0))

    return answer


def test_a_template_that_shortens_the_tools_is_probed_once(play, server):
    result = play(without_schemas(context=1_000_000))
    assert (result.ending, len(server.received)) == ("out_of_steps", result.steps + 1)


def test_such_a_server_is_still_caught_when_it_cuts_later(play):
    with pytest.raises(AgentMisconfigured, match=r"cuts prompts.*12,288 tokens"):
        play(without_schemas(context=12_288))


def test_a_server_that_refuses_the_probe_as_too_long_is_not_probed_again(play, server):
    refusal, answer = fails(400, "context_length_exceeded"), without_schemas(context=1_000_000)
    result = play(lambda request: refusal if is_probe(request) else answer(request))
    assert (result.ending, len(server.received)) == ("out_of_steps", result.steps + 1)


def test_a_proxy_that_refuses_a_probe_does_not_hide_a_later_cut(play):
    answer = without_schemas(context=12_288)
    with pytest.raises(AgentMisconfigured, match=r"cuts prompts.*12,288 tokens"):
        play(answer, fails(413, "Request Entity Too Large"), answer)


def test_a_count_without_the_cached_tokens_does_not_hide_a_later_cut(play, server):
    def answer(request):
        tokens = 2500 if len(server.received) == 1 else min(size(request) // 3, 13_000)
        return says(tool_calls=[call()], tokens=(tokens, 1, 0))

    with pytest.raises(AgentMisconfigured, match=r"cuts prompts.*13,000 tokens"):
        play(answer)


def test_thinking_that_is_only_in_the_total_is_counted_as_output(play):
    usage = play(says("done", tokens=(20, 400, 1020))).usage
    assert usage == Usage(input_tokens=20, output_tokens=1000, reasoning_tokens=600)


def test_cached_and_reasoning_tokens_are_recorded(play):
    status, answer = says("done")
    answer["usage"] |= {
        "prompt_tokens_details": {"cached_tokens": 800, "cache_write_tokens": 50},
        "completion_tokens_details": {"reasoning_tokens": 4},
    }
    assert play((status, answer)).usage == Usage(
        input_tokens=900, cached_tokens=800, cache_write_tokens=50, output_tokens=10, reasoning_tokens=4
    )


def test_effort_and_extra_fields_are_sent_and_an_option_prevails(play, server):
    extra = {"top_p": 0.9, "temperature": 1, "chat_template_kwargs": {"enable_thinking": False}}
    play(DONE, reasoning_effort="low", extra_body=extra, temperature=0)
    sent = {name: value for name, value in server.received[0].items() if name not in ("messages", "tools")}
    assert sent == extra | {"model": "m", "reasoning_effort": "low", "temperature": 0}


def test_the_history_sends_back_what_providers_need(play, server):
    signed = call(id="functions.crm_search:0", extra_content={"google": {"thought_signature": "abc"}})
    thinking = {"reasoning_content": "A plan.", "reasoning_details": [{"data": "xyz"}]}
    play(says(tool_calls=[signed, call("mail_search")], **thinking), says(tool_calls=[signed]), DONE)
    _, _, first, its_result, second, _ = server.received[-1]["messages"]
    assert first == {"role": "assistant", "content": None, "tool_calls": [signed], **thinking}
    assert its_result["tool_call_id"] == signed["id"]
    assert second["tool_calls"][0]["id"] != signed["id"]


@pytest.mark.parametrize(
    ("words", "headers", "seconds"),
    [
        ("Resource has been exhausted. Please retry in 45s.", {}, 45),
        ("Please try again in 1m30.5s", {}, 90.5),
        ("Please try again in 250ms.", {}, 0.25),
        ("Please retry after 20 seconds.", {}, 20),
        ("'retryDelay': '33s'", {}, 33),
        ("Please retry in 45s.", {"Retry-After": "1"}, 45),
        ("", {"Retry-After": "200"}, 200),
        ("", {"retry-after-ms": "1500"}, 1.5),
        ("", {"Retry-After": "soon"}, 1),
    ],
)
def test_a_rate_limit_is_waited_out_off_the_agents_clock(play, pauses, words, headers, seconds):
    events = []
    play((*fails(429, words), headers), DONE, tell=events.append)
    (pause,) = pauses
    assert seconds <= pause <= 1.1 * seconds
    assert sum(each.seconds for each in events if isinstance(each, Excused)) >= pause


def test_a_rate_limit_gets_over_a_minute_but_not_a_day(play, pauses):
    for words, headers in (("Try again in 23h5m", {}), ("", {"Retry-After": formatdate(time.time() + 9999)})):
        assert (play((*fails(429, words), headers), DONE).status, pauses) == ("error", [])
    play((*fails(429, "Slow down"), {}))
    assert sum(pauses) > 60


@pytest.mark.slow
def test_a_model_may_think_past_the_timeout_if_its_server_is_well(play, monkeypatch):
    monkeypatch.setattr(openai, "TIMEOUT_SECONDS", 1)
    slow = play(lambda request: DONE if "max_tokens" in request else time.sleep(1.5) or DONE)
    assert slow.ending == "finished"
    monkeypatch.setattr(openai, "RETRIES", 1)
    assert play(lambda request: time.sleep(1.5) or DONE).status == "error"


def test_an_outage_behind_a_proxy_names_it(play, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("HTTP_PROXY", f"http://me:hunter2@{address}")
        result = play(DONE)
        assert result.status == "error"
        assert f"the proxy http://{address}, which HTTP_PROXY names" in result.error_summary
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert "proxy" not in play(fails(503, "Down")).error


def test_a_proxys_own_error_page_does_not_hide_its_name(play, server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url.removesuffix("/v1"))
    result = play((503, b"<html>" + b"Unreachable. " * 200))
    assert result.status == "error"
    assert "HTTP_PROXY" in result.error_summary
    assert "Status 503" in result.error_summary


@pytest.mark.parametrize("scheme", ["socks5", "gopher"])
def test_a_proxy_that_the_client_cannot_use_is_named(play, monkeypatch, scheme):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:1")
    with pytest.raises(AgentMisconfigured, match="ALL_PROXY"):
        play(DONE)


def test_a_key_in_any_part_of_a_reply_is_not_kept(play, server):
    key = server.key
    echoing = says(key, tool_calls=[call(arguments={"words": key}, id=key)], reasoning_content=key)
    result = play(echoing, says(f"<tool_call>{key}{'.' * 990}"))
    assert play.steps[0].action == "crm_search(words='$OPENAI_API_KEY')"
    assert key[-8:] not in f"{result!r} {play.steps!r}"


def test_a_stand_in_key_that_the_goal_holds_may_be_typed(play, server, monkeypatch):
    play(DONE)
    word = max(
        server.received[0]["messages"][1]["content"].split(), key=lambda each: each.isalpha() * len(each)
    )
    monkeypatch.setenv("OPENAI_API_KEY", word)
    play(says(word))
    assert len(word) >= 7
    assert word in play.steps[0].action


def test_the_model_is_shown_the_call_that_the_oracle_made_in_its_place(play, server):
    signed = call(extra_content={"google": {"thought_signature": "SIG"}})
    result = play(says(tool_calls=[signed], reasoning_content="My plan."), takeover_from=1)
    assert (result.status, result.usage.output_tokens) == ("success", 10 * result.steps)
    first, shown = play.steps[0], calls_in(server.received[1])[0]
    assert first.proposal.action == "crm_search()" != first.action
    assert first.action.startswith(shown["tool_calls"][0]["function"]["name"] + "(")
    assert shown["reasoning_content"] == first.label.thought
    assert shown["tool_calls"][0]["extra_content"] == signed["extra_content"]
