"""The HTTP client's calls for speech that was heard."""

from __future__ import annotations

import uuid

from services.client.http import Client, Json

_SECONDS = 35


def transcribe(client: Client, wav: bytes, robot_id: str | None = None) -> str:
    """Empty for silence and noise."""
    reply = client.call(
        "POST",
        "/v1/transcriptions",
        params={"robot_id": robot_id},
        data=wav,
        headers={"Content-Type": "audio/wav"},
        seconds=_SECONDS,
    )
    return str(reply["text"])


def send_heard(
    client: Client, robot_id: str, text: str, conversation: str | None, *, called: bool
) -> Json:
    """However often it is sent, it is acted on once."""
    return client.call(
        "POST",
        f"/v1/robots/{robot_id}/messages",
        json={"text": text, "heard": True, "called": called, "conversation": conversation},
        headers={"Idempotency-Key": uuid.uuid4().hex},
        seconds=_SECONDS,
    )
