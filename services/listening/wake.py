"""Finds the robot's name at either end of a sentence, however the recogniser has spelt it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from services.listening.phonetics import Word, distance, plain, sound_of, words_of

_GREETING = re.compile(r"(?:hey|hi|hello|ok|okay|oh|um|uh|so|你好|您好|哈喽|[嘿嗨喂哎嗯诶])*")
_MOST_GREETING_WORDS = 4
_PAUSES = ' ,.!?;:、。-–—…"“”'
# After these, as in "I gave it to Maya", a sentence only speaks of the name.
_SPOKEN_OF = frozenset(
    re.findall(
        r"[a-z']+|\S",
        "to with for from about of at on by and or than a an the my your our this that is was it's "
        "that's where's who's like likes love loves called named see saw tell told ask asked not "
        "给跟和与叫是的欢爱找问对让个像比见到有",
    )
)
_SLIP_FOR_EACH_LETTER = 1 / 8
# Whisper writes a lone "Maya" as "Maya's".
_NAME_WITH_A_BREATH = re.compile(r"([A-Za-z]+)['’]s\W*")


class Call(NamedTuple):
    """A sentence that names the robot."""

    name: str  # as it was heard
    rest: str  # empty for the name alone


def find_call(text: str, names: Sequence[str]) -> Call | None:
    if alone := _NAME_WITH_A_BREATH.fullmatch(plain(text)):
        text = alone[1]
    text, words = plain(text), words_of(text)
    sounds = [sound for name in names if (sound := sound_of(words_of(name)))]
    greeted = (
        at
        for at in range(min(len(words), _MOST_GREETING_WORDS + 1))
        if _GREETING.fullmatch("".join(word.written for word in words[:at]))
    )
    for start in greeted:
        if end := _name_from(text, words, start, sounds):
            name = text[words[start].start : words[end - 1].end]
            while again := _name_from(text, words, end, sounds):
                end = again
            return Call(name, text[words[end].start :] if words[end:] else "")
    for start in range(max(1, len(words) - 4), len(words)):
        if _is_closing_name(text, words, start, sounds):
            rest = text[: words[start].start].rstrip(_PAUSES)
            return Call(text[words[start].start : words[-1].end], rest + "?" * text.endswith("?"))
    return None


def _name_from(text: str, words: list[Word], start: int, sounds: list[str]) -> int | None:
    """Where the name that begins at this word ends."""
    return min(_name_ends(text, words, start, sounds), default=(0, None))[1]


def _name_ends(
    text: str, words: list[Word], start: int, sounds: list[str]
) -> Iterator[tuple[float, int]]:
    for end in range(start + 1, min(start + 5, len(words)) + 1):
        slip = _slip(words[start:end], sounds)
        if slip is None or "'" in words[end - 1].written:
            continue
        # "May I have" and "my ear" begin almost as "Maya" does, but nothing sets them off.
        if not (slip and words[start].written.isascii()) or _is_pause_before(text, words, end):
            yield slip, end


def _is_closing_name(text: str, words: list[Word], start: int, sounds: list[str]) -> bool:
    """Whisper often leaves out the comma before it."""
    is_called = _is_pause_before(text, words, start) or words[start - 1].written not in _SPOKEN_OF
    slip = _slip(words[start:], sounds)
    is_one_word = start == len(words) - 1 or not words[start].written.isascii()
    return is_called and slip is not None and (is_one_word or not slip)


def _slip(words: list[Word], sounds: list[str]) -> float | None:
    heard = sound_of(words)
    slips = ((distance(heard, sound), sound) for sound in sounds)
    near = [slip for slip, sound in slips if slip <= len(sound) * _SLIP_FOR_EACH_LETTER]
    return min(near, default=None)


def _is_pause_before(text: str, words: list[Word], at: int) -> bool:
    if at == len(words):
        return True
    between = text[words[at - 1].end : words[at].start]
    return bool(between.strip() if words[at].written.isascii() else between)
