"""Finds providers, voices and recognisers by name. Even the built-in ones are entry points."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from providers.base import ProviderError

Kind = Literal["provider", "voice", "recognizer"]
# What an entry point is called with: every setting that has a value, by its name in `.env`.
Options = Mapping[str, str]


def check_name(kind: Kind, name: str) -> str:
    """Raises ValueError unless exactly one package registers the name. Imports nothing."""
    found = _registered(kind)
    if not found:
        raise ValueError(f"no {kind} is registered. Install storymotion again, with pip or ./run")
    if name not in found:
        raise ValueError(f"it must name an installed {kind}: {', '.join(sorted(found))}")
    if len(found[name]) > 1:
        packages = " and ".join(sorted(one.dist.name for one in found[name] if one.dist))
        raise ValueError(f"{packages} each register the {kind} {name}. Uninstall one")
    return name


def build(kind: Kind, name: str, options: Options) -> Any:
    """Imports only the one that is chosen: the DashScope SDK alone takes a second."""
    try:
        return _registered(kind)[check_name(kind, name)][0].load()(options)
    except (ImportError, AttributeError, LookupError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ProviderError(
            f"The {kind} {name} could not be loaded ({cause}).", permanent=True
        ) from error


@cache
def _registered(kind: Kind) -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(group=f"storymotion.{kind}s"):
        found.setdefault(entry.name.lower(), []).append(entry)
    return found
