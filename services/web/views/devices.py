"""The last known state of a robot's devices."""

from __future__ import annotations

from services.delivery.routine_reports import Devices, RoutineReports
from services.web.context import fleet
from services.web.routing import Routes

routes = Routes("Robots")


@routes.add("GET", "/v1/robots/{robot_id}/devices")
def get_devices(robot_id: str) -> Devices:
    """What a robot last set and read. It asks no device, and one may have changed since."""
    return RoutineReports(fleet().store).devices(robot_id)
