"""The HTTP client of send, status, stop, demo and mcp. It may be shared between threads."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_after_delay,
    wait_random_exponential,
)

from services.model import ROBOT_ID_PATTERN, Message, Refusal, SetupError, outside
from services.model.program import PROGRAM
from services.model.users import PUPIL_KEY_PREFIX

Json = dict[str, Any]

_CONNECT_SECONDS = 3
_REPLY_SECONDS = 8
_PLANNING_SECONDS = 35  # above the default PLAN_TIMEOUT_SECONDS
_SOUND_SECONDS = 30
_STREAM_SECONDS = 25  # two of the service's heartbeats, and a margin
_PAGE = 200


class Unreachable(SetupError):
    """No reply from the service came through. The request may still have been carried out."""


def printable(text: object) -> str:
    """One line, without the characters that steer a terminal or reverse its text."""
    return "".join(c for c in " ".join(str(text).split()) if c.isprintable())


class Client:
    """Calls the HTTP API. It retries a temporary failure for `patience` seconds."""

    def __init__(self, url: str, key: str | None = None, *, patience: float = 20) -> None:
        self.url = url.rstrip("/")
        self._key = key
        self._patience = patience
        self._local = _is_loopback(urlsplit(url).hostname or "")

    def without_retries(self) -> Client:
        return Client(self.url, self._key, patience=0)

    def health(self) -> Json:
        return self.call("GET", "/health")

    def default_robot(self) -> str:
        return str(self.call("GET", "/v1/service")["default_robot_id"])

    def profiles(self) -> dict[str, Json]:
        return {one["name"]: one for one in self.call("GET", "/v1/profiles")["profiles"]}

    def robots(self) -> Iterator[Json]:
        query: Json = {"limit": _PAGE}
        while True:
            page = self.call("GET", "/v1/robots", params=query)
            yield from page["robots"]
            if not page["next"]:
                return
            query["after"] = page["next"]

    def robot(self, robot_id: str) -> Json:
        return self.call("GET", _path(robot_id))

    def configure(self, robot_id: str, changes: Json) -> Json:
        return self.call("PATCH", _path(robot_id), json=changes)

    def issue_token(self, robot_id: str) -> str:
        return str(self.call("POST", _path(robot_id) + "/token")["token"])

    def revoke_token(self, robot_id: str) -> None:
        self.call("DELETE", _path(robot_id) + "/token")

    def commands(self, robot_id: str) -> list[Json]:
        """The latest, newest first."""
        return list(self.call("GET", _path(robot_id) + "/commands")["commands"])

    def command(self, robot_id: str, command_id: str) -> Json:
        return self.call("GET", _path(robot_id, command_id))

    def plan(self, **body: object) -> Json:
        return self.call("POST", "/v1/plans", json=body, seconds=_PLANNING_SECONDS)

    def submit(self, robot_id: str, **body: object) -> Json:
        """However often it is sent, it is queued once."""
        path, once = _path(robot_id) + "/commands", {"Idempotency-Key": uuid.uuid4().hex}
        return self._queue(robot_id, path, json=body, headers=once)

    def retry(self, robot_id: str, command_id: str) -> Json:
        """A command is tried again only once, so this too is safe to repeat."""
        return self._queue(robot_id, _path(robot_id, command_id) + "/retry")

    def _queue(self, robot_id: str, path: str, **options: Any) -> Json:
        try:
            return self.call("POST", path, **options, seconds=_PLANNING_SECONDS)
        except Refusal as refusal:
            if refusal.code != "robot_stopped":
                raise
            raise Refusal(
                refusal.code, Message("client.stopped", robot=robot_id, program=PROGRAM)
            ) from None

    def audio(self, path: str) -> bytes:
        """The WAV file at the path that a `say` step names."""
        return self.download("/" + path.lstrip("/"), seconds=_SOUND_SECONDS)

    def download(self, path: str, *, seconds: float) -> bytes:
        with self._request("GET", path, seconds=seconds) as reply:
            return reply.content

    def cancel(self, robot_id: str, command_id: str) -> Json:
        return self.call("DELETE", _path(robot_id, command_id))

    def stop(self, robot_id: str) -> Json:
        return self.call("POST", _path(robot_id) + "/stop")

    def resume(self, robot_id: str, stop_id: str) -> Json:
        """Naming the stop keeps a late retry from lifting a newer one."""
        return self.call("POST", _path(robot_id) + "/resume", json={"stop_id": stop_id})

    def event_lines(self, robot_id: str) -> AbstractContextManager[Iterator[bytes]]:
        return self.stream(_path(robot_id) + "/events")

    @contextmanager
    def stream(self, path: str) -> Iterator[Iterator[bytes]]:
        with self._request("GET", path, seconds=_STREAM_SECONDS, stream=True) as reply:
            # Behind a proxy that sends no chunks, a larger read would block until it is full.
            yield reply.iter_lines(chunk_size=1)

    def call(self, method: str, path: str, **options: Any) -> Json:
        def attempt() -> Json:
            with self._request(method, path, **options) as reply:
                return self._parse(reply)

        return Retrying(
            retry=retry_if_exception(self._is_temporary),
            wait=_pause,
            # Try at least twice: waiting for one lost reply can use up all the time.
            stop=stop_after_delay(self._patience) & stop_after_attempt(2 if self._patience else 1),
            reraise=True,
        )(attempt)

    def _is_temporary(self, error: BaseException) -> bool:
        if isinstance(error, Refusal):
            return error.code in ("overloaded", "store_unavailable")
        # A closed port on this machine means that the service is not running, so don't retry.
        return isinstance(error, Unreachable) and not (self._local and _was_refused(error))

    @contextmanager
    def _request(
        self, method: str, path: str, *, seconds: float = _REPLY_SECONDS, **options: Any
    ) -> Iterator[requests.Response]:
        with requests.Session() as session:
            session.trust_env = not self._local  # Through a proxy, localhost is another machine.
            if self._key:
                session.headers["X-API-Key"] = self._key
            # A redirect would carry the key to wherever it points.
            options |= {"timeout": (_CONNECT_SECONDS, seconds), "allow_redirects": False}
            try:
                with session.request(method, self.url + path, **options) as reply:
                    if reply.status_code >= 300:
                        raise self._refusal(reply)
                    yield reply
            except requests.RequestException as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise SetupError(
                        f"The certificate of {self.url} is not trusted. "
                        "Name its authority's file in REQUESTS_CA_BUNDLE."
                    ) from None
                raise Unreachable(
                    f"The service at {self.url} does not answer. Start it with `{PROGRAM} serve`,"
                    " or name its address with --url or STORYMOTION_URL."
                ) from error

    def _refusal(self, reply: requests.Response) -> Exception:
        if reply.status_code in (502, 503, 504) and b'"code"' not in reply.content:
            return Unreachable(f"The proxy at {self.url} cannot reach the service.")
        body = self._parse(reply)
        if not {"code", "error"} <= body.keys():
            return self._not_storymotion(reply)
        message = printable(body["error"])
        if body["code"] == "api_key_required" and not (self._key or "").startswith(
            PUPIL_KEY_PREFIX
        ):
            fault = "wrong" if self._key else "missing"
            message = f"The API key is {fault}. Set API_AUTH_KEY, or give --key."
        if wait := reply.headers.get("Retry-After", ""):
            message += f" Try again in {printable(wait)} s."
        return Refusal(
            body["code"], outside(message), retry_after=int(wait) if wait.isdecimal() else None
        )

    def _parse(self, reply: requests.Response) -> Json:
        try:
            body = reply.json()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise self._not_storymotion(reply)
        return body

    def _not_storymotion(self, reply: requests.Response) -> SetupError:
        return SetupError(
            f"What answers at {self.url} is not storymotion (HTTP {reply.status_code}). "
            "Check the address, http or https, and whether the Wi-Fi wants a login."
        )


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, Refusal) else None
    return min(asked or 0, _REPLY_SECONDS) + wait_random_exponential(0.2, max=2)(state)


def _path(robot_id: str, command_id: str | None = None) -> str:
    # An id of dots alone would be read as a step up the path.
    if not re.fullmatch(ROBOT_ID_PATTERN, robot_id) or robot_id in (".", ".."):
        raise Refusal("invalid_robot_id", Message("web.wrong_robot_id"))
    if command_id is None:
        return f"/v1/robots/{robot_id}"
    if not re.fullmatch(r"cmd_[0-9a-f]+", command_id):
        raise Refusal("not_found", Message("client.command_id"))
    return f"/v1/robots/{robot_id}/commands/{command_id}"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"


def _was_refused(error: BaseException | None) -> bool:
    while error and not isinstance(error, ConnectionRefusedError):
        error = error.__cause__ or error.__context__
    return error is not None
