"""Each error code's status and meaning, and the one shape of an error."""

from __future__ import annotations

from http import HTTPStatus
from socket import socket
from typing import Any, Literal

from pydantic import BaseModel, Field

from services.model import ErrorCode, Message, Refusal, outside

ERRORS: dict[ErrorCode, tuple[int, str]] = {
    "invalid_json": (400, "The body is not JSON."),
    "invalid_request": (400, "A field, parameter or header is missing or wrong."),
    "invalid_robot_id": (400, Message("web.wrong_robot_id")),
    "api_key_required": (401, "X-API-Key is missing or wrong."),
    "robot_token_required": (401, "The robot's token is missing or wrong."),
    "teachers_only": (403, "A pupil's key may not do this."),
    "origin_refused": (403, "Another site's page made the request. See CORS_ORIGINS."),
    "host_refused": (403, "The Host name is unexpected. See ALLOWED_HOSTS."),
    "not_found": (404, "There is no such route, robot, command, story or key."),
    "method_not_allowed": (405, "The route does not take this method."),
    "request_timeout": (408, "The request did not arrive in time."),
    "robot_stopped": (409, "The robot is stopped, until it is resumed."),
    "stale_stop": (409, "The robot has been stopped again since that stop_id."),
    "robot_id_in_use": (409, "Another agent runs the robot with this id."),
    "cast_unavailable": (409, "A robot of the show is busy, stopped or away. `robots` says which."),
    "story_changed": (409, "The story has been saved again since that version."),
    "story_is_shipped": (409, "A shipped story cannot be changed or deleted. Copy it."),
    "ambiguous_story": (409, "Several stories have those words in their titles."),
    "library_full": (409, "The library, or a pupil's share of it, is full."),
    "cannot_retry": (409, "The command cannot be tried again; the message says why."),
    "too_many_keys": (409, "There are 1,000 pupils' keys already."),
    "command_cancelled": (409, "The command ended while it was being planned."),
    "body_too_large": (413, Message("web.body_too_large")),
    "text_too_long": (413, "The text is over 20,000 characters."),
    "unreadable_file": (422, "The file is damaged, or is of a kind that holds no story."),
    "unknown_profile": (422, "There is no such profile."),
    "unknown_action": (422, "The profile has no such action."),
    "unknown_character": (422, "The story has no such character."),
    "disabled_action": (422, "The action is disabled for this robot."),
    "limit_exceeded": (422, "A sequence, command or routine is over a limit."),
    "unsupported_command": (422, "The robot cannot do what a phrase asks."),
    "invalid_routine": (422, "A routine is wrongly built."),
    "invalid_plan": (422, "The plan is inconsistent, or is for another profile."),
    "needs_agent": (422, "A classic robot cannot run this routine or goal."),
    "needs_model": (422, "A goal needs a language model, and none is set."),
    "private_fact": (422, "An open memory may hold no private fact."),
    "unfit_password": (422, "The password lacks six digits in a row."),
    "no_password": (409, "The robot has no password for private memories."),
    "memory_full": (409, "The robot has as many memories as it can keep."),
    "wrong_password": (403, "The password of the private memories is wrong."),
    "too_many_attempts": (429, "Too many wrong passwords. See Retry-After."),
    "needs_recognizer": (422, "Speech needs a recogniser, and RECOGNIZER_PROVIDER names none."),
    "queue_full": (429, "The robot has 50 commands already. See Retry-After."),
    "rate_limited": (429, "Too many submissions from this address. See Retry-After."),
    "internal_error": (500, Message("web.internal_error")),
    "overloaded": (503, "The service is too busy for new work. See Retry-After."),
    "voice_unavailable": (503, "The voice failed, or has not made this sound. See Retry-After."),
    "recognizer_unavailable": (503, "The speech recogniser failed. See Retry-After."),
    "store_unavailable": (
        503,
        "Redis is down or refuses writes. The service recovers by itself.",
    ),
}


class Error(BaseModel):
    """The body of every error reply."""

    error: str = Field(description="What is wrong, in words.")
    code: ErrorCode = Field(description="A stable name for the cause, for programs to test.")
    message_code: str | None = Field(
        None, description="Only under `/v1`: a stable name for this very message."
    )
    params: dict[str, Any] | None = Field(
        None, description="Only under `/v1`: what went into the message."
    )
    stop_pending: bool | None = Field(
        None, description="Only for a stop that Redis did not store: the service keeps it."
    )
    for_later: bool | None = Field(
        None, description="Only for a text that has no plan, since it is an order for later."
    )
    characters: list[str] | None = Field(
        None, description="Only for `unknown_character`: the names that the story has."
    )
    robot_id: str | None = Field(None, description="Only for a show: whose part was refused.")
    robots: dict[str, Literal["busy", "stopped", "away"]] | None = Field(
        None, description="Only for `cast_unavailable`: who is missing, and why."
    )


def render(refusal: Refusal, path: str = "") -> tuple[bytes, int, list[tuple[str, str]]]:
    headers = [("Content-Type", "application/json")]
    if refusal.retry_after:
        headers.append(("Retry-After", str(refusal.retry_after)))
    # A message may quote a path or a parameter that was no valid Unicode.
    message = str(refusal).encode(errors="replace").decode()
    coded = {"message_code": refusal.message.code, "params": refusal.message.params}
    extra = coded | refusal.extra if path.startswith("/v1/") else {}  # Classic ones gain no key.
    error = Error.model_validate({"error": message, "code": refusal.code} | extra)
    body = error.model_dump_json(exclude_none=True).encode()
    return body, ERRORS[refusal.code][0], headers


def write_protocol_error(connection: socket, status: int, reason: str, message: str) -> None:
    """Replaces gunicorn's HTML error page, for a request too malformed to reach the app."""
    code: ErrorCode = "invalid_request" if status < 500 else "internal_error"
    body, status, _ = render(Refusal(code, outside(message or reason)))
    head = (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nConnection: close\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    connection.sendall(head.encode() + body)
