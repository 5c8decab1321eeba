"""`storymotion discover` writes a profile from a broker's devices or an MCP server's tools."""

from __future__ import annotations

import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from robot_agent import DriverError, Halt
from robot_agent.messages import StartError
from services.model import ROBOT_ID_PATTERN, SetupError
from services.settings import read_environment

if TYPE_CHECKING:
    from services.profiles.discovery.draft import Draft

_SERVER_SECONDS = 60


@click.command()
@click.option("--broker", metavar="HOST:PORT", help="An MQTT broker; mqtts://HOST:PORT for TLS.")
@click.option("--broker-ca-file", metavar="PEM", help="The certificate authority to trust.")
@click.option("--prefix", default="homeassistant", show_default=True, help="The discovery topic.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 600),
    default=3,
    show_default=True,
    help="How long to listen.",
)
@click.option("--server", metavar="'PROGRAM'|URL", help="An MCP server, in place of a broker.")
@click.option("--name", help="The profile's name. By default the file's, or else `home`.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write, in place of stdout.",
)
def command(
    broker: str | None,
    broker_ca_file: str | None,
    prefix: str,
    seconds: float,
    server: str | None,
    name: str | None,
    output: Path | None,
) -> None:
    """Write a profile from MQTT devices or MCP tools.

    It publishes nothing and calls no tool. Nothing can be used until you put the file in
    PROFILES_DIR. Logins come from MQTT_USERNAME, MQTT_PASSWORD and MCP_TOKEN.
    """
    if bool(broker) == bool(server):
        raise click.UsageError("Give either --broker or --server.")
    if not re.fullmatch(r"[^+#\0]+", prefix := prefix.rstrip("/")):
        raise click.UsageError("--prefix is a topic without + or #.")
    if not re.fullmatch(ROBOT_ID_PATTERN, name := name or (output.stem if output else "home")):
        raise click.UsageError("Give a --name of 1 to 64 of A-Z a-z 0-9 _ . -")
    if output and output.exists():
        raise SetupError(f"{output} exists, and may hold your changes. Name another file.")
    try:
        if broker:
            draft = _listen(name, broker, broker_ca_file, prefix, seconds)
        else:
            draft = _list_tools(name, server or "")
    except (StartError, DriverError) as error:
        raise SetupError(f"{error}.") from None
    except ImportError as error:
        extra = "mqtt" if broker else "mcp"
        raise SetupError(
            f"{error}. Use ./run discover, or: pip install 'storymotion[{extra}]'"
        ) from None
    for line in draft.left_out:
        click.echo(f"Left out: {line}", err=True)
    if not (draft.skills or draft.sensors):
        hint = f" Do the devices announce themselves under {prefix}/?" if broker else ""
        raise SetupError(f"Nothing was found that a profile can use.{hint}")
    _write(draft, output)


def _listen(name: str, address: str, ca_file: str | None, prefix: str, seconds: float) -> Draft:
    from robot_agent.drivers.broker import Session, parse_broker
    from services.profiles.discovery.draft import Draft
    from services.profiles.discovery.home_assistant import add_announced

    saved = read_environment()
    broker = parse_broker(address, ca_file, saved.get("MQTT_USERNAME"), saved.get("MQTT_PASSWORD"))
    with closing(Session(broker)) as session:
        session.subscribe([f"{prefix}/#"])
        session.lost.wait(seconds)
        session.round_trip()
        messages = session.latest()
    draft = Draft(name, f"on {broker}")
    add_announced(draft, messages, prefix)
    return draft


def _list_tools(name: str, address: str) -> Draft:
    from robot_agent.drivers.tool_server import ToolServer
    from services.profiles.discovery.draft import Draft
    from services.profiles.discovery.tools import add_tools

    with closing(ToolServer(address, read_environment().get("MCP_TOKEN"))) as server:
        tools = server.tools(_SERVER_SECONDS, Halt())
    # Its address is not written, since that may hold a key.
    draft = Draft(name, "on an MCP server")
    add_tools(draft, tools)
    return draft


def _write(draft: Draft, output: Path | None) -> None:
    text = draft.text().encode()
    if output is None:
        click.echo(text, nl=False)
    else:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_bytes(text)
        except OSError as error:
            raise SetupError(f"{output} cannot be written: {error.strerror}.") from None
    disabled = sum("enabled" in fields for _, fields in draft.skills + draft.sensors)
    click.echo(
        f"Skills: {len(draft.skills)}. Sensors: {len(draft.sensors)}. Disabled: {disabled}. "
        "Read the profile, put it in PROFILES_DIR and restart the service.",
        err=True,
    )
