"""The console and the API docs: static pages that use the public API alone."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any

from flask import Blueprint, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from services.model.messages import all_templates

blueprint = Blueprint("console", __name__)

# Not `mimetypes`: on Windows it reads the registry, where .js is often text/plain.
_MEDIA_TYPES = {
    "css": "text/css",
    "html": "text/html",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; media-src blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types clock"
)


@blueprint.get("/", defaults={"name": "index.html"}, endpoint="index")
@blueprint.get("/docs", defaults={"name": "docs.html"}, endpoint="docs")
@blueprint.get("/favicon.ico", defaults={"name": "favicon.svg"}, endpoint="favicon")
@blueprint.get("/console/<path:name>", endpoint="asset")
def _serve(name: str) -> Response:
    if (content := _files().get(name)) is None:
        abort(404)
    response = Response(content, mimetype=_MEDIA_TYPES[name.rpartition(".")[2]])
    response.headers["Cache-Control"] = "no-cache"
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/docs/")
def _docs_with_a_slash() -> ResponseReturnValue:
    """The page's own links are relative. So is this, for a proxy that adds a prefix."""
    return redirect("../docs")


@cache
def _files() -> dict[str, bytes]:
    templates = all_templates()
    chinese = json.dumps({code: one["zh"] for code, one in templates.items()}, ensure_ascii=False)
    return dict(_walk(resources.files(__name__) / "static", "")) | {
        "messages.json": json.dumps(templates, ensure_ascii=False).encode(),
        "js/words/messages.js": f"export default {chinese};".encode(),
    }


def _walk(folder: Any, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif entry.name.rpartition(".")[2] in _MEDIA_TYPES:
            yield prefix + entry.name, entry.read_bytes()
