"""A message to a robot, and its reply."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, Field

from services.conversation.reply import Intent
from services.delivery.halts import Halt
from services.usecases.talk.messages import MAX_MESSAGE_CHARACTERS


class MessageBody(BaseModel):
    """What a person has typed or said."""

    text: str = Field(
        examples=["What can you do?"],
        description=f"At most {MAX_MESSAGE_CHARACTERS:,} characters. The robot's name may open it.",
    )
    conversation: str | None = Field(
        None, description="The id from an earlier reply. Without one, a conversation begins."
    )
    heard: bool = Field(False, description="A recogniser wrote it, so words may only sound right.")
    called: bool = Field(False, description="The text is only the robot's name, however spelt.")
    speak: bool = Field(
        True, description="If false, the robot neither says the reply nor gestures."
    )
    timezone: str | None = Field(
        None, description="For the time and for timers, such as Asia/Shanghai. Else TIME_ZONE."
    )


class MessageReply(BaseModel):
    """The robot's answer."""

    reply: str = Field(description="What it says, in the language of the message.")
    intent: Intent = Field(description="What the message was taken for.")
    command_id: str | None = Field(description="The command that the message made, if any.")
    schedule_id: str | None = Field(description="The schedule that it made, if any.")
    conversation: str = Field(description="Send it with the next message, and keep it secret.")
    language: Literal["en", "zh"] = Field(description="The language of the reply.")
    private: bool = Field(
        description="Neither the message nor the reply is to be kept or shown to others."
    )
    asks: bool = Field(description="The robot waits for an answer.")
    asks_password: bool = Field(description="That answer is the password.")
    spoken: bool = Field(False, description="The robot says the reply through its own speaker.")
    audio: str | None = Field(None, description="The path of its WAV file, if it may be said.")
    seconds: float = Field(0.0, description="About how long it takes to say.")
    halt: Halt | None = Field(description="After a stop: whether the robot is known to be still.")
