"""Chooses the action that goes with a reply."""

from __future__ import annotations

from services.conversation.reply import Gesture
from services.model import Limits
from services.profiles import Action, Profile

_LONGEST_SECONDS = 10
# The names and concepts of fitting actions, best first.
_FITTING: dict[Gesture, tuple[str, ...]] = {
    "greet": ("wave", "waving", "greeting"),
    "agree": ("nod", "nodding", "agreement", "bowing"),
    "refuse": ("shake_head", "head_shaking", "refusal"),
    "happy": ("cheering", "wave", "waving"),
    "sad": ("disappointment", "shake_head"),
    "think": ("looking_around", "doubt"),
}


def action_for(gesture: Gesture, profile: Profile, limits: Limits) -> Action | None:
    """Only a short one, made on the spot and upright."""
    allowed = [
        one
        for one in profile.actions
        if one.action_class in ("interaction", "expression")
        and not (one.moves or one.finale or one.id in limits.disabled_actions)
        and one.seconds <= _LONGEST_SECONDS
    ]
    fitting = (
        one for word in _FITTING[gesture] for one in allowed if word in (one.name, *one.concepts)
    )
    return next(fitting, None)
