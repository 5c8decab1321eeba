"""Finds the words in a chat model's reply to a person, whole or cut off, in JSON or not."""

from __future__ import annotations

import re

import json_repair

_MOST_CHARACTERS = 4000  # Repairing long JSON is slow, and blocks every other request.
_MOST_BRACKETS = 20


def read_draft(reply: str) -> str:
    """Empty if there are none."""
    answer = reply.rpartition("</think>")[2].partition("<think>")[0][:_MOST_CHARACTERS].strip()
    if "{" not in answer:
        return answer
    if answer.count("{") + answer.count("[") > _MOST_BRACKETS:
        return ""
    # A later object is a turn that nobody asked for.
    value = json_repair.loads(re.split(r"(?<=\})[\s,]*\{", answer[answer.index("{") :])[0])
    words = value.get("reply", value.get("story")) if isinstance(value, dict) else None
    lines = words if isinstance(words, list) else [words]
    return "\n".join(one for one in lines if isinstance(one, str))
