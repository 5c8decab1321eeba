from __future__ import annotations

from typing import get_args

import click

from services.cli._connection import configured_client, service_options
from services.cli._input import check_unicode
from services.cli._scheduled import report_scheduled
from services.cli._tables import local_time, print_table
from services.cli._terminal import print_json, say
from services.client.http import Json
from services.client.schedules import SchedulesClient
from services.model.program import PROGRAM
from services.model.schedules import TextMode, Weekday

_WEEK = get_args(Weekday)
_DAYS = {"daily": _WEEK, "weekdays": _WEEK[:5], "weekends": _WEEK[5:]}
_NOT_RUN = {
    "missed": "missed",
    "robot_stopped": "not run: the robot was stopped",
    "robot_away": "not run: the robot was away",
}


@click.group()
def command() -> None:
    """Make, list, pause and remove timers and times of day."""


@command.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--story", metavar="TITLE", help="A story or scene of the library, in place of TEXT.")
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@click.option("--in", "in_seconds", type=float, metavar="SECONDS", help="Once, this long from now.")
@click.option("--at", metavar="TIME", help="Such as 07:30, or 2030-01-05T07:30.")
@click.option("--days", help="With --at: such as mon,wed,fri, or daily, weekdays or weekends.")
@click.option("--cron", metavar="RULE", help="Repeat by a cron rule of five fields.")
@click.option("--timezone", metavar="ZONE", help="[default: the service's TIME_ZONE]")
@click.option("--mode", type=click.Choice(get_args(TextMode)), help="Read TEXT as this.")
@click.option("--narrate", is_flag=True, help="Tell a story aloud.")
@click.option("--replace", is_flag=True, help="Cancel the robot's other commands when it fires.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@service_options
def add(
    words: tuple[str, ...],
    robot: str | None,
    days: str | None,
    replace: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
    **fields: object,
) -> None:
    """Schedule TEXT. It may say when itself: "every weekday at nine wave"."""
    text = " ".join(words)
    check_unicode(f"{text} {fields['story']}")
    names = (days or "").lower().replace(",", " ").split()
    made = SchedulesClient(configured_client(url, key)).add(
        text=text or None,
        robot_id=robot,
        days=sorted({day for name in names for day in _DAYS.get(name, [name[:3]])}) or None,
        queue="replace" if replace else None,
        **fields,
    )
    report_scheduled(made, as_json=as_json)


@command.command("list")
@click.option("--robot", metavar="ID", help="Only this robot's.")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@service_options
def list_all(robot: str | None, as_json: bool, url: str | None, key: str | None) -> None:
    """List the schedules. Next and Last are by this machine's clock."""
    found = SchedulesClient(configured_client(url, key)).all(robot)
    if as_json:
        print_json({"schedules": found})
    elif not found:
        say(f'There is no schedule. Try: {PROGRAM} schedules add "in ten minutes wave"')
    else:
        rows = ((one["schedule_id"], one["robot_id"], _next(one), _about(one)) for one in found)
        print_table(("Schedule", "Robot", "Next", "What, when, last"), rows)


@command.command()
@click.argument("schedule_id", metavar="ID")
@service_options
def pause(schedule_id: str, url: str | None, key: str | None) -> None:
    """Keep a schedule from firing."""
    _tell_state(SchedulesClient(configured_client(url, key)).pause(schedule_id))


@command.command()
@click.argument("schedule_id", metavar="ID")
@service_options
def resume(schedule_id: str, url: str | None, key: str | None) -> None:
    """Let a paused schedule fire again."""
    _tell_state(SchedulesClient(configured_client(url, key)).resume(schedule_id))


@command.command()
@click.argument("schedule_id", metavar="ID")
@service_options
def remove(schedule_id: str, url: str | None, key: str | None) -> None:
    """Remove a schedule."""
    SchedulesClient(configured_client(url, key)).remove(schedule_id)
    say(f"Removed {schedule_id}.")


def _tell_state(schedule: Json) -> None:
    if schedule["state"] == "active":
        say(f"It fires next at {local_time(schedule['next_at'])}.")
    else:
        say("Paused." if schedule["state"] == "paused" else "Its time has passed. It has ended.")


def _next(schedule: Json) -> str:
    if schedule["next_at"]:
        return local_time(schedule["next_at"])
    return "paused by a restore" if schedule["restored"] else str(schedule["state"])


def _about(schedule: Json) -> str:
    about = f"{schedule['text']}; {schedule['when']} ({schedule['timezone']})"
    if not (last := schedule["last"]):
        return about
    result = _NOT_RUN.get(last["result"]) or last["state"] or last["result"]
    return f"{about}; {local_time(last['due_at'])} {result} {last['detail'] or ''}"
