"""The console and the API docs: static pages that use the public API alone."""

from flask import Blueprint

blueprint = Blueprint("console", __name__)
