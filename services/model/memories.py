"""What a robot remembers of its owner, as it is stored."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

MAX_MEMORIES = 200
MAX_PRIVATE_MEMORIES = 50
MAX_MEMORY_CHARACTERS = 200

PrivateKind = Literal["phone", "address", "email", "account", "identity", "password", "secret"]


class Fact(BaseModel):
    """One lasting thing that a person has said."""

    text: str  # in their own words
    topic: str  # such as "name" or "favourite:story". A newer fact of a topic replaces the older
    value: str = ""  # the name, the title or the number


class Memory(Fact):
    """A fact that a robot keeps."""

    id: str
    kept_at: int  # in milliseconds since 1970


class SealedMemory(BaseModel):
    """A private fact, which only the password opens."""

    id: str
    kept_at: int
    kind: PrivateKind
    slot: str  # a digest of the kind and of whose it is. A newer fact takes the older one's slot
    sealed: str  # its text, encrypted


class Lock(BaseModel):
    """What a password leaves behind: enough to seal a fact, and not to open one."""

    salt: str
    public_key: str


class Remembered(BaseModel):
    """All of one robot's memories, oldest first."""

    format_version: Literal[1] = 1
    memories: list[Memory] = []
    private: list[SealedMemory] = []
    lock: Lock | None = None  # None until a password is set
