"""Scores texts for emotions and actions. Only the child imports this."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from providers.semantic.bert import Matrix
from providers.semantic.encoder import Encoder
from providers.semantic.events import EventClassifier, sentence_vector
from providers.semantic.phrases import phrases

# What stands for one action: its concepts, and its own example phrases.
Description = tuple[tuple[str, ...], tuple[str, ...]]

_KERNEL_SHARPNESS = 1.5
_RIDGE = 0.5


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
    """Scores texts for each emotion, and for each of a robot's actions."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._concepts = {
            name: encoder.encode_shipped(one) for name, one in phrases("concepts").items()
        }
        self._emotions = phrases("emotions")
        self._feelings = _Classifier(
            [
                (encoder.encode_shipped(texts), [emotion == one for one in self._emotions])
                for emotion, texts in self._emotions.items()
            ]
        )
        self._events = EventClassifier.load(encoder.identity)
        self._for_robot = lru_cache(maxsize=16)(self._fit)

    def emotions(self, texts: Sequence[str]) -> list[dict[str, float]]:
        rows = self._feelings.scores(self._encoder.encode(texts))
        return [dict(zip(self._emotions, row, strict=True)) for row in rows]

    def actions(
        self, sentences: Sequence[Sequence[str]], robot: Sequence[Sequence[Sequence[str]]]
    ) -> list[list[tuple[float | None, float, int]]]:
        """For each sentence, given as clauses, and each action: chance, likeness, best clause."""
        described = tuple((tuple(concepts), tuple(examples)) for concepts, examples in robot)
        vectors = self._encoder.encode([clause for clauses in sentences for clause in clauses])
        ends = np.cumsum([len(clauses) for clauses in sentences])
        return [self._judge(clauses, described) for clauses in np.split(vectors, ends[:-1])]

    def _judge(
        self, clauses: Matrix, robot: tuple[Description, ...]
    ) -> list[tuple[float | None, float, int]]:
        likeness, *by_clause = self._for_robot(robot).scores(
            np.vstack([sentence_vector(clauses), clauses])
        )
        closest: list[int] = np.argmax(by_clause, axis=0).tolist()
        chances: list[float | None] = [None] * len(robot)
        if self._events:
            known = self._events.concepts
            stands_for = np.array([[one in own for own, _ in robot] for one in known], np.float32)
            trained, places = self._events.judge(clauses, stands_for)
            for action in np.flatnonzero(stands_for.any(axis=0)):
                chances[action] = trained[action]
                if trained[action] > likeness[action]:
                    closest[action] = places[action]
        return list(zip(chances, likeness, closest, strict=True))

    def _fit(self, robot: tuple[Description, ...]) -> _Classifier:
        """Concepts that no action expresses stay in, as examples of what fits none."""
        groups = [
            (vectors, [concept in concepts for concepts, _ in robot])
            for concept, vectors in self._concepts.items()
        ]
        for own in dict.fromkeys(robot):
            # Actions with the same concepts, such as thanks to either side, share their examples.
            kin = [one == own or bool(own[0] and {*one[0]} == {*own[0]}) for one in robot]
            groups.append((self._encoder.encode(own[1]), kin))
        return _Classifier(groups)
