"""Text to unit vectors. Only the child imports this.

Embedding the shipped phrases takes longer than loading the model, so the default model's vectors
are shipped too. After editing the phrases, save them again:

    python -m providers.semantic.encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
"""

from __future__ import annotations

import hashlib
import sys
from collections import OrderedDict
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from providers.semantic.bert import Bert, Matrix, OtherKindOfModel
from providers.semantic.phrases import phrases

_SAVED = Path(__file__).with_name("phrases") / "vectors-1.npz"
_REMEMBERED_TEXTS = 4096


class _AnyModel:
    """Runs the kinds of model that `Bert` does not, in several times the memory."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        try:
            # Asked first, or a start on bad Wi-Fi would wait for the hub to time out.
            self._model = SentenceTransformer(name, device="cpu", local_files_only=True)
        except (OSError, ValueError):
            self._model = SentenceTransformer(name, device="cpu")

    def small_weights(self) -> list[Matrix]:
        return [one.detach().float().numpy() for one in self._model.parameters() if one.dim() == 1]

    def embed(self, texts: Sequence[str]) -> Matrix:
        vectors: Matrix = self._model.encode(texts, batch_size=16, show_progress_bar=False)
        return vectors


class Encoder:
    """The embedding model, with a cache of recent texts."""

    def __init__(self, name: str) -> None:
        try:
            self._model: Bert | _AnyModel = Bert(name)
        except (OtherKindOfModel, OSError):  # A file may be missing because it is of another kind.
            if not find_spec("sentence_transformers"):
                raise
            self._model = _AnyModel(name)
        self._recent: OrderedDict[str, Matrix] = OrderedDict()
        # Its biases and norms identify a model, under any name and in any folder.
        small = self._model.small_weights()
        self.identity = hashlib.sha256(b"".join(sorted(one.tobytes() for one in small))).digest()

    def encode(self, texts: Sequence[str]) -> Matrix:
        if new := [text for text in dict.fromkeys(texts) if text not in self._recent]:
            encoded = self._model.embed(new)
            self._recent.update(zip(new, map(_unit, encoded), strict=True))
        for text in texts:
            self._recent.move_to_end(text)
        vectors = np.stack([self._recent[text] for text in texts])
        while len(self._recent) > _REMEMBERED_TEXTS:
            self._recent.popitem(last=False)
        return vectors

    def encode_shipped(self, group: tuple[str, ...]) -> Matrix:
        """Another model, or a group that was edited, is embedded afresh."""
        with np.load(_SAVED) as saved:
            key = self._key(group)
            return _unit(saved[key]) if key in saved else self.encode(group)

    def save_shipped(self) -> None:
        arrays: dict[str, Any] = {}
        for group in (*phrases("concepts").values(), *phrases("emotions").values()):
            vectors = self.encode(group)
            peaks = np.abs(vectors).max(axis=1, keepdims=True)
            arrays[self._key(group)] = np.rint(127 * vectors / peaks).astype(np.int8)
        np.savez_compressed(_SAVED, **arrays)

    def _key(self, group: tuple[str, ...]) -> str:
        return hashlib.sha256(self.identity + "\n".join(group).encode()).hexdigest()[:16]


def _unit(vectors: Any) -> Matrix:
    floats = np.asarray(vectors, np.float32)
    scaled: Matrix = floats / np.linalg.norm(floats, axis=-1, keepdims=True)
    return scaled


if __name__ == "__main__":
    Encoder(sys.argv[1]).save_shipped()
