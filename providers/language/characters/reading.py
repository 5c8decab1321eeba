"""Reads a whole story once for its characters."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from providers.language.characters.chinese import read_chinese
from providers.language.characters.english import read_english
from providers.language.characters.mentions import SPOKEN, Mention, Narration
from providers.language.characters.people import People
from providers.language.characters.person import Group, Person
from providers.language.characters.quotes import find_lines
from providers.language.characters.speakers import Speakers
from providers.language.normalize import fold, plain_character

_HAN = re.compile("[\u4e00-\u9fff]+")
_ENGLISH_WORD = re.compile("[A-Za-z]+")
_NARRATOR = re.compile(
    r"(?:the )?(?:narrator|storyteller|narration) ?\d?|旁白|解说员?|叙述者|画外音"
)
_EVERYONE = frozenset(("all", "both", "everyone", "together", "合", "齐", "众", "全体", "大家"))
# Simplifying leaves 著 as it is, and makes the Cantonese 嗰 a character that nobody types.
_KEPT = {"\r": " ", "著": "着", "嗰": "嗰"}
_AND = re.compile(r"\s*(?:、|&|,| and | AND |(?<=..)和(?=..))\s*")


class Turn(NamedTuple):
    """What one speaker of a script says at one go."""

    speaker: str
    start: int
    end: int


class Spoken(NamedTuple):
    """A line, with any quotation marks."""

    start: int
    end: int
    speakers: Group


def is_narrator(name: str) -> bool:
    return bool(_NARRATOR.fullmatch(fold(name).strip()))


class CharacterReading:
    """Who is in a text, who says its lines, and who acts at each position."""

    def __init__(self, text: str, turns: Sequence[Turn] = (), labels: Sequence[str] = ()) -> None:
        """A script comes with its turns, and with the names of any who only have directions."""
        han = 0 if text.isascii() else sum(map(len, _HAN.findall(text)))
        self._is_chinese = han > 0 and han > len(_ENGLISH_WORD.findall(text))
        turns = [turn for turn in turns if not is_narrator(turn.speaker)]
        labels = [
            one for one in (*(turn.speaker for turn in turns), *labels) if not is_narrator(one)
        ]
        self._labels = {name: None for label in labels for name in _AND.split(label) if name}
        self._text, whole = text, one_spelling(text)
        scripted = [(turn.start, turn.end) for turn in turns]
        quoted = find_lines(unscripted := _masked(text, scripted))
        quoted = [one for one in quoted if SPOKEN not in unscripted[slice(*one)]]
        masked = _masked(whole, [*scripted, *quoted])
        narration = self._read(masked, whole)
        self._people = people = People(text, narration.mentions)
        self._players = [self._label(one) for one in self._labels if fold(one) not in _EVERYONE]
        doers = sorted(narration.doers, key=lambda pair: pair[0])
        self._starts, self._doers = [at for at, _ in doers], [one for _, one in doers]
        speakers = Speakers(whole, quoted, narration, people, self._narrated)
        self.lines = list(self._walk(narration.mentions, speakers, quoted, turns))
        self._line_starts = [line.start for line in self.lines]

    @property
    def everyone(self) -> list[Person]:
        return self._people.everyone

    def doers(self, position: int) -> Group:
        """Who does or feels what the words there tell. In a line, that is whoever says it."""
        number = bisect_right(self._line_starts, position) - 1
        if number >= 0 and position < self.lines[number].end:
            return self.lines[number].speakers
        return self._narrated(position)

    def labelled(self, label: str) -> Group:
        """Whom a script's label means: "Fox", "Fox and Crow" or "All"."""
        if is_narrator(label):
            return ()
        if fold(label) in _EVERYONE:
            return tuple(dict.fromkeys(self._players))
        return tuple(self._label(name) for name in _AND.split(label) if name)

    def subject_of(self, direction: str) -> Group:
        """Whom a stage direction names as its doer. Nobody in "bows to the king"."""
        words = one_spelling(direction)
        found = self._read(words, words)
        for mention in found.mentions:
            if mention.part == "subject" and mention.kind in ("name", "noun"):
                named = [one for one in (mention, *mention.partners) if one.key]
                group = tuple(self._people.add(one, direction) for one in named)
                for person in group:
                    person.acts += 1
                return group
        return self.labelled("all") if fold(direction).startswith(_ALL_OF_THEM) else ()

    def _walk(
        self,
        mentions: Sequence[Mention],
        speakers: Speakers,
        quoted: Sequence[tuple[int, int]],
        turns: Sequence[Turn],
    ) -> Iterator[Spoken]:
        """Meets the mentions in order, and settles each line once its tag has been read."""
        people, waiting = self._people, deque(mentions)

        def meet_before(position: int) -> bool:
            """Whether there was a subject among them."""
            has_subject = False
            while waiting and waiting[0].start < position:
                has_subject |= waiting[0].part == "subject"
                people.meet(waiting.popleft())
            return has_subject

        lines: list[tuple[int, int, int | str]] = [(*one, n) for n, one in enumerate(quoted)]
        lines += [(turn.start, turn.end, turn.speaker) for turn in turns]
        for start, end, which in sorted(lines, key=lambda one: one[0]):
            meet_before(start)
            if isinstance(which, str):
                group, is_tagged = self.labelled(which), False
            else:
                people.is_new_turn = speakers.is_new_turn(which)
                people.called_to = people.called_in(self._text[start:end])
                is_tagged = speakers.is_led_in(which) and bool(self._narrated(start - 1))
                is_tagged = is_tagged or meet_before(speakers.tag_end(which))
                group = speakers.speaker(which)
                people.is_new_turn, people.called_to = False, ()
            for person in reversed(group):
                people.spoke(person, is_tagged=is_tagged)
            yield Spoken(start, end, group)
        meet_before(sys.maxsize)

    def _read(self, masked: str, whole: str) -> Narration:
        known = [fold(one) for one in self._labels if fold(one) not in _EVERYONE]
        if self._is_chinese:
            return read_chinese(masked, whole, known)
        return read_english(masked, known)

    def _label(self, name: str) -> Person:
        """It gets the key that the same words have in narration."""
        words = one_spelling(name.title() if name.isupper() or name.islower() else name)
        mention = _mention_of(words, self._is_chinese)
        person = self._people.add(mention, name, is_distinct=True)
        person.acts = person.acts or 1
        return person

    def _narrated(self, position: int) -> Group:
        number = bisect_right(self._starts, position)
        for mention in reversed(self._doers[max(number - 5, 0) : number]):
            if group := self._people.meant.get(mention):
                return group
        return ()


_ALL_OF_THEM = ("they ", "both ", "all ", "两人", "二人", "他们", "一起", "齐")


@lru_cache(maxsize=256)
def _mention_of(name: str, is_chinese: bool) -> Mention:
    sentence = name if is_chinese else f"{name} said"
    found = (
        read_chinese(name, name, [name]) if is_chinese else read_english(sentence, [name.lower()])
    )
    whole = [one for one in found.mentions if one.key and one.end - one.start == len(name)]
    return whole[0] if whole else Mention(0, len(name), "name", name.lower())


def _masked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    pieces, reached = list[str](), 0
    for start, end in sorted(spans):
        pieces += text[reached:start], SPOKEN * (end - start)
        reached = end
    return "".join([*pieces, text[reached:]])


def one_spelling(text: str) -> str:
    """Half-width and simplified, with every character in its place."""
    if text.isascii():
        return text.replace("\r", " ")
    return text.translate(_SPELLINGS)


class _Spellings(dict[int, str]):
    """Learns each character when it is first met."""

    def __missing__(self, code: int) -> str:
        spelled = _spelled(chr(code))
        if code < 0x10000:
            self[code] = spelled
        return spelled


_SPELLINGS = _Spellings()


def _spelled(character: str) -> str:
    if character in _KEPT:
        return _KEPT[character]
    plain = fold(character) if _HAN.match(character) else plain_character(character)
    return plain if len(plain) == 1 else character
