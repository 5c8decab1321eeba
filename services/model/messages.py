"""Whatever the service tells a person: its English text, with a stable code and its params.

The code `area.name` stands in `wording/area.toml`, as `name.en` and `name.zh`. docs/api.md
describes the templates, and `js/core/messages.js` fills the Chinese ones in the same way.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import tomli

Language = Literal["en", "zh"]
Params = dict[str, Any]
Both = dict[Language, str]

OUTSIDE = "common.outside"
PLACEHOLDER = re.compile(r"( ?)\{(\w+)(?::([^}]*))?\}( ?)")
_FOLDER = Path(__file__).with_name("wording")
_BETWEEN_ITEMS = {"en": ", ", "zh": "、"}
_BETWEEN_SENTENCES = {"en": " ", "zh": ""}


class Message(str):
    """An English text that can also be said in Chinese.

    A param is a name or other text that is the same in any language, a number, a Message,
    `both(...)`, or a list of those. `more` lists further sentences; empty ones are left out.
    """

    code: str
    params: Params  # as they are in JSON

    def __new__(cls, code: str, /, **params: Any) -> Message:
        plain = {name: _plain(value) for name, value in params.items() if name != "more"}
        if more := [_plain(one) for one in params.get("more", ()) if one]:
            plain["more"] = more
        return restored(_worded(code, plain, "en"), code, plain)

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (str(self), self.code, self.params)

    @property
    def zh(self) -> str:
        return _worded(self.code, self.params, "zh")

    def then(self, *sentences: Message | None) -> Message:
        """The same message, followed by these."""
        more = [*self.params.get("more", ()), *sentences]
        return Message(self.code, **self.params | {"more": more})

    def without(self, *codes: str) -> Message:
        """The same message, less those of its further sentences."""
        more = [one for one in self.params.get("more", ()) if one["code"] not in codes]
        return Message(self.code, **self.params | {"more": more})


def restored(text: str, code: str, params: Params) -> Message:
    """A message from its parts, as they were stored or sent."""
    message = str.__new__(Message, text)
    message.code, message.params = code, params
    return message


def both(en: str, zh: str | None) -> Both:
    """A param with a name in each language, as a profile has them."""
    return {"en": en, "zh": zh or en}


def outside(text: object) -> Message:
    """The words of a driver, a model or a library. They are quoted, not translated."""
    return Message(OUTSIDE, text=str(text))


def message_of(error: BaseException) -> Message:
    """What a Refusal says, or any error that was raised with a Message."""
    said = error.args[0] if error.args else None
    return said if isinstance(said, Message) else outside(error)


@cache
def templates(area: str) -> dict[str, Both]:
    """One area's templates, by their codes. An area is read when it is first needed."""
    entries = tomli.loads(_files()[area].read_text(encoding="utf-8"))
    return {f"{area}.{name}": entry for name, entry in entries.items()}


def all_templates() -> dict[str, Both]:
    return {code: entry for area in _files() for code, entry in templates(area).items()}


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.iterdir()) if path.suffix == ".toml"}


def _plain(value: object) -> Any:
    if isinstance(value, Message):
        return {"code": value.code, "params": value.params}
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, Mapping):
        return {name: _plain(one) for name, one in value.items()}
    if value is None or type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    return str(value).encode(errors="replace").decode()  # What was typed may be no valid Unicode.


def _worded(code: str, params: Params, language: Language) -> str:
    used: set[str] = set()

    def fill(match: re.Match[str]) -> str:
        before, name, form, after = match.groups()
        # A client could otherwise nest a message in itself, and double its length at each level.
        if name in used and isinstance(params[name], dict | list):
            raise ValueError(name)
        used.add(name)
        text = _shown(params[name], form, language)
        if language == "zh":  # Chinese sets a Latin name off with spaces, and not a Chinese one.
            before, after = before * text[:1].isascii(), after * text[-1:].isascii()
        return f"{before}{text}{after}"

    first = PLACEHOLDER.sub(fill, templates(code.partition(".")[0])[code][language])
    more = [_shown(one, None, language) for one in params.get("more", ())]
    return _BETWEEN_SENTENCES[language].join([first, *more])


def _shown(value: Any, form: str | None, language: Language) -> str:
    if isinstance(value, list):
        between = _BETWEEN_ITEMS[language] if form is None else form
        return between.join(_shown(one, None, language) for one in value)
    if isinstance(value, dict):
        said = "code" in value
        return _worded(value["code"], value["params"], language) if said else value[language]
    if not isinstance(value, int | float):
        return str(value)
    if language == "zh":
        return f"{round(value, 3):.15g}" if isinstance(value, float) else str(value)
    if form and "|" in form:
        return form.split("|")[value != 1]
    return format(value, form or "")
