"""llama.cpp's server, or Ollama, vLLM or any other that speaks /v1/chat/completions."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import requests

from providers.base import ProviderError
from providers.chat import bodies, transport
from providers.chat.prompts.prompt import CONTEXT_TOKENS, Message, Prompt, Schema
from providers.chat.provider import ChatProvider, Completion
from providers.errors import PromptTooLong

_MAX_REPLY_BYTES = 256 * 1024
_MOST_MODELS_SHOWN = 20
# What llama.cpp says in router mode, with status 400.
_NO_SUCH_MODEL = re.compile(r"model\b.{0,200}\bnot (found|loaded)|model name is missing")


class LlamaProvider(ChatProvider):
    """Asks a model on an OpenAI-compatible server, with a JSON schema for the reply."""

    name = "llama"

    def __init__(self, base_url: str, model: str, api_key: str | None = None) -> None:
        super().__init__(model, transport.public_address(base_url))
        self._base_url = base_url.rstrip("/")
        self._api_key = (api_key or "").strip()
        self._session = transport.open_session(base_url)
        if api_key:
            self._session.headers["Authorization"] = f"Bearer {self._api_key}"
        # llama.cpp and vLLM stop thinking on the first, Ollama on the second.
        self._no_thinking: dict[str, object] = {
            "chat_template_kwargs": {"enable_thinking": False},
            "reasoning_effort": "none",
        }

    def complete(
        self, messages: Sequence[Message], schema: Schema, *, max_tokens: int, deadline: float
    ) -> Completion:
        return self.sample(Prompt(tuple(messages), schema, max_tokens), deadline)

    def sample(self, prompt: Prompt, deadline: float) -> Completion:
        messages = prompt.messages
        body = {
            "model": self._model,
            "messages": list(messages),
            "temperature": prompt.temperature,
            "max_tokens": prompt.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": prompt.schema},
            },
        }
        while True:
            optional = self._no_thinking
            response, text = self._request("POST", "/chat/completions", deadline, body | optional)
            status = response.status_code
            if status == 200:
                bodies.raise_reported_error(text, self._api_key, messages)
                return self._completion(text)
            if (status == 404 and "model" in text.lower()) or (
                status == 400 and _NO_SUCH_MODEL.search(text.lower())
            ):
                raise self._no_such_model(deadline)
            # A strict server names the field that it does not know.
            accepted = {field: value for field, value in optional.items() if field not in text}
            if status not in (400, 422) or accepted == optional:
                raise self._refusal(response, text.lower())
            self._no_thinking = accepted

    def _request(
        self, method: str, path: str, deadline: float, body: dict[str, Any] | None = None
    ) -> tuple[requests.Response, str]:
        content = b""
        try:
            with self._session.request(
                method,
                self._base_url + path,
                json=body,
                timeout=transport.timeouts(deadline),
                stream=True,
                allow_redirects=False,
            ) as response:
                for chunk in response.iter_content(16_384):
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        raise self._not_a_model("sent far too long a reply")
        except requests.RequestException as error:
            advice = "Start the model's server"
            raise transport.network_failure(
                error, self._address, "LLAMA_BASE_URL", advice
            ) from None
        return response, content.decode(errors="replace")

    def _completion(self, text: str) -> Completion:
        try:
            reply = json.loads(text)
            choice, usage = reply["choices"][0], reply.get("usage") or {}
            return Completion(
                bodies.answer_text(choice["message"]),
                choice.get("finish_reason"),
                transport.one_call(usage.get("prompt_tokens"), usage.get("completion_tokens")),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._not_a_model("sent no chat completion") from None

    def _no_such_model(self, deadline: float) -> ProviderError:
        names = []
        with suppress(ProviderError, ValueError, LookupError, TypeError, RecursionError):
            listed = json.loads(self._request("GET", "/models", deadline)[1])["data"]
            names = [" ".join(str(one["id"]).split())[:100] for one in listed[:_MOST_MODELS_SHOWN]]
        choices = f"one of: {', '.join(names)}" if names else "one that it lists"
        return ProviderError(
            f"the server has no model {self._model!r} ready. Set LLAMA_MODEL to {choices}.",
            permanent=True,
        )

    def _not_a_model(self, symptom: str) -> ProviderError:
        return ProviderError(
            f"{self._address} {symptom}. LLAMA_BASE_URL must name the model's server, "
            "and end in /v1.",
            permanent=True,
        )

    def _refusal(self, response: requests.Response, text: str) -> ProviderError:
        """The server's own words are left out: they may quote the story."""
        status = response.status_code
        if status in (401, 403):
            return ProviderError("the server refused the key. Check LLAMA_API_KEY.", permanent=True)
        if status == 413 or (status == 400 and re.search("context.(size|length)", text)):
            return PromptTooLong(
                "the prompt does not fit the model's context. "
                f"Give each of the server's slots {CONTEXT_TOKENS} tokens or more."
            )
        if status in (400, 422) or (status == 500 and "parse" in text):
            return ProviderError(
                f"the server could not handle the request (HTTP {status}). "
                "See its log; it must support response_format with a JSON schema.",
                permanent=True,
                one_request=True,
            )
        if status in (408, 429) or status >= 500:
            return transport.busy(
                f"the server is busy, failing or still loading its model (HTTP {status}). "
                "Wait, or see its log.",
                response.headers,
            )
        return self._not_a_model(f"answered HTTP {status}")
