"""Where an action, a skill or a sensor is reached: its MQTT topics, or its MCP tool."""

from __future__ import annotations

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from services.model.steps import Binding


def _checked_topic(topic: str) -> str:
    if "+" in topic or "#" in topic or not topic.isprintable():
        raise ValueError("a topic has no wildcard (+ or #) and no control character")
    return topic


Topic = Annotated[str, Field(min_length=1, max_length=500), AfterValidator(_checked_topic)]
JsonField = Annotated[str, Field(min_length=1)]


class Availability(BaseModel):
    """A topic on which a device, or its last will, says whether it is there."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    topic: Topic = Field(description="The topic of the last will.")
    field: JsonField | None = Field(None, description="Where the word is, in a JSON message.")
    online: str = Field("online", description="The word for being there.")
    offline: str = Field("offline", description="The word for being gone.")


class Addressed(BaseModel):
    """The fields that the `mqtt` and `mcp` drivers need."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    topic: Topic | None = Field(None, description="The MQTT topic: written to, or read from.")
    availability: tuple[Availability, ...] = Field(
        (), description="It is gone while any of these says so."
    )
    tool: str | None = Field(None, min_length=1, description="The MCP tool that is called.")
    schema_digest: str | None = Field(
        None, pattern=r"^[0-9a-f]{16,64}$", description="Of the tool's schemas when it was listed."
    )
    timeout_seconds: float = Field(
        5, gt=0, le=600, description="How long a confirmation, a reading or a tool may take."
    )

    @field_validator("availability", mode="before")
    @classmethod
    def _take_one_or_several(cls, value: Any) -> Any:
        signs = value if isinstance(value, list | tuple) else [value]
        return [{"topic": sign} if isinstance(sign, str) else sign for sign in signs]

    @model_validator(mode="after")
    def _check_address(self) -> Addressed:
        if self.tool and self.topic:
            raise ValueError("tool: it has a topic too; keep one of them")
        if bool(self.tool) != bool(self.schema_digest):
            raise ValueError("tool, schema_digest: it needs both; see `storymotion discover`")
        if self.availability and not self.topic:
            raise ValueError("availability: it needs a topic")
        return self

    def check_message(self, message: str) -> None:
        """For a message whose placeholders are filled in."""
        try:
            is_fit = not self.tool or isinstance(json.loads(message), dict)
        except ValueError:
            is_fit = False
        if not is_fit:
            raise ValueError("send: for a tool it is a JSON object, with its texts in quotes")

    def binding(self) -> Binding | None:
        """What the agent is told. None if there is no topic and no tool."""
        if self.tool:
            return self.model_dump(include={"tool", "schema_digest", "timeout_seconds"})
        if self.topic:
            return self.model_dump(
                mode="json", include={"topic", "availability", "timeout_seconds"}
            )
        return None
