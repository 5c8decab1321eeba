"""The service's gunicorn settings, for an app that is not the service."""

from services.gunicorn_conf import *  # noqa: F403
from services.gunicorn_conf import _collect_garbage_rarely


def post_worker_init(worker):
    _collect_garbage_rarely()
