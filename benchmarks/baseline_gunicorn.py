"""The service's gunicorn settings, for an app that is not the service."""

from services.gunicorn_conf import *  # noqa: F403


def post_worker_init(worker):
    from services.web.garbage import collect_in_small_steps

    collect_in_small_steps()
