"""What the service says of itself."""

from __future__ import annotations

from pydantic import BaseModel, Field

from services.model.users import UserRole
from services.profiles import Profile


class ProfilesReply(BaseModel):
    """The robot models that this service knows."""

    profiles: list[Profile] = Field(description="The shipped ones, and those in PROFILES_DIR.")
    default: str = Field(description="The name in DEFAULT_PROFILE.")


class ServiceReply(BaseModel):
    """How this service is set up."""

    version: str = Field(description="The version of storymotion.")
    command: str = Field(description="What starts storymotion on its machine, such as `./run`.")
    provider: str = Field(description="The provider that plans stories.")
    recognizer: str | None = Field(
        description="Who turns speech into text at /v1/transcriptions; null if nobody does."
    )
    role: UserRole = Field(description="What the caller's key is: a teacher's or a pupil's.")
    robots: bool = Field(description="False under `storymotion preview`, which only plans.")
    default_robot_id: str = Field(description="The robot in DEFAULT_CLIENT_ID.")
    require_robot_tokens: bool = Field(description="Whether robots without a token are refused.")
    lan_url: str | None = Field(
        description="Where a board on the same network would reach this service. "
        "Null if it listens on loopback alone."
    )
