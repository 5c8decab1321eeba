"""A story as the library keeps it, and the library's bounds."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from services.model.limits import MAX_TEXT_CHARACTERS, ROBOT_ID_PATTERN, Limits, Seconds, Stage
from services.model.plan import Mode, Plan

STORY_FORMAT = 1
STORY_ID_PATTERN = r"^story_[a-z0-9_]{1,40}$"
MAX_STORIES = 2_000
MAX_LIBRARY_BYTES = 32_000_000
MAX_LIBRARY_FILE_BYTES = 40_000_000
MAX_STORIES_OF_A_PUPIL = 20
MAX_TITLE_CHARACTERS = 120
# Pupils may fill this much of the library, so that the teacher can always save.
PUPILS_SHARE = 0.75


def one_line(text: str) -> str:
    return " ".join(text.split())


Title = Annotated[str, Field(max_length=MAX_TITLE_CHARACTERS), AfterValidator(one_line)]
PersonName = Annotated[str, Field(max_length=60), AfterValidator(one_line)]
Cast = Annotated[
    dict[
        Annotated[str, Field(min_length=1, max_length=100)],
        Annotated[str, Field(pattern=ROBOT_ID_PATTERN)],
    ],
    Field(max_length=100),
]
Origin = Literal["teacher", "pupil", "shipped"]


class StoryContent(BaseModel):
    """What a person saves: a text with its settings, edits and cast."""

    title: Title = Field("", description="By default the start of the text.")
    text: str = Field(
        examples=["Mia ran home, and her mother thanked her."],
        description=f"A story, orders or a routine, of at most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    author: PersonName = Field("", description="Who wrote it; by default a pupil's key's name.")
    profile: str | None = Field(
        None, max_length=64, description="The robot model that it was written for."
    )
    mode: Mode = Field("auto", description="Read the text as a story, as a command, or as either.")
    max_seconds: Seconds | None = Field(None, description="The longest that it may take.")
    stage: Stage = Field("profile", description="How many moves a robot may go from its start.")
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    narrate: bool = Field(False, description="Speak the words too.")
    plan: Plan | None = Field(None, description="The text's plan, with any edits. Null plans anew.")
    cast: Cast = Field({}, description="A robot's id for each character, or for `narrator`.")

    def limits(self) -> Limits:
        return Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )

    def content(self) -> StoryContent:
        """Without what a subclass adds."""
        return StoryContent(**{name: getattr(self, name) for name in StoryContent.model_fields})

    def is_edited(self) -> bool:
        """Whether its plan holds a person's choices, which planning anew would lose."""
        return bool(self.plan and any(one.source == "operator" for one in self.plan.segments))


class StoryFacts(BaseModel):
    """What the library knows of a story besides its content."""

    story_id: str = Field(pattern=STORY_ID_PATTERN, description="The story's id.")
    version: int = Field(ge=1, le=10**9, description="Rises with each save.")
    origin: Origin = Field(description="Saved by a teacher, handed in by a pupil, or shipped.")
    created_at: str | None = Field(description="When it was first saved; null if it is shipped.")
    updated_at: str | None = Field(description="When it was last saved; null if it is shipped.")
    performed_at: str | None = Field(
        description="When the library last sent it to a robot; null if not since its last save."
    )


class StorySummary(StoryFacts):
    """A story as a list shows it."""

    title: str = Field(description="Its title.")
    author: str = Field(description="Who wrote it, if that was given.")
    excerpt: str = Field(description="The start of its text.")
    language: Literal["en", "zh"] = Field(description="The language of most of its text.")
    edited: bool = Field(description="Whether its plan was edited.")
    cast: Cast = Field(description="A robot's id for each character.")


class SavedStory(StoryContent, StoryFacts):
    """A story in full."""
