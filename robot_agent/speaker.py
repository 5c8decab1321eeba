"""The robot's voice. Without a player, or when it fails, a line's time passes in silence."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable
from itertools import islice
from typing import Callable

from robot_agent.conductor import Cue
from robot_agent.drivers.sim import print_line
from robot_agent.halt import Halt
from robot_agent.messages import log
from robot_agent.player import Player, PlayerError, wav_seconds
from robot_agent.sounds import LINES_AHEAD, Sounds

# A player that cannot open its device says so within this time.
_FAILS_WITHIN_SECONDS = 0.15


class Speaker:
    """Says lines through a player, with their sounds fetched ahead."""

    def __init__(
        self, player: Player | None, sounds: Sounds, speed: float, *, prints: bool = False
    ) -> None:
        self._prints = prints
        self._player = player
        self._sounds = sounds
        self._speed = speed
        self._broken = False

    def expect(self, cues: Iterable[Cue]) -> None:
        """Names the steps to come."""
        self._sounds.want([one["audio"] for one in islice(filter(self._needs, cues), LINES_AHEAD)])

    def reset(self) -> None:
        """After a command: the next one tries a player that failed again."""
        self._sounds.want([])
        self._broken = False

    def sound_of(self, cue: Cue, halt: Halt) -> bytes | None:
        return self._sounds.get(cue["audio"], halt) if self._needs(cue) else None

    def seconds(self, cue: Cue, wav: bytes | None) -> float:
        """How long the line will really take."""
        length = wav_seconds(wav) if wav else float(cue["seconds"])
        return length if wav and self._works else length / self._speed

    def show(self, command_id: str, index: int, cue: Cue, halt: Halt) -> None:
        if self._prints and cue["kind"] == "say":
            halt.unless_set(lambda: print_line(command_id, index, cue["text"]))

    def say(self, cue: Cue, wav: bytes | None, halt: Halt, report: Callable[[bool], None]) -> None:
        """Returns when the line is over. `report` is told, once, whether it is said aloud."""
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

    @property
    def _works(self) -> bool:
        return self._player is not None and not self._broken

    def _needs(self, cue: Cue) -> bool:
        """A silent robot needs a sound too where only the sound tells how long its line takes."""
        return cue["kind"] == "say" and bool(cue.get("audio")) and (self._works or cue["estimated"])
