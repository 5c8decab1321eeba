"""What a text says about a robot's actions, and how it feels.

`read(text, cards)` is the way in. A provider with evidence of its own adds cues to the reading
with `dataclasses.replace`, and hands it to `composing.compose`.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from providers.base import ActionCard
from providers.language.feelings import Feeling, feeling_of
from providers.language.lexicon import concepts
from providers.language.phrases import Phrases, Sense
from providers.language.scan import scan
from providers.language.words import lexicon_tokens, size_of

NAMED = 3.0  # the movement itself: "she waved"
CALLED_FOR = 2.0  # a situation that it expresses: "she said goodbye"
IMPLIED = 1.0  # a sign of such a situation: "the train pulled out"
HINTED = 0.5  # better than nothing: "she said"
_LOOK_ALIKE = 1.5
_OWN = "own"


@dataclass(slots=True)
class Cue:
    """A place in the text that calls for one of these actions."""

    actions: tuple[int, ...]  # their ids
    strength: float  # from HINTED to NAMED
    position: float = 0.0  # from 0 at the text's start to 1 at its end
    concept: str = ""  # what the words are about
    span: tuple[int, int] = (0, 0)  # the words, in code points of the text


@dataclass(frozen=True)
class Reading:
    """What one text calls for, what it rules out, and how it feels."""

    cues: tuple[Cue, ...]  # in the order of the text, without the actions that are ruled out
    ruled_out: frozenset[int]  # denied, only wished for, or a look-alike
    feeling: Feeling  # of the whole text
    size: float  # in Chinese characters
    digest: int  # of the words alone, to vary choices without randomness

    @property
    def named(self) -> frozenset[int]:
        return frozenset(one for cue in self.cues if cue.strength >= NAMED for one in cue.actions)


def read(text: str, cards: tuple[ActionCard, ...] = ()) -> Reading:
    own_words, by_topic = _vocabulary(cards)
    scanned = scan(text, own_words)
    written = scanned.tokens.written
    length, size = len(written), size_of(written)
    turn = max((start for start, role in scanned.scene if role == "contrast"), default=0)
    spans = scanned.tokens.spans()
    cues: list[Cue] = []
    objections: list[Cue] = []
    for start, senses, mood, _, end in scanned.actions:
        for sense in _own_first(senses) if len(senses) > 1 and mood == "real" else senses:
            if not (actions := by_topic.get(sense.topic)):
                continue
            cue = Cue(
                actions,
                strength_of(sense),
                start / length,
                sense.topic,
                (spans[start][0], spans[end - 1][1]),
            )
            if mood == "real" and sense.role != "look_alikes":
                cues.append(cue)
            elif cue.strength > IMPLIED:
                objections.append(cue)
    ruled_out = _ruled_out(objections, cues) if objections else frozenset()
    return Reading(
        tuple(_without(cues, ruled_out) if ruled_out else cues),
        ruled_out,
        feeling_of(scanned.feelings, size, turn=turn, exclaimed="!" in written),
        size,
        zlib.crc32("".join(filter(str.isalnum, written)).encode()),
    )


@lru_cache(maxsize=1024)
def strength_of(sense: Sense) -> float:
    if sense.role == "names":
        return NAMED if concepts()[sense.topic].movement else CALLED_FOR
    return {_OWN: NAMED, "look_alikes": _LOOK_ALIKE, "implies": IMPLIED}.get(sense.role, HINTED)


def _own_first(senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    """A profile's own word outranks the lexicon's entry for the same words."""
    return tuple(sense for sense in senses if sense.role == _OWN) or senses


def _ruled_out(objections: list[Cue], cues: list[Cue]) -> frozenset[int]:
    """An objection stands unless the text also calls for the action, as strongly."""
    against, support = _strongest(objections), _strongest(cues)
    return frozenset(one for one in against if against[one] > support.get(one, 0.0))


def _strongest(cues: list[Cue]) -> dict[int, float]:
    ascending = sorted(cues, key=attrgetter("strength"))
    return {action: cue.strength for cue in ascending for action in cue.actions}


def _without(cues: list[Cue], ruled_out: frozenset[int]) -> Iterator[Cue]:
    for cue in cues:
        if ruled_out.isdisjoint(cue.actions):
            yield cue
        elif actions := tuple(one for one in cue.actions if one not in ruled_out):
            yield Cue(actions, cue.strength, cue.position, cue.concept, cue.span)


@lru_cache(maxsize=32)
def _vocabulary(cards: tuple[ActionCard, ...]) -> tuple[Phrases, dict[str, tuple[int, ...]]]:
    """The cards' own words, and the actions that each concept or own word stands for."""
    own_words = Phrases()
    by_topic: dict[str, tuple[int, ...]] = {}
    for card in cards:
        topic = f"#{card.id}"
        names = (card.name.replace("_", " "), card.name_zh)
        for phrase in (*names, *card.cues):
            if keys := lexicon_tokens(phrase).keys:
                own_words.add(keys, Sense("actions", topic, _OWN))
        for name in dict.fromkeys((topic, *(card.concepts or _concepts_in(names)))):
            by_topic[name] = (*by_topic.get(name, ()), card.id)
    return own_words, by_topic


def _concepts_in(names: tuple[str, ...]) -> list[str]:
    """For an action that lists none: one called "wave" is about waving."""
    return [
        sense.topic
        for name in names
        for _, senses, _, _, _ in scan(name).actions
        for sense in senses
        if sense.role == "names"
    ]
