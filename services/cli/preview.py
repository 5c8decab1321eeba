"""`storymotion preview`. It imports nothing that Windows lacks."""

from __future__ import annotations

import click

from services.runtime.network import url_of
from services.runtime.port import listen
from services.settings import load_settings
from services.web.factory import create_preview_app
from services.web.server import serving

_HOST = "127.0.0.1"


@click.command("preview")
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port to listen on.  [default: WEBHOOK_PORT]"
)
def command(port: int | None) -> None:
    """Write, watch and edit in the browser, without Redis.

    It listens on this computer alone, and reaches no robot: `storymotion serve` does that.
    """
    settings = load_settings(webhook_port=port)
    port = settings.webhook_port
    app = create_preview_app(settings)
    with listen(_HOST, port) as listener, serving(app, listener) as server:
        click.echo(f"Open {url_of(_HOST, port)} in a browser. Ctrl-C ends the preview.")
        server.serve_forever(stop_timeout=0)
