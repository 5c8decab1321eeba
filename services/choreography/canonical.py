"""One spelling for a text, however it was typed, wrapped or saved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

# Scripts that are written without spaces: kana and Chinese characters.
HAN = "\u3005\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_LETTER = rf"(?:[^\W\d_{HAN}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"(?P<han>[{HAN}]+)"
    r"|(?P<number>\d(?:\s*(?:[.,:]\s*)?\d)*)"
    rf"|(?P<word>{_LETTER}+(?:'{_LETTER}+)*)"
    r"|(?P<stop>\.(?:\s*\.)+|[.,;:!?])"
    r"|(?P<dash>-(?:\s*-)*)"
    r"|(?P<quote>[\"'])|(?P<open>[(\[<])|(?P<close>[)\]>])|(?P<other>\S)"
)
_HALF_WIDTH = str.maketrans(
    dict(zip("。、“”„「」‘’『』《》〈〉【】〔〕‐–", '.,"""""\'\'\'\'<><>[][]--', strict=True))
    | {"—": "--", "―": "--", "⋯": "..."}
)
_FULL_WIDTH = dict(zip(".,;:!?", "。，；：！？", strict=True)) | {"...": "……"}
_QUOTES = {'"': "“”", "'": "‘’"}
_WORDS = ("han", "word", "number")
_IS_HAN = re.compile(f"[{HAN}]")
_FIRST_WORD = re.compile(rf"[^\s{HAN}]+|.")


@dataclass(frozen=True)
class Canonical:
    text: str
    origins: Sequence[int]  # where each of its characters stands in the text as typed


@dataclass(slots=True)
class _Token:
    kind: str
    text: str
    origin: int
    gap: str  # the white space before it


def canonical(text: str) -> Canonical:
    """White space is rewritten from the words and marks alone, in their language's style."""
    plain, plain_origins = _plain(text)
    tokens = list(_pair_quotes(list(_tokens(plain))))
    if not any(token.kind == "stop" for token in tokens[:-1]):
        tokens = list(_punctuate_gaps(tokens, wrapped=_is_hard_wrapped(plain)))
    pieces: list[str] = []
    origins: list[int] = []
    previous, chinese = None, False
    for token in tokens:
        origin = plain_origins[token.origin]
        if previous and _needs_space(previous, token, chinese):
            pieces.append(" ")
            origins.append(origin)
        if token.kind in _WORDS:
            piece = token.text
            origins += plain_origins[token.origin : token.origin + len(piece)]
        else:
            piece = _FULL_WIDTH.get(token.text, token.text) if chinese else token.text
            origins += [origin] * len(piece)
        pieces.append(piece)
        if token.kind in ("han", "word"):
            chinese = token.kind == "han"
        previous = token
    return Canonical("".join(pieces), origins)


@lru_cache(maxsize=8192)
def _plain_character(character: str) -> str:
    if character.isspace():
        return "\n" if character.splitlines() == [""] else " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs") or "\ufe00" <= character <= "\ufe0f":
        return ""
    return unicodedata.normalize("NFKC", character).translate(_HALF_WIDTH)


def _plain(text: str) -> tuple[str, list[int]]:
    pieces = list(map(_plain_character, text))
    plain = "".join(pieces)
    if len(plain) == len(text) and all(pieces):
        return plain, list(range(len(text)))
    return plain, [offset for offset, piece in enumerate(pieces) for _ in piece]


def _tokens(plain: str) -> Iterator[_Token]:
    end = 0
    for match in _TOKEN.finditer(plain):
        kind, text = match.lastgroup or "other", match[0]
        if kind == "word":
            text = unicodedata.normalize("NFC", text)
        elif kind == "number":
            text = "".join(text.split())
        elif len(text) > 1 and kind != "han":
            text = "..." if kind == "stop" else "—"
        yield _Token(kind, text, match.start(), plain[end : match.start()])
        end = match.end()


def _pair_quotes(tokens: Sequence[_Token]) -> Iterator[_Token]:
    """Straight quotes have no direction, so all quotes get theirs from what surrounds them."""
    inside = dict.fromkeys(_QUOTES, False)
    for index, token in enumerate(tokens):
        if token.kind != "quote":
            yield token
            continue
        before = tokens[index - 1] if index else None
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        ends_word = before is not None and before.kind == "word" and not token.gap
        if token.text == "'" and ends_word and not inside["'"]:
            yield replace(token, kind="close")  # as in "the boys' ball"
            continue
        if before and before.text == ":":
            opens = True
        elif after is None or after.text == token.text:
            opens = False
        else:
            opens = not inside[token.text]
        inside[token.text] = opens
        yield replace(token, kind="open" if opens else "close", text=_QUOTES[token.text][not opens])


def _punctuate_gaps(tokens: Sequence[_Token], *, wrapped: bool) -> Iterator[_Token]:
    """People who type no punctuation end a phrase with a new line, or in Chinese with a space."""
    yield from tokens[:1]
    for before, token in pairwise(tokens):
        if token.gap and before.kind in _WORDS and token.kind in _WORDS:
            new_line = "\n" in token.gap
            if (not wrapped) if new_line else before.kind == token.kind == "han":
                yield _Token("stop", ",", token.origin, "")
        yield token


def _is_hard_wrapped(plain: str) -> bool:
    """Every line is full, by characters or by columns: the next word would not have fitted."""
    lines = [line.strip() for line in plain.split("\n") if line.strip()]
    grown = [f"{line} {_FIRST_WORD.findall(after)[0]}" for line, after in pairwise(lines)]
    return not grown or any(
        min(map(width, grown)) > max(map(width, lines)) for width in (len, _columns)
    )


def _columns(line: str) -> int:
    return len(line) + len(_IS_HAN.findall(line))


def _needs_space(before: _Token, token: _Token, chinese: bool) -> bool:
    if chinese or token.kind in ("han", "stop", "close", "dash") or before.kind in ("open", "dash"):
        return False
    return bool(token.gap) or token.kind == "open" or before.kind in ("stop", "close")
