"""The program behind `ModelProcess`: `python -m providers.semantic.child MODEL`."""

from __future__ import annotations

import gc
import json
import os
import queue
import signal
import sys
import threading
from typing import IO, Any

_NICENESS = 2  # enough to yield to polls; much more starves stories on a busy machine
_ENVIRONMENT = {
    # One thread: more would compete with the service, and crawl whenever a core is busy.
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",  # else even a cached model's start goes to the network
}


def _main(name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    # Libraries get neither pipe: a stray print would be taken for a reply.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    questions: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, questions), daemon=True).start()

    try:
        model = _load(name)
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        remedy = "The first start needs the network; else set SEMANTIC_MODEL to a model's folder."
        _reply(outgoing, error=f"{name} could not be loaded ({cause}). {remedy}")
        return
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


def _load(name: str) -> object:
    os.environ.update(_ENVIRONMENT)
    gc.disable()  # collecting during these imports costs seconds
    from providers.semantic.encoder import Encoder
    from providers.semantic.model import Model

    model = Model(Encoder(name))
    gc.freeze()
    gc.enable()
    # Only now: on a busy machine, a modest loader would keep the first story waiting.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    return model


def _reply(outgoing: IO[str], **reply: Any) -> None:
    print(json.dumps(reply), file=outgoing, flush=True)


if __name__ == "__main__":
    _main(sys.argv[1])
