"""The embedding model, and the classifiers fitted on its vectors. Only the child imports this."""

from __future__ import annotations

import hashlib
import os
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path
from sentence_transformers import SentenceTransformer

from providers.semantic.phrases import phrases

Matrix = np.ndarray[Any, np.dtype[np.float32]]
# What stands for one action: its concepts, and its own example phrases.
Description = tuple[tuple[str, ...], tuple[str, ...]]

_CACHE_FORMAT = 1
_REMEMBERED_TEXTS = 4096  # about 6 MB
_BATCH = 16
_KERNEL_SHARPNESS = 1.5
_RIDGE = 0.5


class Encoder:
    def __init__(self, name: str) -> None:
        try:
            # Asked first, or a start on bad Wi-Fi would wait for the hub to time out.
            self._model = SentenceTransformer(name, device="cpu", local_files_only=True)
        except (OSError, ValueError):
            self._model = SentenceTransformer(name, device="cpu")
        self._recent: OrderedDict[str, Matrix] = OrderedDict()
        # Its biases and norms tell a model from another that later takes the same name.
        small = (one.detach().float().numpy() for one in self._model.parameters() if one.dim() == 1)
        identity = hashlib.sha256(b"".join(one.tobytes() for one in small)).hexdigest()[:16]
        self._folder = user_cache_path("storymotion") / f"phrases-{_CACHE_FORMAT}" / identity

    def texts(self, texts: Sequence[str]) -> Matrix:
        """For users' text, which is remembered in memory only."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._recent]:
            self._recent.update(zip(new, map(np.copy, self._encode(new)), strict=True))
        for text in texts:
            self._recent.move_to_end(text)
        vectors = np.stack([self._recent[text] for text in texts])
        while len(self._recent) > _REMEMBERED_TEXTS:
            self._recent.popitem(last=False)
        return vectors

    def phrases(self, texts: Sequence[str]) -> Matrix:
        """For example phrases, which are kept on disk: they take longer than loading the model."""
        file = self._folder / f"{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):
            saved: Matrix = np.load(file)
            return saved
        vectors = self._encode(texts)
        with suppress(OSError):
            _save(file, vectors)
        return vectors

    def _encode(self, texts: Sequence[str]) -> Matrix:
        vectors = self._model.encode(
            list(texts), batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
        )
        return np.asarray(vectors, np.float32)


def _save(file: Path, vectors: Matrix) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_suffix(f".{os.getpid()}.npy")
    np.save(unfinished, vectors)
    unfinished.replace(file)


class _Classifier:
    """Kernel ridge regression: a class scores near 1 beside its phrases, and near 0 elsewhere."""

    def __init__(self, groups: Sequence[tuple[Matrix, Sequence[bool]]]) -> None:
        """A group is some phrases' vectors, and whether they belong to each class."""
        self._vectors = np.concatenate([vectors for vectors, _ in groups])
        targets = np.array([classes for vectors, classes in groups for _ in vectors], np.float32)
        gram = self._kernel(self._vectors) + _RIDGE * np.eye(len(targets), dtype=np.float32)
        self._weights = np.linalg.solve(gram, targets)

    def scores(self, vectors: Matrix) -> list[list[float]]:
        rows: list[list[float]] = (self._kernel(vectors) @ self._weights).tolist()
        return rows

    def _kernel(self, vectors: Matrix) -> Matrix:
        kernel: Matrix = np.exp(_KERNEL_SHARPNESS * (vectors @ self._vectors.T - 1))
        return kernel


class Model:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._concepts = {name: encoder.phrases(one) for name, one in phrases("concepts").items()}
        self._emotions = phrases("emotions")
        self._feelings = _Classifier(
            [
                (encoder.phrases(texts), [emotion == one for one in self._emotions])
                for emotion, texts in self._emotions.items()
            ]
        )
        self._for_robot = lru_cache(maxsize=16)(self._fit)

    def emotions(self, texts: Sequence[str]) -> list[dict[str, float]]:
        rows = self._feelings.scores(self._encoder.texts(texts))
        return [dict(zip(self._emotions, row, strict=True)) for row in rows]

    def actions(
        self, texts: Sequence[str], robot: Sequence[Sequence[Sequence[str]]]
    ) -> list[list[float]]:
        described = tuple((tuple(concepts), tuple(examples)) for concepts, examples in robot)
        return self._for_robot(described).scores(self._encoder.texts(texts))

    def _fit(self, robot: tuple[Description, ...]) -> _Classifier:
        """Concepts that no action expresses stay in, as examples of what fits none."""
        groups = [
            (vectors, [concept in concepts for concepts, _ in robot])
            for concept, vectors in self._concepts.items()
        ]
        for own in dict.fromkeys(robot):
            # Actions with the same concepts, such as thanks to either side, share their examples.
            kin = [one == own or bool(own[0] and {*one[0]} == {*own[0]}) for one in robot]
            groups.append((self._encoder.phrases(own[1]), kin))
        return _Classifier(groups)
