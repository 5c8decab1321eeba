from __future__ import annotations

import math
import re

import click

from services.cli._connection import configured_client, service_options
from services.cli._terminal import print_json, say
from services.client.http import Json
from services.model.program import PROGRAM

_SHOWN = (
    *("profile", "disabled_actions", "stage", "max_seconds", "return_to_start", "redeliver"),
    *("wake_name", "misheard_as", "volume", "speech_speed"),
)


@click.command()
@click.argument("robot", required=False)
@click.option("--profile", metavar="NAME", help="Its model; `none` for the one that it announces.")
@click.option("--disable", metavar="ACTIONS", help="All that it must not do, with commas; `none`.")
@click.option("--stage", metavar="N", help="Moves from its start; `none`, or the `profile`'s.")
@click.option("--max-seconds", metavar="N", help="The longest that a command may take, or `none`.")
@click.option("--return-to-start", type=bool, metavar="yes|no", help="Walk back after a story.")
@click.option("--redeliver", type=bool, metavar="yes|no", help="Repeat to a classic poll.")
@click.option("--wake-name", metavar="NAME", help="The name that it answers to, or `none`.")
@click.option("--misheard-as", metavar="NAMES", help="What that is heard as, with commas; `none`.")
@click.option("--volume", type=int, metavar="0-100", help="How loudly it speaks; usually 70.")
@click.option("--speech-speed", type=float, metavar="0.5-2", help="How fast it speaks; usually 1.")
@click.option("--json", "as_json", is_flag=True, help="Print the robot as JSON.")
@service_options
def command(
    robot: str | None,
    profile: str | None,
    disable: str | None,
    stage: str | None,
    max_seconds: str | None,
    return_to_start: bool | None,
    redeliver: bool | None,
    wake_name: str | None,
    misheard_as: str | None,
    volume: int | None,
    speech_speed: float | None,
    as_json: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Set a robot's profile, limits, name and voice, and show them. The rest stays as it is."""
    switches = {"return_to_start": return_to_start, "redeliver": redeliver}
    given = {**switches, "volume": volume, "speech_speed": speech_speed}
    changes: Json = {name: value for name, value in given.items() if value is not None}
    if wake_name is not None:
        changes["wake_name"] = None if wake_name == "none" else wake_name
    if misheard_as is not None:
        names = [] if misheard_as == "none" else re.split("[,，、]", misheard_as)
        changes["misheard_as"] = [name.strip() for name in names if name.strip()]
    if profile is not None:
        changes["profile"] = None if profile == "none" else profile
    if stage is not None:
        changes["stage"] = stage if stage == "profile" else _limit(stage, "--stage", int)
    if max_seconds is not None:
        changes["max_seconds"] = _limit(max_seconds, "--max-seconds", float)
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    found = client.robot(robot)
    if disable is not None:
        model = client.profiles().get(changes.get("profile") or found["profile"])
        if model or disable == "none":  # Otherwise the service refuses the profile.
            changes["disabled_actions"] = action_ids(disable, model or {})
    if not found["known"]:
        say(f"The service has never seen {robot}. Is that the right id?", err=True, fg="yellow")
    if changes:
        found = client.configure(robot, changes)
    if as_json:
        print_json(found)
        return
    for name in _SHOWN:
        say(f"{name}: {_worded(found.get(name))}")


def action_ids(text: str, profile: Json) -> list[int]:
    """From ids, or names in either language, with commas or spaces between."""
    if text == "none":
        return []
    ids = {
        str(action[key]): action["id"]
        for action in profile["actions"]
        for key in ("name_zh", "name", "id")
    }
    words = text.translate(str.maketrans(",，、", "   ")).split()
    for word in words:
        if word not in ids:
            raise click.ClickException(
                f"There is no action {word!r}. See `{PROGRAM} profiles show {profile['name']}`."
            )
    return [ids[word] for word in words]


def _limit(text: str, flag: str, kind: type[float]) -> float | None:
    if text == "none":
        return None
    try:
        if math.isfinite(number := kind(text)):
            return number
    except (ValueError, OverflowError):
        pass
    raise click.UsageError(f"{flag} takes a {'whole ' * (kind is int)}number, or none.")


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)
