"""Real voices, and recognisers that listen to them. `.ci/install-voices` installs both.

service = start_service(**kokoro_settings())
with recorder(**kokoro_settings()) as real:     # in this process
    wav = real.wav(real.record("Mia waved.", deadline=math.inf, story_id="a").audio)
word_times(wav)                                 # [("mia", 0.1), ("waved", 0.42)]
transcribe(wav, "zh")
"""

import io
import os
import shutil
import wave
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from services.settings import Settings
from services.wiring import build_recorder
from tests.support.processes import TOOLS

_RATE = 16_000


def _need(found):
    if not found:
        pytest.skip("needs .ci/install-voices")


def espeak_settings():
    _need(shutil.which("espeak-ng"))
    return {"VOICE_PROVIDER": "espeak"}


def kokoro_settings():
    folder = Path(os.environ.get("TEST_KOKORO", TOOLS / "kokoro"))
    _need((folder / "voices").is_dir() and find_spec("onnxruntime") and shutil.which("espeak-ng"))
    return {"VOICE_PROVIDER": "kokoro", "VOICE_MODEL": str(folder), "MODEL_TIMEOUT_SECONDS": 120}


def piper_settings():
    _need(find_spec("piper"))
    return {"VOICE_PROVIDER": "piper", "VOICE_EN": "en_US-ljspeech-medium"}


def recorder(**settings):
    return closing(build_recorder(Settings.model_validate(settings)))


def wav_seconds(wav):
    with wave.open(io.BytesIO(wav)) as reader:
        return reader.getnframes() / reader.getframerate()


def word_times(wav):
    """Each English word that wav2vec2 hears, in lower case, with the second at which it starts."""
    processor, model = _load("AutoModelForCTC", "facebook/wav2vec2-base-960h")
    inputs = processor(_samples(wav), sampling_rate=_RATE, return_tensors="pt")
    heard = processor.tokenizer.decode(
        model(**inputs).logits[0].argmax(-1), output_word_offsets=True
    )
    step = model.config.inputs_to_logits_ratio / _RATE
    return [(one["word"].lower(), float(one["start_offset"] * step)) for one in heard.word_offsets]


def transcribe(wav, language, size="base"):
    """What Whisper hears, in simplified characters."""
    from opencc import OpenCC

    processor, model = _load("AutoModelForSpeechSeq2Seq", f"openai/whisper-{size}")
    inputs = processor(_samples(wav), sampling_rate=_RATE, return_tensors="pt")
    tokens = model.generate(**inputs, language=language, task="transcribe", max_new_tokens=200)
    return OpenCC("t2s").convert(processor.decode(tokens[0], skip_special_tokens=True)).strip()


@cache
def _load(kind, name):
    _need(find_spec("transformers"))
    import transformers

    model = getattr(transformers, kind).from_pretrained(name).requires_grad_(False)
    return transformers.AutoProcessor.from_pretrained(name), model


def _samples(wav):
    import numpy as np
    from scipy.signal import resample_poly

    with wave.open(io.BytesIO(wav)) as reader:
        samples = np.frombuffer(reader.readframes(reader.getnframes()), np.int16) / 32_768
        return resample_poly(samples, _RATE, reader.getframerate()).astype(np.float32)
