"""What is asked of the choreography."""

from __future__ import annotations

from dataclasses import dataclass, field

from services.model import MAX_TEXT_CHARACTERS, Limits, Mode, Refusal
from services.profiles import Profile


@dataclass(frozen=True)
class PlanRequest:
    text: str
    profile: Profile
    limits: Limits = field(default_factory=Limits)
    mode: Mode = "auto"

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT_CHARACTERS:
            raise Refusal(
                "text_too_long",
                f"The text has {len(self.text):,} characters; "
                f"the limit is {MAX_TEXT_CHARACTERS:,}.",
            )
