"""One question to a chat model, and how many tokens it may take."""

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
    """One turn of a chat."""

    role: Literal["system", "user", "assistant"]  # who speaks
    content: str  # what they say


@dataclass(frozen=True)
class Prompt:
    """Everything that one call sends."""

    messages: tuple[Message, ...]  # the rules, examples and question
    schema: Schema  # the JSON Schema that the reply must fit
    max_tokens: int  # the longest reply allowed
    temperature: float = 0  # above 0, the same question gets different replies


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
