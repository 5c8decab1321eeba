"""`storymotion robot` hands its arguments to the agent, which has a command line of its own."""

from __future__ import annotations

import sys

import click

from robot_agent.cli import main


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run a robot's agent."""
    sys.exit(main(arguments, prog="storymotion robot"))
