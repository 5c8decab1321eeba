"""A profile's `[serial]` table, which the agent's serial driver fetches and follows."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
)

from robot_agent.drivers import dialect, template
from robot_agent.messages import StartError

# The rates that Linux can set on a port.
_Baud = Literal[
    50, 75, 110, 134, 150, 200, 300, 600, 1200, 1800, 2400, 4800, 9600, 19200, 38400, 57600,
    115200, 230400, 460800, 500000, 576000, 921600, 1000000, 1152000, 1500000, 2000000,
    2500000, 3000000, 3500000, 4000000,
]  # fmt: skip
# Stripped, as the driver strips what the board says.
_Line = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\r\n\x00]*$")]
_Pattern = Annotated[str, AfterValidator(dialect.checked_pattern)]


class Dialect(BaseModel):
    """What a serial board says and expects. An empty text turns an inherited key off."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    baud: _Baud = Field(115200, description="The port's speed; always 8N1.")
    line: str = Field("{send}\n", description="What is written, with placeholders.")
    done_line: _Line | None = Field(None, description="The answer that ends an action.")
    error_pattern: _Pattern | None = Field(None, description="Answers that fail the command.")
    halt_line: _Line | None = Field(None, description="The line that interrupts an action.")
    ready_line: _Line | None = Field(None, description="The last line of the boot output.")
    refuse_pattern: _Pattern | None = Field(None, description="Lines that are never written.")
    boot_seconds: float = Field(
        2.5, ge=0, le=10, description="How long it may be deaf and silent once its port opens."
    )
    silent_interrupt: bool = Field(False, description="An interrupted action sends no done line.")

    @field_validator("line")
    @classmethod
    def _check_line(cls, line: str) -> str:
        if not template.PLACEHOLDER.search(line):
            raise ValueError("it needs a placeholder, such as {send}")
        try:
            template.check(line, "it")
        except StartError as error:
            raise ValueError(str(error)) from None
        return dialect.with_line_end(line)
