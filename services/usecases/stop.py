"""Stopping a robot by saying so. Nothing that could refuse or delay a request comes before it."""

from __future__ import annotations

from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.outage import Outage
from services.delivery.stops import StoredStop
from services.delivery.store import Store
from services.model import Message, Plan, Refusal, SendMode
from services.orders.plans import stop_plan
from services.orders.stops import is_stop, opens_with_stop
from services.profiles import Catalog


def stop_if_asked(
    store: Store,
    robot_id: str,
    text: str | None,
    mode: SendMode,
    idempotency_key: str | None = None,
) -> StoredStop | None:
    """Cancels the robot's commands, without latching, if the text is or opens with a stop."""
    if not text or mode == "story" or not (opens_with_stop(text) or is_stop(text)):
        return None
    return store.stops.send(robot_id, latch=False, idempotency_key=idempotency_key)


def stop_for_a_pupil(store: Store, robot_id: str, text: str | None, mode: SendMode) -> bool:
    """Whether the text is a stop alone. One that goes on stops the robot, and is refused."""
    if text and mode != "story" and is_stop(text):
        return True
    if stop_if_asked(store, robot_id, text, mode):
        raise Refusal("teachers_only", Message("access.only_the_stop"))
    return False


def record_stop(
    store: Store, catalog: Catalog, options: QueueOptions, text: str
) -> tuple[str, Plan]:
    """Enters a text that is only a stop in the history. The robot's profile may be gone."""
    try:
        name = store.robots.get(options.robot_id).profile
        profile = catalog.get(name if name in catalog else store.policy.default_profile)
        plan = stop_plan(profile)
        return store.commands.submit(options, content_of(plan, profile), text=text), plan
    except Outage as outage:
        advice = Message("store.stop_stored")
        raise Outage(outage.cause, advice) from None
