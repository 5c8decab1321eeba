import pytest

from providers.base import ProviderError
from providers.chat.prompts.actions import action_prompt
from providers.llama import LlamaProvider
from tests.providers.requests_for import actions, segments
from tests.support.model_standin import Failure, Raw


def test_the_request_has_the_schema_a_length_and_no_thinking(model):
    LlamaProvider(f"{model.llama_url}/", "qwen2.5:1.5b", None).choose_actions(actions())
    [call] = model.calls
    schema = call.body["response_format"]["json_schema"]["schema"]
    assert schema == action_prompt(actions()).schema
    assert (call.body["model"], call.body["max_tokens"]) == ("qwen2.5:1.5b", 160)
    assert call.body["chat_template_kwargs"] == {"enable_thinking": False}
    assert call.body["reasoning_effort"] == "none"
    assert "Authorization" not in call.headers


def test_a_thinking_switch_that_the_server_refuses_is_left_out_from_then_on(llama, model):
    model.script(Failure(400, message="reasoning_effort must be low, medium or high"))
    llama.segment(segments())
    llama.segment(segments())
    assert ["reasoning_effort" in call.body for call in model.calls] == [True, False, False]
    assert "chat_template_kwargs" in model.calls[-1].body


def test_a_proxy_is_not_used_for_this_machines_server(llama, model, monkeypatch, dead_url):
    monkeypatch.setenv("http_proxy", dead_url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    assert llama.segment(segments()).value


def test_a_url_without_v1_is_named(model):
    with pytest.raises(ProviderError, match=r"HTTP 404\. LLAMA_BASE_URL .* end in /v1"):
        LlamaProvider(model.url, "default", None).segment(segments())


def test_a_wrong_key_is_named(model):
    with pytest.raises(ProviderError, match="Check LLAMA_API_KEY"):
        LlamaProvider(model.llama_url, "default", "wrong").segment(segments())


@pytest.mark.parametrize(
    ("reply", "advice", "one_request"),
    [
        (Failure(404, message='model "default" not found'), "Set LLAMA_MODEL", False),
        (Failure(400, "invalid_request_error"), "JSON schema", True),
        (Failure(500, "server_error", "Failed to parse input"), "See its log", True),
        (Raw(200, b"<html>A web page</html>"), "no chat completion", False),
        (Raw.json(200, {"choices": []}), "no chat completion", False),
        (Raw(200, b"[" * 100_000), "no chat completion", False),
        (Raw(200, b" " * 1_000_000), "too long a reply", False),
        (Raw(302, b"", headers={"Location": "/login"}), "HTTP 302", False),
    ],
    ids=range(8),
)
def test_a_refusal_that_cannot_pass_is_not_retried(llama, model, reply, advice, one_request):
    model.script(reply)
    with pytest.raises(ProviderError, match=advice) as raised:
        llama.segment(segments())
    assert (raised.value.one_request, len(model.calls)) == (one_request, 1)


def test_a_context_that_is_too_small_is_named(llama, model):
    model.context_tokens = 256
    with pytest.raises(ProviderError, match="2048 tokens or more") as raised:
        llama.choose_actions(actions())
    assert raised.value.one_request
