"""What is read of a show, in the shape that the API shows."""

from __future__ import annotations

from pydantic import BaseModel, Field

from services.delivery.records import Cue, Time
from services.model import CommandState
from services.model.coded import Code, Coded, CodeParams, Said
from services.model.show import ShowPlan


class ShowMember(Coded):
    """One robot in a show, and how far it has come."""

    robot_id: str = Field(description="The robot's id.")
    roles: list[str] = Field(description="The characters that it plays, and perhaps `narrator`.")
    command_id: str = Field(description="The command that holds its moves.")
    steps: int = Field(description="How many moves it has, the final rest included.")
    state: CommandState = Field(default="queued", description="Its command's state.")
    detail: Said | None = Field(default=None, description="Why that ended as it did.")
    code: Code = None
    params: CodeParams = None
    ready: bool = Field(default=False, description="It has answered the call to the show.")
    done: int = Field(default=0, description="How many of its moves are finished.")
    current: int | None = Field(
        default=None, description="Its step under way, as an index into the show's performance."
    )


class ShowProgress(BaseModel):
    """How far a show has come."""

    steps: int = Field(description="How many steps its performance has.")
    cued: int = Field(description="How many of them have had their cue.")
    cues: list[Cue] = Field(description="The steps that are under way.")


class ShowSummary(Coded):
    """A show without its plan."""

    show_id: str = Field(description="The show's id.")
    state: CommandState = Field(description="`queued` until all its robots are ready.")
    title: str = Field(description="The start of its text.")
    detail: Said | None = Field(description="Who ended it early, and why.")
    code: Code = None
    params: CodeParams = None
    ended_by: str | None = Field(description="The robot that ended it early, if one did.")
    cast: dict[str, str] = Field(description="The robot of each role.")
    seconds: float = Field(description="The time that it takes, if no robot is slow.")
    created_at: Time = Field(description="When it was accepted.")
    ended_at: Time | None = Field(description="When it ended; null until then.")
    progress: ShowProgress = Field(description="How far it has come.")
    members: list[ShowMember] = Field(description="Its robots.")


class Show(ShowSummary):
    """A show in full."""

    plan: ShowPlan = Field(description="Every step, and each robot's part.")
