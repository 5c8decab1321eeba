"""The two wire formats of the model stand-in, with the rules that each service documents."""

import json
from dataclasses import dataclass, field

from tests.support.model_replies import count_prompt_tokens

API_KEY = "sk-standin-0123456789"
TEXT_MODELS = ("qwen-plus", "qwen-flash", "qwen-max", "glm-4.5")
MULTIMODAL_MODELS = ("qwen3.5-plus", "qwen3.7-plus", "qwen-vl-plus", "qwen-omni-turbo")
STREAM_ONLY_MODELS = ("glm-4.5", "qwen-omni-turbo")
THINKING_ONLY_MODEL = "qwen3-30b-a3b-thinking-2507"


@dataclass
class Reply:
    text: str
    finish_reason: str = "stop"  # "null" ends a stream before the reply does
    message: dict = field(default_factory=dict)  # replaces fields of the assistant's message


class Drop:
    """The request is read, and the connection closed without a reply."""


@dataclass
class Failure:
    """An error in the API's own format. `code` is DashScope's code, or llama.cpp's type."""

    status: int
    code: str = "InternalError"
    message: str = "scripted"
    retry_after: object = None

    @property
    def headers(self):
        return {} if self.retry_after is None else {"Retry-After": str(self.retry_after)}


@dataclass
class Raw:
    """These very bytes."""

    status: int
    body: bytes
    content_type: str = "text/html"
    headers: dict = field(default_factory=dict)

    @classmethod
    def json(cls, status, value, headers=None):
        return cls(status, json.dumps(value).encode(), "application/json", headers or {})


def _rough_usage(call, reply):
    return sum(len(one["content"]) for one in call.messages) // 3, len(reply.text) // 3 + 1


def _choice(reply, content):
    message = {"role": "assistant", "content": content} | reply.message
    return {"finish_reason": reply.finish_reason, "message": message}


def _is_streamed(call):
    return call.headers.get("X-DashScope-SSE") == "enable"


class _DashScope:
    def __init__(self, multimodal):
        self.multimodal = multimodal

    def messages(self, body):
        def text(content):
            return content if isinstance(content, str) else "".join(p["text"] for p in content)

        return [{**one, "content": text(one["content"])} for one in body["input"]["messages"]]

    def refusal(self, call, context_tokens):
        model = call.body["model"]
        if call.headers.get("Authorization") != f"Bearer {API_KEY}":
            return Failure(401, "InvalidApiKey", "Invalid API-key provided.")
        if model not in (*TEXT_MODELS, *MULTIMODAL_MODELS, THINKING_ONLY_MODEL):
            return Failure(404, "ModelNotFound", "Model can not be found.")
        problem = self._bad_parameter(call, context_tokens)
        return problem and Failure(400, "InvalidParameter", problem)

    def _bad_parameter(self, call, context_tokens):
        model, parameters = call.body["model"], call.body.get("parameters", {})
        shape = list if self.multimodal else str
        asked = " ".join(one["content"] for one in call.messages if one["role"] != "assistant")
        if (model in MULTIMODAL_MODELS) != self.multimodal:
            return "url error, please check url！"
        if not all(isinstance(one["content"], shape) for one in call.body["input"]["messages"]):
            return "The content has the wrong type."
        if "response_format" in parameters and "json" not in asked.lower():
            return "'messages' must contain the word 'json' in some form."
        if parameters.get("enable_thinking") is not (model == THINKING_ONLY_MODEL):
            return "The value of the enable_thinking parameter is restricted."
        if model in STREAM_ONLY_MODELS and not _is_streamed(call):
            return "This model only support stream mode, please enable the stream parameter."
        # The real service ignores these. They mean that the SDK took a setting for a parameter.
        if strays := parameters.keys() & {"timeout", "base_url", "max_retries", "session"}:
            return f"Unknown parameters: {sorted(strays)}"
        if context_tokens and count_prompt_tokens(call.messages) > context_tokens:
            return f"Range of input length should be [1, {context_tokens}]"
        return None

    def encode(self, call, reply):
        if not _is_streamed(call):
            return self._whole(call, reply)
        pieces = [reply]
        if isinstance(reply, Reply):
            pieces = [Reply(reply.text[at : at + 5], "null") for at in range(0, len(reply.text), 5)]
            pieces.append(Reply("", reply.finish_reason, reply.message))
        frames = (
            f"id:{number}\nevent:{'result' if raw.status == 200 else 'error'}\n"
            f":HTTP_STATUS/{raw.status}\ndata:{raw.body.decode()}\n\n"
            for number, raw in enumerate((self._whole(call, one) for one in pieces), 1)
        )
        return Raw(200, "".join(frames).encode(), "text/event-stream")

    def _whole(self, call, reply):
        if isinstance(reply, Failure):
            error = {"code": reply.code, "message": reply.message, "request_id": "standin"}
            return Raw.json(reply.status, error, reply.headers)
        if self.multimodal:
            output = {"choices": [_choice(reply, [{"text": reply.text}])]}
        elif call.body["parameters"].get("result_format") == "message":
            output = {"choices": [_choice(reply, reply.text)]}
        else:
            output = {"text": reply.text, "finish_reason": reply.finish_reason}
        read, written = _rough_usage(call, reply)
        usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        return Raw.json(200, {"request_id": "standin", "output": output, "usage": usage})


class _ChatCompletions:
    def messages(self, body):
        return body["messages"]

    def refusal(self, call, context_tokens):
        if call.headers.get("Authorization") not in (None, f"Bearer {API_KEY}"):
            return Failure(401, "authentication_error", "Invalid API Key")
        room = context_tokens - call.body.get("max_tokens", 0)
        if context_tokens and count_prompt_tokens(call.messages) > room:
            return Failure(400, "exceed_context_size_error", "exceeds the available context size")
        return None

    def encode(self, call, reply):
        if isinstance(reply, Failure):
            error = {"code": reply.status, "message": reply.message, "type": reply.code}
            return Raw.json(reply.status, {"error": error}, reply.headers)
        read, written = _rough_usage(call, reply)
        usage = {"prompt_tokens": read, "completion_tokens": written}
        return Raw.json(200, {"choices": [_choice(reply, reply.text)], "usage": usage})


def api_for(path):
    return {
        "/api/v1/services/aigc/text-generation/generation": _DashScope(multimodal=False),
        "/api/v1/services/aigc/multimodal-generation/generation": _DashScope(multimodal=True),
        "/v1/chat/completions": _ChatCompletions(),
    }.get(path)
