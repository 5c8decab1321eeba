"""Speech to text."""

from __future__ import annotations

from contextlib import suppress

from flask import current_app, request
from pydantic import BaseModel, Field
from werkzeug.exceptions import RequestEntityTooLarge

from providers.recognizers.base import Hints
from services.delivery.records import Robot
from services.model import Message, Refusal
from services.usecases.transcribe import MAX_WAV_BYTES, hints_for, read_clip, too_long
from services.web.context import EXTENSION, admit, fleet, planning, user
from services.web.routing import Routes, read_body
from services.web.schemas.fields import Id

TRANSCRIBER = f"{EXTENSION}.transcriber"  # where the app holds it, or None

routes = Routes("Speech")


class TranscriptionQuery(BaseModel):
    """Whom the speech in the body is for."""

    robot_id: Id | None = Field(
        None, description="Its wake name and its profile's words are then heard better."
    )


class Transcription(BaseModel):
    """What was said."""

    text: str = Field(description="As the recogniser wrote it. Empty for silence and noise.")


@routes.add(
    "POST",
    "/v1/transcriptions",
    who="pupil",
    upload="application/octet-stream",
    errors=(
        "needs_recognizer",
        "unreadable_file",
        "request_timeout",
        "body_too_large",
        "rate_limited",
        "overloaded",
        "recognizer_unavailable",
    ),
)
def transcribe(query: TranscriptionQuery) -> Transcription:
    """The words in a sound, in English or Chinese.

    The body is a WAV file's own bytes, not JSON or a form, of up to 30 s and 6 MB. Nothing is
    stored.
    """
    if not (transcriber := current_app.extensions[TRANSCRIBER]):
        raise Refusal("needs_recognizer", Message("listening.off"))
    if user().role == "pupil":  # The room's own microphone may have heard a stop.
        admit()
    request.max_content_length = MAX_WAV_BYTES + 1
    try:
        wav = read_body()
    except RequestEntityTooLarge:
        raise too_long() from None
    if len(wav) > MAX_WAV_BYTES:  # A chunked body declares no length.
        raise too_long()
    clip = read_clip(wav)
    robot = _robot(query.robot_id)
    hints = hints_for(robot, planning().catalog.get(robot.profile), clip) if robot else Hints()
    texts = transcriber.transcribe(clip, hints) or [""]
    if robot:
        with suppress(Refusal):
            return Transcription(text=fleet().messages.likeliest(robot, texts))
    return Transcription(text=texts[0])


def _robot(robot_id: str | None) -> Robot | None:
    """A stop is heard without Redis too, and without the robot's profile."""
    with suppress(Refusal):
        if robot_id and (robot := fleet().store.robots.get(robot_id)).profile in planning().catalog:
            return robot
    return None
