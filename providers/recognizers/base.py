"""What listening asks of a recogniser."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple


class Hints(NamedTuple):
    """Words that are likely to be said, as a text for each language."""

    english: str = ""
    chinese: str = ""


class Recognizer(ABC):
    """Writes down speech. A package adds one in the entry point group `storymotion.recognizers`."""

    name: str

    @abstractmethod
    def transcribe(self, wav: bytes, hints: Hints, deadline: float) -> list[str]:
        """The likeliest text, then any that are nearly as likely; none without speech.

        Raises ProviderError. It may wait only in ways that gevent sees.
        """

    def wait_until_loaded(self) -> None:  # noqa: B027
        """Loads its model, if it has one. Raises ProviderError."""

    def close(self) -> None:  # noqa: B027
        """Frees what it holds."""
