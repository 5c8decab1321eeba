"""One question to a chat model, and the room that it may take."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from providers.chat.prompts.fitting import estimate_tokens

CONTEXT_TOKENS = 2048  # prompt and reply together, on a board's model
_TEMPLATE_TOKENS = 8  # what a chat template puts around one message

Schema = Mapping[str, Any]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    schema: Schema
    max_tokens: int


def fixed_part(rules: str, examples: Sequence[tuple[str, object]] = ()) -> tuple[Message, ...]:
    """What goes first, so that a server can cache it."""
    messages = [Message(role="system", content=rules)]
    for question, reply in examples:
        compact = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        messages += [user(question), Message(role="assistant", content=compact)]
    return tuple(messages)


def user(content: str) -> Message:
    return Message(role="user", content=content)


def tokens_left(messages: Sequence[Message], max_tokens: int) -> int:
    used = sum(estimate_tokens(message["content"]) + _TEMPLATE_TOKENS for message in messages)
    return CONTEXT_TOKENS - used - _TEMPLATE_TOKENS - max_tokens


def object_schema(properties: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
