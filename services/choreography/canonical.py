"""One spelling for a text, however it was typed, wrapped or saved."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from providers.language.normalize import HAN, plain_character
from providers.language.tokenizer import Token, Tokenizer, TrackedText

_TOKENIZER = Tokenizer(
    han=f"[{HAN}]+",
    number=r"\d(?:\s*(?:[.,:]\s*)?\d)*",
    stop=r"\.(?:\s*\.)+|[.,;:!?]",
    dash=r"-(?:\s*-)*",
    quote="[\"']",
    open=r"[(\[<]",
    close=r"[)\]>]",
)
_HALF_WIDTH = str.maketrans(
    dict(zip("。、“”„「」‘’『』《》〈〉【】〔〕‐–", '.,"""""\'\'\'\'<><>[][]--', strict=True))
    | {"—": "--", "―": "--", "⋯": "..."}
)
_FULL_WIDTH = dict(zip(".,;:!?", "。，；：！？", strict=True)) | {"...": "……"}
_QUOTES = {'"': "“”", "'": "‘’"}
_WORDS = ("han", "word", "number")
_TITLE = re.compile(r"\s*[^\n.,;:!?]{0,50}\w *\n *\n")
# These stay text until they are used: each takes milliseconds to compile.
_IS_HAN = f"[{HAN}]"
_FIRST_WORD = rf"[^\s{HAN}]+|."


@dataclass(frozen=True)
class Canonical:
    """A text in its one spelling."""

    text: str  # with its language's own marks and spacing
    _source: TrackedText
    _tokens: Sequence[Token]
    _ends: Sequence[int]  # where each token ends in `text`

    def origin(self, index: int) -> int:
        """Where `text[index]` was typed. A space counts as the start of the token after it."""
        number = bisect_right(self._ends, index)
        token = self._tokens[number]
        start = token.start
        if token.kind in _WORDS:
            start += max(len(token.text) - (self._ends[number] - index), 0)
        return self._source.typed_span(start, start + 1)[0]


def canonical(text: str) -> Canonical:
    """White space is rewritten from the words and marks alone, in their language's style."""
    source = TrackedText(text)
    source.replace_characters(_half_width)
    tokens = list(_TOKENIZER.tokens(source.text))
    _tidy(tokens)
    _pair_quotes(tokens, text, source)
    if not any(token.kind == "stop" for token in tokens[:-1]):
        tokens = list(_punctuate_gaps(tokens, wrapped=_is_hard_wrapped(source.text)))
    if _TITLE.match(source.text) and not _is_hard_wrapped(source.text):
        _end_title(tokens)
    pieces: list[str] = []
    previous, chinese = None, False
    for token in tokens:
        piece = _FULL_WIDTH.get(token.text, token.text) if chinese else token.text
        spaced = previous and not chinese and _needs_space(previous, token)
        pieces.append(f" {piece}" if spaced else piece)
        if token.kind in ("han", "word"):
            chinese = token.kind == "han"
        previous = token
    return Canonical("".join(pieces), source, tokens, list(accumulate(map(len, pieces))))


@lru_cache(maxsize=8192)
def _half_width(character: str) -> str:
    if character.isspace():
        return "\n" if character.splitlines() == [""] else " "
    if unicodedata.category(character) in ("Cc", "Cs") or "\ufe00" <= character <= "\ufe0f":
        return ""
    return plain_character(character).translate(_HALF_WIDTH)


def _tidy(tokens: Sequence[Token]) -> None:
    for token in tokens:
        if token.kind == "word":
            token.text = unicodedata.normalize("NFC", token.text)
        elif token.kind == "number":
            token.text = "".join(token.text.split())
        elif len(token.text) > 1 and token.kind != "han":
            token.text = "..." if token.kind == "stop" else "—"


def _pair_quotes(tokens: Sequence[Token], typed: str, source: TrackedText) -> None:
    """Straight quotes have no direction, so all quotes get theirs from what surrounds them."""
    inside = dict.fromkeys(_QUOTES, False)
    reopens = typed.count("“") > typed.count("”") > 0
    for index, token in enumerate(tokens):
        if token.kind != "quote":
            continue
        before = tokens[index - 1] if index else None
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        ends_word = before is not None and before.kind == "word" and not token.gap
        if token.text == "'" and ends_word and not inside["'"]:
            token.kind = "close"  # as in "the boys' ball"
            continue
        # In a speech of several paragraphs each one opens, and only the last one closes.
        starts_paragraph = token.gap.count("\n") > 1
        if reopens and before and before.kind in ("stop", "dash"):  # its breaks may be lost
            starts_paragraph |= typed[source.typed_span(token.start, token.start + 1)[0]] == "“"
        before_word = after is not None and after.kind in _WORDS and not after.gap
        if (starts_paragraph and before_word) or (before and before.text == ":"):
            opens = True
        elif after is None or after.text == token.text:
            opens = False
        else:
            opens = not inside[token.text]
        inside[token.text] = opens
        token.kind, token.text = "open" if opens else "close", _QUOTES[token.text][not opens]


def _punctuate_gaps(tokens: Sequence[Token], *, wrapped: bool) -> Iterator[Token]:
    """People who type no punctuation end a phrase with a new line, or in Chinese with a space."""
    yield from tokens[:1]
    for before, token in pairwise(tokens):
        if token.gap and before.kind in _WORDS and token.kind in _WORDS:
            new_line = "\n" in token.gap
            if (not wrapped) if new_line else before.kind == token.kind == "han":
                yield Token("stop", ",", token.start, "")
        yield token


def _end_title(tokens: list[Token]) -> None:
    """A short first line, with no mark and a blank line below it, is a sentence of its own."""
    below = next((n for n, token in enumerate(tokens) if n and "\n" in token.gap), 0)
    if below and tokens[below - 1].kind in _WORDS and not tokens[below].text[0].islower():
        tokens.insert(below, Token("stop", ".", tokens[below].start, ""))


def _is_hard_wrapped(plain: str) -> bool:
    """Every line is full, by characters or by columns: the next word would not have fitted."""
    lines = [line.strip() for line in plain.split("\n") if line.strip()]
    grown = [f"{line} {re.findall(_FIRST_WORD, after)[0]}" for line, after in pairwise(lines)]
    return not grown or any(
        min(map(width, grown)) > max(map(width, lines)) for width in (len, _columns)
    )


def _columns(line: str) -> int:
    return len(line) + len(re.findall(_IS_HAN, line))


def _needs_space(before: Token, token: Token) -> bool:
    if token.kind in ("han", "stop", "close", "dash") or before.kind in ("open", "dash"):
        return False
    return bool(token.gap) or token.kind == "open" or before.kind in ("stop", "close")
