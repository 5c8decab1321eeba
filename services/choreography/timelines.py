"""Gives steps their times: moves one after another, or each at its words."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from providers.voices.base import Recording
from services.choreography.phrases import Phrase
from services.model.steps import Say, Span, Step

# A gesture may start this long after its words, before the voice has to wait for it.
LATE_SECONDS = 0.3


class Slot(NamedTuple):
    """When a gesture could be made."""

    start: float
    end: float
    finish: float  # when the story would end, if nothing more were added to it
    words_at: float = 0.0  # when its phrase would start


class Timeline:
    """For a story without words: each step starts when the last has ended."""

    def __init__(self, body_free: float = 0.0) -> None:
        self.body_free = body_free  # when the latest move ends
        self.voice_free = 0.0  # when the latest words end
        self._steps: list[Step] = []

    @property
    def finish(self) -> float:
        return self.body_free

    def slot(self, position: int, seconds: float, lead: float, *, may_wait: bool) -> Slot | None:
        """For a gesture whose words are at `position`, after a bridge of `lead` seconds."""
        return self.next_slot(seconds, lead)

    def next_slot(self, seconds: float, lead: float = 0, *, is_pause: bool = False) -> Slot:
        """For a step that has no words to keep to: it follows all that came before it."""
        end = self.body_free + lead + seconds
        return Slot(end - seconds, end, end)

    def book(self, slot: Slot, *, at_words: bool) -> None:
        self.body_free = slot.end

    def add(self, step: Step, at: float) -> None:
        step.at = round(at, 6)
        self._steps.append(step)

    def take_steps(self) -> list[Step]:
        """Those added since the last call, in the order of their starts."""
        steps, self._steps = self._steps, []
        return sorted(steps, key=lambda step: step.at or 0)


class SpokenTimeline(Timeline):
    """For a narrated story: the voice goes phrase by phrase, and the body keeps to it."""

    def __init__(
        self,
        phrases: Iterable[tuple[Phrase, float]],
        record: Callable[[str], Recording],
        span_of: Callable[[Phrase], Span],
        body_free: float = 0.0,
        voice_free: float = 0.0,
    ) -> None:
        """Each phrase comes with the seconds to keep for it until it is recorded."""
        super().__init__(body_free)
        self.voice_free = voice_free
        self._phrases = deque(phrases)  # the first is the one in hand
        self._later_words = sum(seconds for _, seconds in self._phrases)
        self._record = record
        self._span_of = span_of
        self._said_at: float | None = None  # when the phrase in hand starts, once that is settled
        self._latest_start = voice_free

    @property
    def finish(self) -> float:
        return max(self.body_free, self.voice_free + self._later_words)

    @property
    def has_phrases(self) -> bool:
        return bool(self._phrases)

    @property
    def phrase(self) -> Phrase:
        """The one in hand: gestures can be placed at its words."""
        return self._phrases[0][0]

    def split(self, pieces: list[Phrase], limit: float) -> None:
        """Puts these in place of the phrase in hand, unless the story would then be too long."""
        timed = [(piece, self._recording(piece).timing.seconds) for piece in pieces]
        more = sum(seconds for _, seconds in timed) - self._phrases[0][1]
        if self.voice_free + self._later_words + more <= limit:
            self._phrases.popleft()
            self._phrases.extendleft(reversed(timed))
            self._later_words += more

    def slot(self, position: int, seconds: float, lead: float, *, may_wait: bool) -> Slot | None:
        """None if the body is busy at those words, and the voice will not or cannot wait."""
        phrase, kept = self._phrases[0]
        timing = self._recording(phrase).timing
        blank = len(phrase.text) - len(phrase.text.lstrip())
        starts = timing.starts or (0.0,)
        offset = starts[min(max(position - phrase.start - blank, 0), len(starts) - 1)]
        ready = max(self.body_free, self._latest_start) + lead
        said_at = self.voice_free if self._said_at is None else self._said_at
        if ready > said_at + offset + LATE_SECONDS:
            if not may_wait or self._said_at is not None:
                return None
            said_at = ready - offset
        start = max(ready, said_at + offset)
        later = self._later_words - (kept if self._said_at is None else 0)
        end = start + seconds
        return Slot(start, end, max(end, max(start, said_at + timing.seconds) + later), said_at)

    def next_slot(self, seconds: float, lead: float = 0, *, is_pause: bool = False) -> Slot:
        """The voice goes on as a move starts, and when a pause ends."""
        start = max(self.body_free, self.voice_free) + lead
        end = start + seconds
        words_at = end if is_pause else start
        return Slot(start, end, max(end, words_at + self._later_words), words_at)

    def book(self, slot: Slot, *, at_words: bool) -> None:
        if at_words:
            self._say(slot.words_at)
        self.body_free, self._latest_start = slot.end, slot.start
        self.voice_free = max(self.voice_free, slot.start, slot.words_at)

    def end_phrase(self) -> None:
        """Says the phrase in hand, if no gesture has settled its time yet, and takes the next."""
        self._say(self.voice_free)
        self._said_at = None
        self._phrases.popleft()

    def _say(self, at: float) -> None:
        if self._said_at is not None:
            return
        phrase, kept = self._phrases[0]
        recording = self._recording(phrase)
        self._said_at, self.voice_free = at, at + recording.timing.seconds
        self._latest_start = max(self._latest_start, at)
        self._later_words -= kept
        if recording.timing.seconds:
            say = Say(
                text=phrase.text.strip(),
                span=self._span_of(phrase),
                seconds=recording.timing.seconds,
                audio=recording.audio,
                estimated=recording.estimated,
            )
            self.add(say, at)

    def _recording(self, phrase: Phrase) -> Recording:
        return self._record(phrase.text.strip())
