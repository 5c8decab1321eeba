"""Words that a robot says at once, outside its queue."""

from __future__ import annotations

import secrets
import time
from typing import NamedTuple

from services.delivery.store import Store

# Besides its own length: time for the voice to make the sound, and for the robot to fetch it.
_SPARE_SECONDS = 30


class Taken(NamedTuple):
    """What became of a remark."""

    taken: bool  # the robot gets it
    aloud: bool  # and has a speaker


def send_remark(
    store: Store, robot_id: str, text: str, audio: str | None, seconds: float, received_at: float
) -> Taken:
    """A robot that is away, stopped, telling a story or too old for remarks takes none."""
    words = {"id": secrets.token_hex(8), "text": text, "seconds": seconds}
    reply = store.scripts.run(
        "remark",
        robot=robot_id,
        remark=words | ({"audio": audio} if audio else {}),
        kept_ms=round((seconds + _SPARE_SECONDS) * 1000),
        age_ms=int((time.monotonic() - received_at) * 1000),
    )
    return Taken("taken" in reply, "aloud" in reply)
