"""Tells a person's words from the robot's own, by what it was saying at that time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from providers.recognizers.samples import Samples
from services.listening.phonetics import Word, distance, plain, words_of
from services.orders.stops import is_stop, opens_with_stop

_RINGING_SECONDS = 0.1
# A cue comes over the network, and a browser's voice has a pace of its own.
_DOUBT_SECONDS = 1.0
_SLOWER = 1.25
_SHORT_LINE = 3  # words
_MOSTLY = 0.6


@dataclass(eq=False)
class Line:
    """Words that the robot, or whoever speaks for it, says or is about to say."""

    text: str
    seconds: float
    cued_at: float | None = None  # its start by the service, on time.monotonic()
    sound: Samples | None = None  # what is played, once it is fetched
    # Where that was found in the microphone's sound. A story may say the same words again.
    found_at: list[float] = field(default_factory=list)

    @property
    def is_found(self) -> bool:
        """Whether it was found at its own time, if it has one yet."""
        cue = self.cued_at
        return any(cue is None or abs(at - cue) < _DOUBT_SECONDS for at in self.found_at)

    def overlaps(self, start: float, end: float) -> bool:
        if any(at < end and start < at + self.seconds + _RINGING_SECONDS for at in self.found_at):
            return True
        return not self.is_found and self.is_cued_within(
            start - _DOUBT_SECONDS, end + _DOUBT_SECONDS
        )

    def is_cued_within(self, start: float, end: float) -> bool:
        cue = self.cued_at
        return cue is not None and cue < end and start < cue + self.seconds * _SLOWER


class Heard:
    """A recognised text, held against the lines that were being said meanwhile."""

    def __init__(self, text: str, lines: Sequence[Line]) -> None:
        self.text = plain(text)
        self._lines = lines
        self._words = words_of(text)
        self._own = _own_words(self._words, [words_of(line.text) for line in lines])

    @property
    def is_the_robots(self) -> bool:
        return sum(self._own) >= _MOSTLY * len(self._own) > 0

    @property
    def has_a_persons_stop(self) -> bool:
        # A cry that could not be subtracted may be misheard as any other.
        if any(not line.is_found and _stops(line.text) for line in self._lines):
            return False
        return any(map(_stops, self._others()))

    def is_own(self, part: str) -> bool:
        """Whether the robot has said all of these words of the text."""
        own = {word.written for word, is_own in zip(self._words, self._own, strict=True) if is_own}
        return all(word.written in own for word in words_of(part))

    def _others(self) -> Iterator[str]:
        if not any(self._own):
            yield self.text
            return
        for is_own, group in groupby(range(len(self._words)), self._own.__getitem__):
            if not is_own:
                run = list(group)
                yield self.text[self._words[run[0]].start : self._words[run[-1]].end]


def _stops(text: str) -> bool:
    return is_stop(text) or opens_with_stop(text)


def _own_words(heard: list[Word], lines: list[list[Word]]) -> list[bool]:
    said = {word.written for line in lines for word in line}
    return [
        word.written in said or any(_is_misheard(heard, at, line) for line in lines)
        for at, word in enumerate(heard)
    ]


def _is_misheard(heard: list[Word], at: int, line: list[Word]) -> bool:
    """Whether the word stands where the line has one like it, which was not heard itself."""
    written = {word.written for word in heard}

    def has_same_neighbour(place: int, side: int) -> bool:
        is_within = 0 <= at + side < len(heard) and 0 <= place + side < len(line)
        return is_within and _is_alike(heard[at + side], line[place + side])

    return any(
        len(line) <= _SHORT_LINE or has_same_neighbour(place, -1) or has_same_neighbour(place, 1)
        for place, word in enumerate(line)
        if word.written not in written and _is_alike(heard[at], word)
    )


def _is_alike(word: Word, other: Word) -> bool:
    return distance(word.sound, other.sound) <= max(len(word.sound), len(other.sound)) * 0.3
