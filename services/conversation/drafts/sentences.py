"""A draft's sentences and words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from providers.language.normalize import HAN, fold

_CLOSERS = "\"'”’」』"
# '"Hello!" said the cat' is one sentence, and so is "Dr. Fox came".
_END = re.compile(
    rf"[。！？]+[{_CLOSERS}]*|[!?]+(?=[{HAN}])|\n"
    rf"|(?:[!?…]|(?<!\bM[rs])(?<!\bMrs)(?<!\b[DS][rt])(?<!\be\.g)(?<!\bi\.e)\.)"
    rf"[.!?…]{{0,5}}[{_CLOSERS}]?(?= |$)(?!(?<=[{_CLOSERS}]) [a-z])"
)
_FINISHED = re.compile(rf"[.!?…。！？][{_CLOSERS}]?$")
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?")
_WIDE_END = re.compile(rf"[{HAN}。！？，][{_CLOSERS}]?$")


def split(text: str) -> list[str]:
    ends = [found.end() for found in _END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if _WORD.search(piece)]


def join(sentences: Iterable[str]) -> str:
    return "".join(one if _WIDE_END.search(one) else f"{one} " for one in sentences).strip()


def is_finished(sentence: str) -> bool:
    return bool(_FINISHED.search(sentence))


def plain(text: str) -> str:
    """In lower case and simplified characters, with plain punctuation."""
    return fold(text).replace("’", "'")


def words(text: str) -> list[str]:
    """Each Chinese character counts as one."""
    return _WORD.findall(plain(text))


def runs(items: Sequence[str], length: int) -> list[tuple[str, ...]]:
    """Every run of so many neighbours."""
    return [tuple(items[at : at + length]) for at in range(len(items) - length + 1)]
