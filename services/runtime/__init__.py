"""The launcher: gunicorn and a private Redis, as children that end with it."""
