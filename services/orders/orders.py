"""Reads a text as a row of orders. What they mean together is the builder's job."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from services.model import Refusal
from services.model.steps import Span
from services.orders.patterns import Captures, Matcher, Rule
from services.orders.tokens import PAUSE, Tokens

MAX_ORDERS = 500
UNKNOWN = "unknown"

_LINKS = ("courtesy", "first", "then", "finally")
# No wording is this many tokens long, so a reading that stops this far from a cut is not its fault.
_LONGEST_ORDER = 60
_OPENING_CHARACTERS = 400
_MOST_LINKS_IN_A_ROW = 20
_MOST_PIECES = 4 * MAX_ORDERS


@dataclass(frozen=True)
class Order:
    """One phrase of a text, and what the grammar found in it."""

    kind: str  # a key of the grammar's `order` table, or UNKNOWN
    phrase: str  # as it was typed
    captures: Captures = field(default_factory=dict)  # its counts, times and names
    links: frozenset[str] = frozenset()  # the kinds of joining words before it
    gap: Literal["none", "line", "word", "pause"] = "pause"  # what parts it from the one before
    source: str = "rules"  # who understood it: the rules, or a provider
    span: Span | None = None  # where the phrase is in the text

    def refusal(self, cause: str) -> Refusal:
        return Refusal("invalid_routine", f"{quoted(self.phrase)} {cause}")


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    captures: Captures

    @property
    def kind(self) -> str:
        return str(self.captures["order"])


def quoted(phrase: str) -> str:
    return f'"{phrase}"' if len(phrase) <= 80 else f'"{phrase[:80]}…"'


def read_orders(text: str, rules: Mapping[str, Rule], movers: frozenset[int]) -> list[Order] | None:
    """None unless all of the text reads as orders. A long story costs only its opening."""
    if len(text) > _OPENING_CHARACTERS:
        opening = _Reader(text[:_OPENING_CHARACTERS], rules, movers)
        if opening.farthest(0) < len(opening.words) - _LONGEST_ORDER:
            return None
    reader = _Reader(text, rules, movers)
    if reader.farthest(0) < len(reader.words):
        return None
    return list(reader.orders())


def read_leniently(text: str, rules: Mapping[str, Rule], movers: frozenset[int]) -> Iterator[Order]:
    """Every phrase of the text; one that the rules do not know is of the kind UNKNOWN."""
    return _Reader(text, rules, movers).orders()


class _Reader:
    def __init__(self, text: str, rules: Mapping[str, Rule], movers: frozenset[int]) -> None:
        self._tokens = Tokens(text)
        self.words = self._tokens.words
        self._matcher = Matcher(rules, self.words)
        self._movers = movers
        self._visited: set[int] = set()

    def farthest(self, start: int) -> int:
        return max(self._reach(start))

    def orders(self) -> Iterator[Order]:
        joining: list[_Piece] = []
        kinds: list[str] = []
        for piece in self._pieces():
            if piece.kind in _LINKS:
                joining.append(piece)
                continue
            if len(kinds) == MAX_ORDERS:
                raise _too_many()
            # 别挥手、跳舞 forbids both.
            is_listed = [self._tokens.written(one.start, one.end) for one in joining] == ["、"]
            is_forbidden = is_listed and kinds[-1:] == ["nothing"] and piece.kind in ("deed", "use")
            kinds.append("nothing" if is_forbidden else piece.kind)
            order = Order(
                kinds[-1],
                self._tokens.written(piece.start, piece.end),
                piece.captures,
                frozenset(one.kind for one in joining),
                span=self._tokens.span(piece.start, piece.end),
            )
            if not joining and piece.start:
                on_new_line = piece.start in self._tokens.line_starts
                order = replace(order, gap="line" if on_new_line else "none")
            elif joining and all(self.words[one.start] != PAUSE for one in joining):
                order = replace(order, gap="word")
            yield order
            joining = []

    def _pieces(self) -> Iterator[_Piece]:
        position = 0
        while position < len(self.words):
            reached = self._reach(position)
            cut = max(end for end, last in reached.items() if self._is_cut(end, last))
            path: list[_Piece] = []
            while last := reached[path[-1].start if path else cut]:
                path.append(last)
            yield from reversed(path)
            if cut == len(self.words):
                return
            position = next(end for end in range(cut + 1, len(self.words) + 1) if self._ends(end))
            yield _Piece(cut, position, {"order": UNKNOWN})

    def _reach(self, start: int) -> dict[int, _Piece | None]:
        """Where a row of pieces can end, with its last piece. Longer pieces are tried first."""
        reached: dict[int, _Piece | None] = {}
        waiting: list[tuple[int, _Piece | None, int, int]] = [(start, None, 0, 0)]
        while waiting and len(self.words) not in reached:
            position, last, orders, links = waiting.pop()
            if position in reached or links > _MOST_LINKS_IN_A_ROW:
                continue
            self._visited.add(position)
            if orders > MAX_ORDERS or len(self._visited) > _MOST_PIECES:
                raise _too_many()
            reached[position] = last
            for piece in reversed(self._starting_at(position, last)):
                counts = (orders, links + 1) if piece.kind in _LINKS else (orders + 1, 0)
                waiting.append((piece.end, piece, *counts))
        return reached

    def _starting_at(self, start: int, last: _Piece | None) -> list[_Piece]:
        pieces = [_Piece(start, *found) for found in self._matcher.find("order", start)]
        glued = last and last.kind not in _LINKS and start not in self._tokens.line_starts
        return [piece for piece in pieces if self._makes_sense(piece, last if glued else None)]

    def _makes_sense(self, piece: _Piece, glued_to: _Piece | None) -> bool:
        strides = piece.captures.keys() & {"steps", "moves", "single_step", "pair_of_steps"}
        if strides and piece.captures.get("action") not in self._movers:
            return False
        if "bare" in piece.captures and piece.captures["compare"] == "==":
            return False
        if glued_to is None or glued_to.kind not in ("deed", "use"):
            return True
        # "sit back" is not two orders, "wave twice twice" has no one meaning, and "dance for ten
        # seconds" bounds no loop.
        return self.words[piece.start : piece.end] != ["back"] and not (
            piece.kind == "counted" or "lasting" in piece.captures
        )

    def _is_cut(self, position: int, last: _Piece | None) -> bool:
        """Whether an unknown phrase may start here. Not in mid-phrase: "walk | to the door"."""
        if last is None or position == len(self.words) or position in self._tokens.line_starts:
            return True
        if last.kind in _LINKS:
            # One character may be half of a word, as in 再见.
            written = "".join(self.words[last.start : last.end])
            return written == PAUSE or len(written) > 1
        return last.kind in ("if", "else_if", "else", "every", "repeat") or self._ends(position)

    def _ends(self, position: int) -> bool:
        if position == len(self.words) or position in self._tokens.line_starts:
            return True
        if self.words[position] == PAUSE:
            return True
        return any(
            len("".join(self.words[position:end])) > 1
            or any(piece.kind not in _LINKS for piece in self._starting_at(end, None))
            for end, _ in self._matcher.find("joint", position)
        )


def _too_many() -> Refusal:
    return Refusal(
        "limit_exceeded",
        f"The text has more than {MAX_ORDERS} orders, or more than {_MOST_PIECES:,} "
        "with the words that join them.",
    )
