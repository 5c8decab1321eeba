"""Qwen on Alibaba Cloud Model Studio, through the official SDK."""

from __future__ import annotations

import logging
import platform
import re
from collections.abc import Sequence
from typing import Any

import requests
from dashscope import Generation, MultiModalConversation

from providers.base import ProviderError
from providers.chat import transport
from providers.chat.prompts.prompt import Message, Schema
from providers.chat.provider import ChatProvider, Completion
from providers.errors import Busy, PromptTooLong

# The SDK logs prompts when debugging, and a traceback for each failure that is reported here.
logging.getLogger("dashscope").disabled = True

_UNPAID = ("Arrearage", "CommodityNotPurchased", "PrepaidBillOverdue", "PostpaidBillOverdue")
_CHECK_URL = "Check DASHSCOPE_HTTP_BASE_URL, which ends in /api/v1"


class DashScopeProvider(ChatProvider):
    """Asks a Qwen model in the cloud, and turns each refusal into advice."""

    name = "dashscope"

    def __init__(self, api_key: str, model: str, base_url: str) -> None:
        super().__init__(model, transport.public_address(base_url))
        self._api_key = api_key.strip()
        self._base_url = base_url.rstrip("/")
        self._session = transport.open_session(base_url)
        self._multimodal = False
        # The SDK's User-Agent needs these. Until they are cached, each call starts a process.
        platform.platform()
        platform.processor()

    def complete(
        self, messages: Sequence[Message], schema: Schema, *, max_tokens: int, deadline: float
    ) -> Completion:
        """JSON mode stands in for the schema, which only some models accept."""
        # Each model is served on one of two paths, and its name does not reliably tell which.
        for multimodal in (self._multimodal, not self._multimodal):
            response = self._call(messages, max_tokens, deadline, multimodal=multimodal)
            if response.status_code == 200:
                self._multimodal = multimodal
                return self._completion(response)
            if not _is_wrong_path(response):
                break
        raise self._refusal(response)

    def _call(
        self, messages: Sequence[Message], max_tokens: int, deadline: float, *, multimodal: bool
    ) -> Any:
        api: Any = MultiModalConversation if multimodal else Generation
        sent = [
            {**message, "content": [{"text": message["content"]}]} if multimodal else message
            for message in messages
        ]
        try:
            return api.call(
                model=self._model,
                messages=sent,
                result_format="message",
                response_format={"type": "json_object"},
                enable_thinking=False,
                temperature=0,
                max_tokens=max_tokens,
                api_key=self._api_key,
                base_address=self._base_url,
                request_timeout=transport.timeouts(deadline),
                session=self._session,
            )
        except requests.JSONDecodeError:
            raise self._not_dashscope() from None
        except requests.RequestException as error:
            raise transport.network_failure(
                error, self._address, "DASHSCOPE_HTTP_BASE_URL", "Connect to the network"
            ) from None
        except (UnicodeDecodeError, LookupError, TypeError, AttributeError):
            # What the SDK raises on a body that it does not expect.
            raise self._not_dashscope() from None

    def _completion(self, response: Any) -> Completion:
        try:
            choice, usage = response.output.choices[0], response.usage or {}
            content = choice.message.content or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            tokens = transport.one_call(usage.get("input_tokens"), usage.get("output_tokens"))
            return Completion(str(content), choice.get("finish_reason"), tokens)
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


def _is_wrong_path(response: Any) -> bool:
    return response.status_code == 400 and "url error" in str(response.message).lower()
