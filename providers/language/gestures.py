"""Chooses the gestures that a text calls for, each with its words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from providers.base import ActionCard, ActionRequest, Gesture, GestureReason
from providers.language.chances import Chances, chances_of
from providers.language.lexicon import concepts
from providers.language.reading import FELT, HINTED, NAMED, Cue, Reading, read
from providers.language.signs import clause_kind, signs_of

_OWN_WORD = Chances(1.0, 0.9)  # nothing was trained on a profile's own cues
# The chances of fitting that a gesture needs in a long story: by itself, and beside a better one.
_LIKELY, _SURE = 0.55, 0.9
_HABIT = 0.5  # what is left of its weight: a habit may fit well, but the plot comes first


class _Choice(NamedTuple):
    gesture: Gesture
    fits: float  # its chance


def gestures_for(request: ActionRequest, reading: Reading) -> tuple[Gesture, ...]:
    """In the order of the text. None at all means that the robot keeps still."""
    recent = list(request.earlier_actions)
    gestures: list[Gesture] = []
    for _, cues in groupby(reading.cues, key=lambda cue: cue.sentence):
        chosen = _choices(list(cues), request, reading, recent)
        for gesture in _with_spares(chosen, in_long_story=request.in_long_story):
            gestures.append(gesture)
            recent += [card.id for card in request.choices if card.id == gesture.action]
    if not gestures and not request.several_segments:
        return _best_guess(request, reading)
    return tuple(gestures)


def _choices(
    sentence: Sequence[Cue], request: ActionRequest, reading: Reading, recent: Sequence[int]
) -> list[_Choice]:
    """A gesture for each of a sentence's cues, unless it is too likely to be wrong."""
    cards = {card.id: card for card in request.choices}
    # A remark is one thought: what it denies in one sentence is not shown in the next.
    barred = frozenset() if request.several_segments else reading.ruled_out
    chosen: list[_Choice] = []
    last_concept = ""
    for cue in _one_for_each_phrase(sentence):
        fitting = [cards[one] for one in cue.actions if one not in barred]
        card = _choose(cue, fitting, recent, is_last=request.is_last)
        if card is None:
            continue
        is_own = cue.concept not in concepts()
        chances = _OWN_WORD if is_own else chances_of(signs_of(cue, card, sentence, reading))
        if request.in_long_story and chances.fits < _LIKELY:
            continue
        # Running away is one movement, however it is told: "he ran out and escaped".
        if cue.concept == "fleeing" and last_concept == "going":
            chosen.pop()
        last_concept = cue.concept
        weight = chances.serves * (_HABIT if clause_kind(cue, reading) == "cause" else 1)
        spares = tuple(
            Gesture(one.id, cue.span, _reason(cue, one), weight)
            for one in fitting
            if _stands_in(one, card, cue, request.emotion)
        )
        gesture = Gesture(card.id, cue.span, _reason(cue, card), weight, spares)
        chosen.append(_Choice(gesture, chances.fits))
    return chosen


def _one_for_each_phrase(cues: Sequence[Cue]) -> Iterator[Cue]:
    """A profile's own word outranks the lexicon's entry for the same words."""
    for _, same in groupby(cues, key=lambda cue: cue.position):
        yield max(same, key=lambda cue: (cue.concept.startswith("#"), cue.strength))


def _choose(
    cue: Cue, cards: Sequence[ActionCard], recent: Sequence[int], *, is_last: bool
) -> ActionCard | None:
    """The closest action that can be performed here. Two that mean the same take turns."""
    if cue.strength < NAMED:
        cards = [card for card in cards if is_last or not card.finale]
    if len(cards) < 2:
        return cards[0] if cards else None
    twins = [card for card in cards if card.concepts == cards[0].concepts]
    return min(twins, key=lambda card: recent.count(card.id))


def _stands_in(spare: ActionCard, card: ActionCard, cue: Cue, emotion: str) -> bool:
    """A crouch shows fear as a step back does, but not surprise."""
    if spare is card or spare.action_class == "high_intensity":
        return False
    concept = concepts().get(cue.concept)
    if concept is None or spare.concepts == card.concepts:
        return True
    shows_it = concept.emotion == emotion and emotion in spare.emotions
    return concept.travel or concept.showpiece or shows_it


def _with_spares(choices: Sequence[_Choice], *, in_long_story: bool) -> list[Gesture]:
    """Those worth making. The others wait as spares of the nearest."""
    sentence = [one.gesture for one in choices]
    made = list(_without_repeats(sentence))
    if in_long_story and len(made) > 1:
        # A doubtful gesture adds little to a sentence that has one.
        best = max(made, key=lambda one: one.weight or 0)
        sure = {one.gesture.action for one in choices if one.fits >= _SURE}
        made = [one for one in made if one is best or one.action in sure]
    for other in sentence:
        if all(one.span != other.span for one in made):
            at = min(range(len(made)), key=lambda at: abs(made[at].span[0] - other.span[0]))
            spares = (*made[at].spares, replace(other, spares=()), *other.spares)
            made[at] = replace(made[at], spares=spares)
    return made


def _reason(cue: Cue, card: ActionCard) -> GestureReason:
    if cue.strength == FELT:
        return "emotion"
    # A card lists the movements that it makes before the situations that it stands for.
    closer = takewhile(lambda concept: concept != cue.concept, card.concepts)
    makes_it = cue.concept not in card.concepts or all(concepts()[one].movement for one in closer)
    return "named" if cue.strength >= NAMED and makes_it else "implied"


def _without_repeats(sentence: Sequence[Gesture]) -> Iterator[Gesture]:
    """Running and jumping in are one going, and a joy needs no wave beside a greeting."""
    events = [gesture.action for gesture in sentence if gesture.reason != "emotion"]
    needed = [one for one in sentence if one.reason != "emotion" or one.action not in events]
    for _, same in groupby(needed, key=lambda gesture: gesture.action):
        yield min(same, key=lambda gesture: gesture.reason != "named")


def _best_guess(request: ActionRequest, reading: Reading) -> tuple[Gesture, ...]:
    """A story gets at least one action, and the director cannot know what the text denies."""
    loose = read(request.text, request.choices, hints=True)
    barred = reading.ruled_out | loose.ruled_out
    cards = {card.id: card for card in request.choices if card.id not in barred}
    modest = [card for card in cards.values() if card.action_class != "high_intensity"]
    for cue in sorted(loose.cues, key=lambda cue: -cue.strength):
        # A passing word such as "sky" is too little for a flight.
        fitting = [cards[one] for one in cue.actions if one in cards]
        if fitting := [card for card in fitting if cue.strength > HINTED or card in modest]:
            return (Gesture(fitting[0].id, cue.span, "implied"),)
    felt = [card for card in modest if request.emotion in card.emotions]
    if not barred and (request.emotion == "calm" or not felt):
        return ()
    whole = (0, len(request.text))
    return tuple(Gesture(card.id, whole, "emotion") for card in (felt or modest)[:1])
