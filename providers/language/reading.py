"""What a text says that its characters do and feel, in terms of one robot's actions.

`read(text, cards)` is the way in, and `gestures.gestures_for` turns a reading into a proposal.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from providers.base import ActionCard
from providers.language.feelings import Feeling, feeling_of
from providers.language.lexicon import concepts, hint_words
from providers.language.phrases import Phrases, Sense
from providers.language.scan import Scan
from providers.language.sentences import Sentences
from providers.language.words import lexicon_tokens, size_of

NAMED = 3.0  # the movement itself: "she waved"
CALLED_FOR = 2.0  # an event that it stands for: "she said goodbye"
FELT = 1.5  # a feeling that it shows: "she was glad"
IMPLIED = 1.0  # a loose sign of such an event: "the train pulled out"
HINTED = 0.5  # better than nothing: "she said"
_OWN = "own"
_STRENGTHS = {_OWN: NAMED, "feels": FELT, "suggests": IMPLIED, "hints": HINTED}
_SPEAKER = frozenset(("i", "we", "me", "my", "我"))
_REACH_OF_SPEAKER = 4


@dataclass(slots=True)
class Cue:
    """A place in the text that calls for one of these actions."""

    actions: tuple[int, ...]  # their ids, the closest first
    strength: float  # from HINTED to NAMED
    position: float = 0.0  # from 0 at the text's start to 1 at its end
    concept: str = ""  # what the words are about
    span: tuple[int, int] = (0, 0)  # the words, in code points of the text
    sentence: int = 0  # the one that holds them, counted from 0
    tokens: tuple[int, int] = (0, 0)  # the same words, as indexes of the text's tokens
    role: str = ""  # the list that holds them


@dataclass(frozen=True)
class Reading:
    """What one text calls for, what it rules out, and how it feels."""

    cues: tuple[Cue, ...]  # in the order of the text, without what their sentence rules out
    ruled_out: frozenset[int]  # denied, only wished for or a look-alike, and never called for
    scanned: Scan  # what the lexicons found
    sentences: Sentences

    @property
    def feeling(self) -> Feeling:
        """Of the whole text."""
        turn = max((start for start, role in self.scanned.scene if role == "contrast"), default=0)
        exclaimed = "!" in self.scanned.tokens.written
        return feeling_of(self.scanned.feelings(), self.size, turn=turn, exclaimed=exclaimed)

    @property
    def size(self) -> float:
        """In Chinese characters."""
        return size_of(self.scanned.tokens.written)

    @property
    def named(self) -> frozenset[int]:
        return frozenset(one for cue in self.cues if cue.strength >= NAMED for one in cue.actions)


def read(text: str, cards: tuple[ActionCard, ...] = (), *, hints: bool = False) -> Reading:
    """With `hints`, loose signs count too, and so do events that a speaker tells of."""
    own_words, by_topic = _vocabulary(cards)
    scanned = Scan(text, own_words, *([hint_words()] if hints else []))
    written = scanned.tokens.written
    sentences = Sentences(written)
    cues: list[Cue] = []
    objections: list[Cue] = []
    for start, end, sense, happens in _statements(scanned, sentences, by_topic, spoken_too=hints):
        if actions := by_topic.get(sense.topic):
            cue = Cue(actions, strength_of(sense), start / len(written), sense.topic)
            cue.sentence = sentences.number(start)
            if happens:
                cue.span, cue.tokens = scanned.tokens.span(start, end), (start, end)
                cue.role = sense.role
            (cues if happens else objections).append(cue)
    cues.sort(key=lambda cue: cue.position)
    cues = list(_without_objections(cues, objections))
    return Reading(tuple(cues), _ruled_out(objections, cues), scanned, sentences)


@lru_cache(maxsize=1024)
def strength_of(sense: Sense) -> float:
    if sense.role == "names" and concepts()[sense.topic].movement:
        return NAMED
    return _STRENGTHS.get(sense.role, CALLED_FOR)


def _statements(
    scanned: Scan, sentences: Sentences, topics: Container[str], *, spoken_too: bool
) -> Iterator[tuple[int, int, Sense, bool]]:
    """Each phrase's tokens and sense, and whether it happens there and then."""
    written = scanned.tokens.written
    for start, senses, mood, _, end in scanned.actions(topics):
        spoken = sentences.is_spoken(start) and not spoken_too
        stated = mood == "real" and (spoken_too or not sentences.is_asked(start))
        for sense in senses:
            if sense.role == "look_alikes" or not stated:
                yield start, end, sense, False
            elif not spoken or (
                sense.role == "feels"
                and not _SPEAKER.isdisjoint(written[max(start - _REACH_OF_SPEAKER, 0) : end])
            ):
                yield start, end, sense, True
    for start, senses, mood, _, end in scanned.speech():
        for sense in senses:
            if sense.topic == "plain":
                continue
            spoken = spoken_too or sentences.is_spoken(start) or sentences.is_asked(start)
            # A text that marks no speech may still be addressed to someone: "Thank you."
            addressed = concepts()[sense.topic].social and not sentences.has_speech
            said = sense.role == "says" and (spoken or addressed)
            if said or (spoken and sentences.opens_clause(start)):
                # A threat is made even with a condition: "If you come here, I will eat you."
                threatens = mood == "wished" and sense.topic == "quarrel"
                yield start, end, sense, mood == "real" or threatens


def _ruled_out(objections: list[Cue], cues: list[Cue]) -> frozenset[int]:
    """An objection stands unless the text also calls for the action, as strongly."""
    return frozenset(
        action
        for level in (CALLED_FOR, NAMED)
        for action in _actions_from(objections, level) - _actions_from(cues, level)
    )


def _actions_from(cues: list[Cue], strength: float) -> set[int]:
    return {action for cue in cues if cue.strength >= strength for action in cue.actions}


def _without_objections(cues: list[Cue], objections: list[Cue]) -> Iterator[Cue]:
    """A character who is glad but does not wave must not wave for joy."""
    denied = {
        (cue.sentence, action)
        for cue in objections
        if cue.strength >= NAMED
        for action in cue.actions
    }
    for cue in cues:
        if cue.strength >= NAMED or not denied:
            yield cue
        elif actions := tuple(one for one in cue.actions if (cue.sentence, one) not in denied):
            yield replace(cue, actions=actions)


@lru_cache(maxsize=32)
def _vocabulary(cards: tuple[ActionCard, ...]) -> tuple[Phrases, dict[str, tuple[int, ...]]]:
    """The cards' own words, and the actions that each concept or own word stands for."""
    own_words = Phrases()
    ranked: dict[str, list[tuple[int, int]]] = {}
    for card in cards:
        topic = f"#{card.id}"
        names = (card.name.replace("_", " "), card.name_zh)
        about = card.concepts or [one for name in names for one in _concepts_in(name)]
        # The lexicon reads a name that it knows with more care: "angry" is a feeling.
        unknown = [name for name in names if set(about).isdisjoint(_concepts_in(name))]
        for phrase in (*unknown, *card.cues):
            if keys := lexicon_tokens(phrase).keys:
                own_words.add(keys, Sense("actions", topic, _OWN))
        for rank, name in enumerate(dict.fromkeys((topic, *about))):
            ranked.setdefault(name, []).append((rank, card.id))
    by_topic = {name: tuple(one for _, one in sorted(some)) for name, some in ranked.items()}
    for name, concept in concepts().items():
        if name not in by_topic:
            by_topic[name] = tuple(card.id for card in cards if concept.emotion in card.emotions)
    return own_words, {name: actions for name, actions in by_topic.items() if actions}


def _concepts_in(name: str) -> list[str]:
    """An action called "wave" is about waving."""
    scanned = Scan(name)
    return [
        sense.topic
        for _, senses, _, _, _ in (*scanned.actions(concepts()), *scanned.speech())
        for sense in senses
        if sense.role in ("names", "feels", "says")
    ]
