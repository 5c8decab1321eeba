"""For a server: `gunicorn -c deploy/gunicorn.conf.py 'services.web:create_app()'`."""

from pathlib import Path

from services.gunicorn_conf import *  # noqa: F403

# A restart lets callers of /emotion get their plan: PLAN_TIMEOUT_SECONDS, and a little more.
graceful_timeout = 30
# Workers touch a file each second; on an SD card or a container's disk that can stall them.
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None
