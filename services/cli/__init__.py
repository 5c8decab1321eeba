"""The `storymotion` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import atexit
import gc
import sys
from importlib import import_module

import click

SUBCOMMANDS = {
    "serve": "Run the service.",
    "demo": "Watch a simulated robot perform a story.",
    "preview": "Write, watch and edit in the browser, without Redis.",
    "plan": "Print the plan for a text.",
    "send": "Send a story or a command to a robot, and follow it.",
    "chat": "Talk to a robot, by typing or by voice.",
    "show": "Perform one story on several robots.",
    "listen": "Pass on to a robot what is said to it.",
    "retry": "Run a failed or cancelled command again, from where it ended.",
    "status": "Show the robots, or one robot's commands.",
    "stop": "Stop a robot, or let it resume.",
    "cancel": "Cancel one command.",
    "configure": "Set a robot's profile and limits.",
    "token": "Issue or revoke a robot's token.",
    "profiles": "List the profiles and their actions, or check a profile file.",
    "calibrate": "Time a robot's actions, into a copy of its profile.",
    "library": "Keep stories on the service, and perform them.",
    "schedules": "Make, list, pause and remove timers and times of day.",
    "memories": "See, edit, export and delete what a robot remembers.",
    "keys": "Make, list and revoke pupils' keys.",
    "robot": "Run a robot's agent.",
    "discover": "Write a profile from MQTT devices or MCP tools.",
    "worker": "Plan queued stories, away from the web service.",
    "doctor": "Check the settings, Redis and the model.",
    "backup": "Save all of the service's data in one file.",
    "restore": "Put a backup's data back, with every robot stopped.",
    "eval": "Measure a provider on labelled text.",
    "mcp": "Offer the robots to an MCP host, over stdio.",
    "completion": "Print the script for a shell's completion.",
}
# These call a model. Only gevent can time out a reply that keeps arriving slowly.
_PLANNING = {"plan", "preview", "worker", "doctor", "eval"}
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"services.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUBCOMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        from services.model import Refusal, SetupError

        try:
            return super().invoke(ctx)
        except (Refusal, SetupError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="storymotion")
def storymotion() -> None:
    """Write a story in Chinese or English, and a small robot performs it."""


def _suit_gevent_to_windows() -> None:
    import selectors
    import warnings

    # There gevent's own selector takes idle sockets for readable, and redis-py then drops them.
    selectors.DefaultSelector = selectors.SelectSelector  # type: ignore[misc, assignment]
    warnings.filterwarnings("ignore", "libuv only supports millisecond")


def main() -> None:
    # Imports make many objects and no garbage, so collecting among them only takes time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # So does collecting at the end.
    serves_in_this_process = sys.platform == "win32" and sys.argv[1:2] == ["serve"]
    if serves_in_this_process or _PLANNING.intersection(sys.argv[1:2]):
        from gevent import monkey

        monkey.patch_all()
        if sys.platform == "win32":
            _suit_gevent_to_windows()
    storymotion(prog_name="storymotion")
