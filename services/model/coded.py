"""How a Message is stored, and how a model shows it: its text, beside its code and params."""

from __future__ import annotations

import json
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from services.model.messages import OUTSIDE, Message, Params, outside, restored

# Format 1 of a stored message: its English text, this mark, then [code, params] in JSON.
_MARK = "\x1e1"
_Model = TypeVar("_Model", bound="Coded")


def packed(message: Message) -> str:
    """As one string, for Redis. `_base.lua` writes the same, without the English text."""
    return f"{message}{_MARK}{json.dumps([message.code, message.params], ensure_ascii=False)}"


def unpacked(stored: str) -> Message:
    """A text that was stored without a code, as by an earlier release, is quoted."""
    text, mark, rest = stored.rpartition(_MARK)
    try:
        code, params = json.loads(rest) if mark else (None, None)
    except (ValueError, TypeError, RecursionError):
        return outside(stored)
    return _known(text, code, params) or outside(text or stored)


def _known(text: str, code: Any, params: Any) -> Message | None:
    """None unless this release can word it: a client or a later release may have written it."""
    try:
        message = Message(code, **params)
        return restored(text or message, code, message.params) if message.zh else None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        return None


def _as_message(value: object, as_text: core_schema.ValidatorFunctionWrapHandler) -> Message:
    return value if isinstance(value, Message) else unpacked(as_text(value))


_SCHEMA = core_schema.no_info_wrap_validator_function(_as_message, core_schema.str_schema())
Said = Annotated[Message, GetPydanticSchema(lambda *_: _SCHEMA)]
Code = Annotated[str | None, Field(description="A stable name for that message.")]
CodeParams = Annotated[Params | None, Field(description="What went into that message.")]


class Coded(BaseModel):
    """Fills in the code and the params of its messages, or reads them back."""

    # For each field with a message, the prefix of its `code` and `params`.
    message_fields: ClassVar[dict[str, str]] = {"detail": ""}

    @model_validator(mode="after")
    def _join_codes(self: _Model) -> _Model:
        fields = vars(self)  # Some models are frozen.
        for name, prefix in self.message_fields.items():
            message, code, params = fields[name], f"{prefix}code", f"{prefix}params"
            if message and message.code == OUTSIDE and fields[code]:
                message = fields[name] = _known(message, fields[code], fields[params]) or message
            fields[code], fields[params] = (message.code, message.params) if message else [None] * 2
        return self

    def saying(self: _Model, **messages: Message | None) -> _Model:
        """A copy with other messages. Plain assignment would leave the old codes."""
        update: dict[str, object] = dict(messages)
        for name, message in messages.items():
            prefix = self.message_fields[name]
            update[f"{prefix}code"] = message.code if message else None
            update[f"{prefix}params"] = message.params if message else None
        return self.model_copy(update=update)
