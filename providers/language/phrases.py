"""Finds known phrases among tokens, in time that does not grow with their number."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from providers.language.words import LexiconTokens

GAP = "~"
_LONGEST_GAP = 4

Layer = Literal["actions", "feelings", "grammar", "speech"]


class Sense(NamedTuple):
    """Where a lexicon's entry stands: its file, its table and its list."""

    layer: Layer  # the file
    topic: str  # the table, such as a concept or an emotion
    role: str  # the list, such as "names" or "implies"


# Its start, where reading resumes (at its gap if it has one, else its end), its end, its senses.
Found = tuple[int, int, int, tuple[Sense, ...]]
Findings = dict[Layer, list[Found]]

_ByLayer = tuple[tuple[Layer, tuple[Sense, ...]], ...]


class _Node:
    """The end of a phrase, or of the first tokens of some."""

    __slots__ = ("after_gap", "forms", "next", "senses")

    def __init__(self) -> None:
        self.next: dict[str, _Node] = {}
        self.senses: _ByLayer = ()
        self.forms: dict[str, _ByLayer] | None = None
        self.after_gap: _Node | None = None


class Phrases:
    """A trie of phrases, each with its senses."""

    def __init__(self) -> None:
        self._root = _Node()

    def add(self, keys: Sequence[str], sense: Sense, *, written: str | None = None) -> None:
        """With `written`, only that inflection has the sense, and no other in its layer."""
        node = self._root
        has_gap = GAP in keys[1:-1]
        for key in keys:
            if has_gap and key == GAP:
                node.after_gap = node.after_gap or _Node()
                node, written = node.after_gap, None
            else:
                node = node.next.get(key) or node.next.setdefault(key, _Node())
        if written is None:
            node.senses = _with(node.senses, sense)
        else:
            node.forms = node.forms or {}
            node.forms[written] = _with(node.forms.get(written, ()), sense)

    def find(self, tokens: LexiconTokens) -> Findings:
        """Every occurrence, overlapping ones too. Much of a plan's time is spent here."""
        found: Findings = {"actions": [], "feelings": [], "grammar": [], "speech": []}
        if self._root.next.keys().isdisjoint(tokens.keys):
            return found
        keys = [*tokens.keys, ""]  # no phrase goes on with this, so no walk checks for the end
        for start, node in enumerate(map(self._root.next.get, keys)):
            end = start
            while node:
                end += 1
                by_layer = node.senses
                if node.forms and (own := node.forms.get(" ".join(tokens.written[start:end]))):
                    by_layer = tuple(dict(by_layer + own).items())
                if by_layer:
                    for layer, senses in by_layer:
                        found[layer].append((start, end, end, senses))
                if node.after_gap:
                    _find_after_gap(node.after_gap, keys, end, (start, end), found)
                node = node.next.get(keys[end])
        return found


def _find_after_gap(
    root: _Node, keys: list[str], gap: int, head: tuple[int, int], found: Findings
) -> None:
    window = keys[gap : gap + _LONGEST_GAP + 1]
    if root.next.keys().isdisjoint(window):
        return
    for end, key in enumerate(window, gap):
        node = root.next.get(key)
        if node and not all(one[0].isalnum() for one in keys[gap : end + 1]):
            return
        while node:
            end += 1
            for layer, senses in node.senses:
                found[layer].append((*head, end, senses))
            if node.after_gap:
                _find_after_gap(node.after_gap, keys, end, head, found)
            node = node.next.get(keys[end])


@cache
def _with(by_layer: _ByLayer, sense: Sense) -> _ByLayer:
    """Cached so that the many phrases with the same senses share one tuple."""
    layers = dict(by_layer)
    if sense not in (known := layers.get(sense.layer, ())):
        layers[sense.layer] = (*known, sense)
    return tuple(layers.items())
