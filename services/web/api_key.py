"""The teacher's key: API_AUTH_KEY, or else one that the service makes and keeps in Redis."""

from __future__ import annotations

import hmac
import secrets
import sys
from contextlib import suppress
from time import monotonic

import gevent

from services.delivery.digests import digest
from services.delivery.outage import Outage
from services.delivery.store import Store

_TRUSTED_SECONDS = 1


class ApiKey:
    """Knows the key by its digest alone."""

    def __init__(self, configured: str | None, store: Store | None) -> None:
        self._digest = digest(configured) if configured else None
        self._store = None if configured else store
        self._confirmed_at = 0.0

    def digest(self) -> str:
        """Without API_AUTH_KEY, the first replica to get here makes the key, and shows it."""
        if self._digest is None:
            key = f"sm_{secrets.token_hex(12)}"
            made = digest(key)
            self._digest = self._store.adopt_api_key(made) if self._store else made
            if self._digest == made:
                notice = "It is shown this once. Set API_AUTH_KEY to replace it."
                print(f"\nAPI key: {key}\n{notice}\n", file=sys.stderr, flush=True)
        return self._digest

    def is_configured_as(self, given: str) -> bool:
        return self._store is None and hmac.compare_digest(digest(given), self._digest or "")

    def matches(self, given: str) -> bool:
        if not hmac.compare_digest(digest(given), self.digest()):
            self._confirm()
            return hmac.compare_digest(digest(given), self.digest())
        if self._store and monotonic() - self._confirmed_at > _TRUSTED_SECONDS:
            self._confirmed_at = monotonic()
            gevent.spawn(self._confirm)  # The request may be a stop, which must not wait for it.
        return True

    def _confirm(self) -> None:
        """Puts the key back if Redis was emptied, or takes one that another replica put there."""
        if self._store and not self._store.stops.outage:
            with suppress(Outage):
                self._digest = self._store.adopt_api_key(self.digest())
