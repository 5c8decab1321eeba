"""The HTTP client's calls for schedules."""

from __future__ import annotations

import re
import uuid

from services.client.http import Client, Json
from services.model import Message, Refusal

_SCHEDULES = "/v1/schedules"
_PLANNING_SECONDS = 35


class SchedulesClient:
    """Each call may be sent again after a lost reply."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def add(self, **fields: object) -> Json:
        """However often it is sent, it is made once."""
        body = {name: value for name, value in fields.items() if value is not None}
        once = {"Idempotency-Key": uuid.uuid4().hex}
        return self._client.call(
            "POST", _SCHEDULES, json=body, headers=once, seconds=_PLANNING_SECONDS
        )

    def all(self, robot_id: str | None = None) -> list[Json]:
        reply = self._client.call("GET", _SCHEDULES, params={"robot_id": robot_id})
        return list(reply["schedules"])

    def pause(self, schedule_id: str) -> Json:
        return self._client.call("POST", _path(schedule_id) + "/pause")

    def resume(self, schedule_id: str) -> Json:
        return self._client.call("POST", _path(schedule_id) + "/resume")

    def remove(self, schedule_id: str) -> None:
        self._client.call("DELETE", _path(schedule_id))


def _path(schedule_id: str) -> str:
    if not re.fullmatch(r"sched_[0-9a-f]{16}", schedule_id):
        raise Refusal("not_found", Message("client.schedule_id"))
    return f"{_SCHEDULES}/{schedule_id}"
