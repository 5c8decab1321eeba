"""Decides from the words around a phrase whether what it names really happens."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterator
from typing import Literal

from providers.language.chinese import is_a_trait, is_no_event
from providers.language.nouns import AMBIGUOUS, describes_a_noun, is_noun, is_subject
from providers.language.phrases import Found, Sense
from providers.language.words import LexiconTokens, key_of

Mood = Literal["real", "denied", "wished"]
# Its start, senses, mood, emphasis (1 beside "very", -1 after "slightly") and end.
Mention = tuple[int, tuple[Sense, ...], Mood, int, int]
_Governor = tuple[int, int, str, str]  # its start, end, topic and reach

# How many tokens may stand between a marker and what it governs.
_REACH = {"word": 2, "next": 1, "near": 3, "far": 7, "clause": 14, "sentence": 40}
_CHINESE_REACH = {"word": 2, "next": 1, "near": 4, "far": 10, "clause": 20, "sentence": 60}
_REACH_OVER_FEELINGS = 5  # posts run on unpunctuated: 没带伞淋了一路气死我了
_REACH_OF_A_REPLY = 18
_REACH_OF_AN_ANSWER = 5
_GOVERNING = frozenset(
    ("denial", "wish", "condition", "consequence", "request", "start", "thing", "unreal")
)
_EMPHASIS = {"more": 1, "less": -1}
_PAUSES = frozenset(",.;!?¶")
_NOT = frozenset((key_of("not"), key_of("never"), key_of("no"), "没"))
# After one of these, 我们 or 大家 is an object, and starts no new statement: 没有向我们挥手.
_PREPOSITIONS = frozenset("向跟和对给朝往在同与冲为替陪着")
_OPENS_A_VERB = _PREPOSITIONS | frozenset("去到从帮带")
_SPEECH = frozenset((key_of("say"), key_of("shout"), key_of("word"), *"说喊叫句声"))
# A marker that governs one word looks past these: "the sun had gone", 太阳又出来了.
_HELPERS = frozenset(
    (*map(key_of, ("be", "have", "soon", "now", "then", "all")), *"也又都就已经便才")
)
# Some phrases open with their subject, to tell a verb from a noun: "he fell", 他到了.
_SUBJECTS = frozenset((*map(key_of, ("he", "she", "i", "they", "we", "and")), *"他她它我们佢哋"))
_OR = frozenset((key_of("or"), key_of("nor"), "或"))


class Grammar:
    """Works out which of a text's tokens are denied, only wished for, or emphasised."""

    def __init__(self, tokens: LexiconTokens, markers: list[Found], phrases: list[Found]) -> None:
        self.scene: list[tuple[int, str]] = []
        self._written, self._keys = tokens.written, tokens.keys
        self._moods: dict[int, Mood] = {}
        self._moods_of_feelings: dict[int, Mood] = {}
        self._emphasis: dict[int, int] = {}
        self._follows: dict[int, str] = {}
        self._ends: dict[int, tuple[str, ...]] = {}
        self._replies: dict[str, list[int]] = {"declined": [], "doubted": [], "done": []}
        self._after_thing: set[int] = set()
        self._unreal: set[int] = set()
        governors: list[_Governor] = []
        for start, _, end, senses in markers:
            for _, topic, role in senses:
                if topic in _GOVERNING:
                    # The 往 of 别往 also opens what it governs: 往后退.
                    shared = end - start > 1 and self._keys[end - 1] in _OPENS_A_VERB
                    governors.append((start, end - shared, topic, role))
                elif topic == "scene":
                    self.scene.append((start, role))
                    if role == "contrast":
                        self._replies["doubted"].append(start)
                elif topic == "ends":
                    if role != "denial" or _PREPOSITIONS.isdisjoint(self._keys[start - 1 : start]):
                        self._ends[end] = (*self._ends.get(end, ()), role)
                elif topic == "reply":
                    self._replies[role].append(start)
                elif role in _EMPHASIS:
                    self._emphasis[end] = self._emphasis[end + 1] = _EMPHASIS[role]
                elif topic != "plain":
                    self._follows[start] = role
                    governors += self._denial_within(start, end, role)
        if governors:
            self._govern(governors, phrases)

    def actions(self, phrases: list[Found]) -> list[Mention]:
        written, after_thing = self._written, self._after_thing
        mentions = self._mentions(phrases, self._moods)
        for index, (start, _, end, senses) in enumerate(phrases):
            verb = start + (end - start > 1 and self._keys[start] in _SUBJECTS)
            is_verb = (
                senses[0].role not in ("feels", "suggests", "hints") or written[start] in AMBIGUOUS
            )
            if (verb in after_thing and is_verb) or (
                is_verb and end - start == 1 and is_noun(written, start)
            ):
                look_alikes = tuple(sense._replace(role="look_alikes") for sense in senses)
                mentions[index] = (start, look_alikes, *mentions[index][2:])
            elif mentions[index][2] == "real" and (
                verb in self._unreal
                or (is_verb and describes_a_noun(written, end))
                or (is_verb and is_no_event(written, verb, end, senses[0].topic))
                or (not is_verb and is_a_trait(written, start, end))
            ):
                mentions[index] = (verb, senses, "wished", 0, end)
            elif verb > start:
                mentions[index] = (verb, *mentions[index][1:])
        return mentions

    def speech(self, phrases: list[Found]) -> list[Mention]:
        return self._mentions(phrases, self._moods)

    def feelings(self, phrases: list[Found]) -> list[Mention]:
        return self._mentions(phrases, self._moods_of_feelings)

    def _mentions(self, phrases: list[Found], moods: dict[int, Mood]) -> list[Mention]:
        follows, emphases = self._follows, self._emphasis
        mentions: list[Mention] = []
        for start, resume, end, senses in phrases:
            after = follows.get(resume) or follows.get(end)
            mood = "denied" if after == "failed" else moods.get(start, "real")
            if end > resume and resume not in moods and moods.get(end - 1) == "denied":
                mood = "denied"  # by a word in its gap: "gave no orders"
            emphasis = 1 if after == "more_after" else emphases.get(start, 0)
            mentions.append((start, senses, mood, emphasis, end))
        return mentions

    def _denial_within(self, start: int, end: int, role: str) -> list[_Governor]:
        """不回 denies what stands before it in 飞不回, and what follows 不 in 不回家."""
        if self._keys[start] == "不":
            self._moods[start + 1] = self._moods_of_feelings[start + 1] = "denied"
        if end - start > 1 and self._keys[end - 2] in _NOT:  # "never came" denies its own verb too
            self._moods[end - 1] = "denied"
        denies = not _NOT.isdisjoint(self._keys[start:end]) or (
            role == "failed" and "不" in self._keys[start + 1 : end]
        )
        return [(start, end, "denial", "far")] if denies else []

    def _govern(self, governors: list[_Governor], phrases: list[Found]) -> None:
        # A character inside a longer word is no marker: 不安 and 告别 deny nothing.
        inside_words = {
            position
            for start, resume, _, senses in phrases
            if resume - start > 1 and senses[0].topic != "refusal"
            for position in range(start, resume)
        }
        pending: list[_Governor] = []
        supposed_until = 0
        for governor in governors:
            start, end, topic, _ = governor
            if end - start == 1 and start in inside_words and not self._keys[start].isascii():
                if self._keys[start] in "不没":  # the complaint 不退 still denies its verb
                    self._moods[end] = "denied"
            elif topic == "thing":
                if is_subject(self._written, start):
                    self._after_thing.update(self._governed(*governor))
            elif topic == "unreal":
                if not self._replied("done", end):
                    self._unreal.update(self._governed(*governor))
            elif topic in ("request", "start"):
                pending.append(governor)
            elif topic == "denial":
                self._set_mood(governor, "denied")
                self._read_as_a_reply(start)
            elif topic == "condition":
                self._set_mood(governor, "wished")
                supposed_until = end + _REACH_OF_A_REPLY
            elif (topic == "wish" and not self._replied("done", end)) or (
                topic == "consequence" and start < supposed_until
            ):
                self._set_mood(governor, "wished")
        self._withdraw(pending)

    def _set_mood(self, governor: _Governor, mood: Mood) -> None:
        for distance, position in enumerate(self._governed(*governor)):
            self._moods[position] = mood
            if distance <= _REACH_OVER_FEELINGS:
                self._moods_of_feelings[position] = mood

    def _withdraw(self, pending: list[_Governor]) -> None:
        """A "but" is enough to undo a request. What has begun needs a plainer word."""
        for start, end, topic, reach in pending:
            doubted = topic == "request" and self._replied("doubted", end)
            if (doubted or self._replied("declined", end)) and not self._replied("done", end):
                for position in self._governed(start, end, topic, reach):
                    self._moods.setdefault(position, "wished")

    def _governed(self, start: int, end: int, topic: str, reach: str) -> Iterator[int]:
        keys, ends = self._keys, self._ends
        english = keys[start].isascii()
        tokens = (_REACH if english else _CHINESE_REACH)[reach]
        one_verb = topic == "thing" or (english and topic in ("request", "start"))
        one_verb |= topic == "unreal" and reach in ("next", "near")
        enders = {"all", reach, "denial" if one_verb else topic}
        for position in range(end, min(end + tokens + 1, len(keys))):
            if position > end and position in ends and not enders.isdisjoint(ends[position]):
                return
            is_mark = not keys[position][0].isalnum()
            goes_on = reach == "sentence" and keys[position] == ","
            if is_mark and not goes_on and not self._reaches_past(position):
                return
            yield position
            if reach == "word" and keys[position] not in _HELPERS:
                return

    def _reaches_past(self, position: int) -> bool:
        """The comma in "did not sing, dance or play" ends nothing, nor the mark in 没说"再见"."""
        keys = self._keys
        if keys[position] in '"“':
            return keys[position - 1] in _SPEECH
        return keys[position] == "," and not _OR.isdisjoint(keys[position + 1 : position + 5])

    def _replied(self, reply: str, after: int) -> bool:
        places = self._replies[reply]
        index = bisect_left(places, after + 1)
        return index < len(places) and places[index] - after <= _REACH_OF_A_REPLY

    def _read_as_a_reply(self, denial: int) -> None:
        first = max(denial - _REACH_OF_AN_ANSWER, 0)
        before = self._keys[first:denial]
        # With a subject of its own: the denial in "squat, don't move" is part of the request.
        if not _PAUSES.isdisjoint(before[:-1]) and before[-1] not in _PAUSES:
            insort(self._replies["doubted"], denial)
        # In "Dance? Not him." the answer denies the last words of the question.
        if "?" in before:
            mark = first + before.index("?")
            for position in range(max(mark - 2, 0), mark + 1):
                self._follows.setdefault(position, "failed")
