"""The last few turns of each conversation, kept for a model's prompt and for nothing else."""

from __future__ import annotations

import json

from services.delivery.digests import digest
from services.delivery.store import Store

_FORMAT_VERSION = 1
_MOST_TURNS = 4
_MOST_CHARACTERS = 320  # of what was said, and of the reply
_LIFE_SECONDS = 600


class Turns:
    """One conversation's turns. They are gone ten minutes after the last."""

    def __init__(self, store: Store, robot_id: str, conversation: str) -> None:
        self._space = store.space(f"turns:{robot_id}")
        # The id itself may open private memories, so it is not written down.
        self._name = digest(conversation)

    def read(self) -> list[tuple[str, str]]:
        """What was said and what was replied, oldest first."""
        stored = map(json.loads, self._space.call("LRANGE", self._space.key(self._name), 0, -1))
        return [
            (one["said"], one["reply"])
            for one in stored
            if one["format_version"] == _FORMAT_VERSION
        ]

    def add(self, said: str, reply: str) -> None:
        turn = {
            "format_version": _FORMAT_VERSION,
            "said": said[:_MOST_CHARACTERS],
            "reply": reply[:_MOST_CHARACTERS],
        }
        life = _LIFE_SECONDS * 1000
        self._space.run(
            "add_turn", [self._name], turn=json.dumps(turn), most=_MOST_TURNS, life=life
        )

    def clear(self) -> None:
        self._space.call("DEL", self._space.key(self._name))
