"""Keeps mock's gestures, drops its doubtful ones, and adds some where the lexicon is silent.

The thresholds were chosen by cross-validation over the `tune` stories.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from providers.base import ActionCard, ActionRequest, Gesture
from providers.language.gestures import gestures_for
from providers.language.reading import read
from providers.language.tokenizer import Span

_CLEAR_CHANCE = 0.75
_DOUBTFUL_CHANCE = 0.02
_CLEAR_LIKENESS = 0.6
_CLEAR_OWN_LIKENESS = 0.2  # a few examples alone score low, and unrelated sentences stay below this
_NEAR_COPY = 0.8  # likeness errs more than a trained chance, so beside one it must be higher
_LEAST_GUESS = 0.35
_WORD_SUPPORT = 0.3
_FEELING_SUPPORT = 0.1


@dataclass(frozen=True)
class Fit:
    """The model's opinion of one action for one sentence."""

    chance: float | None  # that it fits; None without concepts, or with another embedding model
    likeness: float  # to its examples and its concepts' phrases: near 1 beside them, else near 0
    span: Span  # the clause that speaks most for it


@dataclass(frozen=True)
class JudgedSentence:
    """One sentence of a segment, and how well each action fits it."""

    span: Span  # it reaches to the start of the next sentence
    fits: Mapping[ActionCard, Fit]


def choose_gestures(
    request: ActionRequest, sentences: Sequence[JudgedSentence]
) -> tuple[tuple[Gesture, ...], bool]:
    """The gestures in the order of the text, and whether any of them is beyond doubt."""
    reading = read(request.text, request.choices)
    from_lexicon = gestures_for(request, reading)
    cards: dict[object, ActionCard] = {card.id: card for card in request.choices}
    # A remark is one thought: what it denies in one sentence is not shown in the next.
    barred = frozenset() if request.several_segments else reading.ruled_out
    stated = {cue.span for cue in reading.cues}  # unlike mock's guess for a remark
    gestures: list[Gesture] = []
    sure = False
    for sentence in sentences:
        kept = [
            gesture
            for gesture in from_lexicon
            if gesture.span in stated
            and gesture.span[0] in range(*sentence.span)
            and not (request.several_segments and _is_doubtful(gesture, cards, sentence))
        ]
        for gesture in kept or _addition(request, sentence, barred):
            gestures.append(gesture)
            card = cards[gesture.action]
            sure |= gesture.reason == "named" or _clarity(card, sentence.fits[card]) >= 1
    if gestures or request.several_segments:
        return tuple(gestures), sure
    return _best_guess(request, sentences, barred) or from_lexicon, False


def _clarity(card: ActionCard, fit: Fit) -> float:
    """1 or more is clear enough to act on."""
    if fit.chance is None:
        return fit.likeness / (_CLEAR_LIKENESS if card.concepts else _CLEAR_OWN_LIKENESS)
    return max(fit.chance / _CLEAR_CHANCE, fit.likeness / _NEAR_COPY)


def _is_doubtful(
    gesture: Gesture, cards: Mapping[object, ActionCard], sentence: JudgedSentence
) -> bool:
    """A movement that the text names is never doubted: the model knows rare ones too little."""
    chance = sentence.fits[cards[gesture.action]].chance
    return gesture.reason != "named" and chance is not None and chance < _DOUBTFUL_CHANCE


def _addition(
    request: ActionRequest, sentence: JudgedSentence, barred: frozenset[int]
) -> Iterator[Gesture]:
    clear = {
        card: fit
        for card, fit in sentence.fits.items()
        if _clarity(card, fit) >= 1 and (request.is_last or not card.finale)
    }
    if clear:
        # Embeddings hardly tell "danced" from "did not dance", so the lexicon has the last word.
        barred |= read(request.text[slice(*sentence.span)], request.choices).ruled_out
    if allowed := [card for card in clear if card.id not in barred]:
        best = max(allowed, key=lambda card: _clarity(card, clear[card]))
        yield Gesture(best.id, clear[best].span, "implied")


def _best_guess(
    request: ActionRequest, sentences: Sequence[JudgedSentence], barred: frozenset[int]
) -> tuple[Gesture, ...]:
    """A story gets at least one action, so here faint signs count, from both readers."""
    loose = read(request.text, request.choices, hints=True)
    hinted = {action for cue in loose.cues for action in cue.actions}

    def score(card: ActionCard, fit: Fit) -> float:
        felt = request.emotion != "calm" and request.emotion in card.emotions
        modelled = fit.likeness + (fit.likeness if fit.chance is None else fit.chance) / 2
        return modelled + _WORD_SUPPORT * (card.id in hinted) + _FEELING_SUPPORT * felt

    options = [
        (card, fit)
        for sentence in sentences
        for card, fit in sentence.fits.items()
        if card.id not in barred | loose.ruled_out and score(card, fit) >= _LEAST_GUESS
    ]
    if not options:
        return ()
    card, fit = max(options, key=lambda option: score(*option))
    return (Gesture(card.id, fit.span, "implied"),)
