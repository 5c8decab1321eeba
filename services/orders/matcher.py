"""Finds where the rules of patterns.py match a text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from providers.language.numerals import read_number
from services.orders.patterns import Captures, Item, Items, Reference, Rule
from services.orders.tokens import PAUSE

Found = tuple[int, Captures]  # the index after a match, and what it captured
_Alternatives = list[tuple[Items, Captures]]

# Among the words that a pattern can start with, these stand for the built-in rules and for none.
_NUMBER, _WORD, _NOTHING = "{number}", "{word}", ""


class Grammar:
    """Named rules, indexed by the words that they can start with, so that few are tried."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.rules = rules
        self._first_words: dict[Rule, frozenset[str]] = {}
        self._candidates: dict[tuple[Rule, str, bool], _Alternatives] = {}

    def candidates(self, rule: Rule, word: str, is_number: bool) -> _Alternatives:
        if word not in self._starts(rule):
            word = _NOTHING  # so that users' words cannot fill the index
        key = (rule, word, is_number)
        if key not in self._candidates:
            fitting = {word, _WORD, _NOTHING, _NUMBER if is_number else _NOTHING}
            self._candidates[key] = [
                one for one in rule.alternatives if self._may_start(one[0], fitting)
            ]
        return self._candidates[key]

    def words_of(self, name: str) -> frozenset[str]:
        """Every word that the rule can match."""
        words: set[str] = set()
        seen, waiting = set(), [self.rules[name]]
        while waiting:
            if (rule := waiting.pop()) in seen:
                continue
            seen.add(rule)
            for item in (item for items, _ in rule.alternatives for item in items):
                if isinstance(item, str):
                    words.add(item)
                elif inner := item if isinstance(item, Rule) else self.rules.get(item.rule):
                    waiting.append(inner)
        return frozenset(words)

    def _may_start(self, items: Items, fitting: set[str]) -> bool:
        for item in items:
            starts = self._starts(item)
            if any(word and word in starts for word in fitting):
                return True
            if _NOTHING not in starts:
                return False
        return True

    def _starts(self, item: Item) -> frozenset[str]:
        if isinstance(item, str):
            return frozenset([item])
        if isinstance(item, Reference):
            rule = self.rules.get(item.rule)
            return self._starts(rule) if rule else frozenset([f"{{{item.rule}}}"])
        if item not in self._first_words:
            words: set[str] = set()
            for items, _ in item.alternatives:
                for inner in items:
                    words |= self._starts(inner) - {_NOTHING}
                    if _NOTHING not in self._starts(inner):
                        break
                else:
                    words.add(_NOTHING)
            self._first_words[item] = frozenset(words)
        return self._first_words[item]


class Matcher:
    """A grammar applied to one text. Each rule is tried at most once at each place."""

    def __init__(self, grammar: Grammar, words: Sequence[str]) -> None:
        self._grammar = grammar
        self._words = words
        self._known: dict[tuple[str, int], list[Found]] = {}
        self._groups: dict[tuple[Rule, int], list[Found]] = {}

    def find(self, rule: str, start: int) -> list[Found]:
        """Every match that begins at `start`, the longest first."""
        if (rule, start) not in self._known:
            self._known[rule, start] = self._search(rule, start)
        return self._known[rule, start]

    def _search(self, rule: str, start: int) -> list[Found]:
        if rule == "number":
            number = read_number(self._words, start)
            return [(number[1], {rule: number[0]})] if number else []
        if rule == "word":
            is_word = start < len(self._words) and self._words[start] != PAUSE
            return [(start + 1, {rule: start})] if is_word else []
        matches = sorted(
            self._either(self._grammar.rules[rule], start), key=lambda one: (-one[0], one[1][""])
        )
        found: list[Found] = []
        for end, captures in matches:
            match = (end, {key: value for key, value in captures.items() if key})
            if match not in found:
                found.append(match)
        return found

    def _either(self, rule: Rule, start: int) -> list[Found]:
        if (rule, start) not in self._groups:
            word = self._words[start] if start < len(self._words) else _NOTHING
            candidates = self._grammar.candidates(rule, word, bool(self.find("number", start)))
            self._groups[rule, start] = [
                one for items, own in candidates for one in self._in_turn(items, start, own)
            ]
        return self._groups[rule, start]

    def _in_turn(self, items: Items, start: int, captures: Captures) -> list[Found]:
        found: list[Found] = [(start, captures)]
        for item in items:
            # Capturing a thing twice, as in 挥三次手两次, is no match.
            found = [
                (end, {**before, **more} if more else before)
                for position, before in found
                for end, more in self._item(item, position)
                if before.keys().isdisjoint(more)
            ]
            if not found:
                break
        return found

    def _item(self, item: Item, start: int) -> Iterable[Found]:
        if isinstance(item, str):
            is_next = start < len(self._words) and self._words[start] == item
            return [(start + 1, {})] if is_next else []
        if isinstance(item, Rule):
            return self._either(item, start)
        found = self.find(item.rule, start)
        return [(end, {item.key: captures}) for end, captures in found] if item.key else found
