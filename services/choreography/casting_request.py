"""What is asked of a show's planner."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from services.model import Limits, Message, Plan, Refusal
from services.profiles import Profile


@dataclass(frozen=True)
class Member:
    """A robot in a show, with the profile and the limits that hold for it."""

    robot_id: str
    profile: Profile
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class ShowRequest:
    """A story and its cast. With a plan, its moves and corrections count, and not the text's."""

    cast: Mapping[str, Member]  # by a character's name as a person typed it, or "narrator"
    text: str | None = None
    plan: Plan | None = None
    narrate: bool = False  # a plan that has words is narrated anyway

    def __post_init__(self) -> None:
        if not self.cast:
            raise Refusal("invalid_request", Message("shows.no_cast"))
        if self.plan is None and not (self.text or "").strip():
            raise Refusal("invalid_request", Message("shows.no_text"))
