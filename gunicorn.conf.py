"""gunicorn reads this file from its working folder."""

from services.gunicorn_conf import *  # noqa: F403
