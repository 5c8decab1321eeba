"""`python -m services.runtime.download_recognizer` fetches the chosen recogniser's model, once."""

from __future__ import annotations

import sys

from providers.base import ProviderError
from providers.recognizers.whisper import NotDownloaded, download
from services.model import SetupError
from services.settings import load_settings
from services.wiring import build_recognizer


def download_recognizer() -> None:
    try:
        if recognizer := build_recognizer(load_settings()):
            recognizer.close()
    except SetupError as error:
        if not isinstance(missing := error.__cause__, NotDownloaded):
            raise
        print(f"Downloading {missing.model}. This needs the network, once.", file=sys.stderr)
        download(missing.model)


if __name__ == "__main__":
    try:
        download_recognizer()
    except (SetupError, ProviderError) as failure:
        sys.exit(str(failure))
