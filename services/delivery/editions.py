"""A profile's edition: it changes with what a robot is sent, and with the rules for it."""

from __future__ import annotations

import json

from services.delivery.digests import digest
from services.profiles import Profile

# These bear only on how a text is read or shown. An agent fetches `serial` for itself.
_WORDS = {"name_zh", "meaning", "meaning_zh", "concepts", "cues", "examples", "emotions", "orders"}
_NOT_SENT = {
    **dict.fromkeys(("title", "title_zh", "figure", "serial"), True),
    **dict.fromkeys(("actions", "skills", "sensors"), {"__all__": _WORDS}),  # noqa: RUF024
}
_known: dict[str, str] = {}


def edition_of(profile: Profile) -> str:
    if profile.digest not in _known:
        # Without the defaults, so that a field which a later version adds changes nothing.
        sent = profile.model_dump(mode="json", exclude=_NOT_SENT, exclude_defaults=True)  # type: ignore[arg-type]
        _known[profile.digest] = digest(json.dumps(sent, sort_keys=True))[:12]
    return _known[profile.digest]
