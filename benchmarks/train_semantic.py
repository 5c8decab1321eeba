"""Trains the `semantic` provider's event classifier, and saves providers/semantic/events-1.npz.

    python -m benchmarks.train_semantic FOLDER

It learns from the `tune` stories in benchmarks/labels/ and from the shipped concept phrases. First
it prints how often it is right about stories that were held out, by which thresholds are chosen.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.gestures import (
    CATALOG,
    FOLDS,
    LABEL_OF,
    PROFILES,
    fold_of,
    is_fitting,
    labelled_stories,
)
from providers.semantic.clauses import as_model_input, clauses_by_sentence
from providers.semantic.encoder import Encoder
from providers.semantic.events import EventClassifier, sentence_vector
from providers.semantic.phrases import phrases
from services.settings import Settings

STEPS = 50
WEIGHT_DECAY = 0.2
OTHER_PHRASE_WEIGHT = 0.3  # a phrase for one concept may well show another too
CONCEPTS = tuple(name for name in phrases("concepts") if name != "nothing")
GESTURES = {
    (profile, LABEL_OF.get(action.name, action.name)): action.concepts
    for profile in PROFILES
    for action in CATALOG.get(profile).actions
    if action.concepts
}
STANDS_FOR = np.array([[name in some for some in GESTURES.values()] for name in CONCEPTS], "f4")


def labelled_sentences(folder, encoder):
    """Each sentence's fold, its clauses' vectors, and whether each gesture fits it."""
    for language in ("en", "zh"):
        for story in labelled_stories(folder, language, "tune"):
            fold = fold_of(story["id"])
            for number, (start, end) in enumerate(story["sentences"]):
                text = story["text"][start:end]
                spans = [span for some in clauses_by_sentence(text) for span in some]
                fits = [is_fitting(name, story[profile][number]) for profile, name in GESTURES]
                if spans:
                    clauses = [as_model_input(text[slice(*span)]) for span in spans]
                    yield fold, encoder.encode(clauses), fits


def fit(sentences, fits, examples, shown):
    """Logistic regression in which a gesture's odds are summed over its concepts and the clauses.

    The labels name gestures, not concepts or clauses, so the sum leaves it to training to find
    which of them a label is due to. The phrases tell apart the concepts that share a gesture.
    """
    vectors = np.concatenate([*sentences, examples])
    centre = vectors.mean(axis=0)
    inputs = np.c_[5 * (vectors - centre), np.ones(len(vectors))].astype("f4")
    sizes = [*map(len, sentences), *[1] * len(examples)]
    starts = np.cumsum([0, *sizes[:-1]])
    emphasis = np.where(shown, 1, OTHER_PHRASE_WEIGHT)

    def loss_and_gradient(flat):
        weights = flat.reshape(-1, len(CONCEPTS)).astype("f4")
        each = np.exp(np.clip(inputs @ weights, -30, 30))
        summed = np.add.reduceat(each, starts).astype(float)
        gesture, concept = summed[: len(fits)] @ STANDS_FOR, summed[len(fits) :]
        decay = 25 * WEIGHT_DECAY * weights  # 25 undoes the inputs' scale of 5
        decay[-1] = 0
        loss = (
            (np.log1p(gesture) - fits * np.log(gesture)).sum()
            + (emphasis * (np.log1p(concept) - shown * np.log(concept))).sum()
            + (decay * weights).sum(dtype=float) / 2
        )
        slopes = np.r_[
            (1 / (1 + gesture) - fits / gesture) @ STANDS_FOR.T,
            emphasis * (1 / (1 + concept) - shown / concept),
        ]
        gradient = inputs.T @ (np.repeat(slopes, sizes, axis=0) * each).astype("f4") + decay
        return loss, gradient.ravel().astype(float)

    start = np.zeros((inputs.shape[1], len(CONCEPTS)))
    start[-1] = -4.5
    found = minimize(
        loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    ).x.reshape(start.shape)
    weights = 5 * found[:-1]
    return np.r_[weights, [found[-1] - centre @ weights]].astype("f4")


def train(rows, encoder):
    groups = {name: encoder.encode_shipped(some) for name, some in phrases("concepts").items()}
    examples = np.concatenate(list(groups.values()))
    shown = np.array([[name == one for one in CONCEPTS] for name in groups for _ in groups[name]])
    _, sentences, fits = zip(*rows, strict=True)
    wholes = [sentence_vector(clauses)[None] for clauses in sentences]
    return EventClassifier(
        CONCEPTS, *(fit(some, np.array(fits), examples, shown) for some in (sentences, wholes))
    )


def cross_validate(rows, encoder):
    """For each sentence, each gesture's chance by a classifier that never saw its story."""
    trained = [train([row for row in rows if row[0] != fold], encoder) for fold in range(FOLDS)]
    return np.array([trained[fold].judge(clauses, STANDS_FOR)[0] for fold, clauses, _ in rows])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds stories_en.jsonl and stories_zh.jsonl")
    folder = parser.parse_args().folder
    encoder = Encoder(Settings().semantic_model)
    rows = list(labelled_sentences(folder, encoder))
    chances, fits = cross_validate(rows, encoder), np.array([row[2] for row in rows])
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        chosen = fits[chances >= least]
        print(f"chance from {least}: {chosen.mean():.0%} of {len(chosen)} gestures fit")
    train(rows, encoder).save(encoder.identity)


if __name__ == "__main__":
    main()
