"""Who is calling: a teacher, who may do everything, or a pupil."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

UserRole = Literal["teacher", "pupil"]
PUPIL_KEY_PREFIX = "pupil_"


@dataclass(frozen=True)
class User:
    """The person behind a request, as far as its key tells."""

    role: UserRole
    key_id: str | None = None  # a pupil's key
    key_name: str = ""  # what the teacher called that key
    pupil_id: str | None = None  # tells apart the pupils who share a key


TEACHER = User("teacher")
