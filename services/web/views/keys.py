"""The routes for pupils' keys."""

from __future__ import annotations

from flask import request

from services.runtime.network import reachable_url
from services.web.access import is_local, is_public, needs_key
from services.web.context import fleet, planning
from services.web.routing import Routes
from services.web.schemas.keys import KeyBody, KeyReply, KeysReply, KeyWarning
from services.web.schemas.robots import Success

routes = Routes("Classroom")


@routes.add("POST", "/v1/keys", errors=("too_many_keys",))
def make_key(body: KeyBody) -> KeyReply:
    """Make a key for a pupil or a class, with its link and QR code.

    It may plan, read a file, hand stories in, list the robots and stop them. Pupils who share a
    key each send a random X-Pupil of their own, as the console does.
    """
    import segno

    listening_on = request.environ["SERVER_NAME"]
    url = body.url or request.host_url
    if _is_local(url) and is_public(listening_on):
        url = reachable_url(listening_on, int(request.environ["SERVER_PORT"])) or url
    warnings: list[KeyWarning] = []
    if not needs_key(planning().settings, listening_on):
        warnings.append("no_api_key")
    if _is_local(url):
        warnings.append("loopback")
    secret, key = fleet().pupil_keys.make(body.name)
    link = f"{url.rstrip('/')}/#key={secret}"
    qr = ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix]
    return KeyReply(
        key=secret, key_id=key.key_id, name=key.name, link=link, qr=qr, warnings=warnings
    )


def _is_local(url: str) -> bool:
    return is_local(url.split("/")[2])


@routes.add("GET", "/v1/keys")
def list_keys() -> KeysReply:
    """The pupils' keys, without their secrets."""
    return KeysReply(keys=fleet().pupil_keys.all())


@routes.add("DELETE", "/v1/keys/{key_id}", errors=("not_found",))
def revoke_key(key_id: str) -> Success:
    """Revoke a key at once. What was handed in with it stays."""
    fleet().pupil_keys.revoke(key_id)
    return Success()
