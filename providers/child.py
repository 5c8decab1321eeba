"""The child's side of `ModelProcess`: answers questions by calling a model's methods."""

from __future__ import annotations

import json
import os
import queue
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

from providers.base import ProviderError

# The variable that names the socket on which other processes reach this child.
LISTENER = "STORYMOTION_MODEL_LISTENER"

_NICENESS = 2  # enough to yield to polls; much more starves stories on a busy machine
_turn = threading.Lock()

# For a voice. Several workers ask for one sound at once: the one that records it, and those through
# which a robot and a listener fetch it. Made again, it would come late, and Piper's would differ.
said_once = lru_cache(maxsize=16)


def serve(load: Callable[[], object], name: str, remedy: str) -> None:
    """A question is a method's name, then its arguments. `remedy` is for a failure to load."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    number = os.environ.pop(LISTENER, "")
    listener = socket.socket(fileno=int(number)) if number else None
    # Libraries get neither pipe: a stray print would be taken for a reply.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    questions: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, questions), daemon=True).start()

    try:
        model = load()
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        _reply(outgoing, error=f"{name} could not be loaded ({cause}). {remedy}")
        return
    # Only now: on a busy machine, a modest loader would keep the first story waiting.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if listener:
        threading.Thread(target=_accept, args=(listener, model), daemon=True).start()
    _answer(model, iter(questions.get, None), outgoing)


def _answer(model: object, questions: Iterable[bytes], outgoing: IO[str]) -> None:
    _reply(outgoing, result=None)
    for question in questions:
        method, *arguments = json.loads(question)
        try:
            with _turn:  # Not while it replies: a process that does not read must block nobody.
                reply = {"result": getattr(model, method)(*arguments)}
        except ProviderError as error:
            reply = {"error": str(error)}
        except Exception as error:  # its message may quote the story
            reply = {"error": f"its model failed with {type(error).__name__}."}
        _reply(outgoing, **reply)


def _accept(listener: socket.socket, model: object) -> None:
    def answer(connection: socket.socket) -> None:
        with suppress(OSError, ValueError), connection:  # It may leave in the middle of a line.
            _answer(model, connection.makefile("rb"), connection.makefile("w"))

    listener.setblocking(True)  # gevent made it otherwise
    while True:
        threading.Thread(target=answer, args=(listener.accept()[0],), daemon=True).start()


def _listen(incoming: IO[bytes], questions: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and this notices even in the middle of loading."""
    for line in incoming:
        questions.put(line)
    os._exit(0)


def _reply(outgoing: IO[str], **reply: Any) -> None:
    print(json.dumps(reply), file=outgoing, flush=True)
