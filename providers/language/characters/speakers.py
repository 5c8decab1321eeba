"""Tells who says each line of prose: by its tag, by who acts beside it, or by taking turns."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from providers.language.characters.mentions import Narration
from providers.language.characters.people import People
from providers.language.characters.person import Group, Person

_SENTENCE_END = re.compile(r"[.!?。;](?<!Mr.)(?<!Mrs.)(?<!Dr.)|\n\s*\n")
_LEADS_IN = re.compile(r"[,:—-]\s*$|[^\W\d]\s?$")
_WRAPPED = re.compile(r"\n(?:(?<=[a-z,]\n)|(?<=[a-z,] \n))[a-z]")
_GOES_ON = re.compile(r",.\s?[A-Za-z]|..,?\s?[a-z]", re.DOTALL)
# A tag with no subject that answers the line before.
_BARE_ANSWER = re.compile(r"\W*(?:对曰|答曰|曰|回?答[道说]?)\W*")
# A Chinese tag has a clause that ends with its verb.
_TAG = re.compile(
    r"[^。!?]*?(?:[说道问答喊叫嚷吼想曰讲唱骂]|(?<![说句的])话|嘀咕|嘟囔|自语|问\w{1,5})(?:着|起来|了起来)?(?:[,。:!]|\s|$)"
)
_SO_SAYING = re.compile(r"\s+\w{1,7}说[着完罢],")  # a tag, though it starts a paragraph
_ASKED = re.compile(r"\w{1,12}问\w{1,8}。")  # a tag that says who is to answer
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
        self._listeners = {one.start for one in narration.mentions if one.is_listener}
        self._inner = [one.start for one in narration.mentions if one.part == "inner"]
        # In a text that was wrapped to fit a page, only an empty line starts a paragraph.
        self._paragraph = re.compile(r"\n\s*\n" if lines and _WRAPPED.search(text) else r"\n")
        self._tag_ends = [self._tag_end(number) for number in range(len(lines))]
        self._said: list[Person] = []
        self._answerer: Person | None = None  # whom the line before was said to

    def tag_end(self, number: int) -> int:
        """The end of the sentence that follows a line in its paragraph."""
        return self._tag_ends[number]

    def _tag_end(self, number: int) -> int:
        end, limit = self._lines[number][1], self._limit(number)
        if so_saying := _SO_SAYING.match(self._text, end, limit):
            return so_saying.end()
        sentence = _SENTENCE_END.search(self._text, end + 1, limit)
        paragraph = self._paragraph.search(self._text, end, limit)
        return min([limit, *(one.start() for one in (sentence, paragraph) if one)])

    def is_new_turn(self, number: int) -> bool:
        """Whether a line follows another at once, or opens the paragraph after that one's tag."""
        if not number:
            return False
        if not self._text[self._lines[number - 1][1] : self._lines[number][0]].strip():
            return True
        between = self._text[self.tag_end(number - 1) : self._lines[number][0]]
        return bool(self._paragraph.search(between)) and not _HAS_WORD.search(between)

    def is_led_in(self, number: int) -> bool:
        """Whether the words before a line say whose it is."""
        before = self._text[self._lines[number - 1][1] if number else 0 : self._lines[number][0]]
        return bool(_HAS_WORD.search(before) and _LEADS_IN.search(before[-8:]))

    def speaker(self, number: int) -> Group:
        group, people = self._find(number), self._people
        if group:
            is_same = bool(self._said) and self._said[-1] is group[0]
            heard_by = (*people.called_to, people.addressee, self._answerer if is_same else None)
            self._answerer = next((one for one in heard_by if one and one not in group), None)
            self._said.append(group[0])
        people.addressee = None
        return group

    def _limit(self, number: int) -> int:
        return self._lines[number + 1][0] if number + 1 < len(self._lines) else len(self._text)

    def _find(self, number: int) -> Group:
        text, (start, end) = self._text, self._lines[number]
        previous = self._lines[number - 1][1] if number else 0
        before, tag_end = text[previous:start], self.tag_end(number)
        if self.is_led_in(number):
            verb = _last_between(self._verbs, max(previous, start - _FARTHEST_TAG), start)
            is_same_sentence = verb is not None and not _SENTENCE_END.search(text, verb, start)
            if self._said and _BARE_ANSWER.fullmatch(before):
                return self._answering(self._said[-1])
            if group := self._doer(verb if verb and is_same_sentence else start - 1):
                return group
        goes_on = bool(_GOES_ON.match(text, end - 2))  # the sentence, into its tag
        leads_on = tag_end == self._limit(number) < len(text) and ":" in text[tag_end - 3 : tag_end]
        verb = _first_between(self._verbs, end, min(tag_end, end + _FARTHEST_TAG))
        subject = _first_between(self._subjects, end, tag_end)
        follows_beat = self._follows_beat(previous, start)
        if subject in self._listeners and not goes_on:  # 乌鸦听了 is no tag
            group = self._doer(start - 1) if follows_beat else self._by_turns(number, previous)
            return (
                self._answering(group[0]) if group and group == self._doer(subject or 0) else group
            )
        if (
            follows_beat
            and not text[end : end + 1].isascii()
            and not _TAG.match(text, end, tag_end + 1)
        ):
            verb = None
        if goes_on and subject is None and verb is not None:  # "came the answer"
            return self._by_turns(number, previous)
        if goes_on and subject is not None:
            is_inner = verb is not None and _first_between(self._inner, subject, verb)
            return self._doer(verb if verb and is_inner else subject)
        if verb is not None and not leads_on and not (follows_beat and text[end - 2] == "."):
            return self._doer(verb)
        if self._answerer and not before.isascii() and _ASKED.fullmatch(before):
            return (self._answerer,)
        if follows_beat:
            group = self._doer(start - 1)
            return (
                self._answering(group[0]) if group and group[0] in self._people.called_to else group
            )
        is_in_talk = self.is_new_turn(number) and len(set(self._said[-4:])) > 1
        if subject is not None and not (leads_on or is_in_talk):
            return self._doer(subject)
        return self._by_turns(number, previous)

    def _follows_beat(self, previous: int, start: int) -> bool:
        """Whether narration comes before it in its paragraph."""
        return bool(_HAS_WORD.search(self._paragraph.split(self._text[previous:start])[-1]))

    def _by_turns(self, number: int, previous: int) -> Group:
        start = self._lines[number][0]
        between = self._text[previous:start]
        was_open = number and self._text[previous - 1] not in "”\"」』’'＂"
        was_open = was_open and not self._text[self._lines[number - 1][0]].isalpha()
        if self._said and was_open:
            return (self._said[-1],)
        after_tag = _SENTENCE_END.split(between.strip())[1:] if number else [between]
        if not self._said or any(_HAS_WORD.search(one) for one in after_tag):
            group = self._doer(start - 1)
            is_called = group and group[0] in self._people.called_to
            return self._answering(group[0]) if is_called else group
        return self._answering(self._said[-1])

    def _answering(self, last: Person) -> Group:
        """Whom that one spoke to, or with."""
        people = self._people
        spoken_to = self._answerer if self._said and self._said[-1] is last else None
        nearest = people.other_than(last)
        joins_in = last not in self._said[-4:-1]  # so those who spoke before may be long gone
        others = (spoken_to, nearest if joins_in else None, *reversed(self._said[-4:]), nearest)
        fitting = (one for one in others if one and one is not last and one not in people.called_to)
        return (next(fitting, last),)


def _first_between(positions: Sequence[int], start: int, end: int) -> int | None:
    at = bisect_left(positions, start)
    return positions[at] if at < len(positions) and positions[at] < end else None


def _last_between(positions: Sequence[int], start: int, end: int) -> int | None:
    at = bisect_left(positions, end)
    return positions[at - 1] if at and positions[at - 1] >= start else None
