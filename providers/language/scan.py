"""What a text mentions, and whether it says that it happens."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

from providers.language.lexicon import Layer, Sense, lexicon
from providers.language.phrases import STOPS, Found, Phrases
from providers.language.words import Tokens, tokenize

Mood = Literal["real", "denied", "wished"]
_Readings = list[tuple[Found, list[Sense]]]

# How many tokens may stand between a marker and what it governs.
_REACH = {"next": 1, "near": 3, "far": 7, "clause": 14}
_CHINESE_REACH = {"next": 1, "near": 4, "far": 10, "clause": 20}


class Mention(NamedTuple):
    start: int
    senses: list[Sense]
    mood: Mood
    emphasis: int  # 1 beside "very", -1 after "slightly"


@dataclass(frozen=True)
class Scan:
    tokens: Tokens
    actions: list[Mention]
    feelings: list[Mention]
    markers: list[tuple[int, Sense]]


def scan(text: str, own_words: Phrases[Sense] | None = None) -> Scan:
    tokens = tokenize(text)
    found = lexicon().find(tokens)
    if own_words is not None:
        found += own_words.find(tokens)
    layers = _longest_in_each_layer(found)
    markers = _free_markers(layers)
    grammar = _Grammar(tokens.keys, markers)
    return Scan(
        tokens,
        [grammar.mention(*one) for one in layers["actions"]],
        [grammar.mention(*one) for one in layers["feelings"]],
        [(place.start, sense) for place, senses in markers for sense in senses],
    )


def _longest_in_each_layer(found: list[tuple[Found, tuple[Sense, ...]]]) -> dict[Layer, _Readings]:
    """The first and longest phrase takes its words: that is how 飞快 hides 飞."""
    layers: dict[Layer, _Readings] = {"actions": [], "feelings": [], "grammar": []}
    found.sort(key=lambda one: (one[0].start, -one[0].resume, -one[0].end))
    for place, senses in found:
        for sense in senses:
            kept = layers[sense.layer]
            if not kept:
                kept.append((place, [sense]))
            elif place == (last := kept[-1][0]):
                kept[-1][1].append(sense)
            elif place.start >= last.resume and place.end != last.end:
                kept.append((place, [sense]))
    return layers


def _free_markers(layers: dict[Layer, _Readings]) -> _Readings:
    """A marker inside a longer phrase is part of it: 不安 and "can't believe" deny nothing."""
    taken = {
        position: place
        for place, _ in layers["feelings"] + layers["actions"]
        if place.resume - place.start > 1
        for position in range(place.start, place.resume)
    }
    return [
        (place, senses)
        for place, senses in layers["grammar"]
        if (around := taken.get(place.start)) is None
        or around.resume < place.end
        or around == place
        or senses[0].topic == "scene"
    ]


class _Grammar:
    def __init__(self, keys: list[str], markers: _Readings) -> None:
        self._keys = keys
        self._markers = markers
        self._ends = [place.end for place, _ in markers]
        self._after = {place.start: senses for place, senses in markers}

    def mention(self, place: Found, senses: list[Sense]) -> Mention:
        before = bisect_right(self._ends, place.start)
        mood = self._mood(place.start, before)
        emphasis = 0
        if before and place.start - self._ends[before - 1] <= 1:
            roles = [one.role for one in self._markers[before - 1][1] if one.topic == "degree"]
            emphasis = ("more" in roles) - ("less" in roles)
        for position in {place.resume, place.end}:
            for sense in self._after.get(position, ()):
                if sense.role == "failed":
                    mood = "denied"
                emphasis = 1 if sense.role == "more_after" else emphasis
        return Mention(place.start, senses, mood, emphasis)

    def _mood(self, start: int, before: int) -> Mood:
        """Looks back through the clause for the nearest marker that reaches this far."""
        reach = _REACH if self._keys[start].isascii() else _CHINESE_REACH
        shielded: set[str] = set()
        for index in range(before - 1, -1, -1):
            place, senses = self._markers[index]
            distance = start - place.end
            if distance > reach["clause"] or not STOPS.isdisjoint(self._keys[place.end : start]):
                break
            for _, topic, role in senses:
                if topic in ("denial", "wish"):
                    if distance <= reach[role] and shielded.isdisjoint((topic, role)):
                        return "denied" if topic == "denial" else "wished"
                elif topic == "ends":
                    if role == "all":
                        return "real"
                    shielded.add(role)
        return "real"
