"""Decides which sentences are meant for the robot, and sends those as messages, in order."""

from __future__ import annotations

import math
import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Literal, NamedTuple

from providers.language.normalize import HAN
from services.client.http import Client, Json
from services.client.transcriptions import send_heard
from services.conversation.memory.private_words import is_private
from services.listening.own_voice import Heard
from services.listening.robot_watch import RobotWatch
from services.listening.wake import Call, find_call
from services.model import Refusal, SetupError

USUAL_NAMES = ("Robot", "机器人")
_ANSWER_SECONDS = 10
_OPENING = re.compile(rf"[{HAN}]{{1,3}}|[A-Za-z']*")


class Note(NamedTuple):
    """Something for whoever watches. It never holds private words."""

    kind: Literal["heard", "reply", "stop", "ignored", "problem"]
    text: str


class Sentence(NamedTuple):
    """What was said between two pauses."""

    heard: Heard
    start: float  # on time.monotonic()
    has_stopped: bool  # it held a stop, which has been sent


def names_of(robot: Json) -> list[str]:
    return [*([robot["wake_name"]] if robot["wake_name"] else USUAL_NAMES), *robot["misheard_as"]]


class Dialogue:
    """One conversation, on a thread of its own."""

    def __init__(self, client: Client, watch: RobotWatch, tell: Callable[[Note], None]) -> None:
        self._client = client
        self._watch = watch
        self._tell = tell
        self._sentences: queue.SimpleQueue[Sentence | None] = queue.SimpleQueue()
        self._conversation: str | None = None
        self._answer_by = -math.inf  # until then a sentence needs no name
        self._stopped_at = -math.inf
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, sentence: Sentence) -> None:
        self._sentences.put(sentence)

    def drop_before(self, moment: float) -> None:
        """What was said before a stop must not start after it."""
        self._stopped_at = max(self._stopped_at, moment)

    def finish(self) -> None:
        self.close()
        self._thread.join()

    def close(self) -> None:
        self._sentences.put(None)

    def _run(self) -> None:
        while sentence := self._sentences.get():
            try:
                self._take(sentence)
            except (Refusal, SetupError) as error:
                self._tell(Note("problem", str(error)))

    def _take(self, sentence: Sentence) -> None:
        heard = sentence.heard
        call = find_call(heard.text, names_of(self._watch.robot))
        if (
            heard.is_the_robots
            or (call and heard.is_own(call.name))
            or self._is_overtaken(sentence)
        ):
            return
        if not call and sentence.start > self._answer_by:
            if not sentence.has_stopped:
                self._tell(Note("ignored", _not_called(heard.text)))
            return
        reply = self._send(call or Call("", heard.text))
        if self._is_overtaken(sentence) and reply.get("command_id"):
            self._client.cancel(self._watch.robot["id"], reply["command_id"])
        asks = reply["asks"] or reply["asks_password"]
        self._answer_by = (
            time.monotonic() + reply["seconds"] + _ANSWER_SECONDS if asks else -math.inf
        )
        is_secret = reply["private"] or is_private(heard.text)
        self._tell(Note("heard", "(private)" if is_secret else heard.text))
        if not reply["private"] or reply["asks_password"]:
            self._tell(Note("reply", reply["reply"]))

    def _is_overtaken(self, sentence: Sentence) -> bool:
        return sentence.start < self._stopped_at and not sentence.has_stopped

    def _send(self, call: Call) -> Json:
        robot_id, text = self._watch.robot["id"], call.rest or call.name
        reply = send_heard(self._client, robot_id, text, self._conversation, called=not call.rest)
        self._conversation = reply["conversation"]
        return reply


def _not_called(text: str) -> str:
    """Shows what the name is misheard as, and no more of what was not meant for the robot."""
    opening = "" if is_private(text) else _OPENING.findall(text)[0]
    return f'Not for the robot: "{opening}…"' if opening else "Not for the robot."
