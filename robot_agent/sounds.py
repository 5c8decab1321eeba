"""Fetches the sounds of the next lines ahead of need, on a connection and a thread of its own."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence

from robot_agent.halt import Halt
from robot_agent.link import Link, LinkError
from robot_agent.messages import log
from robot_agent.player import PlayerError, wav_seconds

LINES_AHEAD = 8
_BYTES_AHEAD = 2 * 2**20  # about 45 s of speech
# The service may take this long to make a sound.
_MAKING_SECONDS = 25
# After a failure, a line waits only this long for its sound.
_SHORT_WAIT_SECONDS = 1.0
_RETRY_SECONDS = 1.0


class Sounds:
    """The WAV files of the next few lines, in memory."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._changed = threading.Condition()
        self._wanted: list[str] = []
        self._fetched: dict[str, bytes] = {}
        self._failed: set[str] = set()  # wanted, and the last try failed
        self._failing = False  # the latest try failed
        self._fetching: str | None = None
        self._thread: threading.Thread | None = None

    def want(self, paths: Sequence[str]) -> None:
        """Names the sounds to come, in order. All others are dropped."""
        with self._changed:
            self._wanted = list(paths)
            self._fetched = {one: wav for one, wav in self._fetched.items() if one in paths}
            self._failed &= set(paths)
            if self._fetching and self._fetching not in paths:
                self._link.hang_up()
            if paths and not self._thread:
                self._thread = threading.Thread(target=self._run, name="sounds", daemon=True)
                self._thread.start()
            self._changed.notify_all()

    def get(self, path: str, halt: Halt) -> bytes | None:
        """Waits for a wanted sound. None if it cannot be had, or on a halt."""
        began = time.monotonic()
        while path not in self._fetched and path not in self._failed:
            patience = _SHORT_WAIT_SECONDS if self._failing else _MAKING_SECONDS
            if time.monotonic() - began > patience:
                self._failing = True
                break
            if halt.wait(0.01):
                break
        return self._fetched.get(path)

    def _run(self) -> None:
        while True:
            with self._changed:
                while not (path := self._next()):
                    self._changed.wait()
                # A retry gives way to whatever is wanted meanwhile.
                if path in self._failed and self._changed.wait(_RETRY_SECONDS):
                    continue
                self._fetching = path
            wav = self._fetch(path)
            with self._changed:
                self._fetching = None
                self._failed.discard(path)
                if path in self._wanted and wav:
                    self._fetched[path] = wav
                elif path in self._wanted:
                    self._failed.add(path)

    def _next(self) -> str | None:
        missing = [one for one in self._wanted if one not in self._fetched]
        if sum(map(len, self._fetched.values())) >= _BYTES_AHEAD:
            missing = [one for one in missing if one == self._wanted[0]]
        return min(missing, key=self._failed.__contains__, default=None)

    def _fetch(self, path: str) -> bytes | None:
        try:
            wav = self._link.download(path, wait=_MAKING_SECONDS)
            wav_seconds(wav)
        except (LinkError, PlayerError) as error:
            if path not in self._wanted:
                return None
            if not self._failing:
                log(f"a sound could not be fetched, so the story goes on without it: {error}")
            self._failing = True
            return None
        self._failing = False
        return wav
