"""A small pattern language over tokens, which finds every way in which a rule can match.

    a|b   either      (a b)   a group      [a]   optional      {rule}   another rule
    {rule@key}        that rule, with what it captures kept apart under `key`

A rule that has values captures the matching one under its own name. `{number}` is built in, and
so is `{word}`, any one word, which captures its index. A regular expression would give one match
only, and text without spaces needs them all: 后退出 is "after that, exit", although it starts with
"go back".
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from services.orders.tokens import PAUSE, Tokens

Captures = Mapping[str, Any]

_SYNTAX = re.compile(r"(\{[^}]*\}|[()\[\]|])")
_OWN_TOKENS = re.compile(f"([⟨⟩{PAUSE}])")


class Reference(NamedTuple):
    """A place in a pattern where another rule must match."""

    rule: str
    key: str  # under which its captures are kept apart, if at all


@dataclass(eq=False)
class Rule:
    """Alternative patterns, each with what it captures."""

    alternatives: list[tuple[Items, Captures]] = field(default_factory=list)


Item = str | Reference | Rule
Items = tuple[Item, ...]


def compile_rule(alternatives: Iterable[tuple[str, Captures]]) -> Rule:
    """Where two alternatives match the same words, the earlier is found first."""
    rule = Rule()
    for rank, (pattern, captures) in enumerate(alternatives):
        for items in _compile(pattern):
            rule.alternatives.append((items, {**captures, "": rank}))
    return rule


@lru_cache(maxsize=4096)
def _compile(pattern: str) -> list[Items]:
    return _alternatives(iter(_SYNTAX.split(pattern)))


def _alternatives(parts: Iterator[str]) -> list[Items]:
    alternatives: list[Items] = [()]
    for part in parts:
        if part in (")", "]"):
            break
        if part == "|":
            alternatives.append(())
        elif part in ("(", "["):
            group = Rule()
            for items in _alternatives(parts) + [()] * (part == "["):
                group.alternatives.append((items, {}))
            alternatives[-1] += (group,)
        elif part.startswith("{"):
            rule, _, key = part[1:-1].partition("@")
            alternatives[-1] += (Reference(rule, key),)
        else:
            for index, piece in enumerate(_OWN_TOKENS.split(part)):
                alternatives[-1] += (piece,) if index % 2 else tuple(Tokens(piece).words)
    return alternatives
