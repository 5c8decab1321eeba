"""Reads a text as a row of orders. What they mean together is the builder's job."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from services.model import Message, Refusal
from services.orders.matcher import Matcher
from services.orders.names import Names
from services.orders.orders import UNKNOWN, Order
from services.orders.patterns import Captures
from services.orders.tokens import PAUSE, Tokens
from services.orders.vocabulary import grammar_for, known_words, plain_grammar
from services.profiles import Profile

MAX_ORDERS = 500
OPENING_CHARACTERS = 400

_LINKS = ("courtesy", "first", "then", "finally", "name")
_OPENINGS = ("if", "else_if", "else", "every", "repeat", "while")
_STRIDES = {"steps", "moves", "single_step", "pair_of_steps"}
# A comma changes what these mean: "No, wave" does not forbid waving.
_NEVER_MENDED = (*_LINKS, "nothing", "stop", "cease")
# No wording is this many tokens long, so a reading that stops this far from a cut is not its fault.
_LONGEST_ORDER = 60
_MOST_LINKS_IN_A_ROW = 20
_MOST_PIECES = 4 * MAX_ORDERS


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    captures: Captures

    @property
    def kind(self) -> str:
        return str(self.captures["order"])


def read_orders(text: str, reader_of: Callable[[str], Reader]) -> list[Order] | None:
    """None unless all of the text reads as orders. A long story costs only its opening."""
    if len(text) > OPENING_CHARACTERS:
        opening = reader_of(text[:OPENING_CHARACTERS])
        if opening.farthest() < len(opening.words) - _LONGEST_ORDER:
            return None
    reader = reader_of(text)
    return list(reader.orders()) if reader.farthest() == len(reader.words) else None


class Reader:
    """Cuts one text into orders. `plain` allows no everyday wording, name or misplaced comma."""

    def __init__(self, text: str, profile: Profile, *, plain: bool = False) -> None:
        self.text = text
        self.tokens = Tokens(text)
        self.words = self.tokens.words
        grammar = plain_grammar(profile) if plain else grammar_for(profile)
        self.matcher = Matcher(grammar, self.words)
        self.names = Names(self.tokens, self.matcher, known_words(profile))
        self._is_plain = plain
        self._has_rooms = bool(profile.rooms)
        # Speech recognisers put commas anywhere, so the words are also matched without them.
        self._spoken = [at for at, word in enumerate(self.words) if word != PAUSE]
        self._unpaused = Matcher(grammar, [self.words[at] for at in self._spoken])
        self._movers = {action.id for action in profile.actions if action.moves}
        self._visited: set[int] = set()

    def farthest(self) -> int:
        """How many of the words read as orders, from the start."""
        return max(self._reach(0))

    def orders(self) -> Iterator[Order]:
        """Every phrase of the text; one that the rules do not know is of the kind UNKNOWN."""
        joining: list[_Piece] = []
        kinds: list[str] = []
        for piece in self._pieces():
            if piece.kind in _LINKS:
                joining.append(piece)
                continue
            if len(kinds) == MAX_ORDERS:
                raise _too_many()
            # 别挥手、跳舞 forbids both.
            is_listed = [self.tokens.written(one.start, one.end) for one in joining] == ["、"]
            is_forbidden = (
                is_listed and kinds[-1:] == ["nothing"] and piece.kind in ("move", "skill")
            )
            kinds.append("nothing" if is_forbidden else piece.kind)
            order = Order(
                kinds[-1],
                self.tokens.written(piece.start, piece.end),
                piece.captures,
                frozenset(one.kind for one in joining),
                span=self.tokens.span(piece.start, piece.end),
            )
            if not joining and piece.start:
                on_new_line = piece.start in self.tokens.line_starts
                order = replace(order, gap="line" if on_new_line else "none")
            elif joining and all(self.words[one.start] != PAUSE for one in joining):
                order = replace(order, gap="word")
            if any(self.tokens.ends_sentence(one.start) for one in joining):
                order = replace(order, mark="full stop")
            elif any(self.tokens.is_colon(one.start) for one in joining):
                order = replace(order, mark="colon")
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
            pieces = self._starting_at(position, last)
            if not self._is_plain and position < len(self.words):
                pieces += self._names_at(position, is_first=not start and not orders)
            for piece in reversed(pieces):
                counts = (orders, links + 1) if piece.kind in _LINKS else (orders + 1, 0)
                waiting.append((piece.end, piece, *counts))
        return reached

    def _starting_at(self, start: int, last: _Piece | None) -> list[_Piece]:
        pieces = [_Piece(start, *found) for found in self.matcher.find("order", start)]
        if not self._is_plain:
            pieces = self._with_mended(start, pieces)
        glued = last and last.kind not in _LINKS and start not in self.tokens.line_starts
        return [piece for piece in pieces if self._makes_sense(piece, last if glued else None)]

    def _with_mended(self, start: int, pieces: list[_Piece]) -> list[_Piece]:
        """Adds the orders that have punctuation inside them, to be tried last."""
        first = bisect_left(self._spoken, start)
        if self._spoken[first : first + 1] != [start]:
            return pieces
        if self._spoken[-1] - start == len(self._spoken) - 1 - first:
            return pieces  # no punctuation is left between the words
        mended = [
            _Piece(start, self._spoken[end - 1] + 1, captures)
            for end, captures in self._unpaused.find("order", first)
            if self._spoken[end - 1] - start >= end - first
            and captures["order"] not in _NEVER_MENDED
        ]
        # "Walk, backward" and 往前，走两步 are one walk, although each half is an order too.
        if mended and pieces and pieces[0].captures.keys() == {"order", "action"}:
            whole = mended[0]
            is_walk = whole.kind == "move" and whole.captures["action"] in self._movers
            if is_walk and self.words[whole.end : whole.end + 1] in ([], [PAUSE]):
                return mended + pieces
        return pieces + mended

    def _names_at(self, start: int, *, is_first: bool) -> list[_Piece]:
        ends = self.names.before_orders(start) if is_first else self.names.after_orders(start)
        if is_first and self._has_rooms:  # "Snug, lights on" names a room that is not known
            ends = [end for end in ends if not self._is_device_next(end)]
        if is_first and not ends:
            ends = [end for end in self.names.uncalled(start) if self._only_orders_from(end)]
        return [_Piece(start, end, {"order": "name"}) for end in ends]

    def _is_device_next(self, end: int) -> bool:
        is_called = self.words[end - 1].isascii() and self.words[end : end + 1] == [PAUSE]
        return is_called and bool(self.matcher.find("switches", end + 1))

    def _only_orders_from(self, start: int) -> bool:
        """小多开灯 is an order, and 小多开灯了 and 小多开灯，看见一只猫 are told."""
        return len(self.words) in self._reach(start) and not {"了", "着"} & set(self.words)

    def _makes_sense(self, piece: _Piece, glued_to: _Piece | None) -> bool:
        strides = piece.captures.keys() & _STRIDES
        if strides and piece.captures.get("action") not in self._movers:
            return False
        if "bare" in piece.captures and piece.captures["compare"] == "==":
            return False
        if piece.kind == "skill" and not self._is_plain and self._asks_or_tells(piece):
            return False
        # The words of 跟我来, "follow me", are each a courtesy too.
        if piece.kind == "courtesy" and not self._is_plain:
            return all(
                end <= self._spoken[-1] for end, _ in self.matcher.find("follow_me", piece.start)
            )
        if "alone" in piece.captures:
            return glued_to is not None and glued_to.kind in ("move", "skill", "keep")
        if glued_to is None or glued_to.kind not in ("move", "skill"):
            return True
        if "lasting" in piece.captures:
            return not self._is_plain
        # "sit back" is not two orders, and "wave twice twice" has no one meaning.
        return self.words[piece.start : piece.end] != ["back"] and piece.kind != "counted"

    def _asks_or_tells(self, piece: _Piece) -> bool:
        """灯关了吗, "lamp off?" and 灯亮了 are about the light, and must not switch it."""
        if any(self.matcher.find(rule, piece.start) for rule in ("question", "told")):
            return True
        has_no_verb = not piece.start and bool(self.matcher.find("switches", 0))
        return has_no_verb and self.tokens.is_question_mark(piece.end)

    def _is_cut(self, position: int, last: _Piece | None) -> bool:
        """Whether an unknown phrase may start here. Not in mid-phrase: "walk | to the door"."""
        if last is None or position == len(self.words) or position in self.tokens.line_starts:
            return True
        if last.kind in _LINKS:
            # One character may be half of a word, as in 再见.
            written = "".join(self.words[last.start : last.end])
            return written == PAUSE or len(written) > 1
        return last.kind in _OPENINGS or self._ends(position)

    def _ends(self, position: int) -> bool:
        if position == len(self.words) or position in self.tokens.line_starts:
            return True
        if self.words[position] == PAUSE:
            return True
        return any(
            len("".join(self.words[position:end])) > 1
            or any(piece.kind not in _LINKS for piece in self._starting_at(end, None))
            for end, _ in self.matcher.find("joint", position)
        )


def _too_many() -> Refusal:
    return Refusal(
        "limit_exceeded",
        Message("orders.too_many", limit=MAX_ORDERS, pieces=_MOST_PIECES),
    )
