"""Stopping a robot by saying so."""

from __future__ import annotations

from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.records import Robot
from services.delivery.store import Store
from services.model import Plan
from services.orders.plans import stop_plan
from services.profiles import Catalog


def stop_by_text(
    store: Store, catalog: Catalog, robot: Robot, options: QueueOptions, text: str
) -> tuple[str, Plan]:
    """Cancels the robot's commands without latching. Its profile may have been removed."""
    profile = catalog.get(
        robot.profile if robot.profile in catalog else store.policy.default_profile
    )
    plan = stop_plan(profile)
    return store.commands.submit(options, content_of(plan, profile), text=text), plan
