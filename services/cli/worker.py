from __future__ import annotations

import signal

import click
import gevent

from services.runtime.logs import configure_logging
from services.runtime.private_redis import with_running_redis
from services.settings import Settings, load_settings
from services.usecases.background import start_background
from services.wiring import build_service


@click.command("worker")
def command() -> None:
    """Plan queued stories, away from the web service.

    It needs the service's profiles and provider settings, and its REDIS_URL or, on the same
    machine, its DATA_DIR. Set PLANNER_SLOTS=0 on the service to leave all stories to workers.
    """
    settings = with_running_redis(load_settings())
    configure_logging(settings.log_level)
    planning, fleet = build_service(settings)
    # PLANNER_SLOTS=0 is meant for the service, but a worker may read the same .env.
    slots = settings.planner_slots or Settings.model_fields["planner_slots"].default
    greenlets = start_background(fleet.store, fleet.worker, slots)
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, gevent.killall, greenlets)
    click.echo(
        f"Planning with {planning.text_planner.provider.name}, {slots} stories at once.", err=True
    )
    gevent.joinall(greenlets, raise_error=True)
