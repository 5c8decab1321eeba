"""`GET /poll/<id>`. Nearly all requests are polls, so they are answered ahead of Flask."""

from __future__ import annotations

import json
from functools import lru_cache
from time import monotonic
from urllib.parse import parse_qsl

from services.delivery.policy import MAX_POLL_WAIT_SECONDS
from services.delivery.records import Announcement
from services.delivery.robot_protocol import Caller
from services.model import Message, Refusal
from services.web.access import Environ
from services.web.connections import CLIENT
from services.web.load import Load
from services.web.routing import Endpoint, check_robot_id, parse_query
from services.web.schemas.agents import ClassicCommand, NoAction, PollQuery, PollReply
from services.wiring import Fleet, Planning

ENDPOINT = Endpoint(
    "GET",
    "/poll/{robot_id}",
    "poll",
    "Robots' routes",
    "Ask what the robot should do.\n\n"
    "A classic poll takes the next fully planned command, once. With `v=2` the reply is what the "
    "robot should be doing now, and it is held for up to `wait` seconds while that equals `seen`. "
    "When too many polls are held, it comes at once, with Retry-After.",
    reply=ClassicCommand | NoAction | PollReply,
    who="robot",
    query=PollQuery,
    errors=("unknown_profile", "robot_id_in_use"),
)

# Long polls run out together, on ticks this far apart. Waking for each alone costs far more CPU.
_TICK_SECONDS = 0.25
_LONG_WAIT_SECONDS = 5

_NO_ACTION = NoAction().model_dump_json().encode()


def bearer_token(environ: Environ) -> str | None:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(token).strip() if scheme.lower() == "bearer" else None


class Polling:
    """Answers classic and version 2 polls from a WSGI environment."""

    def __init__(self, planning: Planning, fleet: Fleet, load: Load) -> None:
        self._catalog = planning.catalog
        self._classic_status = planning.settings.classic_poll_status
        self._robot_protocol = fleet.store.robot_protocol
        self._load = load

    def answer(self, environ: Environ, headers: list[tuple[str, str]]) -> bytes:
        if environ["REQUEST_METHOD"] != "GET":
            headers.append(("Allow", "GET"))
            raise Refusal("method_not_allowed", Message("web.poll_method"))
        robot_id = check_robot_id(environ["PATH_INFO"].removeprefix("/poll/"))
        token = bearer_token(environ)
        text = environ.get("QUERY_STRING")
        parameters = dict(parse_qsl(text, keep_blank_values=True)) if text else {}
        # Classic firmware may add parameters of its own, to defeat caches.
        if parameters.get("v") != "2" and "agent" not in parameters:
            return self._classic(Caller(robot_id, token))
        query = parse_query(PollQuery, parameters)
        if query.v != "2" or query.agent is None:
            raise Refusal("invalid_request", Message("web.poll_version"))
        address = environ.get("REMOTE_ADDR", "")[:64] or "this machine"
        name = f"{query.host} ({address})" if query.host else address
        caller = Caller(robot_id, token, query.agent, query.instance, name)
        return self._version_2(caller, query, environ, headers)

    def _classic(self, caller: Caller) -> bytes:
        command = self._robot_protocol.poll_classic(caller)
        if command is None:
            return _NO_ACTION
        return json.dumps(command | {"status": self._classic_status}).encode()

    def _version_2(
        self, caller: Caller, query: PollQuery, environ: Environ, headers: list[tuple[str, str]]
    ) -> bytes:
        profile = self._catalog.get(query.profile).name if query.profile else None
        announcement = _announced(profile, query.skills, query.sensors, query.kinds, query.speaker)
        wait = min(query.wait, MAX_POLL_WAIT_SECONDS)
        if wait >= _LONG_WAIT_SECONDS:
            wait -= (monotonic() + wait) % _TICK_SECONDS
        if wait and not self._load.may_hold:
            wait = 0
            headers.append(("Retry-After", "2"))
        with self._load.holding():
            assignment = self._robot_protocol.hold(
                caller,
                announcement,
                seen=query.seen,
                wait=wait,
                connection=environ.get(CLIENT),
            )
        return json.dumps(assignment).encode()


@lru_cache(maxsize=256)  # A fleet has few kinds of robot, so their held polls share these.
def _announced(
    profile: str | None, skills: str | None, sensors: str | None, kinds: str | None, speaker: bool
) -> Announcement:
    return Announcement(
        protocol="v2",
        profile=profile,
        skills=_names(skills),
        sensors=_names(sensors),
        kinds=_names(kinds),
        speaker=speaker or None,
    )


def _names(listed: str | None) -> list[str] | None:
    return None if listed is None else sorted(set(listed.replace(",", " ").split()))
