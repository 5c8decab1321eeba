"""gunicorn's settings. Until gevent has patched it, the master imports nothing of ours."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from typing import Any

_READ_SETTINGS = """
import json, sys
from services.model import SetupError
from services.settings import load_settings
try:
    s = load_settings()
except SetupError as error:
    sys.exit(str(error))
print(json.dumps([s.webhook_host, s.webhook_port, s.web_concurrency, s.max_held_polls]))
"""


def _read_settings() -> Any:
    """In a child, so that `.env` has one reader and this process imports none of it."""
    child = subprocess.run([sys.executable, "-c", _READ_SETTINGS], stdout=subprocess.PIPE)
    if child.returncode:
        sys.exit(child.returncode)
    return json.loads(child.stdout)


def _raise_file_limit(wanted: int) -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    # macOS reports no hard limit, and refuses more than 10,240 on older releases.
    for limit in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), 10_240):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
    return soft


_host, _port, workers, _held = _read_settings()
bind = f"[{_host}]:{_port}" if ":" in _host else f"{_host}:{_port}"
worker_class = "gevent"
# Idle connections count too, and a full pool would keep a stop out: leave room above held polls.
_files = _raise_file_limit(_held + 8_000)
worker_connections = _files - min(500, _files // 4)
os.environ["MAX_HELD_POLLS"] = str(min(_held, worker_connections * 3 // 4))
backlog = 4096
# The default of 2 s is exactly the classic poll's period, so each poll would race a close.
keepalive = 75
# Held polls would use up any longer wait. Robots reconnect, and stories pass to other planners.
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True

_own_metrics_folder: list[str] = []


def on_starting(server: Any) -> None:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        _own_metrics_folder.append(tempfile.mkdtemp(prefix="storymotion-metrics-"))
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = _own_metrics_folder[0]
    # For services/delivery/pending_stops.py. It is removed with the folder that holds it.
    shared = os.environ["PROMETHEUS_MULTIPROC_DIR"]
    os.environ["STORYMOTION_PENDING_STOPS"] = f"{shared}/pending-stops"
    _import_for_all_workers()


def _import_for_all_workers() -> None:
    """What the master holds when it forks, the workers share. Each still builds its own app."""
    from gevent import config, monkey

    config.track_greenlet_tree = False  # Or each connection keeps a trace of what started it.
    # The master's own loop needs these four as they are. `post_fork` patches them.
    monkey.patch_all(os=False, signal=False, subprocess=False, queue=False)
    gc.disable()  # A collection leaves holes in pages, which each worker would fill and so copy.
    import services.web  # noqa: F401
    from providers.language.scan import Scan
    from services.orders.vocabulary import grammar_for
    from services.profiles import load_catalog

    Scan("A cat came home. 小猫回家了。")
    grammar_for(load_catalog().get("duos"))  # Most of its rules serve every profile.
    gc.freeze()
    gc.enable()


def post_fork(server: Any, worker: Any) -> None:
    """Patches the rest. The worker's `patch_all` is declined: a second one harms forks."""
    from gevent import events, monkey

    from services.runtime.proxies import forbid_lookup

    def decline(event: object) -> None:
        if isinstance(event, events.GeventWillPatchAllEvent):
            raise events.DoNotPatch

    monkey.patch_os()
    monkey.patch_subprocess()
    monkey.patch_signal()
    monkey.patch_queue()
    events.subscribers.append(decline)
    forbid_lookup()


def post_worker_init(worker: Any) -> None:
    from gunicorn import util

    from services.web.connections import connections
    from services.web.errors import write_protocol_error
    from services.web.garbage import collect_in_small_steps

    util.write_error = write_protocol_error
    # While a thread reads a long text, the event loop waits this long after each system call.
    sys.setswitchinterval(0.0005)
    for listener in worker.sockets:
        worker.wsgi.extensions["storymotion.listening"](str(listener.getsockname()[0]))
    # Told of other workers, it accepts one connection in each turn of its loop. When robots arrive
    # in thousands the turns grow long, and a stop would wait behind them all.
    worker.cfg.set("workers", 1)
    connections.manage(worker)
    collect_in_small_steps()


def on_exit(server: Any) -> None:
    for folder in _own_metrics_folder:
        shutil.rmtree(folder, ignore_errors=True)
