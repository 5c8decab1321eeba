"""The program that holds Whisper. Its argument is the model's folder.

faster-whisper's own `transcribe` pads every sound to 30 s, encodes it once for the language and
again for the words, and retries what it doubts. This encodes a shorter window, once.
"""

from __future__ import annotations

import base64
import os
import sys

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.vad import VadOptions, get_speech_timestamps

from providers.child import serve
from providers.recognizers.samples import RATE, Samples, from_wav

_MOST_THREADS = 4
_MARGIN = round(0.3 * RATE)  # kept around the speech
# Whisper was trained on 30 s. With less silence than this after the words, it repeats them.
_WINDOWS = (10 * RATE, 15 * RATE, 30 * RATE)
_VAD = VadOptions(speech_pad_ms=0, min_speech_duration_ms=90, min_silence_duration_ms=300)
_BEAMS = 6
_NEARLY_AS_LIKELY = 3  # in log probability
_TOKENS_A_SECOND = 10
_LEAST_LOG_PROBABILITY = -1.2


class Whisper:
    """The model, warmed up."""

    def __init__(self, folder: str) -> None:
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads)
        is_multilingual = self._model.model.is_multilingual
        self._tokenizers = {
            language: Tokenizer(self._model.hf_tokenizer, is_multilingual, "transcribe", language)
            for language in (("en", "zh") if is_multilingual else ("en",))
        }
        _speech(np.zeros(RATE, np.float32))
        self._decode(np.zeros(RATE, np.float32), {"en": "", "zh": ""})

    def transcribe(self, wav: str, english: str, chinese: str) -> list[str]:
        """`wav` is in Base64, and the others are the hints."""
        speech = _speech(from_wav(base64.b64decode(wav)))
        return self._decode(speech, {"en": english, "zh": chinese}) if len(speech) else []

    def _decode(self, speech: Samples, hints: dict[str, str]) -> list[str]:
        window = next((one for one in _WINDOWS if one >= 2 * len(speech)), _WINDOWS[-1])
        padded = np.pad(speech[:window], (0, max(0, window - len(speech))))
        extractor = self._model.feature_extractor
        encoded = self._model.encode(extractor(padded)[:, : window // extractor.hop_length])
        language = self._language(encoded)
        tokenizer = self._tokenizers[language]
        hinted = tokenizer.encode(" " + hints[language]) if hints[language] else []
        prompt = self._model.get_prompt(tokenizer, hinted, without_timestamps=True)
        most = 12 + _TOKENS_A_SECOND * len(speech) // RATE
        [result] = self._model.model.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_length=min(2 * (len(prompt) + most), self._model.max_length),
            return_scores=True,
        )
        if result.scores[0] < _LEAST_LOG_PROBABILITY:
            return []
        # A score is the mean over the tokens.
        totals = [
            (score * len(tokens), tokenizer.decode(tokens).replace("\ufffd", "").strip())
            for score, tokens in zip(result.scores, result.sequences_ids, strict=True)
        ]
        return [text for total, text in totals if total >= totals[0][0] - _NEARLY_AS_LIKELY]

    def _language(self, encoded: object) -> str:
        if len(self._tokenizers) == 1:
            return "en"
        [ranked] = self._model.model.detect_language(encoded)
        return next(str(mark[2:-2]) for mark, _ in ranked if mark[2:-2] in self._tokenizers)


def _speech(sound: Samples) -> Samples:
    """From the first speech to the last. Whisper would invent words for a sound without any."""
    spans = get_speech_timestamps(sound, _VAD)
    if not spans:
        return sound[:0]
    return sound[max(0, spans[0]["start"] - _MARGIN) : spans[-1]["end"] + _MARGIN]


if __name__ == "__main__":
    serve(lambda: Whisper(sys.argv[1]), "Whisper", "Delete its files, and download them again.")
