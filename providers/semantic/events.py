"""Tells which concepts happen in a sentence. Only the child imports this.

The weights are trained on labelled stories by benchmarks/train_semantic.py. They are per concept,
so they serve any profile.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from providers.semantic.bert import Matrix

WEIGHTS_FILE = Path(__file__).with_name("events-1.npz")


@dataclass(frozen=True)
class EventClassifier:
    """Two linear models of each concept's log-odds. Together they err less than either."""

    concepts: tuple[str, ...]  # what the columns stand for
    by_clause: Matrix  # weights for one clause's vector; the last row is the bias
    by_sentence: Matrix  # the same for a whole sentence's

    @classmethod
    def load(cls, model_identity: bytes) -> EventClassifier | None:
        """None if the weights were trained on another embedding model."""
        with np.load(WEIGHTS_FILE) as saved:
            if saved["model"].item() != model_identity.hex():
                return None
            return cls(tuple(saved["concepts"].tolist()), saved["by_clause"], saved["by_sentence"])

    def save(self, model_identity: bytes) -> None:
        np.savez_compressed(
            WEIGHTS_FILE,
            model=model_identity.hex(),
            concepts=self.concepts,
            by_clause=self.by_clause.astype(np.float16),
            by_sentence=self.by_sentence.astype(np.float16),
        )

    def judge(self, clauses: Matrix, stands_for: Matrix) -> tuple[list[float], list[int]]:
        """Each action's chance of fitting one sentence, and the clause that speaks most for it.

        `stands_for` has a row for each concept and a column for each action: 1 or 0.
        """
        in_clauses = _odds(clauses, self.by_clause) @ stands_for
        odds = np.stack(
            [in_clauses.sum(axis=0), _odds(sentence_vector(clauses), self.by_sentence) @ stands_for]
        )
        return (odds / (1 + odds)).mean(axis=0).tolist(), in_clauses.argmax(axis=0).tolist()


def sentence_vector(clauses: Matrix) -> Matrix:
    """Made from the clauses' vectors, since embedding the sentence too would double the work."""
    total = clauses.sum(axis=0)
    vector: Matrix = total / np.linalg.norm(total)
    return vector


def _odds(vectors: Matrix, weights: Matrix) -> Matrix:
    odds: Matrix = np.exp(vectors @ weights[:-1] + weights[-1])
    return odds
