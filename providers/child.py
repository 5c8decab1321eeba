"""The child's side of `ModelProcess`: answers questions by calling a model's methods."""

from __future__ import annotations

import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

_NICENESS = 2  # enough to yield to polls; much more starves stories on a busy machine


def serve(load: Callable[[], object], name: str, remedy: str) -> None:
    """A question is a method's name, then its arguments. `remedy` is for a failure to load."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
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
    _reply(outgoing, result=None)
    while True:
        method, *arguments = json.loads(questions.get())
        try:
            _reply(outgoing, result=getattr(model, method)(*arguments))
        except Exception as error:  # its message may quote the story
            _reply(outgoing, error=f"its model failed with {type(error).__name__}.")


def _listen(incoming: IO[bytes], questions: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and this notices even in the middle of loading."""
    for line in incoming:
        questions.put(line)
    os._exit(0)


def _reply(outgoing: IO[str], **reply: Any) -> None:
    print(json.dumps(reply), file=outgoing, flush=True)
