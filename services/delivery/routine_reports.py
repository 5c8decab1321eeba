"""What routines have read and set, and how far they came."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from services.delivery.records import Reading, Time
from services.delivery.robot_protocol import Caller
from services.delivery.store import Store
from services.model.reports import (
    MAX_DEVICES,
    MAX_READINGS,
    Place,
    ReportedDevices,
    ReportedReading,
    SkillState,
)


class _Known(BaseModel):
    at: Time = Field(description="When the robot set or read it.")
    age_seconds: float = Field(description="How long ago that is.")
    command_id: str = Field(description="The command that did.")


class KnownSkill(_Known):
    """What a robot last did with a skill."""

    arguments: dict[str, Any] = Field(description="The values that it was given.")
    state: SkillState = Field(
        description="`sent`; `confirmed` by the device; `unknown` after a step that broke off; "
        "`restored` to this safe value; `unsafe` while this safe value cannot be delivered."
    )


class KnownSensor(_Known):
    """A sensor's latest reading."""

    value: float = Field(description="What it read.")
    unit: str = Field(description="The value's unit.")


class Devices(BaseModel):
    """What a robot last reported of its devices. One that it has not used is left out."""

    profile: str = Field(description="The profile that names them.")
    skills: dict[str, KnownSkill] = Field(description="By name.")
    sensors: dict[str, KnownSensor] = Field(description="By name.")


class RoutineReports:
    """Keeps and reads the readings, devices and places of acks."""

    def __init__(self, store: Store) -> None:
        self._run = store.scripts.run

    def note(
        self,
        caller: Caller,
        command_id: str,
        readings: Sequence[ReportedReading],
        devices: ReportedDevices | None,
        place: Place | None,
        sent_at: int | None,
        **report: Any,
    ) -> None:
        """Only ages are taken from the agent's clock, since a board may not know the date."""

        def age(at: int | None) -> int:
            return max(0, sent_at - at) if at is not None and sent_at is not None else 0

        self._run(
            "note_routine",
            **caller.arguments(),
            **report,
            id=command_id,
            readings=[
                {
                    "step": one.step,
                    "number": one.number,
                    "sensor": one.sensor,
                    "age": age(one.at),
                    "text": _text([one.sensor, one.value, one.unit]),
                }
                for one in sorted(readings, key=lambda one: (one.step, one.number))
            ],
            skills=[
                {
                    "name": name,
                    "state": one.state,
                    "stamp": one.at or 0,
                    "age": age(one.at),
                    "text": _text(one.arguments),
                }
                for name, one in (devices.skills if devices else {}).items()
            ],
            place=place and _text(place.model_dump()),
            most_readings=MAX_READINGS,
            most_devices=MAX_DEVICES,
        )

    def place(self, robot_id: str, command_id: str) -> Place | None:
        stored = self._run("read_routine", robot=robot_id, id=command_id).get("place")
        return Place(**json.loads(stored)) if stored else None

    def readings(self, robot_id: str, command_id: str, after: int = 0) -> list[Reading]:
        pages = self._run("read_routine", robot=robot_id, id=command_id, after=after)["pages"]
        rows = json.loads(f"[{','.join(''.join(pages).splitlines())}]")
        after = max(after, rows[-1][0] - MAX_READINGS) if rows else after
        return [
            Reading(number=number, at=at, sensor=sensor, value=value, unit=unit)
            for number, at, (sensor, value, unit) in rows
            if number > after
        ]

    def devices(self, robot_id: str) -> Devices:
        reply = self._run("read_devices", robot=robot_id)
        stored = json.loads(reply.get("devices", "{}"))
        found = Devices(profile=reply["profile"], skills={}, sensors={})
        entries = stored["entries"] if stored.get("profile") == found.profile else {}
        for key, entry in sorted(entries.items()):
            (kind, name), told = key.split(" ", 1), json.loads(entry["text"])
            age = max(0, reply["now"] - entry["at"]) / 1000
            known = {"at": entry["at"], "age_seconds": age, "command_id": entry["command"]}
            if kind == "skill":
                found.skills[name] = KnownSkill(arguments=told, state=entry["state"], **known)
            else:
                found.sensors[name] = KnownSensor(value=told[1], unit=told[2], **known)
        return found


def _text(value: object) -> str:
    """Lua passes it on unread, so no number loses a digit."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True)
