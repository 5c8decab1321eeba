"""Making and listing pupils' keys."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, Field

from services.delivery.pupil_keys import PupilKey
from services.model.stories import PersonName

KeyWarning = Literal["no_api_key", "loopback"]


class KeyBody(BaseModel):
    """Whom a key is for."""

    role: Literal["pupil"] = Field(description="The teacher's own key is API_AUTH_KEY.")
    name: PersonName = Field("", description="A pupil's name, or a class's.")
    url: str | None = Field(
        None,
        max_length=300,
        pattern=r"^https?://[A-Za-z0-9\[][A-Za-z0-9._~:\[\]-]*(/[A-Za-z0-9._~%/-]*)?$",
        description="The console's address, for the link. By default the one that you called. "
        "In place of a loopback address, the link has the service's own on the network.",
    )


class KeyReply(BaseModel):
    """A new key. Its secret is shown this once."""

    key: str = Field(description="Send it as X-API-Key.")
    key_id: str = Field(description="Names the key, and does not give it away.")
    role: Literal["pupil"] = Field("pupil", description="What the key may do.")
    name: str = Field(description="The pupil or the class that it is for.")
    link: str = Field(description="Opens the console. A browser never sends what follows its #.")
    qr: list[str] = Field(description="The link as a QR code: rows in which 1 is dark.")
    warnings: list[KeyWarning] = Field(
        description="`no_api_key`: this service asks for no key, so a pupil who leaves theirs out "
        "may do everything. `loopback`: no other device can open the link."
    )


class KeysReply(BaseModel):
    """The pupils' keys."""

    keys: list[PupilKey] = Field(description="Newest first.")
