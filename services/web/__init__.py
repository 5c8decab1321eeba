"""The HTTP API and the console."""

from services.web.factory import create_app

__all__ = ["create_app"]
