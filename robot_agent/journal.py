"""What the robot has done, on disk, so that a restart repeats nothing and loses no result.

The file is a snapshot line, then one line for each change. A line is a CRC-32 and JSON.
"""

from __future__ import annotations

import binascii
import json
import os
import threading
from pathlib import Path
from typing import Any

from robot_agent.messages import StartError, log
from robot_agent.system import sync_folder, try_lock

Record = dict[str, Any]

_MAGIC = b"storymotion-journal "
_HEADER = _MAGIC + b"2\n"
# Version 1 lacks only `safe`. Its agents refuse version 2, rather than forget what is owed.
_READABLE = (_MAGIC + b"1\n", _HEADER)
_STATE = ("agent_id", "current", "rest", "safe", "ended", "unanswered", "serial_tables")
_APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
_MAX_CHANGES = 500
_MAX_ENDED = 256
_MAX_UNANSWERED = 1000


class Journal:
    """The agent's state. Each change is written to the file, which one agent holds at a time."""

    def __init__(self, path: Path) -> None:
        self.agent_id = os.urandom(8).hex()  # tells this agent from others with the same robot id
        # The unfinished command: its id, its latest step, and whether that step is under way. For
        # a story with words, `cues` is how many of its words, pauses and moves have started.
        self.current: Record | None = None
        # The action that would bring the robot to rest; None while it is at rest.
        self.rest: Record | None = None
        # The skills that would put devices back to their safe values, each with its command's id.
        self.safe: list[Record] = []
        self.ended: list[str] = []  # ids of the latest commands that ended here
        self.unanswered: list[Record] = []  # results that the service has not confirmed
        # The profile's `[serial]` table as the service last gave it, by the profile's name.
        self.serial_tables: dict[str, Record | None] = {}
        self._path = path
        self._mutex = threading.Lock()
        self._changes = 0
        self._file = self._lock = -1
        try:
            self._open()
        except (OSError, StartError) as error:
            self.close()
            if isinstance(error, StartError):
                raise
            raise StartError(
                f"cannot use the journal {path}: {error.strerror}; name another with --journal"
            ) from None

    def begin(self, command_id: str, step: int, rest: Record, cues: int = 0) -> None:
        """On disk when this returns. After an OSError the robot must not move."""
        current = {"command_id": command_id, "step": step, "moving": True}
        if cues:
            current["cues"] = cues
        with self._mutex:
            self._write({"current": current, "rest": rest}, sync=True)
            self.current, self.rest = current, rest

    def begin_line(self, command_id: str, cues: int) -> None:
        """As `begin`, for words or a pause. A move may be under way beside it."""
        with self._mutex:
            same = self.current if self.current and self.current["command_id"] == command_id else {}
            current = {"command_id": command_id, "step": 0, "moving": False, **same, "cues": cues}
            self._write({"current": current}, sync=True)
            self.current = current

    def owe(self, safe: list[Record]) -> None:
        """As `begin`, before a device is changed."""
        with self._mutex:
            if safe != self.safe:
                self._write({"safe": safe}, sync=True)
                self.safe = safe

    def settle(self, safe: list[Record]) -> None:
        """Leaves only these owed."""
        if safe != self.safe:
            self._change({"safe": safe}, sync=True)

    def record(self, result: Record, *, ends: bool) -> None:
        # A step's `done` needs no sync: if it is lost, the step counts as interrupted.
        self._change({"result": result, "ends": ends}, sync=ends)

    def rested(self) -> None:
        self._change({"rest": None})

    def answered(self, result: Record) -> None:
        self._change({"answered": result})

    def keep_serial_tables(self, tables: dict[str, Record | None]) -> None:
        self._change({"serial_tables": tables}, sync=True)

    def close(self) -> None:
        with self._mutex:
            for descriptor in (self._file, self._lock):
                if descriptor >= 0:
                    os.close(descriptor)
            self._file = self._lock = -1

    def _change(self, change: Record, *, sync: bool = False) -> None:
        with self._mutex:
            try:
                self._write(change, sync=sync)
            except OSError as error:
                log(f"cannot write the journal {self._path}: {error.strerror}")
            self._apply(change)

    def _apply(self, change: Record) -> None:
        for name in _STATE:
            if name in change:
                setattr(self, name, change[name])
        if result := change.get("result"):
            self.unanswered = [*self.unanswered, result][-_MAX_UNANSWERED:]
            if change["ends"]:
                self.ended = [*self.ended, result["command_id"]][-_MAX_ENDED:]
            if self.current and self.current["command_id"] == result["command_id"]:
                self.current = None if change["ends"] else {**self.current, "moving": False}
        if change.get("answered") in self.unanswered:
            self.unanswered.remove(change["answered"])

    def _write(self, change: Record, *, sync: bool) -> None:
        if self._lock < 0:
            raise OSError(0, "it is closed")
        if self._changes >= _MAX_CHANGES:
            self._compact()
        # Nothing may be appended after half a line, so a failed write forces a compaction.
        count, self._changes = self._changes, _MAX_CHANGES
        line = _encode(change)
        if os.write(self._file, line) < len(line):
            raise OSError(0, "the disk is full")
        if sync:
            os.fsync(self._file)
        self._changes = count + 1

    def _compact(self) -> None:
        fresh = self._path.with_name(self._path.name + ".new")
        with fresh.open("wb") as file:
            file.write(_HEADER + _encode({name: getattr(self, name) for name in _STATE}))
            file.flush()
            os.fsync(file.fileno())
        previous, self._file = self._file, -1
        if previous >= 0:
            os.close(previous)  # Windows replaces no file that is open.
        fresh.replace(self._path)
        sync_folder(self._path.parent)
        self._file = os.open(self._path, _APPEND)
        self._changes = 0

    def _open(self) -> None:
        self._path = self._path.resolve()
        if self._path.exists() and not self._path.is_file():
            raise OSError(0, "it is not a regular file")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = os.open(f"{self._path}.lock", os.O_RDWR | os.O_CREAT, 0o600)
        if not try_lock(self._lock):
            raise StartError(
                f"another agent is running with the journal {self._path}; end it first"
            )
        if self._path.exists() and (data := self._path.read_bytes()):
            self._replay(data)
        self._compact()

    def _replay(self, data: bytes) -> None:
        remedy = "check that the robot is at rest, then move the file away"
        if not data.startswith(_MAGIC):
            raise StartError(f"{self._path} is not a journal; name another file with --journal")
        if not data.startswith(_READABLE):
            raise StartError(f"{self._path} is from a newer agent; use that agent, or {remedy}")
        *lines, torn = data[len(_HEADER) :].split(b"\n")
        # A power cut can leave blocks of zeros in what had not been synced yet.
        if len(lines) > 1 and b"\0" in lines[-1]:
            torn = lines.pop()
        changes = [_decode(line) for line in lines]
        if not changes or None in changes:
            raise StartError(f"the journal {self._path} is damaged; {remedy}")
        for change in filter(None, changes):
            self._apply(change)
        if torn:
            log("the journal's last write was cut off, and is left out")


def _encode(change: Record) -> bytes:
    text = json.dumps(change, separators=(",", ":")).encode()
    return b"%08x %s\n" % (binascii.crc32(text), text)


def _decode(line: bytes) -> Record | None:
    checksum, _, text = line.partition(b" ")
    return json.loads(text) if text and checksum == b"%08x" % binascii.crc32(text) else None
