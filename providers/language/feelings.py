"""Weighs the feelings that a text mentions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from providers.base import EMOTIONS, MAX_INTENSITY, Emotion
from providers.language.grammar import Mention, Mood
from providers.language.phrases import Sense

STATED = 2.0
_INTENSE = 3.0
_FAINT = 0.7  # a hint, even an emphatic one
_DIMINISHING = 0.35
_WEIGHTS = {"intense": _INTENSE, "names": STATED, "implies": 1.0, "hints": 0.5}
_EMPHASIS = {-1: 0.8, 0: 1.0, 1: 1.4}
_BY_NAME: dict[str, Emotion] = {emotion: emotion for emotion in EMOTIONS}
_KIN: dict[Emotion, Emotion] = {"scared": "nervous", "nervous": "scared"}
# Among equals the rarer feeling wins: it says more.
_PRECEDENCE: tuple[Emotion, ...] = (
    "grateful", "scared", "angry", "sad", "surprised", "nervous", "happy", "calm",
)  # fmt: skip
_CHARACTERS_FOR_A_POINT = 90


@dataclass(slots=True)
class Feeling:
    """Scores are about 1 for each situation that implies a feeling, and 2 or more if stated."""

    scores: Mapping[Emotion, float] = field(
        default_factory=dict
    )  # the sum of each emotion's mentions
    peaks: Mapping[Emotion, float] = field(default_factory=dict)  # each one's strongest mention
    size: float = 0.0  # the text's length, in Chinese characters

    @property
    def emotion(self) -> Emotion:
        if not self.scores:
            return "calm"
        felt = [one for one in _PRECEDENCE if one in self.scores]
        best = max(felt, key=self._support) if len(felt) > 1 else felt[0]
        # One passing hint does not colour a long passage.
        enough = min(STATED, self.size / _CHARACTERS_FOR_A_POINT)
        faint = self.peaks[best] <= _FAINT and self.size > _CHARACTERS_FOR_A_POINT / 2
        return best if self.scores[best] >= enough and not faint else "calm"

    @property
    def intensity(self) -> int:
        emotion = self.emotion
        if emotion == "calm":
            return 1
        strength = self._support(emotion)
        return MAX_INTENSITY if strength >= _INTENSE else 2 if strength >= STATED else 1

    def _support(self, emotion: Emotion) -> float:
        """Further mentions add less and less: six cakes and gifts do not outweigh one "cried"."""
        if not (peak := self.peaks.get(emotion)):
            return 0.0
        kin = self.scores.get(_KIN[emotion], 0.0) if emotion in _KIN else 0.0
        return peak * math.pow((self.scores[emotion] + kin / 2) / peak, _DIMINISHING)


def feeling_of(mentions: list[Mention], size: float, *, turn: int, exclaimed: bool) -> Feeling:
    """`turn` is where the last "but" stands: what follows it is what the writer means."""
    scores: dict[Emotion, float] = {}
    peaks: dict[Emotion, float] = {}
    for start, senses, mood, emphasis, _ in mentions:
        for emotion, weight in _weigh(senses, mood, emphasis):
            weight *= (1.15 if exclaimed else 1.0) * (0.7 if start < turn else 1.0)
            scores[emotion] = scores.get(emotion, 0.0) + weight
            peaks[emotion] = max(peaks.get(emotion, 0.0), weight)
    return Feeling(scores, peaks, size)


def combine(feelings: Iterable[Feeling]) -> Feeling:
    scores: dict[Emotion, float] = {}
    peaks: dict[Emotion, float] = {}
    size = 0.0
    for feeling in feelings:
        size += feeling.size
        for emotion, score in feeling.scores.items():
            scores[emotion] = scores.get(emotion, 0.0) + score
            peaks[emotion] = max(peaks.get(emotion, 0.0), feeling.peaks[emotion])
    return Feeling(scores, peaks, size)


def _weigh(senses: tuple[Sense, ...], mood: Mood, emphasis: int) -> Iterable[tuple[Emotion, float]]:
    for _, topic, role in dict.fromkeys(senses):
        if role not in _WEIGHTS:
            continue
        emotion, weight = _BY_NAME[topic], _WEIGHTS[role]
        if mood == "denied":
            # "Not happy" is sad, but "not sad" is nothing.
            if emotion == "happy":
                yield "sad", weight * 0.75
        elif mood == "wished":
            yield emotion, weight * (0.4 if emotion == "happy" else 0.8)
        else:
            yield emotion, weight * _EMPHASIS[emphasis]
