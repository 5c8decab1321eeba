"""Decides whether a text is a story or orders, and plans the orders."""

from __future__ import annotations

from providers.base import Provider
from services.choreography.request import PlanRequest
from services.model import Plan


def is_stop(text: str) -> bool:
    return text.strip(" \r\n!！.。").lower() in (
        "停",
        "停下",
        "停止",
        "别动",
        "stop",
        "please stop",
    )


def route(
    request: PlanRequest, provider: Provider, *, deadline: float, routine_max_seconds: float
) -> Plan | None:
    """The plan of a command, routine or stop. None means that the text is a story."""
    if request.mode == "story" or not is_stop(request.text):
        return None
    rest = request.profile.rest
    return Plan(
        kind="stop",
        profile=request.profile.name,
        provider="rules",
        action_sequence=[rest.id],
        seconds=rest.seconds,
    )
