"""The fleet: each robot's settings, token, presence and stop latch."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from services.delivery.digests import digest
from services.delivery.halts import halt_from
from services.delivery.records import Robot
from services.delivery.scripts import Scripts
from services.delivery.together import together

_JSON_SETTINGS = (
    *("disabled_actions", "stage", "max_seconds", "return_to_start", "redeliver"),
    *("wake_name", "misheard_as", "volume", "speech_speed", "disabled_by_profile"),
)
_RESTORED = "restored_"
_PAGE = 500


def token_id(token_digest: str) -> str:
    return token_digest[:12]


class Robots:
    """Reads, configures and resumes robots."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._run = scripts.run

    def get(self, robot_id: str) -> Robot:
        """A robot needs no registration: one that is not known has the defaults."""
        return self.get_with_replay(robot_id, None)[0]

    def get_with_replay(self, robot_id: str, key: str | None) -> tuple[Robot, str | None]:
        """Also returns the command that this idempotency key has made, if any."""
        reply = self._run("read_robot", robot=robot_id, idempotency_key=key and digest(key))
        return self._robot(reply["robot"]), reply.get("earlier")

    def page(self, *, after: str | None, limit: int) -> list[Robot]:
        found = self._scripts.run_on_shards("list_robots", ["robots"], after=after, limit=limit)
        return together(self.get, sorted(one for ids in found.values() for one in ids)[:limit])

    def all(self) -> Iterator[Robot]:
        after = None
        while robots := self.page(after=after, limit=_PAGE):
            yield from robots
            after = robots[-1].id

    def hold(self, robot_ids: Iterable[str]) -> None:
        """Stops robots whose data is from an earlier time."""
        stop_id = _RESTORED + secrets.token_hex(8)
        together(lambda robot_id: self._run("hold", robot=robot_id, stop_id=stop_id), robot_ids)

    def configure(self, robot_id: str, settings: Mapping[str, Any]) -> None:
        changes = {name: json.dumps(settings[name]) for name in _JSON_SETTINGS if name in settings}
        if "profile" in settings:
            changes["profile"] = settings["profile"] or ""
        self._run("configure", robot=robot_id, changes=changes)

    def issue_token(self, robot_id: str) -> str:
        token = f"rt_{secrets.token_hex(16)}"
        self._run("configure", robot=robot_id, changes={"token": digest(token)})
        return token

    def revoke_token(self, robot_id: str) -> None:
        self._run("configure", robot=robot_id, changes={"token": ""})

    def delete(self, robot_id: str) -> None:
        self._run("delete_robot", robot=robot_id)

    def resume(self, robot_id: str, stop_id: str | None = None) -> None:
        self._run("resume", robot=robot_id, stop_id=stop_id)

    def _robot(self, stored: dict[str, Any]) -> Robot:
        stopped = stored.get("stopped") == 1
        agents = {"holder": stored.get("holder_name"), "newcomer": stored.get("newcomer_name")}
        robot = Robot.model_validate(
            {name: json.loads(stored[name]) for name in _JSON_SETTINGS if name in stored}
            | {
                "id": stored["id"],
                "profile": stored["profile"],
                "profile_source": stored["profile_source"],
                "has_token": "token" in stored,
                "token_id": token_id(stored["token"]) if "token" in stored else None,
                "stopped": stopped,
                "stop_id": stored["stop_id"] if stopped else None,
                "restored": stopped and stored["stop_id"].startswith(_RESTORED),
                "clash": agents if stored.get("clash") else None,
                "halt": halt_from(stored),
                "online": stored["online"],
                "last_seen": stored.get("seen_at"),
                "announced": json.loads(stored.get("announced", "null")),
                "queued": stored["active"] - ("running" in stored),
                "running": stored.get("running"),
                "gesturing": "gesturing" in stored,
                "known": "changed_at" in stored,
            }
        )
        robot.disabled_actions = robot.disabled_as(robot.profile)
        return robot
