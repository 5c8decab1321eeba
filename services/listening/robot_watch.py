"""Follows a robot's events, to know its names, whether it is busy and what it is saying."""

from __future__ import annotations

import json
import math
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import datetime
from itertools import islice
from urllib.parse import urlencode

from providers.recognizers.samples import RATE, from_wav
from providers.recognizers.wav import NotWav
from services.client.following import PAUSE_SECONDS, Cue
from services.client.http import Client, Json
from services.client.shows import ShowClient
from services.listening.own_voice import Line
from services.model import ACTIVE_STATES, Refusal, SetupError

# A robot goes on when its reports are held up, so its next lines are listened for too.
_LINES_AHEAD = 2
_KEPT_SECONDS = 30
_HALTING_SECONDS = 0.7
_CLOCK_EVENTS = 20
_REMARKS = "remarks"  # in place of a story's id


class RobotWatch:
    """Works on threads of its own, and reconnects by itself."""

    def __init__(self, client: Client, robot_id: str) -> None:
        self.robot = client.robot(robot_id)
        self.is_busy = bool(self.robot["running"])
        self.is_following = threading.Event()
        self._client = client.without_retries()
        self._lines: dict[tuple[str, int], tuple[Line, float]] = {}  # with when it was last named
        self._steps: tuple[str, list[Json]] = ("", [])  # the running command's id, and its steps
        self._show_id: str | None = None
        self._clock_offsets: deque[float] = deque(maxlen=_CLOCK_EVENTS)
        self._closed = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def lines(self) -> list[Line]:
        return [line for line, _ in self._lines.copy().values()]

    def close(self) -> None:
        self._closed.set()

    def _follow(self) -> None:
        while not self._closed.is_set():
            # A ValueError is an event that a lost connection cut off.
            with (
                suppress(SetupError, Refusal, ValueError),
                self._client.event_lines(self.robot["id"]) as stream,
            ):
                for line in stream:
                    if self._closed.is_set():
                        return
                    self._forget_old_lines()
                    if line.startswith(b"data:"):
                        event = json.loads(line.removeprefix(b"data:"))
                        self._note(event, self._time_of(event))
            self._closed.wait(PAUSE_SECONDS)

    def _time_of(self, event: Json) -> float:
        """On time.monotonic(). An event can be read late, never early."""
        if "at" not in event:
            return time.monotonic()
        at = datetime.fromisoformat(event["at"]).timestamp()
        self._clock_offsets.append(time.monotonic() - at)
        return at + min(self._clock_offsets)

    def _note(self, event: Json, now: float) -> None:
        kind, command_id = event.get("type"), event.get("command_id", "")
        if kind is None:  # a snapshot
            self.robot, self.is_busy = event, bool(event["running"])
            if event["running"]:
                self._read(event["running"])
            self.is_following.set()
        elif kind == "configured":
            self.robot = self._client.robot(self.robot["id"])
        elif kind == "remark":
            self._remark(event, now)
        elif kind == "running" or (kind == "planned" and event["state"] == "running"):
            self.is_busy = True
            self._read(command_id)
        elif kind == "cue":
            if self._steps[0] != command_id or event["index"] >= len(self._steps[1]):
                self._read(command_id)
            self._cue(command_id, self._steps[1], Cue.of(event), now)
        elif command_id == self._steps[0] and event.get("state") not in (None, *ACTIVE_STATES):
            self.is_busy = False
            if event["state"] != "done":
                self._cut_off(command_id, now)

    def _remark(self, event: Json, now: float) -> None:
        if not event.get("detail"):
            self._cut_off(_REMARKS, now)
            return
        line = Line(event["detail"], event["seconds"], cued_at=now)
        self._lines[_REMARKS, round(now * 1000)] = line, now

        def fetch() -> None:
            self._fetch(line, event["audio"])
            line.cued_at = time.monotonic()  # The robot too has had to wait for the voice.

        if event.get("audio"):
            threading.Thread(target=fetch, daemon=True).start()

    def _read(self, command_id: str) -> None:
        command, now = self._client.command(self.robot["id"], command_id), time.monotonic()
        steps = (command["plan"].get("performance") or {}).get("steps", [])
        self._steps = command_id, steps
        if (show_id := command["show_id"]) and show_id != self._show_id:
            self._show_id = show_id
            threading.Thread(target=self._follow_show, args=(show_id,), daemon=True).start()
        self._catch_up(command_id, steps, command["progress"]["cues"], now)

    def _follow_show(self, show_id: str) -> None:
        """The other robots of a show are in the same room."""
        shows = ShowClient(self._client)
        while not self._closed.is_set() and self._show_id == show_id:
            with suppress(SetupError, Refusal):
                steps = shows.get(show_id)["plan"]["performance"]["steps"]
                for update in shows.updates(show_id):
                    if isinstance(update, Cue):
                        self._cue(show_id, steps, update, time.monotonic())
                    elif isinstance(update, dict):
                        self._catch_up(show_id, steps, update["progress"]["cues"], time.monotonic())
                return
            self._closed.wait(PAUSE_SECONDS)

    def _catch_up(self, story_id: str, steps: list[Json], cues: list[Json], now: float) -> None:
        for cue in cues:
            self._cue(story_id, steps, Cue.of(cue), now)
        if not cues:
            self._expect(story_id, steps, 0)

    def _cue(self, story_id: str, steps: list[Json], cue: Cue, now: float) -> None:
        if cue.place < len(steps) and steps[cue.place]["kind"] == "say":
            line = self._line((story_id, cue.place), steps[cue.place])
            line.cued_at = min(line.cued_at or math.inf, now + cue.delay)
        self._expect(story_id, steps, cue.place + 1)

    def _expect(self, story_id: str, steps: list[Json], first: int) -> None:
        coming = (at for at in range(first, len(steps)) if steps[at]["kind"] == "say")
        for at in islice(coming, _LINES_AHEAD):
            self._line((story_id, at), steps[at])

    def _line(self, key: tuple[str, int], step: Json) -> Line:
        if known := self._lines.get(key):
            line = known[0]
        else:
            line = Line(step["text"], step["seconds"] / self.robot["speech_speed"])
            if step.get("audio"):
                manner = {"volume": self.robot["volume"], "speed": self.robot["speech_speed"]}
                path = f"{step['audio']}?{urlencode(manner)}"
                threading.Thread(target=self._fetch, args=(line, path), daemon=True).start()
        self._lines[key] = line, time.monotonic()
        return line

    def _fetch(self, line: Line, path: str) -> None:
        with suppress(SetupError, Refusal, NotWav):  # The line is then known by its words alone.
            line.sound = from_wav(self._client.audio(path))
            line.seconds = len(line.sound) / RATE

    def _cut_off(self, story_id: str, now: float) -> None:
        """Whatever is said after a stop is a person's."""
        for key, (line, _) in self._lines.copy().items():
            if key[0] == story_id and line.cued_at:
                line.seconds = min(line.seconds, max(0, now - line.cued_at) + _HALTING_SECONDS)

    def _forget_old_lines(self) -> None:
        now = time.monotonic()
        for key, (line, named) in self._lines.copy().items():
            if now - named > line.seconds + _KEPT_SECONDS:
                self._lines.pop(key, None)
