"""Decides from the words around a phrase whether what it names really happens."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal

from providers.language.lexicon import concepts
from providers.language.phrases import Found, Sense
from providers.language.words import key_of

Mood = Literal["real", "denied", "wished"]
# Its start, its senses, its mood, and its emphasis: 1 beside "very", -1 after "slightly".
Mention = tuple[int, tuple[Sense, ...], Mood, int]
_Governor = tuple[int, int, str, str]  # its start, end, topic and reach

# How many tokens may stand between a marker and what it governs.
_REACH = {"next": 1, "near": 3, "far": 7, "clause": 14}
_CHINESE_REACH = {"next": 1, "near": 4, "far": 10, "clause": 20}
_REACH_OF_A_REPLY = 18
_REACH_OF_AN_ANSWER = 5
_GOVERNING = frozenset(("denial", "wish", "request", "thing"))
_EMPHASIS = {"more": 1, "less": -1}
_OR = frozenset((key_of("or"), key_of("nor"), "或"))


class Grammar:
    def __init__(self, keys: list[str], markers: list[Found], phrases: list[Found]) -> None:
        self.scene: list[tuple[int, str]] = []
        self._keys = keys
        self._moods: dict[int, Mood] = {}
        self._emphasis: dict[int, int] = {}
        self._follows: dict[int, str] = {}
        self._ends: dict[int, str] = {}
        self._replies: dict[str, list[int]] = {"declined": [], "done": []}
        self._after_thing: set[int] = set()
        governors: list[_Governor] = []
        for start, _, end, senses in markers:
            for _, topic, role in senses:
                if topic in _GOVERNING:
                    governors.append((start, end, topic, role))
                elif topic == "scene":
                    self.scene.append((start, role))
                elif topic == "ends":
                    self._ends[end] = role
                elif topic == "reply":
                    self._replies[role].append(start)
                elif role in _EMPHASIS:
                    self._emphasis[end] = self._emphasis[end + 1] = _EMPHASIS[role]
                elif topic != "plain":
                    self._follows[start] = role
                    # 不回 denies what stands before it in 飞不回, and what follows 不 in 不回家.
                    if keys[start] == "不":
                        self._moods[start + 1] = "denied"
        if governors:
            self._govern(governors, phrases)

    def actions(self, phrases: list[Found]) -> list[Mention]:
        mentions = self.feelings(phrases)
        if self._after_thing:
            for index, (start, senses, mood, emphasis) in enumerate(mentions):
                if start in self._after_thing and any(map(_names_a_movement, senses)):
                    figurative = tuple(sense._replace(role="look_alikes") for sense in senses)
                    mentions[index] = (start, figurative, mood, emphasis)
        return mentions

    def feelings(self, phrases: list[Found]) -> list[Mention]:
        follows, moods, emphases = self._follows, self._moods, self._emphasis
        mentions: list[Mention] = []
        for start, resume, end, senses in phrases:
            after = follows.get(resume) or follows.get(end)
            mood = "denied" if after == "failed" else moods.get(start, "real")
            emphasis = 1 if after == "more_after" else emphases.get(start, 0)
            mentions.append((start, senses, mood, emphasis))
        return mentions

    def _govern(self, governors: list[_Governor], phrases: list[Found]) -> None:
        # A character inside a longer word is no marker: 不安 and 告别 deny nothing.
        inside_words = {
            position
            for start, resume, _, senses in phrases
            if resume - start > 1 and senses[0].topic != "refusal"
            for position in range(start, resume)
        }
        for start, end, topic, reach in governors:
            if end - start == 1 and start in inside_words and not self._keys[start].isascii():
                continue
            governed = self._governed(start, end, topic, reach)
            if topic == "thing":
                self._after_thing.update(governed)
            elif topic == "denial":
                self._moods.update(dict.fromkeys(governed, "denied"))
                self._answer_a_question(start)
            elif self._stays_undone(topic, end):
                self._moods.update(dict.fromkeys(governed, "wished"))

    def _stays_undone(self, topic: str, end: int) -> bool:
        """A request is met unless it is declined; a wish is not, unless the text says so."""
        if topic == "request":
            return self._replied("declined", end)
        return not self._replied("done", end)

    def _governed(self, start: int, end: int, topic: str, reach: str) -> Iterator[int]:
        keys, ends = self._keys, self._ends
        tokens = (_REACH if keys[start].isascii() else _CHINESE_REACH)[reach]
        enders = ("all", reach, "denial" if topic == "thing" else topic, topic)
        for position in range(end, min(end + tokens + 1, len(keys))):
            if position > end and position in ends and ends[position] in enders:
                return
            if not keys[position][0].isalnum() and not self._is_in_a_list(position):
                return
            yield position

    def _is_in_a_list(self, position: int) -> bool:
        """In "did not sing, dance or play" the comma ends nothing."""
        keys = self._keys
        return keys[position] == "," and not _OR.isdisjoint(keys[position + 1 : position + 5])

    def _replied(self, reply: str, after: int) -> bool:
        places = self._replies[reply]
        index = bisect_left(places, after + 1)
        return index < len(places) and places[index] - after <= _REACH_OF_A_REPLY

    def _answer_a_question(self, denial: int) -> None:
        """In "Dance? Not him." the answer denies the last words of the question."""
        first = max(denial - _REACH_OF_AN_ANSWER, 0)
        if "?" in (before := self._keys[first:denial]):
            mark = first + before.index("?")
            for position in range(max(mark - 2, 0), mark + 1):
                self._follows.setdefault(position, "failed")


def _names_a_movement(sense: Sense) -> bool:
    return sense.role == "names" and concepts()[sense.topic].movement
