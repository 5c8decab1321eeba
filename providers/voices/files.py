"""An offline voice's model files: in a folder of the user's, or in Hugging Face's cache."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from providers.base import ProviderError

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_PYTHON = shlex.quote(sys.executable)


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ProviderError(
            f"The voice {extra} needs its extra. `./run` installs it; or, in the checkout: "
            f"{_PYTHON} -m pip install '.[{extra}]'",
            permanent=True,
        )


class NotDownloaded(ProviderError):
    """Files that `download` can fetch."""

    def __init__(self, model: str, names: list[str], optional: Sequence[str] = ()) -> None:
        super().__init__(
            f"The voice's files are not downloaded ({', '.join(names)}). `./run` fetches them, "
            f"and so does: {_PYTHON} -m services.runtime.download_voice",
            permanent=True,
        )
        self.model = model
        self.names = names
        self.optional = list(optional)  # the voice works without these


@dataclass(frozen=True)
class ModelFiles:
    """Files go by their paths in the model's repository. A folder may also hold them loose."""

    model: str  # a folder, or a name on Hugging Face

    def find(self, name: str) -> Path | None:
        """Never uses the network, so a start on bad Wi-Fi does not wait for it."""
        folder = Path(self.model)
        if folder.is_dir():
            places = (folder / name, folder / Path(name).name)
            return next((place.absolute() for place in places if place.is_file()), None)
        if not _HUB_NAME.fullmatch(self.model) or folder.parent.is_dir():
            raise ProviderError(f"VOICE_MODEL: {folder.absolute()} is no folder.", permanent=True)
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.model, name)
        return Path(cached) if isinstance(cached, str) else None

    def require(self, *names: str, optional: Sequence[str] = ()) -> list[Path]:
        """The `optional` files are downloaded along with any that are missing."""
        found = {name: self.find(name) for name in names}
        if missing := [name for name, path in found.items() if not path]:
            if not Path(self.model).is_dir():
                raise NotDownloaded(self.model, missing, optional)
            raise ProviderError(
                f"VOICE_MODEL: {self.model} lacks {', '.join(missing)}.", permanent=True
            )
        return [path for name in names if (path := found[name])]


def download(model: str, names: list[str]) -> None:
    """Shows its progress on stderr. Small files come first, so that a wrong name fails at once."""
    from huggingface_hub import hf_hub_download

    for name in sorted(names, key=lambda name: name.endswith(".onnx")):
        try:
            hf_hub_download(model, name)
        except Exception as error:  # the hub's client raises its own, httpx's and the disk's
            raise ProviderError(
                f"{name} could not be downloaded from {model} ({type(error).__name__}). "
                "Check the network, VOICE_EN and VOICE_ZH, and run this again. "
                "HF_ENDPOINT names a mirror, and VOICE_MODEL a folder that holds the files.",
                permanent=True,
            ) from None
