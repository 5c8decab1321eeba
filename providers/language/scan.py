"""What a text mentions, and whether it says that it happens."""

from __future__ import annotations

from typing import Literal, NamedTuple

from providers.language.lexicon import lexicon
from providers.language.phrases import Found, Layer, Phrases, Sense
from providers.language.words import Tokens, key_of, tokenize

Mood = Literal["real", "denied", "wished"]

# How many tokens may stand between a marker and what it governs.
_REACH = {"next": 1, "near": 3, "far": 7, "clause": 14}
_CHINESE_REACH = {"next": 1, "near": 4, "far": 10, "clause": 20}
_MOODS: dict[str, Mood] = {"denial": "denied", "wish": "wished"}
_EMPHASIS = {"more": 1, "less": -1}
_OR = frozenset((key_of("or"), key_of("nor"), "或"))


class Mention(NamedTuple):
    start: int
    senses: tuple[Sense, ...]
    mood: Mood
    emphasis: int  # 1 beside "very", -1 after "slightly"


class Scan(NamedTuple):
    tokens: Tokens
    actions: list[Mention]
    feelings: list[Mention]
    scene: list[tuple[int, str]]  # where a word of time, contrast or continuation stands


def scan(text: str, own_words: Phrases | None = None) -> Scan:
    tokens = tokenize(text)
    found = lexicon().find(tokens)
    if own_words is not None:
        found += own_words.find(tokens)
    layers = _longest_in_each_layer(found)
    actions, feelings = layers["actions"], layers["feelings"]
    grammar = _Grammar(tokens.keys, layers["grammar"], actions + feelings)
    return Scan(tokens, grammar.mentions(actions), grammar.mentions(feelings), grammar.scene)


def _longest_in_each_layer(found: list[Found]) -> dict[Layer, list[Found]]:
    """The first and longest phrase takes its words: that is how 飞快 hides 飞."""
    layers: dict[Layer, list[Found]] = {"actions": [], "feelings": [], "grammar": []}
    found.sort()
    for start, resume, end, senses in found:
        for sense in senses:
            kept = layers[sense.layer]
            if not kept:
                kept.append((start, resume, end, (sense,)))
                continue
            last_start, last_resume, last_end, last_senses = kept[-1]
            if start == last_start:
                same = end == last_end and resume == last_resume
                kept[-1] = (start, resume, end, (*last_senses, sense) if same else (sense,))
            elif start >= last_resume and end != last_end:
                kept.append((start, resume, end, (sense,)))
    return layers


class _Grammar:
    def __init__(self, keys: list[str], markers: list[Found], phrases: list[Found]) -> None:
        self.scene: list[tuple[int, str]] = []
        self._keys = keys
        self._moods: dict[int, Mood] = {}
        self._emphasis: dict[int, int] = {}
        self._follows: dict[int, str] = {}
        self._ends: dict[int, str] = {}
        governors = []
        for start, _, end, senses in markers:
            for _, topic, role in senses:
                if topic == "scene":
                    self.scene.append((start, role))
                elif topic == "ends":
                    self._ends[end] = role
                elif topic in _MOODS:
                    governors.append((start, end, topic, role))
                elif role in _EMPHASIS:
                    self._emphasis[end] = self._emphasis[end + 1] = _EMPHASIS[role]
                elif topic != "plain":
                    self._follows[start] = role
                    # 不回 denies what stands before it in 飞不回, and what follows 不 in 不回家.
                    if keys[start] == "不":
                        self._moods[start + 1] = "denied"
        if governors:
            self._spread_moods(governors, phrases)

    def mentions(self, phrases: list[Found]) -> list[Mention]:
        mentions = []
        for start, resume, end, senses in phrases:
            after = self._follows.get(resume) or self._follows.get(end)
            mood = "denied" if after == "failed" else self._moods.get(start, "real")
            emphasis = 1 if after == "more_after" else self._emphasis.get(start, 0)
            mentions.append(Mention(start, senses, mood, emphasis))
        return mentions

    def _spread_moods(
        self, governors: list[tuple[int, int, str, str]], phrases: list[Found]
    ) -> None:
        # A character inside a longer word is no marker: 不安 and 告别 deny nothing.
        inside_words = {
            position
            for start, resume, _, senses in phrases
            if resume - start > 1 and senses[0].topic != "refusal"
            for position in range(start, resume)
        }
        for start, end, topic, role in governors:
            english = self._keys[start].isascii()
            if english or end - start > 1 or start not in inside_words:
                reach = (_REACH if english else _CHINESE_REACH)[role]
                for position in range(end, min(end + reach + 1, len(self._keys))):
                    ended = position > end and self._ends.get(position) in ("all", topic, role)
                    if ended or self._stops_at(position):
                        break
                    self._moods[position] = _MOODS[topic]

    def _stops_at(self, position: int) -> bool:
        key = self._keys[position]
        # In "did not sing, dance or play" the comma ends nothing.
        listed = key == "," and not _OR.isdisjoint(self._keys[position + 1 : position + 5])
        return not (key[0].isalnum() or listed)
