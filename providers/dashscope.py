"""Qwen on Alibaba Cloud Model Studio, through the official SDK."""

from __future__ import annotations

import logging
import platform
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from typing import Any

import requests
from dashscope import Generation, MultiModalConversation
from dashscope.common.error import InputRequired

from providers.base import ProviderError
from providers.chat import bodies, transport
from providers.chat.prompts.prompt import Message, Prompt, Schema
from providers.chat.provider import ChatProvider, Completion
from providers.errors import Busy, PromptTooLong

# The SDK logs prompts when debugging, and a traceback for each failure that is reported here.
logging.getLogger("dashscope").disabled = True

_UNPAID = ("Arrearage", "CommodityNotPurchased", "PrepaidBillOverdue", "PostpaidBillOverdue")
_CHECK_URL = "Check DASHSCOPE_HTTP_BASE_URL, which ends in /api/v1"
_PLACEHOLDER_KEY = re.compile(r"(?i)^(sk-)?[x.*-]*$|your|api.?key|placeholder|change.?me|[<{]")
# The SDK fills in {workspace_id} itself, from DASHSCOPE_WORKSPACE_ID.
_PLACEHOLDER_IN_URL = re.compile(r"<|\{(?!workspace_id\})")
_MAX_FRAMES = 10_000
# In a stream every error has status 400, and only its code tells what it is.
_STATUS_BY_CODE = {
    "InvalidApiKey": 401,
    "AccessDenied": 403,
    "Throttling": 429,
    "InternalError": 500,
    "SystemError": 500,
    "RequestTimeOut": 500,
    "ModelUnavailable": 503,
}


@dataclass(frozen=True)
class _SingleRequest:
    """The SDK's session for one call. It raises our errors, which the SDK does not resend after."""

    session: requests.Session
    address: str
    key: str
    messages: Sequence[Message]
    opened: ExitStack  # closes a stream that was not read to its end

    def post(self, **request: Any) -> requests.Response:
        try:
            response = self.opened.enter_context(self.session.post(**request))
        except requests.RequestException as error:
            raise _network_failure(error, self.address) from None
        if response.ok and "event-stream" not in response.headers.get("Content-Type", ""):
            bodies.raise_reported_error(response.content, self.key, self.messages)
        return response


class DashScopeProvider(ChatProvider):
    """Asks a Qwen model in the cloud, and turns each refusal into advice."""

    name = "dashscope"

    def __init__(self, api_key: str, model: str, base_url: str) -> None:
        super().__init__(model, transport.public_address(base_url))
        self._api_key = api_key.strip()
        self._base_url = base_url.rstrip("/")
        self._session = transport.open_session(base_url)
        self._multimodal = False
        self._stream = False
        # The SDK's User-Agent needs these. Until they are cached, each call starts a process.
        platform.platform()
        platform.processor()

    def complete(
        self, messages: Sequence[Message], schema: Schema, *, max_tokens: int, deadline: float
    ) -> Completion:
        return self.sample(Prompt(tuple(messages), schema, max_tokens), deadline)

    def sample(self, prompt: Prompt, deadline: float) -> Completion:
        """JSON mode stands in for the schema, which only some models accept."""
        if _PLACEHOLDER_IN_URL.search(self._address):
            raise _unfilled_address()
        # A model is served on one of two paths, and some only stream. Its name tells neither.
        multimodal, stream = self._multimodal, self._stream
        tried = set()
        while (multimodal, stream) not in tried:
            tried.add((multimodal, stream))
            frames = self._call(prompt, deadline, multimodal=multimodal, stream=stream)
            last = frames[-1]
            if last.status_code == 200:
                self._multimodal, self._stream = multimodal, stream
                return self._completion(frames, stream=stream)
            if _is_wrong_path(last):
                multimodal = not multimodal
            elif last.status_code == 400 and re.search(r"(?i)\bstream", str(last.message)):
                stream = True
        raise self._refusal(last)

    def _call(
        self, prompt: Prompt, deadline: float, *, multimodal: bool, stream: bool
    ) -> list[Any]:
        """The frames of a stream, or the one response."""
        api: Any = MultiModalConversation if multimodal else Generation
        sent = [
            {**message, "content": [{"text": message["content"]}]} if multimodal else message
            for message in prompt.messages
        ]
        try:
            with ExitStack() as opened:
                session = _SingleRequest(
                    self._session, self._address, self._api_key, prompt.messages, opened
                )
                reply = api.call(
                    model=self._model,
                    messages=sent,
                    result_format="message",
                    response_format={"type": "json_object"},
                    enable_thinking=False,
                    temperature=prompt.temperature,
                    max_tokens=prompt.max_tokens,
                    api_key=self._api_key,
                    base_address=self._base_url,
                    request_timeout=transport.timeouts(deadline),
                    session=session,
                    **({"stream": True, "incremental_output": True} if stream else {}),
                )
                return self._read_stream(reply) if stream else [reply]
        except InputRequired:
            raise _unfilled_address() from None
        except requests.JSONDecodeError:
            raise self._not_dashscope() from None
        except requests.RequestException as error:
            raise _network_failure(error, self._address) from None
        except (UnicodeDecodeError, LookupError, TypeError, AttributeError):
            # What the SDK raises on a body that it does not expect.
            raise self._not_dashscope() from None

    def _read_stream(self, stream: Iterable[Any]) -> list[Any]:
        frames = list(islice(stream, _MAX_FRAMES))
        for frame in frames:
            if frame.status_code != 200:
                known = (_STATUS_BY_CODE.get(part) for part in str(frame.code).split("."))
                frame.status_code = next(filter(None, known), frame.status_code)
                return [frame]
        if not frames:
            raise self._not_dashscope()
        return frames

    def _completion(self, frames: list[Any], *, stream: bool) -> Completion:
        try:
            choices = [one.output.choices[0] for one in frames if one.output.choices]
            end, usage = choices[-1].get("finish_reason"), frames[-1].usage or {}
            if stream and end in (None, "null"):
                raise Busy("the reply broke off. Check the network.")
            tokens = transport.one_call(usage.get("input_tokens"), usage.get("output_tokens"))
            return Completion(bodies.answer_text(*(one.message for one in choices)), end, tokens)
        except (LookupError, TypeError, AttributeError):
            raise self._not_dashscope() from None

    def _not_dashscope(self) -> ProviderError:
        return Busy(
            f"{self._address} sent no DashScope reply. {_CHECK_URL}, "
            "and whether the Wi-Fi wants a login."
        )

    def _refusal(self, response: Any) -> ProviderError:
        """The service's own words are left out: they may quote the story."""
        status, code = int(response.status_code), str(response.code)
        said = str(response.message).lower()
        label = f"{status} {code}" if re.fullmatch(r"[A-Za-z.]{1,60}", code) else str(status)
        if advice := self._set_up_advice(response, code, said):
            return ProviderError(f"{advice} (HTTP {label}).", permanent=True)
        if status == 400 and "range of input length" in said:
            return PromptTooLong("the prompt is too long for the model. Change DASHSCOPE_MODEL.")
        if status == 400:
            problem = (
                "content moderation refused this text. Reword it"
                if code == "DataInspectionFailed"
                else "the request was refused. DASHSCOPE_MODEL must support JSON mode"
            )
            return ProviderError(f"{problem} (HTTP {label}).", permanent=True, one_request=True)
        problem = (
            "the account's rate limit was reached. Wait a minute, or lower MODEL_CONCURRENCY"
            if status == 429
            else "the service failed. Try again later"
        )
        return transport.busy(f"{problem} (HTTP {label}).", response.headers)

    def _set_up_advice(self, response: Any, code: str, said: str) -> str | None:
        """For refusals that every story would meet until someone fixes the set-up."""
        status = response.status_code
        if code in _UNPAID:
            return "the account is unpaid or not activated. Settle it in the Model Studio console"
        if code == "AllocationQuota.FreeTierOnly" or "free allocated quota" in said:
            return "the free quota is used up. Allow paid use, or change DASHSCOPE_MODEL"
        if status == 401 and _PLACEHOLDER_KEY.search(self._api_key):
            return "DASHSCOPE_API_KEY is still a placeholder. Put your own key there, or remove it"
        if "workspace" in code.lower():
            return "the workspace was refused. DASHSCOPE_HTTP_BASE_URL must be the key's workspace"
        if status == 401:
            return (
                "the key was refused. Check DASHSCOPE_API_KEY, "
                "and that DASHSCOPE_HTTP_BASE_URL is the key's region"
            )
        if status == 403:
            return f"the key may not use {self._model!r}. Grant access, or change DASHSCOPE_MODEL"
        if code == "ModelNotFound" or "model not exist" in said:
            return f"this region has no model {self._model!r}. Check DASHSCOPE_MODEL"
        if status == 400 and "enable_thinking" in said:
            return f"{self._model!r} cannot answer without thinking. Change DASHSCOPE_MODEL"
        if _is_wrong_path(response) or (status < 500 and status not in (400, 408, 429)):
            return f"{self._address} does not serve this model. {_CHECK_URL}"
        return None


def _network_failure(error: requests.RequestException, address: str) -> ProviderError:
    setting = "DASHSCOPE_HTTP_BASE_URL"
    return transport.network_failure(error, address, setting, "Connect to the network")


def _unfilled_address() -> ProviderError:
    return ProviderError(
        "DASHSCOPE_HTTP_BASE_URL still holds a placeholder. "
        "Put in your workspace's id and region, as Model Studio shows them.",
        permanent=True,
    )


def _is_wrong_path(response: Any) -> bool:
    return response.status_code == 400 and "url error" in str(response.message).lower()
