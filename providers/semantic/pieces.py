"""Cuts texts into the pieces that a model knows. Only the child imports this."""

from __future__ import annotations

import json
from array import array
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer
from tokenizers.models import Unigram


class Pieces:
    """A model's tokeniser, from the contents of its tokenizer.json.

    The library takes 290 MB to index the 250,000 pieces of a multilingual unigram model. So it is
    given only those that occur in the texts at hand, and cuts them just the same.
    """

    def __init__(self, description: dict[str, Any], most_tokens: int) -> None:
        model = description["model"]
        self._numbers: dict[str, int] = {}
        if isinstance(model["vocab"], list):
            self._numbers = {piece: number for number, (piece, _) in enumerate(model["vocab"])}
            self._scores = array("d", (score for _, score in model["vocab"]))
            self._longest = max(map(len, self._numbers))
            self._unknown = model["unk_id"]
            # The unknown piece, and the rarest, from whose score the unknown's is worked out.
            rarest = self._scores.index(min(self._scores))
            self._always = [model["vocab"][one][0] for one in (self._unknown, rarest)]
            model["vocab"] = model["vocab"][: self._unknown + 1]
        self._tokenizer = Tokenizer.from_str(json.dumps(description))
        self._tokenizer.encode_special_tokens = True  # A story's "<s>" is text.
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(most_tokens)

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        if not self._numbers:
            return [self._tokenizer.encode(text).ids for text in texts]
        found = dict.fromkeys([*self._always, *(one for text in texts for one in self._in(text))])
        scored = [(piece, self._scores[self._numbers[piece]]) for piece in found]
        self._tokenizer.model = Unigram(scored, 0)
        cut = (self._tokenizer.encode(text).tokens for text in texts)
        return [[self._numbers.get(piece, self._unknown) for piece in pieces] for pieces in cut]

    def _in(self, text: str) -> list[str]:
        """The known pieces that occur in it."""
        if normalizer := self._tokenizer.normalizer:
            text = normalizer.normalize_str(text)
        return [
            word[start:end]
            for word, _ in self._tokenizer.pre_tokenizer.pre_tokenize_str(text)
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
            if word[start:end] in self._numbers
        ]
