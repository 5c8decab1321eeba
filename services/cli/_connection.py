"""Which service a command calls, and with which key."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click
import requests
from pydantic import ValidationError

from services.client.http import Client
from services.model import SetupError
from services.model.validation import describe
from services.runtime.network import local_url
from services.settings import Settings, read_environment

_F = TypeVar("_F", bound=Callable[..., Any])
_OWN_SETTINGS = ("STORYMOTION_URL", "API_AUTH_KEY", "WEBHOOK_HOST", "WEBHOOK_PORT")


def service_options(command: _F) -> _F:
    url = click.option("--url", help="The service.  [default: STORYMOTION_URL, or this machine's]")
    key = click.option("--key", help="Its API key.  [default: API_AUTH_KEY]")
    return url(key(command))


def configured_client(url: str | None = None, key: str | None = None) -> Client:
    """Reads only the settings that it needs, so that another, wrong one cannot block a stop."""
    try:
        environment = read_environment()
    except SetupError:
        if not (url or os.environ.get("STORYMOTION_URL")):
            raise
        environment = dict(os.environ)
    values = {name: environment[name] for name in _OWN_SETTINGS if environment.get(name)}
    if key:
        values["API_AUTH_KEY"] = key.strip()
    url = url or values.get("STORYMOTION_URL")
    values.pop("STORYMOTION_URL", None)
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        raise SetupError(f"A setting is wrong. {describe(error)}") from None
    secret = settings.api_auth_key
    return Client(
        _complete(url.strip()) if url else local_url(settings.webhook_host, settings.webhook_port),
        secret.get_secret_value() if secret else None,
    )


def _complete(url: str) -> str:
    """A bare host means plain HTTP on the usual port."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.port is None and "://" not in url:
            parts = parts._replace(netloc=f"{parts.netloc}:{Settings().webhook_port}")
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
            complete = parts._replace(query="", fragment="").geturl()
            requests.Request("GET", complete).prepare()
            return complete
    except ValueError:
        pass
    raise SetupError("--url or STORYMOTION_URL must look like http://192.168.1.20:8765.")
