"""What goes wrong, in words for a person and with a code for a program."""

from __future__ import annotations

from typing import Literal

from services.model.messages import Message, message_of

ErrorCode = Literal[
    "invalid_json",
    "invalid_request",
    "invalid_robot_id",
    "api_key_required",
    "robot_token_required",
    "teachers_only",
    "origin_refused",
    "host_refused",
    "not_found",
    "method_not_allowed",
    "robot_stopped",
    "stale_stop",
    "story_changed",
    "story_is_shipped",
    "ambiguous_story",
    "library_full",
    "too_many_keys",
    "robot_id_in_use",
    "cast_unavailable",
    "command_cancelled",
    "cannot_retry",
    "request_timeout",
    "body_too_large",
    "text_too_long",
    "unreadable_file",
    "unknown_profile",
    "unknown_action",
    "unknown_character",
    "disabled_action",
    "limit_exceeded",
    "unsupported_command",
    "invalid_routine",
    "invalid_plan",
    "needs_agent",
    "needs_model",
    "private_fact",
    "memory_full",
    "no_password",
    "unfit_password",
    "wrong_password",
    "too_many_attempts",
    "needs_recognizer",
    "queue_full",
    "rate_limited",
    "overloaded",
    "voice_unavailable",
    "recognizer_unavailable",
    "store_unavailable",
    "internal_error",
]


class Refusal(Exception):
    """A request that is not carried out. The message names the cause, for a person to read."""

    def __init__(
        self, code: ErrorCode, message: Message, *, retry_after: int | None = None
    ) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.retry_after = retry_after
        self.extra: dict[str, object] = {}  # further fields of the error's JSON

    @property
    def message(self) -> Message:
        return message_of(self)

    @message.setter
    def message(self, message: Message) -> None:
        self.args = (message,)


class SetupError(Exception):
    """A setting, file or program is wrong or missing. The message is one line, with the remedy."""
