"""`python -m services.runtime.download_voice` fetches the chosen voice's files, once."""

from __future__ import annotations

import sys
from contextlib import suppress

from providers.base import ProviderError
from providers.voices.files import NotDownloaded, download
from services.model import SetupError
from services.settings import load_settings
from services.wiring import build_voice


def download_voice() -> None:
    try:
        if voice := build_voice(load_settings()):
            voice.close()
    except SetupError as error:
        if not isinstance(missing := error.__cause__, NotDownloaded):
            raise
        print(f"Downloading {missing.model}. This needs the network, once.", file=sys.stderr)
        download(missing.model, missing.names)
        with suppress(ProviderError):
            download(missing.model, missing.optional)


if __name__ == "__main__":
    try:
        download_voice()
    except (SetupError, ProviderError) as failure:
        sys.exit(str(failure))
