"""Finds the answer, or the error, in a body that came with status 200."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from providers.base import ProviderError
from providers.chat.prompts.prompt import Message
from providers.errors import Busy

_MAX_CAUSE_CHARACTERS = 200
# Shorter runs are shared by chance: twelve Latin characters, or four Chinese ones.
_QUOTATION = re.compile(r"(?=([^\x00-\x7f]{4}|.{12}))")


def answer_text(*messages: Mapping[str, Any]) -> str:
    """The text of one message, or of a stream's pieces. Some servers file it all as reasoning."""
    for field in ("content", "reasoning_content", "reasoning"):
        text = "".join(_text(message.get(field)) for message in messages)
        if text.strip():
            return text
    return ""


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        is_text = content.get("type", "text") in ("text", "output_text")
        return _text(content.get("text")) if is_text else ""
    return str(content or "")


def raise_reported_error(body: str | bytes, key: str, asked: Sequence[Message]) -> None:
    """Gateways send status 200 before they know the outcome, and then an `error` object."""
    try:
        error = json.loads(body)["error"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if not error:
        return
    fields = error if isinstance(error, dict) else {"message": error}
    said = str(fields.get("message") or fields.get("code") or "no reason")
    cause = f'the server reported an error: "{_fit_to_show(said, key, asked)}".'
    code = str(fields.get("code"))
    if re.fullmatch(r"4\d\d", code) and code not in ("408", "429"):
        raise ProviderError(cause, permanent=True, one_request=code not in ("401", "402", "404"))
    raise Busy(cause)


def _fit_to_show(said: str, key: str, asked: Sequence[Message]) -> str:
    """One short line, without the key or passages of the prompt."""
    words = (said.replace(key, "…") if key else said).split()
    line = "".join(filter(str.isprintable, " ".join(words)[: 2 * _MAX_CAUSE_CHARACTERS]))
    prompt = " ".join(word for message in asked for word in message["content"].split())
    shown = list(line)
    for run in _QUOTATION.finditer(line):
        if run[1] in prompt:
            shown[run.start(1) : run.end(1)] = "…" * len(run[1])
    return re.sub("…+", "…", "".join(shown[:_MAX_CAUSE_CHARACTERS]))
