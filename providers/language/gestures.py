"""Chooses the gestures that a text calls for, each with its words."""

from __future__ import annotations

from providers.base import ActionRequest, Gesture, GestureReason
from providers.language.composing import compose
from providers.language.reading import CALLED_FOR, NAMED, Reading


def gestures_for(request: ActionRequest, reading: Reading) -> tuple[Gesture, ...]:
    """In the order of the text. None at all means that the robot keeps still."""
    cards = {card.id: card for card in request.choices}
    chosen: dict[tuple[int, int], Gesture] = {}
    for cue in reading.cues:
        if cue.strength >= CALLED_FOR:
            action = min(
                cue.actions, key=lambda one: (*cards[one].concepts, cue.concept).index(cue.concept)
            )
            reason: GestureReason = "named" if cue.strength >= NAMED else "implied"
            chosen.setdefault(cue.span, Gesture(action, cue.span, reason))
    if not chosen and not request.several_segments:
        # A story needs one action, and the director's own pick could be one that the text denies.
        whole = (0, len(request.text))
        return tuple(Gesture(one, whole, "implied") for one in compose(request, reading))
    return tuple(chosen.values())
