"""Reading one command, whichever release stored it."""

from __future__ import annotations

from contextlib import suppress

from services.delivery.records import Command
from services.delivery.store import Store
from services.model import MAX_PLAN_SECONDS, Limits, Refusal
from services.orders.explicit import plan_from_edit
from services.profiles import Catalog


def read_command(store: Store, catalog: Catalog, robot_id: str, command_id: str) -> Command:
    """A plan that was stored without a performance gets one, if its profile still has its steps."""
    command = store.commands.get(robot_id, command_id)
    plan = command.plan
    if plan.performance is None and command.complete:
        cap = plan.routine["max_seconds"] if plan.routine else MAX_PLAN_SECONDS
        with suppress(Refusal):
            plan.performance = plan_from_edit(
                plan, catalog.get(plan.profile), Limits(), catalog=catalog, routine_max_seconds=cap
            ).performance
    return command
