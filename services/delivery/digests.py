"""Tokens and keys are stored as digests. They are long and random, so a plain hash is enough."""

from __future__ import annotations

import hashlib


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
