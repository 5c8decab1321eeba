"""The robot that a request is for, with what holds for it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from services.delivery.records import Robot
from services.model import Limits
from services.profiles import Catalog, Profile
from services.profiles.choice import choose_profile, tighten


@dataclass(frozen=True)
class Target:
    """A robot, with the profile and the limits that hold for one request."""

    robot: Robot
    profile: Profile
    limits: Limits

    def kept_to_stage(self) -> Target:
        """Edits and orders are held only to a stage that was set. A pupil's are held to any."""
        if self.limits.stage != "profile":
            return self
        return replace(self, limits=self.limits.model_copy(update={"stage": self.profile.stage}))


def target_for(robot: Robot, catalog: Catalog, profile: str | None, asked: Limits) -> Target:
    chosen = choose_profile(catalog, robot.profile, robot.profile_source, profile)
    disabled = {"disabled_actions": robot.disabled_as(chosen.name)}
    own = Limits(**robot.model_dump(include=set(Limits.model_fields)) | disabled)
    return Target(robot, chosen, tighten(own, asked))
