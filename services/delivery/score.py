"""What is stored for a story with words or pauses, so that voice and body can be kept in step."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from services.model.steps import Move, Say, Step

# Planned times are rounded, so two that are this close are the same moment.
_SAME_MOMENT_MS = 20
_SENT = {"kind", "at", "seconds", "text", "audio", "estimated"}


def score_fields(steps: Sequence[Step]) -> dict[str, str | int]:
    """`performance` is sent to an agent that keeps the time. lua/_pacing.lua reads the others."""
    sent: list[dict[str, Any]] = []
    score: list[dict[str, int]] = []
    move_ends: list[int] = []
    ended = 0  # how many moves are planned to be over
    line = range(0)  # the milliseconds of the latest words
    for step in steps:
        start, length = round((step.at or 0) * 1000), round((step.seconds or 0) * 1000)
        entry, fields = {"at": start, "ms": length}, step.model_dump(include=_SENT)
        if isinstance(step, Move):
            ended = len(move_ends)
            if start in line:
                entry["into_line"] = start - line.start
            if move_ends and start <= move_ends[-1] + _SAME_MOMENT_MS:
                entry["follows"] = 1
            move_ends.append(start + length)
            entry["move"] = fields["step"] = len(move_ends)
        else:
            while ended < len(move_ends) and move_ends[ended] <= start + _SAME_MOMENT_MS:
                ended += 1
            if isinstance(step, Say):
                line = range(start, start + length)
        score.append(entry | {"after": ended})
        sent.append(fields)
    return {
        "performance": json.dumps(sent),
        "score": json.dumps(score, separators=(",", ":")),
        "score_steps": len(score),
        "score_ms": max(entry["at"] + entry["ms"] for entry in score),
    }
