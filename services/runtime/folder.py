"""The data folder: what lies where, and the locks that give it one owner."""

from __future__ import annotations

import hashlib
import os
import socket
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

from services.model import SetupError

_SOCKET = "redis.sock"


class DataFolder:
    """The paths, locks and Redis socket under DATA_DIR."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.redis = self.path / "redis"
        self.copies = self.path / "copies"  # of data that was repaired or replaced
        # gunicorn imports from its working folder, and `--data-dir .` may hold a user's modules.
        self.runtime = self.path / "runtime"

    def prepare(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            for folder in (self.redis, self.runtime):
                folder.mkdir(mode=0o700, exist_ok=True)
                if not os.access(folder, os.W_OK | os.X_OK):
                    raise PermissionError(0, "Permission denied")
        except OSError as error:
            raise self.unusable(error) from None

    def unusable(self, error: OSError) -> SetupError:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        return SetupError(
            f"The data folder {self.path} cannot be written: {cause}. "
            "Name another with --data-dir or DATA_DIR."
        )

    def try_lock(self, name: str) -> IO[bytes] | None:
        """The lock lasts while any process has the file open, so it is never stale."""
        import fcntl  # Windows has none, and `doctor` runs there.

        file = None
        try:
            file = (self.runtime / f"{name}.lock").open("ab")
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if file:
                file.close()
            if isinstance(error, BlockingIOError):
                return None
            raise self.unusable(error) from None
        return file

    def existing_sockets(self) -> list[Path]:
        sockets = [folder / _SOCKET for folder in (self.runtime, self.spare) if _is_private(folder)]
        return [path for path in sockets if path.exists()]

    def choose_socket(self) -> Path:
        """The same path at every start, so that a worker finds Redis again."""
        if _is_private(self.runtime) and _can_bind(self.runtime / _SOCKET):
            return self.runtime / _SOCKET
        with suppress(OSError):
            self.spare.mkdir(mode=0o700)
        if _is_private(self.spare) and _can_bind(self.spare / _SOCKET):
            return self.spare / _SOCKET
        raise SetupError(
            f"Neither {self.runtime} nor {self.spare} can hold a private socket for Redis. "
            "Name a short path on a local disk with --data-dir, or set REDIS_URL."
        )

    def remove_sockets(self) -> None:
        with suppress(OSError):
            for path in self.existing_sockets():
                path.unlink()
            self.spare.rmdir()

    @property
    def spare(self) -> Path:
        """A short folder for the socket, whose path may have 104 bytes. macOS's TMPDIR is long."""
        digest = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]
        return Path(f"/tmp/storymotion-{os.getuid()}-{digest}")


def _is_private(folder: Path) -> bool:
    try:
        found = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077


def _can_bind(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as probe:
            probe.bind(str(path))
        path.unlink()
    except OSError:
        return False
    return True
