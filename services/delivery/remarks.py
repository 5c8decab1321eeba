"""Words that a robot says at once, outside its queue."""

from __future__ import annotations

import secrets
import time

from services.delivery.store import Store

# Besides its own length: time for the voice to make the sound, and for the robot to fetch it.
_SPARE_SECONDS = 30


def send_remark(
    store: Store, robot_id: str, text: str, audio: str | None, seconds: float, received_at: float
) -> bool:
    """Whether it is said aloud. A robot that is away, stopped or telling a story takes none."""
    words = {"id": secrets.token_hex(8), "text": text, "seconds": seconds}
    reply = store.scripts.run(
        "remark",
        robot=robot_id,
        remark=words | ({"audio": audio} if audio else {}),
        kept_ms=round((seconds + _SPARE_SECONDS) * 1000),
        age_ms=int((time.monotonic() - received_at) * 1000),
    )
    return "aloud" in reply
