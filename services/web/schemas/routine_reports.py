"""The fields that an ack has only during a routine, and how its readings are asked for."""

from __future__ import annotations

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from services.model.reports import MAX_READINGS, AgentTime, Place, ReportedDevices, ReportedReading


class RoutineFields(BaseModel):
    """One that is malformed is left out, so that the ack's result still arrives."""

    readings: list[ReportedReading] | None = Field(
        None,
        max_length=MAX_READINGS,
        description="Every reading, from the oldest that no answered ack has carried. Repeats "
        "are stored once.",
    )
    devices: ReportedDevices | None = Field(None, description="What the command has set so far.")
    place: Place | None = Field(None, description="Where trying it again would start.")
    sent_at: AgentTime | None = Field(
        None, description="The agent's clock in milliseconds, which tells how old each `at` is."
    )

    @field_validator("readings", "devices", "place", "sent_at", mode="wrap")
    @classmethod
    def _drop_if_malformed(cls, sent: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(sent)
        except ValidationError:
            return None


class ReadingsQuery(BaseModel):
    """Which of a command's readings to give."""

    readings_after: int = Field(
        0, ge=0, le=10**15, description="The `number` of the last reading that the caller has."
    )
