"""A simulated room with people, noise, a robot's speaker and a microphone.

with People() as people, Room(folder, log) as room, room.listener(service, "r1"):
    ended = room.say(people.say("Maya, wave."))     # when the words end, on the monotonic clock

Whatever the robot's stand-in player plays (see player.py) reaches the microphone too.
`.ci/install-whisper` and `.ci/install-voices` install what this needs.
"""

import hashlib
import math
import os
import struct
import threading
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from tests.support.player import read_log
from tests.support.processes import STORYMOTION, Process
from tests.support.voices import kokoro_settings

if not find_spec("faster_whisper"):
    pytest.skip("needs .ci/install-whisper", allow_module_level=True)

import numpy as np

from providers.recognizers.samples import RATE, from_wav, to_wav
from providers.voices.kokoro import KokoroVoice
from providers.voices.text import language_of

TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "storymotion-ci")
SPEAKERS = {
    "en": ("af_bella", "am_michael", "bf_emma", "bm_george"),
    "zh": ("zf_xiaoyi", "zm_yunxi", "zf_xiaoxiao", "zm_yunjian"),
}
LEVEL = 0.05  # of speech at the microphone, as its root mean square
_BLOCK = RATE // 20


def whisper_settings():
    folder = Path(os.environ.get("TEST_WHISPER", TOOLS / "whisper-base"))
    if not folder.is_dir():
        pytest.skip("needs .ci/install-whisper")
    return {"RECOGNIZER_PROVIDER": "whisper", "RECOGNIZER_MODEL": str(folder)}


class People:
    """Kokoro's speakers. What they have said is kept in the tools folder."""

    def __enter__(self):
        self._settings = kokoro_settings()
        self._voice = KokoroVoice(self._settings)
        return self

    def __exit__(self, *error):
        self._voice.close()

    def say(self, text, person=0):
        """With no silence around it."""
        language = language_of(text)
        speaker = SPEAKERS[language][person % len(SPEAKERS[language])]
        file = TOOLS / "spoken" / f"{speaker}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.wav"
        if not file.exists():
            style = f"{self._settings['VOICE_MODEL']}/voices/{speaker}.bin"
            file.parent.mkdir(exist_ok=True)
            part = file.with_suffix(f".{os.getpid()}")
            part.write_bytes(self._voice.speak_as(style, text, language, math.inf))
            part.rename(file)
        sound = from_wav(file.read_bytes())
        loud = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
        return at_level(sound[loud[0] : loud[-1]])


def at_level(sound, decibels=0):
    scale = LEVEL * 10 ** (decibels / 20) / (np.sqrt(np.mean(sound**2)) + 1e-9)
    return (sound * scale).astype(np.float32)


def noise(length, decibels, seed=0):
    """Pink, as a fan or a street is, and this much louder than speech."""
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(length))
    hertz = np.fft.rfftfreq(length, 1 / RATE)
    return at_level(np.fft.irfft(spectrum / np.sqrt(hertz.clip(100)), length), decibels)


def across_the_room(sound, seed=0):
    """With reflections that are 6 dB below it together, and die away in 0.3 s."""
    times = np.arange(round(0.3 * RATE)) / RATE
    answer = np.random.default_rng(seed).standard_normal(len(times)) * 1000 ** (-times / 0.3)
    answer *= 0.5 / np.linalg.norm(answer)
    answer[0] = 1
    size = len(sound) + len(answer)
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(answer, size), size)


def through_a_speaker(sound, decibels=0):
    """A small one, which flattens the peaks."""
    return at_level(across_the_room(np.tanh(sound / np.abs(sound).max()), seed=1), decibels)


def recorded(speech, below=15, seed=0):
    """As a microphone has it, with a second around it and noise this many decibels below it."""
    sound = np.pad(at_level(across_the_room(speech, seed)), RATE)
    return sound + noise(len(sound), -below, seed)


class Room:
    """Mixes its sounds in real time, into a pipe."""

    def __init__(self, folder, log=None, *, noise_below=20, robot_above=6):
        self._folder, self._log, self._robot_above = Path(folder), log, robot_above
        self._pipe = self._folder / "microphone"
        self._noise = noise(20 * RATE, -noise_below)
        # By each one's first sample and source: its samples, and the entry of its player's log.
        self._sounds = {}
        self._now = 0
        self._closed = threading.Event()

    def __enter__(self):
        os.mkfifo(self._pipe)
        self._thread = threading.Thread(target=self._mix, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._closed.set()
        self._thread.join(5)

    @contextmanager
    def listener(self, service, robot_id):
        command = [*STORYMOTION, "listen", robot_id, "--file", self._pipe, "--url", service.url]
        with Process(command, self._folder / "listener") as process:
            yield process.wait_ready(lambda: "Listening for" in process.stderr)

    def say(self, speech):
        """Returns, once the words are over, the time at which they ended."""
        start = self._now + 2 * _BLOCK
        self._sounds[start, "person"] = at_level(across_the_room(speech)), None
        self._wait_for(start + len(speech))
        return self._began + (start + len(speech)) / RATE

    def pause(self, seconds):
        self._wait_for(self._now + seconds * RATE)

    def _wait_for(self, sample):
        while self._now < sample:
            assert self._thread.is_alive(), "nobody listens any more"
            time.sleep(0.01)

    def _mix(self):
        with suppress(BrokenPipeError), self._pipe.open("wb", buffering=0) as pipe:
            pipe.write(to_wav(np.zeros(0))[:-4] + struct.pack("<I", 0xFFFF_FFFF))
            self._began, played = time.monotonic(), len(self._plays())
            while not self._closed.wait(
                self._began + (self._now + _BLOCK) / RATE - time.monotonic()
            ):
                for play in self._plays()[played:]:
                    played += 1
                    sound = from_wav(Path(play["wav"]).read_bytes())
                    start = max(self._now, round((play["time"] - self._began) * RATE))
                    self._sounds[start, played] = through_a_speaker(sound, self._robot_above), play
                pipe.write(to_wav(self._block())[44:])
                self._now += _BLOCK

    def _plays(self):
        return read_log(self._log, "play") if self._log else []

    def _block(self):
        block = self._noise[self._now % len(self._noise) :][:_BLOCK].copy()
        for (start, source), (sound, play) in self._sounds.copy().items():
            if start + len(sound) <= self._now or (play and _was_killed(play)):
                del self._sounds[start, source]
            elif (late := start - self._now) < _BLOCK:
                part = sound[max(0, -late) : _BLOCK - late]
                block[max(0, late) :][: len(part)] += part
        return block


def _was_killed(play):
    return not psutil.pid_exists(play["pid"]) and time.monotonic() < play["time"] + play["seconds"]
