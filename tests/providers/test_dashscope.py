"""The official SDK against a stand-in that enforces the service's documented rules."""

import platform
import subprocess

import pytest

from providers.base import ProviderError
from providers.dashscope import DashScopeProvider
from tests.providers.requests_for import actions, segments
from tests.support.model_standin import API_KEY, Failure, Raw
from tests.support.model_wire import THINKING_ONLY_MODEL


def test_the_request_asks_for_short_json_without_thinking(model):
    DashScopeProvider(f"{API_KEY}\n", "qwen-flash", f"{model.dashscope_url}/").segment(segments())
    [call] = model.calls
    assert call.path == "/api/v1/services/aigc/text-generation/generation"
    assert call.body["model"] == "qwen-flash"
    assert call.body["parameters"] == {
        "result_format": "message",
        "response_format": {"type": "json_object"},
        "enable_thinking": False,
        "temperature": 0,
        "max_tokens": 44,
    }


def test_a_multimodal_models_path_is_found_once(model):
    provider = DashScopeProvider(API_KEY, "qwen3.5-plus", model.dashscope_url)
    model.actions = [[4]]
    assert [provider.choose_actions(actions()).value for _ in range(2)] == [(4,), (4,)]
    assert ["multimodal" in call.path for call in model.calls] == [False, True, True]


@pytest.mark.parametrize(
    ("key", "name", "path", "advice"),
    [
        ("sk-wrong", "qwen-plus", "/api/v1", "DASHSCOPE_API_KEY, and .* the key's region"),
        (API_KEY, "qwen-turbo", "/api/v1", "no model 'qwen-turbo'. Check DASHSCOPE_MODEL"),
        (API_KEY, THINKING_ONLY_MODEL, "/api/v1", "without thinking. Change DASHSCOPE_MODEL"),
        (API_KEY, "qwen-plus", "/compatible-mode/v1", "DASHSCOPE_HTTP_BASE_URL, .* /api/v1"),
    ],
)
def test_a_wrong_setting_is_named(model, key, name, path, advice):
    with pytest.raises(ProviderError, match=advice) as raised:
        DashScopeProvider(key, name, model.url + path).segment(segments())
    assert (raised.value.permanent, raised.value.one_request) == (True, False)


@pytest.mark.parametrize(
    ("failure", "advice", "one_request"),
    [
        (Failure(400, "Arrearage"), "unpaid", False),
        (Failure(429, "CommodityNotPurchased"), "unpaid", False),
        (Failure(429, "PrepaidBillOverdue"), "unpaid", False),
        (Failure(429, "PostpaidBillOverdue"), "unpaid", False),
        (Failure(403, "AllocationQuota.FreeTierOnly"), "free quota", False),
        (
            Failure(429, "Throttling.AllocationQuota", "Free allocated quota exceeded."),
            "free quota",
            False,
        ),
        (Failure(403, "Model.AccessDenied"), "may not use 'qwen-plus'", False),
        (Failure(400, "DataInspectionFailed"), "moderation", True),
        (Failure(400, "InvalidParameter"), "JSON mode", True),
    ],
)
def test_a_refusal_that_cannot_pass_is_not_retried(qwen, model, failure, advice, one_request):
    model.script(failure)
    with pytest.raises(ProviderError, match=f"{advice}.*{failure.code}") as raised:
        qwen.segment(segments())
    assert (raised.value.one_request, len(model.calls)) == (one_request, 1)


@pytest.mark.parametrize(
    "failure",
    [
        Failure(429, "Throttling.RateQuota"),
        Failure(429, "Throttling.AllocationQuota", "Allocated quota exceeded."),
        Failure(500, "RequestTimeOut"),
        Failure(503, "ModelUnavailable"),
        Raw(502, b"<h1>Bad Gateway</h1>"),
        Raw(502, "网关错误".encode("gbk")),
        Raw(500, b"{oops", "application/json"),
        Raw(200, b"<h1>Log in to the Wi-Fi</h1>"),
        Raw.json(200, {"request_id": "no output"}),
        Raw.json(200, {"output": {"choices": []}}),
        Raw.json(200, {"output": {}}),
        Raw.json(200, None),
    ],
    ids=repr,
)
def test_a_failure_that_may_pass_is_retried(qwen, model, failure):
    model.script(failure, {"actions": [2]})
    assert qwen.choose_actions(actions()).value == (2,)


def test_missing_usage_still_counts_the_call(qwen, model):
    message = {"role": "assistant", "content": '{"actions":[2]}'}
    model.script(Raw.json(200, {"output": {"choices": [{"message": message}]}}))
    usage = qwen.choose_actions(actions()).usage
    assert (usage.calls, usage.input_tokens) == (1, 0)


def test_the_first_call_starts_no_process(model, monkeypatch):
    monkeypatch.setattr(platform, "_uname_cache", None)
    provider = DashScopeProvider(API_KEY, "qwen-plus", model.dashscope_url)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("started a process"))
    assert provider.segment(segments()).value
