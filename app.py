"""For `gunicorn app:app`, with REDIS_URL set."""

from services.web import create_app

app = create_app()
