"""Replies and set-ups that users of real model services meet."""

import pytest

from providers.base import ProviderError
from providers.dashscope import DashScopeProvider
from providers.errors import UnusableReply
from providers.llama import LlamaProvider
from services.model import SetupError
from services.runtime.checks import checks_for
from services.settings import Settings
from tests.providers.requests_for import actions
from tests.support.model_standin import API_KEY, Drop, Failure, Raw, Reply
from tests.support.model_wire import STREAM_ONLY_MODELS

ANSWER = '{"actions":[2]}'
DRAFT = '{"actions":[4]}'


def doctor_says(model, provider, **settings):
    check = dict(checks_for(Settings.model_validate(model.env(provider) | settings)))[provider]
    with pytest.raises(SetupError) as raised:
        list(check())
    return str(raised.value)


@pytest.mark.parametrize(
    "message",
    [
        {"content": [{"type": "text", "text": ANSWER[:6]}, {"type": "text", "text": ANSWER[6:]}]},
        {"content": [{"type": "reasoning", "text": DRAFT}, {"type": "text", "text": ANSWER}]},
        {"content": None, "reasoning_content": ANSWER},
        {"content": "\n", "reasoning": ANSWER},
        {"content": ANSWER, "reasoning_content": DRAFT},
    ],
)
def test_the_answer_is_read_wherever_it_stands(chat, model, message):
    model.script(Reply("", message=message))
    assert chat.choose_actions(actions()).value == (2,)


@pytest.mark.parametrize(("thought", "end"), [('{"actions":[99]}', "stop"), (ANSWER, "length")])
def test_an_answer_in_the_reasoning_is_validated(chat, model, thought, end):
    model.script(Reply("", end, {"reasoning_content": thought}))
    with pytest.raises(UnusableReply):
        chat.choose_actions(actions())


@pytest.mark.parametrize(
    ("error", "calls"),
    [
        ({"message": "No credit\nleft", "code": 402}, 1),
        ({"message": "No credit left", "code": "429"}, 3),
        ({"message": "No credit left"}, 3),
        ("No credit left", 3),
    ],
)
def test_an_error_sent_with_status_200_is_the_cause(chat, model, error, calls):
    model.answer = lambda _: Raw.json(200, {"error": error})
    with pytest.raises(ProviderError, match="No credit left"):
        chat.choose_actions(actions())
    assert len(model.calls) == calls


@pytest.mark.parametrize("story", ["Mia told Omar her secret.", "小美把秘密告诉了他。"])
def test_that_cause_holds_neither_key_nor_story(chat, model, story):
    error = {"message": f"Flagged ({API_KEY}): {story} " + "z" * 9000, "code": 400}
    model.script(Raw.json(200, {"error": error}))
    with pytest.raises(ProviderError, match=r"Flagged \(…\)\W+z{20,200}\W") as raised:
        chat.choose_actions(actions(story))
    assert raised.value.one_request


def test_a_dropped_connection_is_tried_three_times_in_all(chat, model):
    model.answer = lambda _: Drop()
    with pytest.raises(ProviderError, match="cannot reach"):
        chat.choose_actions(actions())
    assert len(model.calls) == 3


def test_a_routers_models_are_listed_and_one_can_be_named(model):
    model.router = ("qwen-small", "qwen-large")
    assert "LLAMA_MODEL to one of: qwen-small, qwen-large." in doctor_says(model, "llama")
    model.script(ANSWER)
    assert LlamaProvider(model.llama_url, "qwen-large").choose_actions(actions()).value == (2,)


@pytest.mark.parametrize("name", STREAM_ONLY_MODELS)
def test_a_model_that_only_streams_is_found_out_once(model, name):
    provider = DashScopeProvider(API_KEY, name, model.dashscope_url)
    model.script(ANSWER)
    assert provider.choose_actions(actions()).value == (2,)
    model.calls.clear()
    model.script(Failure(429, "Throttling.RateQuota"), Reply(DRAFT, "null"), ANSWER)
    assert provider.choose_actions(actions()).value == (2,)
    assert len(model.calls) == 3
    model.script(Failure(401, "InvalidApiKey"))
    with pytest.raises(ProviderError, match="the key was refused"):
        provider.choose_actions(actions())


@pytest.mark.parametrize("key", ["sk-...", "sk-xxxxxxxx", "your_api_key_here", "<API key>"])
def test_a_placeholder_key_is_named(model, key):
    assert "still a placeholder" in doctor_says(model, "dashscope", DASHSCOPE_API_KEY=key)


@pytest.mark.parametrize("blank", ["{WorkspaceId}", "{workspace_id}", "<workspace>"])
def test_a_placeholder_in_the_address_is_named(model, blank):
    url = f"{model.url}/{blank}/api/v1"
    assert "workspace's id" in doctor_says(model, "dashscope", DASHSCOPE_HTTP_BASE_URL=url)


def test_another_workspaces_address_is_named(model):
    model.script(Failure(403, "Workspace.AccessDenied"))
    assert "the key's workspace" in doctor_says(model, "dashscope")
