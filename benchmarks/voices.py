"""How well a voice is understood, what it costs, and how true its word times are.

    VOICE_PROVIDER=kokoro python -m benchmarks.voices en|zh [SECONDS] [STORIES.jsonl]

It speaks the stories' first SECONDS, a sentence at a time. `.ci/install-voices` sets it up.
"""

import io
import json
import math
import re
import statistics
import sys
import time
import wave
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

import psutil

from providers.voices.base import estimate
from providers.voices.sound import write_wav
from services.settings import load_settings
from services.wiring import build_recorder
from tests.support.voices import transcribe, wav_seconds, word_times

_CASES = Path(__file__).parents[1] / "services/evaluation/cases"
_SENTENCE = re.compile(r"[^.!?。！？]+[.!?。！？]*[\"”]?")
_UNIT = re.compile(r"[a-z']+|\w")  # an English word, or a Chinese character
_WHISPER_SECONDS = 29


def sentences(file, seconds):
    for line in file.read_text("utf-8").splitlines():
        for sentence in _SENTENCE.findall(json.loads(line)["text"]):
            if seconds > 0 and (length := estimate(sentence).seconds):
                seconds -= length
                yield sentence.strip()


def cpu_seconds():
    own = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in (own, *own.children(recursive=True)))


def joined(wavs):
    """As few files as Whisper can take."""
    samples = b""
    for wav in wavs:
        with wave.open(io.BytesIO(wav)) as reader:
            rate, more = reader.getframerate(), reader.readframes(reader.getnframes())
        if len(samples + more) > 2 * rate * _WHISPER_SECONDS:
            yield write_wav(rate, samples)
            samples = b""
        samples += more
    yield write_wav(rate, samples)


def edit_distance(said, heard):
    row = list(range(len(heard) + 1))
    for i, one in enumerate(said, 1):
        above, row = row, [i]
        for j, other in enumerate(heard):
            row.append(min(above[j] + (one != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def time_errors(text, timing, wav):
    said, heard = list(_UNIT.finditer(text.lower())), word_times(wav)
    matcher = SequenceMatcher(None, [one[0] for one in said], [word for word, _ in heard])
    for i, j, size in matcher.get_matching_blocks():
        yield from (timing.starts[said[i + k].start()] - heard[j + k][1] for k in range(size))


def main(language, seconds=60, file=None):
    texts = list(sentences(Path(file or _CASES / f"stories_{language}.jsonl"), float(seconds)))
    with closing(build_recorder(load_settings())) as recorder:
        recorder.record("1" if language == "en" else "一", deadline=math.inf, story_id="warm-up")
        before, began = cpu_seconds(), time.monotonic()
        made = [recorder.record(text, deadline=math.inf, story_id="story") for text in texts]
        cost, took = cpu_seconds() - before, time.monotonic() - began
        memory = sum(one.memory_info().rss for one in psutil.Process().children())
        if failure := next((one.failure for one in made if one.failure), None):
            sys.exit(failure)
        wavs = [recorder.wav(one.audio) for one in made]

    length = sum(map(wav_seconds, wavs))
    print(f"{recorder.fingerprint}: {length:.0f} s of speech in {len(texts)} sentences")
    print(f"CPU: {cost / length:.2f} s for each second; its process holds {memory / 1e6:.0f} MB")
    print(f"made in {took / length:.2f} s for each second")
    print(f"length over the estimate: {length / sum(estimate(t).seconds for t in texts):.2f}")
    if language == "en":
        parts = zip(texts, (one.timing for one in made), wavs, strict=True)
        errors = sorted(abs(error) for part in parts for error in time_errors(*part))
        near = sum(error <= 0.3 for error in errors) / len(errors)
        print(
            f"word times against wav2vec2: median {statistics.median(errors):.2f} s off, "
            f"at most {errors[-1]:.2f} s; {near:.0%} of {len(errors)} within 0.3 s"
        )
    heard = " ".join(transcribe(wav, language, "small") for wav in joined(wavs))
    said = _UNIT.findall(" ".join(texts).lower())
    wrong = edit_distance(said, _UNIT.findall(heard.lower()))
    print(f"Whisper small misheard {wrong} of {len(said)} ({wrong / len(said):.0%}): {heard}")


if __name__ == "__main__":
    main(*sys.argv[1:])
