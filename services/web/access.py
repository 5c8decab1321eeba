"""Who may call: keys and roles, other sites' pages, and Host names. Redis checks robots' tokens."""

from __future__ import annotations

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any, Literal

from services.delivery.digests import digest
from services.delivery.pupil_keys import PupilKeys
from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.users import PUPIL_KEY_PREFIX, TEACHER, User
from services.settings import Settings
from services.web.api_key import ApiKey
from services.wiring import reveal

Environ = dict[str, Any]
# Who may call a route. A teacher may call them all, and a robot sends its token in place of a key.
Who = Literal["teacher", "pupil", "robot", "anyone"]

USER = "storymotion.user"  # where a request's environment holds its User
KEYED_PATHS = ("/emotion", "/action", "/v1", "/metrics")
ROBOT_PATHS = ("/poll", "/ack")

_ORIGIN = re.compile(r"[^/]*//([^/?#]*)")
_PORT = re.compile(r":\d*$")


class Access:
    """Checks a request's API key, origin and Host name against the settings."""

    def __init__(
        self, settings: Settings, store: Store | None, pupil_keys: PupilKeys | None = None
    ) -> None:
        self._pupil_keys = pupil_keys
        self._settings = settings
        self._origins = {origin.rstrip("/") for origin in settings.cors_origins}
        self._hosts = {"localhost", "", *(_PORT.sub("", host) for host in settings.allowed_hosts)}
        self.api_key = ApiKey(reveal(settings.api_auth_key), store)

    def needs_key(self, listening_on: str) -> bool:
        return needs_key(self._settings, listening_on)

    def foreign_origin(self, environ: Environ) -> str | None:
        """The other site whose page sent this request, if that is allowed."""
        # An image or a link sends no Origin, and a GET of /poll takes a command.
        sender = environ.get("HTTP_ORIGIN") or environ.get("HTTP_REFERER")
        if sender is None and environ.get("HTTP_SEC_FETCH_SITE") not in ("cross-site", "same-site"):
            return None
        if not environ["PATH_INFO"].startswith((*KEYED_PATHS, *ROBOT_PATHS)) and (
            "HTTP_ORIGIN" not in environ
        ):
            return None
        found = _ORIGIN.match((sender or "").lower())
        if found and found[1] == environ.get("HTTP_HOST", "").lower():
            return None
        origin = found[0] if found else "null"
        if origin in self._origins or "*" in self._origins:
            return origin
        raise Refusal(
            "origin_refused",
            Message("access.origin", origin=origin[:100]),
        )

    def check(self, environ: Environ) -> None:
        # gunicorn gives the address that it listens on as SERVER_NAME.
        if not self.needs_key(environ["SERVER_NAME"]):
            self._check_host(environ.get("HTTP_HOST", ""))

    def identify(self, environ: Environ) -> User:
        """Whose key the request carries. Where no key is needed, anyone is a teacher."""
        given = environ.get("HTTP_X_API_KEY", "").strip()
        if _is_a_pupils(given) and not self.api_key.is_configured_as(given):
            return self._pupil(given, environ.get("HTTP_X_PUPIL", ""))
        if not self.needs_key(environ["SERVER_NAME"]):
            return TEACHER
        if self.api_key.matches(given):
            return TEACHER
        raise Refusal(
            "api_key_required", Message("access.wrong_key" if given else "access.missing_key")
        )

    def permit(self, environ: Environ, who: Who) -> None:
        """Refuses a request whose key does not open a route that is meant for `who`."""
        if who == "robot" and _is_a_pupils(environ.get("HTTP_X_API_KEY", "")):
            who = "teacher"
        if who in ("anyone", "robot"):
            return
        user = environ[USER] = self.identify(environ)
        if user.role == "pupil" and who != "pupil":
            raise teachers_only()

    def _pupil(self, secret: str, own_secret: str) -> User:
        if not (key := self._pupil_keys and self._pupil_keys.find(secret)):
            raise Refusal(
                "api_key_required",
                Message("access.wrong_pupil_key"),
            )
        pupil_id = digest(f"{key.key_id} {own_secret}")[:32]
        return User("pupil", key.key_id, key.name, pupil_id)

    def _check_host(self, host: str) -> None:
        """Guards against DNS rebinding: another site's name, pointed at this address."""
        name = _host_name(host)
        if name not in self._hosts and "*" not in self._hosts and _address(name) is None:
            raise Refusal(
                "host_refused",
                Message("access.host", host=name[:100]),
            )


def needs_key(settings: Settings, listening_on: str) -> bool:
    if settings.enable_api_key_auth is not None:
        return settings.enable_api_key_auth
    return bool(settings.api_auth_key or settings.trusted_proxies or is_public(listening_on))


def _is_a_pupils(key: str) -> bool:
    return key.startswith(PUPIL_KEY_PREFIX)


def teachers_only() -> Refusal:
    return Refusal("teachers_only", Message("access.teachers_only"))


@lru_cache(maxsize=64)
def is_public(listening_on: str) -> bool:
    address = _address(listening_on)
    return address is not None and not address.is_loopback


def is_local(host: str) -> bool:
    """Whether a Host means the caller's own machine."""
    address = _address(name := _host_name(host))
    return address.is_loopback or address.is_unspecified if address else name == "localhost"


@lru_cache(maxsize=64)
def _host_name(host: str) -> str:
    return _PORT.sub("", host.lower()).strip("[]").removesuffix(".")


@lru_cache(maxsize=64)
def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
