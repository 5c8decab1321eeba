"""Checks one profile file, and finds the line of each fault."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli
from pydantic import ValidationError

from services.documents.textfiles import read_text
from services.model import SetupError
from services.profiles.catalog import Document, base_for, extend
from services.profiles.profile import Profile

_Place = Sequence[str | int]


class Fault(NamedTuple):
    """One thing that is wrong in a profile file."""

    line: int  # counted from 1
    message: str


def find_faults(path: Path) -> list[Fault]:
    """In the order of their lines. It may extend a shipped profile, or one in the same folder."""
    text = read_text(path)
    try:
        own = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        return [Fault(error.lineno, error.msg)]
    lines, base = text.split("\n"), {}
    document = {key: value for key, value in own.items() if key != "extends"}
    if "extends" in own:
        try:
            base = base_for(path, own["extends"])
        except SetupError as error:
            return [Fault(_line(lines, ["extends"]), f"extends: {error}")]
        document = extend(base, document)
    try:
        Profile.model_validate(document)
    except ValidationError as error:
        faults = []
        for finding in error.errors(include_input=False):
            message = finding["msg"].removeprefix("Value error, ")
            place = list(finding["loc"] or _place_named_in(message, document))
            if len(place) > 1 and isinstance(place[1], int):
                place[1] -= len(base.get(str(place[0]), ()))
            if finding["loc"]:
                names = [one for one in place if re.fullmatch(r"[\w-]+", str(one))]
                message = f"{'.'.join(map(str, names))}: {message}"
            faults.append(Fault(_line(lines, place[: _depth(own, place)]), message))
        return sorted(set(faults))
    return []


def _place_named_in(message: str, document: Document) -> _Place:
    """A fault between fields starts with a field's or a device's name."""
    field, _, rest = message.partition(": ")
    repeated = rest.removesuffix(" appears twice")
    for table in ("sensors", "rooms", "skills", "actions"):
        for index, entry in reversed(list(enumerate(document.get(table, ())))):
            for key in ("id", "name"):
                if f"{table}.{key}" in field and str(entry.get(key)) == repeated:
                    return table, index, key
            if entry.get("name") == field and table in ("skills", "sensors"):
                return table, index, rest.partition(":")[0]
    return field.split(".")[:1]


def _depth(value: Any, place: _Place) -> int:
    """How many parts of the place the document has."""
    for depth, part in enumerate(place):
        in_list = isinstance(value, list) and part in range(len(value))
        if not (in_list or (isinstance(value, dict) and part in value)):
            return depth
        value = value[part]
    return len(place)


def _line(lines: list[str], place: _Place) -> int:
    """The parser keeps no positions, so this seeks the shortest part of the file that has it."""

    def is_reached(index: int) -> bool:
        for end in range(index + 1, len(lines) + 1):
            with suppress(tomli.TOMLDecodeError):  # The cut is inside a value.
                return _depth(tomli.loads("\n".join(lines[:end]) + "\n"), place) == len(place)
        return True

    return bisect_left(range(len(lines)), True, key=is_reached) + 1
