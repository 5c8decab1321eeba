"""Planning, starting and listing shows."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, Field

from services.delivery.show_records import ShowSummary
from services.model import MAX_TEXT_CHARACTERS, CommandState, Limits, Plan, Seconds, Stage
from services.usecases.shows.start import ShowOrder
from services.web.schemas.fields import STAGE_MEANING, Id, Name, PageSize, Text

_MOST_ROLES = 50


class ShowBody(BaseModel):
    """A story and its cast. With `plan`, its moves and corrections count, and not the text's."""

    cast: dict[Annotated[str, Field(max_length=200)], Id] = Field(
        min_length=1,
        max_length=_MOST_ROLES,
        examples=[{"Mia": "robot-a", "narrator": "robot-b"}],
        description="A robot for each character, or for `narrator`. Names match in any case.",
    )
    text: Text | None = Field(
        None,
        examples=["Mia ran home, and her mother thanked her."],
        description=f"The story, of at most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    plan: Plan | None = Field(None, description="A plan from POST /v1/plans, perhaps edited.")
    narrate: bool = Field(False, description="Add the words, spoken in step with the gestures.")
    max_seconds: Seconds | None = Field(None, description="The longest that one part may take.")
    stage: Stage = Field("profile", description=STAGE_MEANING)
    return_to_start: bool = Field(False, description="Each robot walks back to its start.")

    def order(self) -> ShowOrder:
        limits = Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )
        return ShowOrder(self.cast, self.text, self.plan, self.narrate, limits)


class ShowPlanBody(ShowBody):
    """A show to plan without starting it."""

    profiles: dict[Id, Name] = Field(
        {},
        max_length=_MOST_ROLES,
        description="A profile for each id in `cast` that stands for no real robot.",
    )


class ShowReceipt(BaseModel):
    """The answer to starting a show."""

    show_id: str = Field(description="The show's id.")
    state: CommandState = Field(description="Always `queued`.")


class ShowsQuery(BaseModel):
    """How many shows to list."""

    limit: PageSize = 20


class ShowsPage(BaseModel):
    """The latest shows."""

    shows: list[ShowSummary] = Field(description="Newest first.")
