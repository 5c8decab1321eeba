from __future__ import annotations

import os
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import click

from services.cli._terminal import say
from services.client.http import Client
from services.model import Refusal, SetupError
from services.runtime.interrupts import interrupt_on_signals
from services.runtime.launcher import Listening, has_key, launch, other_variables
from services.runtime.logs import configure_logging
from services.runtime.network import local_url, reachable_url
from services.runtime.port import listen
from services.runtime.private_redis import NO_REDIS_ON_WINDOWS
from services.runtime.redis_probe import inspect_redis, redis_address
from services.settings import Settings, load_settings
from services.wiring import reveal


@click.command()
@click.option("--host", help="0.0.0.0 lets robots on the network in.  [default: WEBHOOK_HOST]")
@click.option("--port", type=click.IntRange(1, 65535), help="[default: WEBHOOK_PORT]")
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path, readable=False),
    help="Where the private Redis keeps its files.  [default: DATA_DIR]",
)
def command(host: str | None, port: int | None, data_dir: Path | None) -> None:
    """Run the service, with a private Redis unless REDIS_URL is set."""
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        # An empty host would mean every address.
        host = (host or "").strip(" []") or None
        settings = load_settings(webhook_host=host, webhook_port=port, data_dir=data_dir)
        configure_logging(settings.log_level)
        if sys.platform == "win32":
            _serve_in_this_process(settings)
            return
        with launch(settings) as running:
            _announce(settings, running)
            running.supervise(settings.log_level)


def _serve_in_this_process(settings: Settings) -> None:
    """Enough for one classroom, where there is no gunicorn."""
    if not (url := reveal(settings.redis_url)):
        raise SetupError(NO_REDIS_ON_WINDOWS)
    from services.web.factory import create_app
    from services.web.server import MOST_HELD_POLLS, serving

    inspect_redis(url)
    os.environ.update(other_variables())
    held = min(settings.max_held_polls, MOST_HELD_POLLS)
    with listen(settings.webhook_host, settings.webhook_port) as listener:
        address, port = listener.getsockname()[:2]
        running = Listening(local_url(address, port), address, port, has_key(url, settings))
        app = create_app(settings.model_copy(update={"max_held_polls": held}))
        with serving(app, listener) as server:
            _announce(settings, running)
            server.serve_forever(stop_timeout=0)


def _announce(settings: Settings, running: Listening) -> None:
    say("storymotion is running. Ctrl-C stops it.", bold=True)
    for label, fact in _facts(settings, running):
        say(fact, label=f"  {label:<10}")


def _facts(settings: Settings, running: Listening) -> list[tuple[str, str]]:
    url = reveal(settings.redis_url)
    facts = [
        ("Console", running.url),
        ("Provider", ",".join(settings.providers)),
        ("Data", f"Redis at {redis_address(url)}" if url else str(settings.data_dir)),
    ]
    public = not ip_address(running.address).is_loopback
    if public:
        facts.append(("Network", reachable_url(running.address, running.port) or "none is up"))
    else:
        facts.append(("Network", "this machine alone; --host 0.0.0.0 lets robots in"))
    if not _asks_for_a_key(running):
        if public:
            facts.append(("API key", "off, so anyone on the network can move the robots"))
    elif settings.api_auth_key:
        facts.append(("API key", "the one in API_AUTH_KEY"))
    elif running.had_key:
        replace = "To replace it, set API_AUTH_KEY in .env."
        facts.append(("API key", f"the one from the first start still holds. {replace}"))
    return facts


def _asks_for_a_key(running: Listening) -> bool:
    try:
        Client(running.url).default_robot()
    except Refusal as refusal:
        return refusal.code == "api_key_required"
    return False
