"""One keep-alive connection to the service, with a deadline on each whole exchange."""

from __future__ import annotations

import contextlib
import http.client
import io
import json
import os
import re
import socket
import time
import unicodedata
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from robot_agent.halt import readable
from robot_agent.messages import StartError

DEFAULT_PORT = 8765
# A reply that the network delays by more than this is too old to act on.
SLACK_SECONDS = 4.0
_MAX_SLEEP_SECONDS = 1.0
_MAX_REPLY_BYTES = 4 * 2**20  # the longest story's words, or 87 s of one line's sound
_Answer = tuple[http.client.HTTPResponse, bytes]


class Address(NamedTuple):
    """Where the service is: the parts of --url."""

    scheme: str  # http or https
    host: str  # a name in ASCII, or an IP address
    port: int  # the TCP port
    prefix: str  # the path before every route, behind a proxy

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.prefix}"


def parse_url(typed: str) -> Address:
    text = unicodedata.normalize("NFKC", typed).replace("。", ".").strip()
    bare = "://" not in text
    try:
        parts = urlsplit(f"http://{text}" if bare else text)
        usual = DEFAULT_PORT if bare else {"http": 80, "https": 443}[parts.scheme]
        host = (parts.hostname or "").encode("idna").decode()
        if not re.fullmatch(r"[\w.:%-]+", host) or "@" in parts.netloc:
            raise ValueError
        prefix = quote(parts.path.rstrip("/"), safe="/%")
        return Address(parts.scheme, host, parts.port or usual, prefix)
    except (KeyError, ValueError):
        raise StartError(f"--url must look like http://192.168.1.20:{DEFAULT_PORT}") from None


class LinkError(Exception):
    """A request got no reply that can be used."""

    def __init__(self, message: str, *, status: int = 0, permanent: bool = False) -> None:
        super().__init__(message)
        self.status = status  # the HTTP status; 0 if no reply came
        self.permanent = permanent  # the same request will never be accepted


class Reply(NamedTuple):
    """A successful answer from the service."""

    body: dict[str, Any]  # the parsed JSON
    told_to_wait: bool  # it had Retry-After: the service is busy


class Link:
    """Sends JSON requests to the service, one at a time."""

    def __init__(self, address: Address, token: str | None, ca_file: str | None) -> None:
        self._address = address
        self._headers = {"Content-Type": "application/json", "Cache-Control": "no-cache"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        self._connection = _connection(address, ca_file)

    def exchange(self, path: str, body: object = None, *, wait: float = 0) -> Reply:
        response, data = self._request(path, body, wait)
        return Reply(self._parse(response, data), bool(response.getheader("Retry-After")))

    def download(self, path: str, *, wait: float) -> bytes:
        response, data = self._request(path, None, wait)
        if response.status != 200:
            self._parse(response, data)  # Raises, with the cause.
        return data

    def _request(self, path: str, body: object, wait: float) -> _Answer:
        try:
            return self._exchange(path, body, time.monotonic() + wait + SLACK_SECONDS)
        except (OSError, http.client.HTTPException, ValueError) as error:
            self._connection.close()
            raise LinkError(self._explain(error)) from None

    def hang_up(self) -> None:
        """Ends an exchange that another thread is waiting in."""
        if sock := self._connection.sock:
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def _exchange(self, path: str, body: object, deadline: float) -> _Answer:
        connection = self._connection
        # Readable while idle: the other end has closed it, or has sent a reply twice.
        if connection.sock and readable([connection.sock.fileno()], 0):
            connection.close()
        if connection.sock:
            connection.sock.settimeout(SLACK_SECONDS)
        request_id = os.urandom(8).hex()
        uncounted = time.time() - time.monotonic()
        connection.response_class = lambda sock, **options: http.client.HTTPResponse(  # type: ignore[assignment]
            _DeadlineReader(sock, deadline),  # type: ignore[arg-type]
            **options,
        )
        connection.request(
            "GET" if body is None else "POST",
            self._address.prefix + path,
            None if body is None else json.dumps(body).encode(),
            {**self._headers, "X-Request-ID": request_id},
        )
        with connection.getresponse() as response:
            data = response.read(_MAX_REPLY_BYTES)
            if response.length or len(data) == _MAX_REPLY_BYTES:
                raise ValueError("the reply was cut off or too large")
        if time.monotonic() > deadline:
            raise socket.timeout
        # The monotonic clock stands still while a machine sleeps, so the reply's age is unknown.
        if time.time() - time.monotonic() > uncounted + _MAX_SLEEP_SECONDS:
            raise ValueError("this machine slept, or its clock was set, during the request")
        if response.getheader("X-Request-ID", request_id) != request_id:
            raise ValueError("the reply belongs to an earlier request")
        return response, data

    def _parse(self, response: http.client.HTTPResponse, data: bytes) -> dict[str, Any]:
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            body = None
        status = response.status
        if isinstance(body, dict) and status == 200:
            return body
        if isinstance(body, dict) and "error" in body:
            hint = " (give this robot's token with --token or ROBOT_TOKEN)" * (status == 401)
            message = f"the service answered {status}: {body['error']}{hint}"
            raise LinkError(message, status=status, permanent=status in (400, 413, 422))
        self._connection.close()
        if status >= 500 and status != 511:
            raise LinkError(
                f"{self._address} answered {status}: the service is not available", status=status
            )
        target = (response.getheader("Location") or "").partition("?")[0]
        what = f"a redirect to {target}" if target else "something that is not the service's JSON"
        raise LinkError(
            f"{self._address} answered {status} with {what}; "
            "check --url, and whether this Wi-Fi has a login page",
            status=status,
        )

    def _explain(self, error: Exception) -> str:
        if cause := getattr(error, "verify_message", None):
            remedy = (
                "name its certificate authority with --ca-file; "
                "a board that has no CA certificates needs that for a public one too"
            )
            if "not yet valid" in cause or "expired" in cause:
                remedy = "check this board's date"
            elif "mismatch" in cause:
                remedy = "use the name that it was issued for in --url"
            return f"the certificate of {self._address} is not trusted ({cause}); {remedy}"
        if isinstance(error, socket.timeout):
            return f"no reply in time from {self._address}"
        if getattr(error, "library", None) == "SSL":
            return f"TLS with {self._address} failed ({error}); is it plain http?"
        return f"cannot reach {self._address}: {getattr(error, 'strerror', None) or error}"


def _connection(address: Address, ca_file: str | None) -> http.client.HTTPConnection:
    if address.scheme == "http":
        if ca_file:
            raise StartError("--ca-file needs a --url that starts with https://")
        return http.client.HTTPConnection(address.host, address.port, timeout=SLACK_SECONDS)
    try:
        import ssl

        context = ssl.create_default_context(cafile=ca_file)
    except ImportError:
        raise StartError("this Python has no ssl module, so --url must be http://") from None
    except OSError as error:
        raise StartError(f"--ca-file {ca_file} is not a readable PEM file: {error}") from None
    return http.client.HTTPSConnection(
        address.host, address.port, timeout=SLACK_SECONDS, context=context
    )


class _DeadlineReader(io.RawIOBase):
    """Reads until a deadline. A socket's own time-out restarts with each byte that arrives."""

    def __init__(self, sock: socket.socket, deadline: float) -> None:
        self._socket = sock
        self._raw = sock.makefile("rb", buffering=0)
        self._deadline = deadline

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        remaining = self._deadline - time.monotonic()
        if remaining <= 0:
            raise socket.timeout
        self._socket.settimeout(remaining)
        return self._raw.readinto(buffer)

    def close(self) -> None:
        self._raw.close()
        super().close()
