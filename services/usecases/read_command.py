"""Reading one command, whichever release stored it."""

from __future__ import annotations

from contextlib import suppress

from services.delivery.records import Command
from services.delivery.routine_reports import RoutineReports
from services.delivery.store import Store
from services.model import MAX_PLAN_SECONDS, Limits, Refusal
from services.orders.explicit import plan_from_edit
from services.profiles import Catalog


def read_command(
    store: Store, catalog: Catalog, robot_id: str, command_id: str, readings_after: int | None = 0
) -> Command:
    """A plan that was stored without a performance gets one, if its profile still has its steps.

    It comes with the readings whose number is above `readings_after`; with None, with none.
    """
    command = store.commands.get(robot_id, command_id)
    if readings_after is not None and command.readings_taken > readings_after:
        command.readings = RoutineReports(store).readings(robot_id, command_id, readings_after)
    plan = command.plan
    if plan.performance is None and command.complete:
        cap = plan.routine["max_seconds"] if plan.routine else MAX_PLAN_SECONDS
        with suppress(Refusal):
            plan.performance = plan_from_edit(
                plan, catalog.get(plan.profile), Limits(), catalog=catalog, routine_max_seconds=cap
            ).performance
    return command
