"""Tells who says each line of prose: by its tag, by who acts beside it, or by taking turns."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from providers.language.characters.mentions import Narration
from providers.language.characters.people import Group, People, Person

_SENTENCE_END = re.compile(r"(?<!Mr)(?<!Mrs)(?<!Dr)[.!?。;]|\n\s*\n")
_LEADS_IN = re.compile(r"[,:—-]\s*$|[^\W\d]\s?$")
_WRAPPED = re.compile(r"[a-z,] ?\n[a-z]")
_GOES_ON = re.compile(r",.\s?[A-Za-z]|..,?\s?[a-z]", re.DOTALL)
_HAS_WORD = re.compile(r"\w")
_FARTHEST_TAG = 40  # characters from a line to the verb of its tag


class Speakers:
    """Is asked about each line in turn, once the mentions up to `tag_end` have been met."""

    def __init__(
        self,
        text: str,
        lines: Sequence[tuple[int, int]],
        narration: Narration,
        people: People,
        doer: Callable[[int], Group],
    ) -> None:
        self._text, self._lines, self._people, self._doer = text, lines, people, doer
        self._verbs = narration.speech_verbs
        self._subjects = [one.start for one in narration.mentions if one.part == "subject"]
        self._inner = [one.start for one in narration.mentions if one.part == "inner"]
        # In a text that was wrapped to fit a page, only an empty line starts a paragraph.
        self._paragraph = re.compile(r"\n\s*\n" if _WRAPPED.search(text) else r"\n")
        self._said: list[Person] = []

    def tag_end(self, number: int) -> int:
        """The end of the sentence that follows a line in its paragraph."""
        end, limit = self._lines[number][1], self._limit(number)
        sentence = _SENTENCE_END.search(self._text, end + 1, limit)
        paragraph = self._paragraph.search(self._text, end, limit)
        return min([limit, *(one.start() for one in (sentence, paragraph) if one)])

    def is_new_turn(self, number: int) -> bool:
        """Whether a line opens a paragraph that comes right after another's line or its tag."""
        if not number:
            return False
        between = self._text[self.tag_end(number - 1) : self._lines[number][0]]
        return bool(self._paragraph.search(between)) and not _HAS_WORD.search(between)

    def speaker(self, number: int) -> Group:
        group = self._find(number)
        if group:
            self._said.append(group[0])
        return group

    def _limit(self, number: int) -> int:
        return self._lines[number + 1][0] if number + 1 < len(self._lines) else len(self._text)

    def _find(self, number: int) -> Group:
        text, (start, end) = self._text, self._lines[number]
        previous = self._lines[number - 1][1] if number else 0
        before, tag_end = text[previous:start], self.tag_end(number)
        if _HAS_WORD.search(before) and _LEADS_IN.search(before[-8:]):
            verb = _last_between(self._verbs, max(previous, start - _FARTHEST_TAG), start)
            is_same_sentence = verb is not None and not _SENTENCE_END.search(text, verb, start)
            if group := self._doer(verb if verb and is_same_sentence else start - 1):
                return group
        goes_on = bool(_GOES_ON.match(text, end - 2))  # the sentence, into its tag
        leads_on = tag_end == self._limit(number) < len(text) and ":" in text[tag_end - 3 : tag_end]
        verb = _first_between(self._verbs, end, min(tag_end, end + _FARTHEST_TAG))
        subject = _first_between(self._subjects, end, tag_end)
        follows_beat = self._follows_beat(previous, start)
        if goes_on and subject is None and verb is not None:  # "came the answer"
            return self._by_turns(number, previous)
        if goes_on and subject is not None:
            is_inner = verb is not None and _first_between(self._inner, subject, verb)
            return self._doer(verb if verb and is_inner else subject)
        if verb is not None and not leads_on and not (follows_beat and text[end - 2] == "."):
            return self._doer(verb)
        if follows_beat:
            return self._doer(start - 1)
        is_in_talk = self.is_new_turn(number) and len(set(self._said[-4:])) > 1
        if subject is not None and not (leads_on or is_in_talk):
            return self._doer(subject)
        return self._by_turns(number, previous)

    def _follows_beat(self, previous: int, start: int) -> bool:
        """Whether narration comes before it in its paragraph."""
        return bool(_HAS_WORD.search(self._paragraph.split(self._text[previous:start])[-1]))

    def _by_turns(self, number: int, previous: int) -> Group:
        start, end = self._lines[number]
        between = self._text[previous:start]
        was_open = number and self._text[previous - 1] not in "”\"」』’'＂"
        if self._said and was_open:
            return (self._said[-1],)
        after_tag = _SENTENCE_END.split(between.strip())[1:] if number else [between]
        if not self._said or any(_HAS_WORD.search(one) for one in after_tag):
            group = self._doer(start - 1)
            if not (group and self._is_addressed(group[0], start, end)):
                return group
            last = group[0]
        else:
            last = self._said[-1]
        other = next((one for one in reversed(self._said[-4:]) if one is not last), None)
        other = other or self._people.other_than(last)
        return (last if other is None or self._is_addressed(other, start, end) else other,)

    def _is_addressed(self, person: Person, start: int, end: int) -> bool:
        words = self._text[start:end].casefold()
        return not person.is_teller and any(
            f"{name}," in words or f", {name}" in words for name in map(str.casefold, person.names)
        )


def _first_between(positions: Sequence[int], start: int, end: int) -> int | None:
    at = bisect_left(positions, start)
    return positions[at] if at < len(positions) and positions[at] < end else None


def _last_between(positions: Sequence[int], start: int, end: int) -> int | None:
    at = bisect_left(positions, end)
    return positions[at - 1] if at and positions[at - 1] >= start else None
