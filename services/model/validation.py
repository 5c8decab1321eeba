"""Puts pydantic's findings into one line that names each wrong field."""

from __future__ import annotations

from pydantic import ValidationError

_MOST_FINDINGS = 3


def describe(error: ValidationError) -> str:
    """Values are left out: one may be a key, or a story."""
    findings = []
    for finding in error.errors(include_input=False)[:_MOST_FINDINGS]:
        # Members of a union appear in the path under names such as "literal['profile']".
        parts = [str(part) for part in finding["loc"]]
        field = ".".join(part for part in parts if "[" not in part and "constrained-" not in part)
        message = finding["msg"].removeprefix("Value error, ")
        findings.append(f"{field}: {message}" if field else message)
    return "; ".join(findings)
