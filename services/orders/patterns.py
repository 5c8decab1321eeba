"""A small pattern language over tokens, which finds every way in which a rule can match.

    a|b   either      (a b)   a group      [a]   optional      {rule}   another rule
    {rule@key}        that rule, with what it captures kept apart under `key`

A rule that has values captures the matching one under its own name. `{number}` is built in. A
regular expression would give one match only, and text without spaces needs them all: 后退出 is
"after that, exit", although it starts with "go back".
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from providers.language.numerals import read_number
from services.orders.tokens import PAUSE, Tokens

Captures = Mapping[str, Any]
Found = tuple[int, Captures]  # the index after a match, and what it captured

_SYNTAX = re.compile(r"(\{[^}]*\}|[()\[\]|])")
_OWN_TOKENS = re.compile(f"([⟨⟩{PAUSE}])")


class _Reference(NamedTuple):
    rule: str
    key: str


@dataclass(eq=False)
class Rule:
    """Alternatives, filed under their first word so that few are tried."""

    by_first_word: dict[str | None, list[tuple[_Items, Captures]]] = field(default_factory=dict)

    def add(self, items: _Items, captures: Captures) -> None:
        first = items[0] if items and isinstance(items[0], str) else None
        self.by_first_word.setdefault(first, []).append((items, captures))


_Items = tuple[str | _Reference | Rule, ...]


def compile_rule(alternatives: Iterable[tuple[str, Captures]]) -> Rule:
    """Where two alternatives match the same words, the earlier is found first."""
    rule = Rule()
    for rank, (pattern, captures) in enumerate(alternatives):
        for items in _compile(pattern):
            rule.add(items, {**captures, "": rank})
    return rule


@lru_cache(maxsize=4096)
def _compile(pattern: str) -> list[_Items]:
    return _alternatives(iter(_SYNTAX.split(pattern)))


def _alternatives(parts: Iterator[str]) -> list[_Items]:
    alternatives: list[_Items] = [()]
    for part in parts:
        if part in (")", "]"):
            break
        if part == "|":
            alternatives.append(())
        elif part in ("(", "["):
            group = Rule()
            for items in _alternatives(parts) + [()] * (part == "["):
                group.add(items, {})
            alternatives[-1] += (group,)
        elif part.startswith("{"):
            rule, _, key = part[1:-1].partition("@")
            alternatives[-1] += (_Reference(rule, key),)
        else:
            for index, piece in enumerate(_OWN_TOKENS.split(part)):
                alternatives[-1] += (piece,) if index % 2 else tuple(Tokens(piece).words)
    return alternatives


class Matcher:
    def __init__(self, rules: Mapping[str, Rule], words: Sequence[str]) -> None:
        self._rules = rules
        self._words = words
        self._known: dict[tuple[str, int], list[Found]] = {}

    def find(self, rule: str, start: int) -> list[Found]:
        """Every match that begins at `start`, the longest first."""
        if (rule, start) not in self._known:
            self._known[rule, start] = self._search(rule, start)
        return self._known[rule, start]

    def _search(self, rule: str, start: int) -> list[Found]:
        if rule == "number":
            number = read_number(self._words, start)
            return [(number[1], {rule: number[0]})] if number else []
        matches = sorted(
            self._either(self._rules[rule], start), key=lambda one: (-one[0], one[1][""])
        )
        found: list[Found] = []
        for end, captures in matches:
            match = (end, {key: value for key, value in captures.items() if key})
            if match not in found:
                found.append(match)
        return found

    def _either(self, rule: Rule, start: int) -> Iterator[Found]:
        for first in (*self._words[start : start + 1], None):
            for items, captures in rule.by_first_word.get(first, ()):
                yield from self._in_turn(items, start, captures)

    def _in_turn(self, items: _Items, start: int, captures: Captures) -> list[Found]:
        found: list[Found] = [(start, captures)]
        for item in items:
            # Capturing a thing twice, as in 挥三次手两次, is no match.
            found = [
                (end, {**before, **more})
                for position, before in found
                for end, more in self._item(item, position)
                if before.keys().isdisjoint(more)
            ]
            if not found:
                break
        return found

    def _item(self, item: str | _Reference | Rule, start: int) -> Iterable[Found]:
        if isinstance(item, str):
            is_next = start < len(self._words) and self._words[start] == item
            return [(start + 1, {})] if is_next else []
        if isinstance(item, Rule):
            return self._either(item, start)
        found = self.find(item.rule, start)
        return [(end, {item.key: captures}) for end, captures in found] if item.key else found
