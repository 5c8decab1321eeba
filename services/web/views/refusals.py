"""The errors that several routes share, for the OpenAPI document."""

from __future__ import annotations

from services.model import ErrorCode

Codes = tuple[ErrorCode, ...]

_NEW_WORK: Codes = (
    "rate_limited",
    "overloaded",
    "unknown_profile",
    "disabled_action",
    "limit_exceeded",
)
TEXT: Codes = (*_NEW_WORK, "text_too_long", "unsupported_command", "invalid_routine")
SEQUENCE: Codes = (*_NEW_WORK, "unknown_action")
SHOW_PLAN: Codes = (*SEQUENCE, "text_too_long", "unknown_character", "invalid_plan")
CASTING: Codes = ("cast_unavailable", "command_cancelled", "unsupported_command")
QUEUEING: Codes = ("robot_stopped", "queue_full")
