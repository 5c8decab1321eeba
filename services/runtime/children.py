"""Child processes that never outlive this one."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

_KEEPER = Path(__file__).with_name("_keeper.py")


class Child:
    """A running program, watched by _keeper.py.

    `grace` is the seconds between SIGTERM and SIGKILL. The folder `scratch` is removed at its end.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: Path,
        grace: float,
        environment: Mapping[str, str] | None = None,
        files: Sequence[int] = (),
        output: IO[bytes] | None = None,
        scratch: str | None = None,
    ) -> None:
        job = json.dumps({"files": list(files), "grace": grace, "scratch": scratch})
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", str(_KEEPER), job, *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            bufsize=0,
            pass_fds=files,
            # The terminal's Ctrl-C reaches the launcher alone, which ends its children in order.
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self._keeper.poll() is None

    def hand_over(self) -> tuple[int, int]:
        """Its process id and its pipe, for the program that this process is about to become."""
        assert self._keeper.stdin
        os.set_inheritable(self._keeper.stdin.fileno(), True)
        return self._keeper.pid, self._keeper.stdin.fileno()

    def stop(self) -> None:
        assert self._keeper.stdin
        with suppress(BrokenPipeError, ValueError), self._keeper.stdin as pipe:
            pipe.write(b".")
        self._keeper.wait()
