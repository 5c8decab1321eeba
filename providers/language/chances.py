"""How likely a cue is to be right: a logistic model over its signs, trained on labelled stories."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from providers.language.lexicon import CHANCES_FILE, read_file


class Chances(NamedTuple):
    """For one gesture at one cue."""

    fits: float  # that an audience sees its link to the sentence
    serves: float  # that it also gives a sentence that calls for a gesture a fitting one


def chances_of(signs: Iterable[str]) -> Chances:
    fits = serves = 0.0
    for one, other in filter(None, map(_log_odds().get, signs)):
        fits += one
        serves += other
    return Chances(1 / (1 + math.exp(-fits)), 1 / (1 + math.exp(-serves)))


@cache
def _log_odds() -> Mapping[str, tuple[float, float]]:
    """What each sign adds to the log-odds of either chance."""
    rows = (line.split("\t") for line in read_file(CHANCES_FILE).split("\n") if line)
    return {sign: (float(fits), float(serves)) for sign, fits, serves in rows}
