"""Says the service's replies to a person, beside whatever the body does."""

from __future__ import annotations

import threading
from typing import Any

from robot_agent import shapes
from robot_agent.conductor import CUE_FIELDS
from robot_agent.drivers.sim import print_remark
from robot_agent.halt import Halt
from robot_agent.link import Link
from robot_agent.messages import log
from robot_agent.player import Player, PlayerError
from robot_agent.sounds import Sounds

_REMARK = {
    "id": shapes.LINE,
    "text": shapes.TEXT,
    "audio": CUE_FIELDS["say"]["audio"],
    "age": shapes.SECONDS,
}
# An answer that reaches the robot later than this would only puzzle whoever asked.
_STALE_SECONDS = 10


class Remarks:
    """One remark at a time. A newer one, a stop or a story's line cuts it off."""

    def __init__(self, player: Player | None, link: Link, *, prints: bool) -> None:
        self._player = player
        self._sounds = Sounds(link)
        self._prints = prints
        self._latest: str | None = None
        self._halt = Halt()
        self._saying: threading.Thread | None = None

    def offer(self, remark: Any) -> None:
        """Takes the `remark` of a poll's reply."""
        if shapes.fault(remark, _REMARK):
            self._halt.set()
            return
        if remark["id"] == self._latest:
            return
        self._latest = remark["id"]
        self._halt.set()
        if remark["age"] > _STALE_SECONDS:
            return
        if self._prints:
            print_remark(remark["text"])
        if self._player and remark.get("audio"):
            self._halt = Halt()
            work = (self._player, remark["audio"], self._halt, self._saying)
            saying = threading.Thread(target=self._say, args=work, name="remark", daemon=True)
            saying.start()
            self._saying = saying

    def hush(self) -> None:
        """Returns once the speaker is free."""
        self._halt.set()
        if saying := self._saying:
            saying.join()

    def _say(self, player: Player, path: str, halt: Halt, before: threading.Thread | None) -> None:
        if before:
            before.join()
        self._sounds.want([path])
        wav = self._sounds.get(path, halt)
        self._sounds.want([])
        try:
            if wav:
                player.play(wav, halt)
        except PlayerError as error:
            log(f"{error}; a reply was not said. Check --player")
