"""The shows that this worker leads, and its watch for those whose leader has died."""

from __future__ import annotations

import logging
import secrets
from contextlib import suppress

import gevent

from services.delivery.outage import Outage
from services.delivery.shows import Shows
from services.delivery.store import Store
from services.delivery.together import attempts
from services.model import Message, Refusal
from services.usecases.shows.end import call_off
from services.usecases.shows.leader import Leader

_log = logging.getLogger(__name__)

_LOOK_FOR_ORPHANS_SECONDS = 0.5
_IDLE_SECONDS = 3600


def new_token() -> str:
    """Names one spell as a show's leader."""
    return secrets.token_hex(8)


class Leaders:
    """Leads shows. While none is active, it sends Redis nothing."""

    def __init__(self, store: Store, shows: Shows) -> None:
        self._store = store
        self._shows = shows
        self._led: set[str] = set()

    def lead(self, show_id: str, token: str) -> None:
        self._led.add(show_id)
        gevent.spawn(self._lead, show_id, token)

    def run(self) -> None:
        with self._store.listener.watch(self._shows.index.topic) as watch:
            while True:
                busy = True
                with suppress(Outage):  # The listener reports an outage, once.
                    active = self._shows.active()
                    attempts(self._adopt, set(active) - self._led)
                    busy = bool(active)
                watch.wait(_LOOK_FOR_ORPHANS_SECONDS if busy else _IDLE_SECONDS)

    def _adopt(self, show_id: str) -> None:
        shows = self._shows
        if not shows.claim(show_id, token := new_token()):
            return
        if not shows.is_unaccepted(show_id):
            _log.info("show taken over", extra={"command_id": show_id})
            self.lead(show_id, token)
        elif show := shows.find(show_id):
            call_off(shows, show_id, token, show.members, Message("shows.interrupted"))

    def _lead(self, show_id: str, token: str) -> None:
        """After any failure the lease runs out, and the show is taken up again."""
        try:
            with suppress(Refusal):
                Leader(self._store, self._shows, show_id, token).lead()
        except Exception:
            _log.exception("show interrupted", extra={"command_id": show_id})
        finally:
            self._led.discard(show_id)
