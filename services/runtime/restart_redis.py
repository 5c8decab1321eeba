"""`python -m services.runtime.restart_redis DATA_DIR LOG_LEVEL`, for `_supervisor.py`.

Once the private Redis has ended, this keeps it running, until standard input is written or closed.
"""

from __future__ import annotations

import select
import signal
import sys
from pathlib import Path

from services.runtime.folder import DataFolder
from services.runtime.logs import configure_logging
from services.runtime.private_redis import PrivateRedis

_CHECK_SECONDS = 0.25


def main(data_dir: str, log_level: str) -> None:
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # It logs to the terminal from the background.
    configure_logging(log_level)
    redis = PrivateRedis(DataFolder(Path(data_dir)))
    try:
        while not select.select([sys.stdin], [], [], _CHECK_SECONDS)[0]:
            redis.restart_if_exited()
    finally:
        redis.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
