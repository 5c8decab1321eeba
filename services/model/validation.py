"""Puts pydantic's findings into one line that names each wrong field."""

from __future__ import annotations

from collections.abc import Callable

from pydantic import ValidationError

from services.model.hearsay import heard
from services.model.messages import Message, message_of

_MOST_FINDINGS = 3


def describe(error: ValidationError, rename: Callable[[str], str] = str) -> Message:
    """Values are left out: one may be a key, or a story."""
    findings = []
    for finding in error.errors(include_input=False)[:_MOST_FINDINGS]:
        # Members of a union appear in the path under names such as "literal['profile']".
        parts = [str(part) for part in finding["loc"]]
        field = ".".join(part for part in parts if "[" not in part and "constrained-" not in part)
        if finding["type"] == "value_error":
            cause = message_of(finding["ctx"]["error"])
        else:
            cause = heard(finding["msg"], "pydantic")
        named = Message("fields.wrong", field=rename(field), cause=cause)
        findings.append(named if field else cause)
    return findings[0] if len(findings) == 1 else Message("fields.several", findings=findings)
