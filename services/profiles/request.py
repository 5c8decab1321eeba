"""What is asked of a planner."""

from __future__ import annotations

from dataclasses import dataclass, field

from services.model import MAX_TEXT_CHARACTERS, Limits, Message, Mode, Refusal
from services.profiles.profile import Profile


@dataclass(frozen=True)
class PlanRequest:
    """A text to plan, with the profile and the limits that hold for it."""

    text: str  # as it was submitted
    profile: Profile
    limits: Limits = field(default_factory=Limits)
    mode: Mode = "auto"  # whether the text is a story, orders, or either
    narrate: bool = False  # whether a story's words are spoken too
    lenient: bool = False  # an order that is not understood is acted as a story, not refused

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT_CHARACTERS:
            raise Refusal(
                "text_too_long",
                Message("profiles.text_too_long", count=len(self.text), limit=MAX_TEXT_CHARACTERS),
            )
