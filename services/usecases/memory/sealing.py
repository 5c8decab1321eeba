"""Encryption for private memories: HPKE, to an X25519 key that scrypt makes of the password.

So a fact can be sealed without the password, and nothing that is stored can open one.
"""

from __future__ import annotations

import hashlib
from base64 import b64decode, b64encode
from functools import partial
from typing import TYPE_CHECKING

import gevent
from gevent.lock import BoundedSemaphore

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.hpke import Suite

_PURPOSE = b"storymotion private memory 1"
_BLOCK = 128  # texts are padded to it, so that their length tells little
_one_at_a_time = BoundedSemaphore()  # each takes 32 MB


def key_from_password(password: str, salt: str) -> bytes:
    """Slow on purpose, and so on a thread: a stop must not wait for it."""
    work = partial(hashlib.scrypt, n=2**15, r=8, p=3, maxmem=2**26, dklen=32)
    with _one_at_a_time:
        key: bytes = gevent.get_hub().threadpool.apply(
            work, (password.encode(),), {"salt": salt.encode()}
        )
    return key


def key_from_conversation(conversation: str) -> bytes:
    """Its id is long and random, and only its client keeps it."""
    return hashlib.sha256(_PURPOSE + conversation.encode()).digest()


def public_key(key: bytes) -> str:
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

    return X25519PrivateKey.from_private_bytes(key).public_key().public_bytes_raw().hex()


def seal(text: str, public: str) -> str:
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey

    raw = text.encode()
    recipient = X25519PublicKey.from_public_bytes(bytes.fromhex(public))
    padded = raw + b" " * (-len(raw) % _BLOCK)
    return b64encode(_suite().encrypt(padded, recipient, _PURPOSE)).decode()


def unseal(sealed: str, key: bytes) -> str:
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

    owner = X25519PrivateKey.from_private_bytes(key)
    return _suite().decrypt(b64decode(sealed), owner, _PURPOSE).decode().rstrip(" ")


def _suite() -> Suite:
    from cryptography.hazmat.primitives.hpke import AEAD, KDF, KEM, Suite

    return Suite(KEM.X25519, KDF.HKDF_SHA256, AEAD.AES_256_GCM)
