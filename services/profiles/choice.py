"""Which profile and which limits hold for a request."""

from __future__ import annotations

from services.model import Limits, Message, Refusal, both
from services.profiles.catalog import Catalog
from services.profiles.profile import Profile

_SOURCES_ZH = {"set": "手动设置的", "announced": "它自己报告的"}


def choose_profile(catalog: Catalog, robots: str, source: str, asked: str | None) -> Profile:
    """A request may name a profile only for a robot whose own is merely the default."""
    chosen = catalog.get(asked or robots)
    if source != "default" and chosen.name != robots:
        raise Refusal(
            "invalid_plan",
            Message(
                "profiles.contradicted",
                own=robots,
                source=both(source, _SOURCES_ZH[source]),
                asked=chosen.name,
            ),
        )
    return chosen


def tighten(robots: Limits, asked: Limits) -> Limits:
    """A request never loosens a robot's limits: one may be what keeps it on its desk."""
    stages = [stage for stage in (robots.stage, asked.stage) if isinstance(stage, int)]
    return Limits(
        max_seconds=min(filter(None, (robots.max_seconds, asked.max_seconds)), default=None),
        stage=min(stages) if stages else robots.stage if asked.stage == "profile" else None,
        return_to_start=robots.return_to_start or asked.return_to_start,
        disabled_actions=robots.disabled_actions,
    )
