"""Trains the chances by which `mock` weighs its cues, and saves them beside the word lists.

    python -m benchmarks.train_chances

It learns from the stories in benchmarks/labels/written/, and needs scipy. First it prints how
often cues fit in stories that were held out, by which the thresholds are chosen.
"""

from bisect import bisect_right
from collections import Counter
from importlib import resources
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.gestures import CATALOG, FOLDS, PROFILES, fold_of, is_fitting, written_stories
from providers.language.lexicon import CHANCES_FILE, concepts
from providers.language.reading import read
from providers.language.signs import signs_of
from services.choreography.canonical import canonical

WEIGHT_DECAY = 5.0
LEAST_SEEN = 4  # a cue is seen once for each profile
LEAST_WEIGHT = 0.05


class Example(NamedTuple):
    story: str
    writer: str
    signs: list
    fits: bool
    serves: bool


def examples_in(story, profile):
    actions = CATALOG.get(profile).actions
    cards = {one.id: one.card() for one in actions if one.action_class != "rest"}
    form, starts = canonical(story["text"]), [start for start, _ in story["sentences"]]
    reading = read(form.text, tuple(cards.values()))
    for _, group in groupby(reading.cues, key=lambda cue: cue.sentence):
        sentence = list(group)
        for cue in (cue for cue in sentence if cue.concept in concepts()):
            card = cards[cue.actions[0]]
            labels = story[profile][bisect_right(starts, form.origin(cue.span[0])) - 1]
            fits = is_fitting(card.name, labels)
            signs = signs_of(cue, card, sentence, reading)
            yield Example(story["id"], story["writer"], signs, fits, fits and "!" in labels)


def regress(inputs, outcomes):
    def loss_and_gradient(weights):
        odds = inputs @ weights
        loss = (np.logaddexp(0, odds) - outcomes * odds).sum()
        slope = inputs.T @ (expit(odds) - outcomes)
        return loss + WEIGHT_DECAY * weights @ weights / 2, slope + WEIGHT_DECAY * weights

    return minimize(loss_and_gradient, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def train(examples):
    """Each sign's two weights. A column for each writer takes up how lenient its labels are."""
    seen = Counter(sign for one in examples for sign in one.signs)
    signs = sorted(sign for sign, times in seen.items() if times >= LEAST_SEEN)
    names = [*signs, *sorted({one.writer for one in examples})]
    column = {name: number for number, name in enumerate(names)}
    cells = [
        (row, column[name])
        for row, one in enumerate(examples)
        for name in (*one.signs, one.writer)
        if name in column
    ]
    inputs = csr_array((np.ones(len(cells)), tuple(np.array(cells).T)))
    fits = regress(inputs, np.array([one.fits for one in examples]))
    serves = regress(inputs, np.array([one.serves for one in examples]))
    weights = zip(signs, zip(fits, serves, strict=True), strict=False)
    return {sign: both for sign, both in weights if max(map(abs, both)) >= LEAST_WEIGHT}


def cross_validate(examples):
    """Each example's chance of fitting, by weights that never saw its story."""
    tables = [train([one for one in examples if fold_of(one.story) != at]) for at in range(FOLDS)]
    odds = [
        sum(tables[fold_of(one.story)].get(sign, (0, 0))[0] for sign in one.signs)
        for one in examples
    ]
    return expit(odds)


def main():
    pairs = product(written_stories(), PROFILES)
    examples = [one for story, profile in pairs for one in examples_in(story, profile)]
    chances, fits = cross_validate(examples), np.array([one.fits for one in examples])
    for tenth in range(10):
        if (chosen := fits[(chances * 10).astype(int) == tenth]).size:
            print(f"chance from 0.{tenth}: {chosen.mean():.0%} of {chosen.size} cues fit")
    lines = [f"{sign}\t{one:.2f}\t{other:.2f}\n" for sign, (one, other) in train(examples).items()]
    file = resources.files("providers.language") / "lexicons" / CHANCES_FILE
    file.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
