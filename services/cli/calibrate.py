from __future__ import annotations

import statistics
from datetime import datetime
from pathlib import Path

import click

from services.cli._connection import configured_client, service_options
from services.cli._terminal import counted, say
from services.cli.configure import action_ids
from services.cli.send import cancel_and_exit
from services.client.following import Follower, Snapshot
from services.client.http import Client, Json
from services.model import Refusal
from services.profiles import Action, Profile
from services.profiles.timed_copy import timed_copy
from services.runtime.interrupts import repeat_lost_interrupts

_SAME_SECONDS = 0.15  # a time this near the profile's may be the driver's own wait


@click.command()
@click.argument("robot", required=False)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The new file.  [default: PROFILE-timed.toml]",
)
@click.option("--actions", metavar="ACTIONS", help="Only these names or ids, with commas between.")
@click.option("--repeat", type=click.IntRange(1, 20), default=3, help="Runs of each.  [default: 3]")
@click.option("--yes", is_flag=True, help="Do not ask before the robot moves.")
@service_options
def command(
    robot: str | None,
    output: Path | None,
    actions: str | None,
    repeat: int,
    yes: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Time each action on a robot, and write the times into a copy of its profile."""
    repeat_lost_interrupts()
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    found = _ready_robot(client, robot)
    served = client.profiles()[found["profile"]]
    profile = Profile.model_validate(served)
    wanted = profile.by_id if actions is None else action_ids(actions, served)
    # A gait goes on until it is ended, so its time is a choice.
    chosen = [
        one
        for one in profile.actions
        if one.id in wanted and one != profile.rest and not one.finish
    ]
    if not chosen:
        raise click.ClickException("There is nothing to time: gaits and the rest keep their times.")
    output = output or Path(f"{profile.name}-timed.toml")
    if not yes:
        seconds = repeat * sum(one.seconds + profile.rest.seconds for one in chosen)
        work = f"{counted(len(chosen), 'action')}, {counted(repeat, 'time')} each"
        click.confirm(f"{robot} will do {work}, in about {seconds:.0f} s. Has it room?", abort=True)
    try:
        output.touch(exist_ok=False)
    except OSError as error:
        raise click.ClickException(
            f"{output} cannot be made: {error.strerror}. Name another file with --output."
        ) from None
    times: dict[int, float] = {}
    try:
        for action in chosen:
            _time_action(client, robot, action, repeat, times)
    finally:  # What was timed before a failure or Ctrl-C is kept.
        _save(profile, times, output)


def _ready_robot(client: Client, robot: str) -> Json:
    found = client.robot(robot)
    if not found["online"]:
        raise click.ClickException(f"{robot} is offline. Start its agent first.")
    if (found["announced"] or {}).get("protocol") != "v2":
        raise click.ClickException(f"{robot} is a classic robot, which does not report each step.")
    if found["running"] or found["queued"]:
        raise click.ClickException(f"{robot} is busy. Wait, or cancel its commands.")
    return found


def _time_action(
    client: Client, robot: str, action: Action, repeat: int, times: dict[int, float]
) -> None:
    try:
        runs = [_perform(client, robot, action) for _ in range(repeat)]
    except Refusal as refusal:
        if refusal.code not in ("disabled_action", "limit_exceeded"):
            raise
        say(f"{action.name}: left out. {refusal}", fg="yellow")
        return
    times[action.id] = round(statistics.median(runs), 2)
    spread = f"runs from {min(runs):.2f} to {max(runs):.2f}"
    say(f"{action.name}: {times[action.id]:.2f} s, was {action.seconds:g} ({spread})")


def _perform(client: Client, robot: str, action: Action) -> float:
    """The seconds between the robot's report that it began, and its next one."""
    with Follower(client, robot) as follower:
        command_id = client.submit(robot, action_sequence=[action.id])["command_id"]
        try:
            *_, last = (one for one in follower.updates(command_id) if isinstance(one, Snapshot))
        except KeyboardInterrupt:
            cancel_and_exit(client, robot, command_id)
    ended = last.command
    if ended["state"] != "done":
        raise click.ClickException(f"{action.name}: {ended['state']}. {ended['detail'] or ''}")
    reports = [one for one in ended["timeline"] if one["type"] == "step"]
    if len(reports) < 2 or (reports[0]["step"], reports[0]["result"]) != (1, "started"):
        raise click.ClickException(f"{robot} did not report when {action.name} began and ended.")
    began, finished = (
        datetime.fromisoformat(one["at"].replace("Z", "+00:00")) for one in reports[:2]
    )
    return max(0, (finished - began).total_seconds())


def _save(profile: Profile, times: dict[int, float], output: Path) -> None:
    if any(abs(took - profile.by_id[one].seconds) > _SAME_SECONDS for one, took in times.items()):
        output.write_text(timed_copy(profile, times), "utf-8")
        say(f"Wrote {output}, with {counted(len(times), 'action')} timed.")
        say(f"Put it in PROFILES_DIR, in place of any file for {profile.name}, and restart.")
        return
    output.unlink()
    say("Nothing was written.")
    if times:
        say(
            "Each time is the profile's own. Either those are right, or the driver only waits "
            "them out, as on a serial board with no done_line. Then use a stopwatch."
        )
