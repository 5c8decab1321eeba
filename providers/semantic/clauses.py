"""Cuts a text into the clauses that the model reads one by one."""

from __future__ import annotations

import re

from providers.language.normalize import fold
from providers.language.tokenizer import Span

_CLAUSE = re.compile(r"(\w[^,;:.!?，；：。！？—…]*)(\W*)")
_SENTENCE_END = re.compile("[.!?。！？]")


def clauses_by_sentence(text: str) -> list[list[Span]]:
    sentences: list[list[Span]] = [[]]
    for match in _CLAUSE.finditer(text):
        sentences[-1].append((match.start(), match.start() + len(match[1].rstrip())))
        if _SENTENCE_END.search(match[2]):
            sentences.append([])
    return [clauses for clauses in sentences if clauses]


def as_model_input(text: str) -> str:
    """One spelling, so that case, script and line breaks do not change a plan."""
    return " ".join(fold(text).encode(errors="ignore").decode().split())
