"""`storymotion preview`. It imports nothing that Windows lacks."""

from __future__ import annotations

import signal

import click
import gevent
from gevent.pywsgi import WSGIServer

from services.model import SetupError
from services.runtime.network import url_of
from services.settings import load_settings
from services.web.factory import create_preview_app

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
    # The access rules need the listening address in SERVER_NAME; gevent would put a host name.
    server = WSGIServer((_HOST, port), app, log=None, environ={"SERVER_NAME": _HOST})
    try:
        server.start()
    except OSError as error:
        cause = str(error.strerror).partition(":")[0]
        raise SetupError(
            f"Port {port} cannot be used: {cause}. Pick another with --port."
        ) from None
    app.extensions["storymotion.listening"](_HOST)
    gevent.signal_handler(signal.SIGINT, server.close)
    click.echo(f"Open {url_of(_HOST, port)} in a browser. Ctrl-C ends the preview.")
    server.serve_forever(stop_timeout=0)
