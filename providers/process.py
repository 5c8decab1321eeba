"""A child process that holds a model, as its parent sees it. `child.py` is the other side.

A machine holds each model once. The first process that needs it starts the child, which ends with
that process. Others reach it through a socket, and start it again if it has gone.

Only the standard library's threads and pipes are used, so waiting is cooperative once gevent has
patched them, and works without it. One dispatcher owns the pipes: a caller that is killed or runs
out of time abandons its future, and no reply can reach the wrong caller.
"""

from __future__ import annotations

import json
import math
import os
import queue
import socket
import subprocess
import sys
import threading
import time
from concurrent import futures
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from providers.base import ProviderError
from providers.child import LISTENER
from providers.sharing import meet

_Job = tuple[object, "futures.Future[Any]"]
_HUNG_SECONDS = 300  # the longest story takes a few seconds; on a busy board, many more
_ATTEMPTS = 3
_TIME_TO_EXPLAIN = 0.25  # before the caller's own time-out, which cannot know the cause


class _Died(Exception):
    pass


class _Started:
    """The pipes to a child of this process."""

    def __init__(self, arguments: list[str], listener: socket.socket | None) -> None:
        files = [listener.fileno()] if listener else []
        with listener or nullcontext():
            self._child = subprocess.Popen(
                [sys.executable, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Away from the user's folder, where a providers.py would replace this package.
                cwd=Path(__file__).parents[1],
                env=os.environ | {LISTENER: "".join(map(str, files))},
                pass_fds=files,
            )
        assert self._child.stdin and self._child.stdout
        self.questions: IO[bytes] = self._child.stdin
        self.replies: IO[bytes] = self._child.stdout

    def interrupt(self) -> None:
        self._child.kill()

    def close(self) -> None:
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass


class _Joined:
    """A connection to another process's child."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self.questions, self.replies = connection.makefile("wb"), connection.makefile("rb")

    def interrupt(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(OSError), self._connection, self.replies, self.questions:
            pass


_Child = _Started | _Joined


class ModelProcess:
    """Runs a program that writes one JSON line once it is ready, then one for each that it reads.

    A line is {"result": …} or {"error": "…"}.
    """

    def __init__(self, arguments: list[str]) -> None:
        self._arguments = arguments
        self._jobs: queue.Queue[_Job | None] = queue.Queue()
        self._child: _Child | None = None
        self._closed = False
        self._loading = True
        self._jobs.put((None, futures.Future()))
        self._dispatcher = threading.Thread(target=self._dispatch, daemon=True)
        self._dispatcher.start()

    def ask(self, question: object, deadline: float = math.inf) -> Any:
        """A question of None only waits until the program is ready."""
        if self._closed:
            raise ProviderError("its model was closed.", permanent=True)
        future: futures.Future[Any] = futures.Future()
        self._jobs.put((question, future))
        if self._loading:
            deadline -= _TIME_TO_EXPLAIN
        try:
            return future.result(None if deadline == math.inf else deadline - time.monotonic())
        except futures.TimeoutError:
            loading = "is still loading; its first start also downloads it"
            cause = loading if self._loading else "did not answer in time"
            raise ProviderError(f"its model {cause}.", permanent=False) from None
        finally:
            future.cancel()

    def close(self) -> None:
        self._closed = True
        self._jobs.put(None)
        if child := self._child:
            child.interrupt()
        self._dispatcher.join()

    def _dispatch(self) -> None:
        while job := self._jobs.get():
            question, future = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._answer(question))
                except Exception as error:
                    future.set_exception(error)
        self._reap()

    def _answer(self, question: object) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                child = self._child or self._start()
                return None if question is None else self._exchange(child, question)
            except _Died:
                self._reap()
        raise ProviderError("its process ended. Is the machine short of memory?", permanent=False)

    def _start(self) -> _Child:
        if self._closed:
            raise _Died
        self._loading = True
        joined, listener = meet(self._arguments)
        self._child = child = _Joined(joined) if joined else _Started(self._arguments, listener)
        if self._closed:
            raise _Died
        try:
            self._receive(child)
        except ProviderError:
            self._reap()
            raise
        self._loading = False
        return child

    def _exchange(self, child: _Child, question: object) -> Any:
        watchdog = threading.Timer(_HUNG_SECONDS, child.interrupt)
        watchdog.daemon = True
        watchdog.start()
        try:
            child.questions.write(json.dumps(question).encode() + b"\n")
            child.questions.flush()
            return self._receive(child)
        except OSError:
            raise _Died from None
        finally:
            watchdog.cancel()

    def _receive(self, child: _Child) -> Any:
        try:
            line = child.replies.readline()
        except OSError:
            raise _Died from None
        if not line.endswith(b"\n"):
            raise _Died
        reply = json.loads(line)
        if "error" in reply:
            raise ProviderError(reply["error"], permanent=False)
        return reply["result"]

    def _reap(self) -> None:
        child, self._child = self._child, None
        if child:
            child.interrupt()
            child.close()
