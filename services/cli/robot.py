"""`storymotion robot` hands its arguments to the agent, which has a command line of its own."""

from __future__ import annotations

import os
import sys

import click

_AGENT = "import sys, robot_agent.cli as cli; sys.exit(cli.main(prog='storymotion robot'))"
_LOGINS = ("MQTT_USERNAME", "MQTT_PASSWORD", "MCP_TOKEN")  # which `.env` may hold


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run a robot's agent."""
    if not any(one.partition("=")[0] in ("--url", "--help", "-h") for one in arguments):
        # Imported here, so that an agent with --url does not wait for requests and pydantic.
        from services.cli._connection import configured_client

        arguments = ("--url", configured_client().url, *arguments)
    if any(one.partition("=")[0] in ("--broker", "--server") for one in arguments):
        from services.settings import read_environment

        saved = read_environment()
        os.environ.update({name: saved[name] for name in _LOGINS if name in saved})
    if sys.platform == "win32":  # There `execv` would leave the agent running behind the prompt.
        from robot_agent.cli import main

        sys.exit(main(arguments, prog="storymotion robot"))
    # A fresh interpreter: what this one has imported would nearly double the agent's memory.
    os.execv(sys.executable, [sys.executable, "-c", _AGENT, *arguments])
