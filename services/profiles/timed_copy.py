"""A profile as a file of its own, with the times that were measured on a robot."""

from __future__ import annotations

from collections.abc import Mapping

import tomlkit

from services.profiles.profile import Profile


def timed_copy(profile: Profile, seconds: Mapping[int, float]) -> str:
    """`seconds` is keyed by action id. The copy keeps the name, so it replaces the original."""
    document = profile.model_dump(mode="json", exclude_defaults=True)
    for action in document["actions"]:
        if action["id"] in seconds:
            action["seconds"] = seconds[action["id"]]
            action.pop("estimated", None)
    timed = ", ".join(map(str, sorted(seconds)))
    return f"# Actions timed by `storymotion calibrate`: {timed}.\n{tomlkit.dumps(document)}"
