from __future__ import annotations

import shlex
import sys
from contextlib import suppress
from importlib.util import find_spec

import click

from services.cli._connection import configured_client, service_options
from services.model import SetupError


@click.command()
@service_options
def command(url: str | None, key: str | None) -> None:
    """Offer the robots of a running service to an MCP host, over stdio."""
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        install = f'{shlex.quote(sys.executable)} -m pip install "mcp>=2,<3"'
        raise SetupError(f"This needs the MCP SDK. Install it: {install}")
    from services.client.mcp_server import build_server

    with suppress(KeyboardInterrupt):
        build_server(configured_client(url, key)).run()
