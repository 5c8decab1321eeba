"""A robot's disabled actions: one list of ids, or a list for each profile."""

from __future__ import annotations

from typing import Any

from services.delivery.records import Robot
from services.model import Message, Refusal
from services.profiles import Catalog, Profile


def with_disabled(changes: dict[str, Any], robot: Robot, catalog: Catalog) -> dict[str, Any]:
    """Changes to a robot's settings, checked, and with its lists as they are to be stored."""
    model = catalog.get(changes["profile"]).name if changes.get("profile") else robot.profile
    given = dict(changes.get("disabled_by_profile", {}))
    if "disabled_actions" in changes:
        given.setdefault(model, changes["disabled_actions"])
    lists = {name: ids and _checked(ids, catalog.get(name)) for name, ids in given.items()}
    if "disabled_by_profile" not in changes and not robot.disabled_by_profile:
        return changes | {"disabled_actions": lists[model]} if lists else changes
    lists = robot.disabled_by_profile | {robot.profile: robot.disabled_actions} | lists
    kept = {name: ids for name, ids in lists.items() if ids}
    return changes | {"disabled_actions": [], "disabled_by_profile": kept}


def _checked(actions: list[int], profile: Profile) -> list[int]:
    for action in actions:
        if action not in profile.by_id or action == profile.rest.id:
            message = Message("robots.cannot_disable", action=action, profile=profile.name)
            raise Refusal("unknown_action", message)
    return sorted(set(actions))
