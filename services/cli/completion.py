from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from services.cli import storymotion

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def command(shell: str) -> None:
    """Print the script that lets a shell complete commands and options."""
    click.echo(_SHELLS[shell](storymotion, {}, "storymotion", "_STORYMOTION_COMPLETE").source())
