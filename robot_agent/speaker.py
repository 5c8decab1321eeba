"""The robot's voice. Without a player, or when it fails, a line's time passes in silence."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable
from itertools import islice
from typing import Any, Callable
from urllib.parse import urlencode

from robot_agent.conductor import Cue
from robot_agent.drivers.sim import print_line
from robot_agent.halt import Halt
from robot_agent.messages import log
from robot_agent.player import Player, PlayerError, wav_seconds
from robot_agent.remarks import Remarks
from robot_agent.sounds import LINES_AHEAD, Sounds

# A player that cannot open its device says so within this time.
_FAILS_WITHIN_SECONDS = 0.15


class Speaker:
    """Says lines through a player, with their sounds fetched ahead."""

    def __init__(
        self, player: Player | None, sounds: Sounds, remarks: Remarks, speed: float, *, prints: bool
    ) -> None:
        self._prints = prints
        self._player = player
        self._sounds = sounds
        self._speed = speed
        self._remarks = remarks
        self._broken = False
        self._manner = ""  # the query that gives a sound this robot's volume and speed
        self._story_manner: str | None = None  # as of the story's latest line; None without one

    def apply_reply(self, reply: dict[str, Any]) -> None:
        """Takes a poll's `voice` and `remark`."""
        voice = reply.get("voice")
        self._manner = f"?{urlencode(voice)}" if isinstance(voice, dict) else ""
        is_free = self._story_manner is None
        self._remarks.offer(reply.get("remark") if is_free else None)

    def expect(self, cues: Iterable[Cue]) -> None:
        """Names the steps to come."""
        self._story_manner = self._manner
        self._sounds.want(
            [self._path(one) for one in islice(filter(self._needs, cues), LINES_AHEAD)]
        )

    def reset(self) -> None:
        """After a command: the next one tries a player that failed again."""
        self._sounds.want([])
        self._story_manner = None
        self._broken = False

    def sound_of(self, cue: Cue, halt: Halt) -> bytes | None:
        return self._sounds.get(self._path(cue), halt) if self._needs(cue) else None

    def seconds(self, cue: Cue, wav: bytes | None) -> float:
        """How long the line will really take."""
        length = wav_seconds(wav) if wav else float(cue["seconds"])
        return length if wav and self._works else length / self._speed

    def show(self, command_id: str, index: int, cue: Cue, halt: Halt) -> None:
        if self._prints and cue["kind"] == "say":
            halt.unless_set(lambda: print_line(command_id, index, cue["text"]))

    def say(self, cue: Cue, wav: bytes | None, halt: Halt, report: Callable[[bool], None]) -> None:
        """Returns when the line is over. `report` is told, once, whether it is said aloud."""
        self._remarks.hush()
        began = time.monotonic()
        if wav and self._player and self._works:
            self._play(self._player, wav, halt, report)
        else:
            report(False)
        length = wav_seconds(wav) if wav else cue["seconds"]
        halt.wait(began + length / self._speed - time.monotonic())

    def _play(self, player: Player, wav: bytes, halt: Halt, report: Callable[[bool], None]) -> None:
        returned = Halt()

        def report_soon() -> None:
            returned.wait(_FAILS_WITHIN_SECONDS)
            report(self._works)

        reporting = threading.Thread(target=report_soon, daemon=True)
        reporting.start()
        try:
            player.play(wav, halt)
        except PlayerError as error:
            self._broken = True
            log(f"{error}; the story goes on without the speaker. Check --player")
        returned.set()
        reporting.join()

    def _path(self, cue: Cue) -> str:
        return f"{cue['audio']}{self._story_manner}"

    @property
    def _works(self) -> bool:
        return self._player is not None and not self._broken

    def _needs(self, cue: Cue) -> bool:
        """A silent robot needs a sound too where only the sound tells how long its line takes."""
        return cue["kind"] == "say" and bool(cue.get("audio")) and (self._works or cue["estimated"])
