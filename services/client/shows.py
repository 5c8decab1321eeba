"""The HTTP client's calls for shows."""

from __future__ import annotations

import json
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress

from services.client.following import GIVE_UP_SECONDS, PAUSE_SECONDS, Cue, Outage
from services.client.http import Client, Json, Unreachable
from services.model import ACTIVE_STATES, Message, Refusal

_SHOWS = "/v1/shows"
_PLANNING_SECONDS = 35

ShowUpdate = Json | Cue | Outage  # the first is the show, without its plan


class ShowClient:
    """Plans, starts, follows and cancels shows."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def plan(self, **body: object) -> Json:
        return self._client.call("POST", "/v1/show-plans", json=body, seconds=_PLANNING_SECONDS)

    def start(self, **body: object) -> str:
        """However often it is sent, it starts one show. Returns its id."""
        once = {"Idempotency-Key": uuid.uuid4().hex}
        reply = self._client.call(
            "POST", _SHOWS, json=body, headers=once, seconds=_PLANNING_SECONDS
        )
        return str(reply["show_id"])

    def get(self, show_id: str) -> Json:
        return self._client.call("GET", _path(show_id))

    def recent(self) -> list[Json]:
        return list(self._client.call("GET", _SHOWS)["shows"])

    def cancel(self, show_id: str) -> Json:
        return self._client.call("DELETE", _path(show_id))

    def updates(self, show_id: str) -> Iterator[ShowUpdate]:
        """The last is the ended show. A lost connection is made again."""
        heard = time.monotonic()
        while True:
            try:
                for update in self._while_connected(show_id):
                    heard = time.monotonic()
                    yield update
                    if isinstance(update, dict) and has_ended(update):
                        return
            except (Unreachable, Refusal) as error:
                if isinstance(error, Refusal) and error.code != "store_unavailable":
                    raise
                if time.monotonic() - heard > GIVE_UP_SECONDS:
                    raise Unreachable(f"{error} {show_id} was not cancelled.") from None
                yield Outage()
            time.sleep(PAUSE_SECONDS)

    def _while_connected(self, show_id: str) -> Iterator[ShowUpdate]:
        """Without a stream, as when the service holds too many, it reads the show once."""
        client = self._client.without_retries()
        # A ValueError is an event that a lost connection cut off.
        with suppress(Refusal, ValueError), client.stream(_path(show_id) + "/events") as lines:
            for line in lines:
                if line.startswith(b"data:"):
                    data = json.loads(line.removeprefix(b"data:"))
                    yield Cue.of(data) if "index" in data else data
        yield client.call("GET", _path(show_id))


def has_ended(show: Json) -> bool:
    return show["state"] not in ACTIVE_STATES


def _path(show_id: str) -> str:
    if not re.fullmatch(r"show_[0-9a-f]+", show_id):
        raise Refusal("not_found", Message("client.show_id"))
    return f"{_SHOWS}/{show_id}"
