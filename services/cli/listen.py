from __future__ import annotations

import sys
from contextlib import closing, suppress
from typing import IO, TYPE_CHECKING

import click

from services.cli._connection import configured_client, service_options
from services.cli._terminal import say
from services.listening import require_extra
from services.model import Message, SetupError
from services.model.program import PROGRAM
from services.runtime.interrupts import repeat_lost_interrupts

if TYPE_CHECKING:
    from services.listening.dialogue import Note

_CONNECT_SECONDS = 5


@click.command()
@click.argument("robot", required=False)
@click.option("--file", type=click.File("rb"), help="A WAV file in place of the microphone, or -.")
@click.option("--device", help="The microphone: its number, or a part of its name.")
@click.option("--devices", "lists", is_flag=True, help="List the microphones.")
@service_options
def command(
    robot: str | None,
    file: IO[bytes] | None,
    device: str | None,
    lists: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Pass on to ROBOT what is said to it by its wake name. A stop needs no name.

    Without ROBOT it is the service's DEFAULT_CLIENT_ID. The service recognises the speech, so it
    needs RECOGNIZER_PROVIDER. No sound is kept. Ctrl-C ends it.
    """
    if file and device:
        raise click.UsageError("Give either --file or --device, not both.")
    if robot and robot.lower().endswith(".wav"):
        raise click.UsageError("A file goes after --file.")
    require_extra()
    from services.listening.dialogue import names_of
    from services.listening.listener import Listener
    from services.listening.microphone import from_file, from_microphone, microphones
    from services.listening.robot_watch import RobotWatch

    if lists:
        for line in microphones() or ["No microphone was found."]:
            say(line)
        return
    repeat_lost_interrupts()
    client = configured_client(url, key)
    service = client.call("GET", "/v1/service")
    if not service.get("recognizer"):
        raise SetupError(Message("listening.off"))
    blocks = from_file(file) if file else from_microphone(device)
    notes = _Notes()
    with closing(RobotWatch(client, robot or service["default_robot_id"])) as watch:
        watch.is_following.wait(_CONNECT_SECONDS)
        robot_id, name = watch.robot["id"], names_of(watch.robot)[0]
        if not watch.robot["wake_name"]:
            say(f"To name it: {PROGRAM} configure {robot_id} --wake-name NAME", err=True)
        if not watch.robot["online"]:
            say(f"{robot_id} is offline. Is that the right id?", err=True, fg="yellow")
        say(f'Listening for {robot_id}. Begin with "{name}", or say "stop".', err=True)
        with suppress(KeyboardInterrupt):
            Listener(client, watch, notes.show).run(blocks)
    sys.exit(1 if file and notes.had_a_problem else 0)


class _Notes:
    had_a_problem = False

    def show(self, note: Note) -> None:
        if note.kind == "problem":
            self.had_a_problem = True
            say(note.text, err=True, fg="red")
        elif note.kind == "ignored":
            say(note.text, err=True, dim=True)
        else:
            label = {"heard": "> ", "reply": "< ", "stop": ""}[note.kind]
            say(note.text, label=label, bold=note.kind != "heard")
