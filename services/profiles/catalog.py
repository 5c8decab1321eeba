"""Finds and reads profiles: the shipped ones, then a user's folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

import tomli
from pydantic import ValidationError

from services.documents.textfiles import read_text
from services.model import Message, Refusal, SetupError
from services.model.validation import describe
from services.profiles.profile import Profile

Document = dict[str, Any]


class Catalog:
    """Every loaded profile, by name."""

    def __init__(self, profiles: Mapping[str, Profile]) -> None:
        self._profiles = dict(sorted(profiles.items()))

    def __iter__(self) -> Iterator[Profile]:
        return iter(self._profiles.values())

    def __contains__(self, name: str) -> bool:
        return name in self._profiles

    def get(self, name: str) -> Profile:
        if name not in self._profiles:
            known = list(self._profiles)
            raise Refusal(
                "unknown_profile", Message("profiles.unknown", name=repr(name), known=known)
            )
        return self._profiles[name]


def load_catalog(folder: Path | None = None) -> Catalog:
    """A user's file replaces a shipped profile of the same name, and may extend it."""
    documents = _shipped()
    if folder is not None:
        if not folder.is_dir():
            raise SetupError(f"PROFILES_DIR: {folder} is not a folder.")
        files = _files(folder)
        documents |= _resolve({str(file): read_text(file) for file in files}, documents)
    return Catalog({name: Profile.model_validate(one) for name, one in documents.items()})


def base_for(path: Path, name: object) -> Document:
    """What a file extends. Faults in its folder's other files matter only if it needs them."""
    others = []
    for file in _files(path.parent):
        with suppress(SetupError):
            if file.name != path.name:
                others.append((str(file), text := read_text(file), _parse(str(file), text)))
    needed: dict[str, str] = {}
    wanted = name
    while found := [one for one in others if one[2].get("name") == wanted and one[0] not in needed]:
        label, text, document = found[0]
        needed[label], wanted = text, document.get("extends")
    known = _shipped()
    known |= _resolve(needed, known)
    if not isinstance(name, str) or name not in known:
        raise SetupError(f"there is no profile {name!r}.")
    return known[name]


def _shipped() -> dict[str, Document]:
    shipped = resources.files("services.profiles") / "shipped"
    return _resolve({file.name: file.read_text("utf-8") for file in shipped.iterdir()}, {})


def _files(folder: Path) -> list[Path]:
    # macOS leaves a binary "._name.toml" beside each file on a USB stick.
    return sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))


def _resolve(texts: Mapping[str, str], bases: Mapping[str, Document]) -> dict[str, Document]:
    """Parses and checks texts, keyed by file name, each after the one that it extends."""
    waiting = {label: _parse(label, text) for label, text in texts.items()}
    resolved: dict[str, Document] = {}
    while waiting:
        known = {**bases, **resolved}
        ready = [label for label in waiting if _is_ready(label, waiting, known)]
        if not ready:
            names = [one.get("name") for one in waiting.values()]
            label = min(waiting, key=lambda one: waiting[one]["extends"] in names)
            base = waiting[label]["extends"]
            cause = "{!r} extends it in turn" if base in names else "there is no profile {!r}"
            raise SetupError(f"{label}: extends: {cause.format(base)}.")
        for label in ready:
            document = waiting.pop(label)
            if base := document.pop("extends", None):
                document = extend(known[base], document)
            try:
                name = Profile.model_validate(document).name
            except ValidationError as error:
                raise SetupError(f"{label}: {describe(error)}") from None
            if name in resolved:
                raise SetupError(f"{label}: name: another file also defines {name!r}.")
            resolved[name] = document
    return resolved


def _is_ready(label: str, waiting: Mapping[str, Document], known: Mapping[str, Document]) -> bool:
    """Whether its base is loaded. If another file replaces that base, that file goes first."""
    base = waiting[label].get("extends")
    replaced = any(one.get("name") == base for other, one in waiting.items() if other != label)
    return base is None or (base in tuple(known) and not replaced)


def _parse(label: str, text: str) -> Document:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise SetupError(f"{label}: {error}") from None


def extend(base: Document, document: Document) -> Document:
    """Lists are joined, tables merge by key, and other values replace. Names are not inherited."""
    own = ["name", "format_version"]
    if document.get("name") != base["name"]:
        own += ["title", "title_zh"]
    merged = {key: value for key, value in base.items() if key not in own}
    for key, value in document.items():
        inherited = merged.get(key)
        if isinstance(value, list) and isinstance(inherited, list):
            merged[key] = inherited + value
        elif isinstance(value, dict) and isinstance(inherited, dict):
            merged[key] = inherited | value
        else:
            merged[key] = value
    return merged
