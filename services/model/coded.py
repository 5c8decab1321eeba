"""How a Message is stored, and how a model shows it: its text, beside its code and params."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from services.model.hearsay import heard
from services.model.messages import Message, Params, outside, restored

# Format 1 of a stored message: its English text, this mark, then [code, params] in JSON.
_MARK = "\x1e1"
DEGRADED = {"degraded_cause": ("degraded_code", "degraded_params")}
_Model = TypeVar("_Model", bound="Coded")


def packed(message: Message) -> str:
    """As one string, for Redis. `_base.lua` writes the same, without the English text."""
    return f"{message}{_MARK}{json.dumps([message.code, message.params], ensure_ascii=False)}"


def unmarked(text: str) -> str:
    """For others' words that are stored where a packed message may stand."""
    return text.replace(_MARK[0], " ")


def unpacked(stored: str, uncoded: Callable[[str], Message] = outside) -> Message:
    """`uncoded` is for a text that was stored without a code, as by an earlier release."""
    text, mark, rest = stored.rpartition(_MARK)
    try:
        code, params = json.loads(rest) if mark else (None, None)
    except (ValueError, TypeError, RecursionError):
        return outside(stored)
    message = _known(text, code, params)
    return uncoded(text or stored) if message is None else message


def _known(text: str, code: Any, params: Any) -> Message | None:
    """None unless this release can word it: a client or a later release may have written it."""
    try:
        message = Message(code, **params)
        return restored(text or message, code, message.params) if message.zh else None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        return None


def _field_type(uncoded: Callable[[str], Message]) -> GetPydanticSchema:
    def read(value: object, as_text: core_schema.ValidatorFunctionWrapHandler) -> Message:
        return value if isinstance(value, Message) else unpacked(as_text(value), uncoded)

    schema = core_schema.no_info_wrap_validator_function(read, core_schema.str_schema())
    return GetPydanticSchema(lambda *_: schema)


Said = Annotated[Message, _field_type(outside)]
# The same, where a robot's own words may stand.
Heard = Annotated[Message, _field_type(lambda text: heard(text, "agent"))]
Code = Annotated[str | None, Field(description="A stable name for that message.")]
CodeParams = Annotated[Params | None, Field(description="What went into that message.")]


class Coded(BaseModel):
    """Fills in the code and the params of its messages, or reads them back."""

    # For each field with a message, the fields for its code and its params.
    message_fields: ClassVar[dict[str, tuple[str, str]]] = {"detail": ("code", "params")}

    @model_validator(mode="after")
    def _join_codes(self: _Model) -> _Model:
        fields = vars(self)  # Some models are frozen.
        for name, (code, params) in self.message_fields.items():
            message = fields[name]
            if message and fields[code] and (fields[code], fields[params]) != _coded(message):
                message = fields[name] = _known(message, fields[code], fields[params]) or message
            fields[code], fields[params] = _coded(message)
        return self

    def saying(self: _Model, **messages: Message | None) -> _Model:
        """A copy with other messages. Plain assignment would leave the old codes."""
        update: dict[str, object] = dict(messages)
        for name, message in messages.items():
            update.update(zip(self.message_fields[name], _coded(message), strict=True))
        return self.model_copy(update=update)


def _coded(message: Message | None) -> tuple[str, Params] | tuple[None, None]:
    return (message.code, message.params) if message else (None, None)
