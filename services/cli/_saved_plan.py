"""Tells a saved plan from a text."""

from __future__ import annotations

import json

from services.client.http import Json
from services.model import SetupError
from services.model.program import PROGRAM


def saved_plan(data: bytes, name: str) -> Json | None:
    """None for a text. JSON that is no plan is refused, since nobody wants it acted."""
    try:
        found = json.loads(data)
    except (ValueError, RecursionError) as error:
        if name.lower().endswith(".json"):
            raise SetupError(f"{name} is not valid JSON ({error}). Save the plan again.") from None
        return None
    if isinstance(found, dict) and "profile" in found and found.keys() & {"segments", "routine"}:
        return found
    if isinstance(found, dict) or name.lower().endswith(".json"):
        raise SetupError(f"{name} is JSON, but no plan. `{PROGRAM} plan --json` writes one.")
    return None
