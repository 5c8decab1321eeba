from __future__ import annotations

import io
import sys
import uuid

import click

from services.cli._connection import configured_client, service_options
from services.cli._input import check_unicode
from services.cli._terminal import say
from services.client.http import Client, Json
from services.client.transcriptions import transcribe
from services.listening import require_extra
from services.model import Refusal, SetupError
from services.runtime.interrupts import repeat_lost_interrupts

_REPLY_SECONDS = 120  # A board's model may take most of that.


@click.command()
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@click.option("--silent", is_flag=True, help="The robot does not speak its replies.")
@click.option("--device", help="The microphone, as `listen --devices` lists it.")
@service_options
def command(
    robot: str | None, silent: bool, device: str | None, url: str | None, key: str | None
) -> None:
    """Talk to a robot: type a line, or press Enter alone and speak. Ctrl-D leaves.

    Lines that are piped in are answered one by one, and the first error ends the run.
    """
    repeat_lost_interrupts()
    client = configured_client(url, key)
    found = client.robot(client.default_robot() if robot is None else robot)
    chat = _Chat(client, found, silent=silent)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")  # `check_unicode` then names the fault.
    if not sys.stdin.isatty():
        for line in filter(None, map(str.strip, sys.stdin)):
            chat.send(line.lstrip("\ufeff"))
        return
    say(f"Talking to {chat.name}. Type a line, or press Enter alone and speak. Ctrl-D leaves.")
    if not found["online"]:
        say(f"{found['id']} is offline: it can answer here, but not act.", fg="yellow")
    while (typed := chat.read_line()) is not None:
        try:
            if typed:
                chat.send(typed)
            else:
                chat.listen(device)
        except (Refusal, SetupError) as error:
            say(error, err=True, fg="red")
        except KeyboardInterrupt:
            say('Gave up waiting. What was sent may still be done: "stop" halts it.', label="\n")


class _Chat:
    def __init__(self, client: Client, robot: Json, *, silent: bool) -> None:
        self._client = client
        self._robot_id = robot["id"]
        self.name = robot["wake_name"] or robot["id"]
        self._silent = silent
        self._conversation: str | None = None
        self._asks_password = False

    def read_line(self) -> str | None:
        """None once the person leaves."""
        label = "password" if self._asks_password else "you"
        try:
            line = click.prompt(label, "", hide_input=self._asks_password, show_default=False)
        except click.Abort:
            click.echo()
            return None
        return str(line).strip()

    def listen(self, device: str | None) -> None:
        if not self._client.call("GET", "/v1/service")["recognizer"]:
            raise SetupError("The service has no recogniser. Set RECOGNIZER_PROVIDER, or type.")
        require_extra()
        from services.listening.microphone import hear_one

        say("Listening…", dim=True)
        sound = hear_one(device)
        if text := sound and transcribe(self._client, sound, self._robot_id):
            self.send(text, heard=True)
        else:
            say("No words were heard.", dim=True)

    def send(self, text: str, *, heard: bool = False) -> None:
        check_unicode(text)
        body = {"text": text, "heard": heard, "conversation": self._conversation}
        answer = self._client.call(
            "POST",
            f"/v1/robots/{self._robot_id}/messages",
            json=body | {"speak": not self._silent},
            headers={"Idempotency-Key": uuid.uuid4().hex},
            seconds=_REPLY_SECONDS,
        )
        if heard:
            say("(private)" if answer["private"] or self._asks_password else text, label="heard: ")
        self._conversation, self._asks_password = answer["conversation"], answer["asks_password"]
        say(f"{self.name}: {answer['reply']}")
