"""Shows a story's words and gestures at their cues, and says the lines that the robot does not."""

from __future__ import annotations

import heapq
import io
import shutil
import threading
import time
import wave
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import click

from robot_agent.halt import Halt
from robot_agent.player import Player, PlayerError
from services.cli._terminal import say
from services.client.following import Cue
from services.client.http import Client, Json
from services.model import Refusal, SetupError

_PLAYERS = (
    "afplay",
    "pw-play",
    "paplay",
    "aplay -q",
    "ffplay -nodisp -autoexit -loglevel error",
)
_LINES_AHEAD = 4
_MOST_LAG_SECONDS = 0.3
_PAUSE_SECONDS = 0.2  # every sound ends in at least this much silence
_NO_PLAYER = "No program to play sound was found, so the words are only shown. --player names one."

player_option = click.option(
    "--player",
    metavar="'PROGRAM'|none",
    help="What plays the words that the robot does not say.  [default: afplay, aplay or the like]",
)


def choose_player(flag: str | None) -> Player | None:
    """The program that --player names, or else the first known one on this computer."""
    if flag == "none":
        return None
    found = flag or next((one for one in _PLAYERS if shutil.which(one.split()[0])), None)
    try:
        return Player(found) if found else None
    except PlayerError as error:
        raise SetupError(f"{error}.") from None


def _without_its_pause(wav: bytes) -> bytes:
    """A player takes a moment to start each line, so the voice catches up between lines."""
    with wave.open(io.BytesIO(wav)) as whole, io.BytesIO() as file:
        with wave.open(file, "wb") as part:
            part.setparams(whole.getparams())
            kept = whole.getnframes() - round(_PAUSE_SECONDS * whole.getframerate())
            part.writeframes(whole.readframes(max(kept, 0)))
        return file.getvalue()


class Narrator:
    """Follows one command's cues on a thread of its own, so that reading events never waits."""

    def __init__(self, client: Client, player_flag: str | None, *, err: bool = False) -> None:
        self._player = choose_player(player_flag)
        self._silent = player_flag == "none"
        self._fetch: Callable[[str], bytes] = client.without_retries().audio
        self._err = err
        self._changed = threading.Condition()
        self._steps: list[Json] = []
        self._segments: list[Json] = []
        self._segments_shown = 0
        self._waiting: list[tuple[float, int, bool]] = []  # when, which step, and whether aloud
        self._handled: set[int] = set()
        self._sounds: dict[int, Future[bytes]] = {}
        self._closed = False
        self._silenced = Halt()
        self._voice = ThreadPoolExecutor(1)
        self._thread: threading.Thread | None = None

    def follow(self, command: Json, robot: Json) -> None:
        with self._changed:
            self._steps = command["plan"]["performance"]["steps"]
            self._segments = command["plan"]["segments"]
            if not (robot["announced"] or {}).get("speaker"):
                self._fetch_from(max(self._handled, default=-1) + 1)
            self._changed.notify()
        for cue in command["progress"].get("cues", ()):
            self.cue(Cue.of(cue))

    def prepare(self, steps: list[Json]) -> None:
        """In place of `follow`, for a performance that is planned whole."""
        with self._changed:
            self._steps = steps
            self._fetch_from(0)

    def cue(self, cue: Cue) -> None:
        with self._changed:
            if cue.place not in self._handled:
                self._handled.add(cue.place)
                heapq.heappush(self._waiting, (time.monotonic() + cue.delay, cue.place, cue.aloud))
                self._changed.notify()
        if not self._thread:
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def finish(self) -> None:
        """Lets the last lines be said."""
        self._close()
        self._voice.shutdown()

    def silence(self) -> None:
        self._silenced.set()
        self.finish()

    def _close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        with self._changed:
            while not self._silenced.is_set():
                known = self._waiting and self._waiting[0][1] < len(self._steps)
                left = self._waiting[0][0] - time.monotonic() if known else None
                if left is not None and (left <= 0 or self._closed):
                    self._start(*heapq.heappop(self._waiting)[1:])
                elif self._closed:
                    return
                else:
                    self._changed.wait(left)

    def _start(self, index: int, aloud: bool) -> None:
        step = self._steps[index]
        self.show_step(index, step)
        if step.get("audio") and not aloud:
            self._queue(index)

    def show_step(self, index: int, step: Json) -> None:
        self._show_segments(step)
        if step["kind"] == "move":
            line = f"{step['name']} {step['name_zh']} ({step['action']}), {step['reason']}"
            number = sum(one["kind"] == "move" for one in self._steps[: index + 1])
            say(line, label=f"    step {number}: ", err=self._err, fg="cyan")
        elif step["kind"] == "wait":
            say(f"pause for {step['seconds']:g} s", label="    ", err=self._err, dim=True)
        else:
            say(" ".join(step["text"].split()), err=self._err, bold=True)

    def _show_segments(self, step: Json) -> None:
        for segment in self._segments[self._segments_shown :]:
            if not (step["span"] and segment["span"] and segment["span"][0] <= step["span"][0]):
                return
            self._segments_shown += 1
            say(f"Segment {self._segments_shown} [{segment['emotion']}]", err=self._err, dim=True)

    def _queue(self, index: int) -> None:
        if self._player:
            self._fetch_from(index)
            self._voice.submit(self._say, self._sounds[index], time.monotonic())
            self._sounds = {later: one for later, one in self._sounds.items() if later > index}
        elif not self._silent:
            self._silent = True
            say(_NO_PLAYER, err=True, fg="yellow")

    def _fetch_from(self, first: int) -> None:
        lines = (n for n in range(first, len(self._steps)) if self._steps[n].get("audio"))
        for index in islice(lines, _LINES_AHEAD if self._player else 0):
            if index not in self._sounds:
                sound = self._sounds[index] = Future()
                path = self._steps[index]["audio"]
                # A daemon, so that leaving never waits for a slow voice.
                threading.Thread(target=self._download, args=(path, sound), daemon=True).start()

    def _download(self, path: str, sound: Future[bytes]) -> None:
        try:
            sound.set_result(self._fetch(path))
        except (SetupError, Refusal) as error:
            sound.set_exception(error)

    def _say(self, sound: Future[bytes], due: float) -> None:
        while not sound.done():
            if self._silenced.wait(0.01):
                return
        try:
            if player := self._player:
                wav, is_late = sound.result(), time.monotonic() - due > _MOST_LAG_SECONDS
                player.play(_without_its_pause(wav) if is_late else wav, self._silenced)
        except PlayerError as error:
            self._player, self._silent = None, True
            say(f"{error}. The words are only shown. Check --player.", err=True, fg="yellow")
        except (SetupError, Refusal, wave.Error, EOFError) as error:
            say(f"A line has no sound. {error}", err=True, fg="yellow")
