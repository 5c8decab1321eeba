"""Finds the words that stand for someone in English narration."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from providers.language.characters.lexicon import Being, Gender, lexicon
from providers.language.characters.mentions import SPOKEN, Mention

_TOKEN = re.compile(
    rf"(?:Mrs?|Ms|Dr|MRS?)\.|[A-Za-zÀ-ɏ]+(?:n['’]t|-[A-Za-z]+)*|['’]s\b|(?<=s)['’]|{SPOKEN}+"
    r"|[.!?;:,()—]|--|\n\s*\n"
)
_PRONOUNS: dict[str, Gender | None] = {
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("she", "her"), "female"),
    **dict.fromkeys(("they", "them", "it"), None),
}
_NAMING = frozenset(("named", "called"))
STOPS = frozenset((".", "!", "?", "\n"))
_LONGEST_NAME = 4


class Phrase(NamedTuple):
    """A mention, with the numbers of its tokens."""

    first: int  # of its article, if it has one
    after: int
    mention: Mention


class Tokens:
    """A narration's words and marks, with what kind of word each is."""

    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.typed = [one[0] for one in found]
        self.starts = [one.start() for one in found]
        # A mark on either side spares every look at a neighbour a check.
        self.words = [_plain(one) for one in self.typed] + ["."] * 4
        self.beings, self.lists = lexicon("en")
        names = ("determiners", "prepositions", "conjunctions", "subordinators", "auxiliaries")
        self.grammar = frozenset().union(*(self.lists[one] for one in (*names, "no_names")))

    def is_verb(self, at: int) -> bool:
        """Whether it can be a clause's main verb."""
        word, lists = self.words[at], self.lists
        if word in lists["auxiliaries"] or word in lists["past"] or word in lists["verbs"]:
            return True
        if word.endswith("ed"):
            return len(word) > 3
        stems = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
        return any(one in lists["verbs"] for one in stems) or self.is_speech(at)

    def is_speech(self, at: int) -> bool:
        word, speech = self.words[at], self.lists["speech"]
        if word in speech:
            return True
        return word.endswith(("s", "ed")) and (word[:-1] in speech or word[:-2] in speech)

    def past_adverbs(self, at: int) -> int:
        words = self.words
        while words[at] in self.lists["adverbs"] or words[at].endswith("ly"):
            if words[at] == "at" and words[at + 1] not in ("last", "once", "first"):
                break
            at += 1
        return at


def _plain(token: str) -> str:
    if token[0] in (SPOKEN, "\n"):
        return token[0]
    return "—" if token == "--" else token.lower().replace("’", "'").rstrip(".") or "."


class NounFinder:
    """Names are known by their capitals, and other beings by the lexicon or because they speak."""

    def __init__(self, tokens: Tokens, known: Collection[str]) -> None:
        self._tokens = tokens
        self._talkers = {*known, *self._find_talkers()}
        self._names = self._find_names()

    def phrases(self) -> list[Phrase]:
        tokens, found, at = self._tokens, list[Phrase](), 0
        while at < len(tokens.typed):
            phrase = self._pronoun(at) or self._noun(at)
            if phrase:
                if found and self._renames(found[-1], phrase):
                    phrase.mention.same_as = found[-1].mention
                found.append(phrase)
            at = phrase.after if phrase else at + 1
        return found

    def _find_talkers(self) -> set[str]:
        """Whatever speaks is someone: "said the teapot"."""
        tokens, words, talkers = self._tokens, self._tokens.words, set()
        for at in (at for at, word in enumerate(words) if word == SPOKEN):
            if tokens.is_speech(at + 1) and words[at + 2] == "the":
                is_longer = words[at + 3] in tokens.lists["marks"] or self._being(at + 4, ())
                talkers.add(words[at + 4 if is_longer else at + 3])
            elif words[at + 1] == "the" and tokens.is_speech(at + 3):
                talkers.add(words[at + 2])
            elif at > 3 and tokens.is_speech(at - 2) and words[at - 4] in ("the", "a"):
                talkers.add(words[at - 3])
        return {one for one in talkers if one.isalpha()} - tokens.grammar - {"voice", "latter"}

    def _find_names(self) -> set[str]:
        tokens, words = self._tokens, self._tokens.words
        small = {word for word, typed in zip(words, tokens.typed, strict=False) if typed.islower()}
        names = set()
        for at, typed in enumerate(tokens.typed):
            word = words[at]
            if not typed[0].isupper() or word in tokens.grammar or word in tokens.lists["adverbs"]:
                continue
            if words[at - 1] not in STOPS and words[at - 1] not in (SPOKEN, ":"):
                if not (typed.isupper() and word in small):
                    names.add(word)
            elif (word not in small and not word.endswith(("ing", "ed", "ly"))) or word[:-2] in _LY:
                after = tokens.past_adverbs(at + 1)
                acts = tokens.is_verb(after) and not tokens.is_verb(at)
                if (
                    acts
                    or (words[at + 1] in ("'s", "and") and not tokens.is_verb(at))
                    or (words[at + 1] == "," and words[at + 2] in ("the", "who", "a"))
                ):
                    names.add(word)
        return names

    def _being(self, at: int, talkers: Collection[str]) -> Being | None:
        word, beings = self._tokens.words[at], self._tokens.beings
        head = word.rpartition("-")[2]
        if being := beings.get(head):
            return being
        if head.endswith("s"):
            for stem in (head[:-1], head[:-2] if head[-2:] == "es" else "", head[:-3] + "y"):
                if being := beings.get(stem):
                    return Being(f"{being.word}s", None, being.is_animal, True)
        return Being(word, is_animal=True) if word in talkers else None

    def _is_name(self, at: int) -> bool:
        tokens = self._tokens
        is_capital = at < len(tokens.typed) and tokens.typed[at][0].isupper()
        return is_capital and (tokens.words[at] in self._names or self._title(at) is not None)

    def _title(self, at: int) -> str | None:
        lists, word = self._tokens.lists, self._tokens.words[at]
        return next((one for one in _TITLES if word in lists[one]), None)

    def _pronoun(self, at: int) -> Phrase | None:
        words, start = self._tokens.words, self._tokens.starts[at]
        word, end = words[at], start + len(words[at])
        if word in ("i", "me", "we", "my"):
            return Phrase(at, at + 1, Mention(start, end, "self", "i"))
        if word in _PRONOUNS:
            mention = Mention(start, end, "pronoun", gender=_PRONOUNS[word], is_animal=word == "it")
            mention.is_plural = word in ("they", "them")
            return Phrase(at, at + 1, mention)
        if word in ("other", "latter") and words[at - 1] == "the":
            if self._tokens.is_verb(at + 1) or not words[at + 1].isalpha():
                return Phrase(at - 1, at + 1, Mention(start, end, "pronoun", is_other=True))
        return None

    def _noun(self, at: int) -> Phrase | None:
        tokens, words, after = self._tokens, self._tokens.words, at
        while after - at < _LONGEST_NAME and (self._is_name(after) or self._goes_on(at, after)):
            after += 1
        if after == at:
            return None
        first, being = self._opening(at), self._being(after - 1, self._talkers)
        proper = [n for n in range(at, after) if self._is_name(n) and not self._being(n, ())]
        proper = [n for n in proper if not self._title(n) and words[n] not in tokens.lists["marks"]]
        if being and not self._is_name(after - 1) and not proper and words[first - 1] in _VERB_CUES:
            return None  # "to cook", "they fish"
        mention = Mention(
            tokens.starts[at], tokens.starts[after - 1] + len(words[after - 1]), "noun"
        )
        lead, title = self._being(at, ()), self._title(at)
        if proper and (not being or proper[-1] == after - 1):
            mention.kind, mention.key = "name", " ".join(words[n] for n in proper)
            if title:
                mention.key = f"{words[at]} {mention.key}"
            mention.title = lead.word if lead and proper[0] > at else ""
            mention.is_place = self._is_place(first, at)
        elif being:
            mention.key, mention.is_plural = being.word, being.is_plural
            mention.is_animal, mention.gender = being.is_animal, being.gender
            mention.is_general = being.is_general and words[first] == "the"
            if after - at > 1 and words[at] not in tokens.lists["marks"]:
                mention.key = " ".join([*words[at : after - 1], being.word])
            marks = [n for n in range(first, after - 1) if words[n] in tokens.lists["marks"]]
            if marks:
                mention.mark = words[marks[-1]]
                mention.start = min(mention.start, tokens.starts[marks[-1]])
        else:
            return None
        mention.gender = _TITLES[title] if title else (lead and lead.gender) or mention.gender
        mention.is_new = words[first] in ("a", "an", "another")
        return Phrase(first, after, mention)

    def _goes_on(self, at: int, after: int) -> bool:
        """A noun after a name is a word of its own, and may be a verb: "Tom ducks"."""
        if not self._being(after, self._talkers):
            return False
        if after == at or self._tokens.typed[after][0].isupper():
            return True
        return not self._is_name(after - 1) and not self._tokens.words[after].endswith("s")

    def _opening(self, at: int) -> int:
        """The number of its article, past any adjectives."""
        tokens, words = self._tokens, self._tokens.words
        for first in range(at - 1, max(at - 5, -1), -1):
            word = words[first]
            if word in tokens.lists["determiners"] or word in _OWNERS:
                while first and words[first - 1] in tokens.lists["determiners"]:
                    first -= 1
                return first
            if not word[0].isalpha() or word in tokens.grammar or self._being(first, self._talkers):
                break
            if self._is_name(first) or (
                tokens.is_verb(first) and words[first - 1] not in _ARTICLES
            ):
                break
        opens = at and words[at - 2] in STOPS and not tokens.is_verb(at - 1)
        is_adjective = opens and words[at - 1].isalpha() and words[at - 1] not in tokens.grammar
        return at - 1 if is_adjective and not words[at - 1].endswith("ing") else at

    def _is_place(self, first: int, at: int) -> bool:
        words = self._tokens.words
        before, goings = words[first - 1], self._tokens.lists["goings"]
        return before in ("in", "of", "from", "at", "on", "near", "across", "reached") or (
            before == "to" and words[first - 2] in goings
        )

    def _renames(self, earlier: Phrase, phrase: Phrase) -> bool:
        """ "A girl called Mia", "her name was Mia", "his sister, Mia," and "Mia the cat"."""
        words, one, other = self._tokens.words, earlier.mention, phrase.mention
        between = words[earlier.after : phrase.first]
        if other.kind == "name" and between and len(between) < 5:
            if between[-1] in _NAMING or between[-2:] in (["name", "was"], ["name", "is"]):
                return True
        if {one.kind, other.kind} != {"name", "noun"} or one.is_plural or other.is_plural:
            return False
        if one.kind == "name" and between in (["was"], ["is"]):
            return other.is_new
        if not between:
            return words[phrase.first] == "the" and words[earlier.first - 1] in STOPS
        return between == [","] and words[phrase.after] in (",", ".", "of") and not one.is_place


_TITLES: dict[str, Gender | None] = {
    "male_titles": "male",
    "female_titles": "female",
    "titles": None,
}
_OWNERS = frozenset(("his", "her", "their", "my", "our", "its", "your", "'s", "'"))
_ARTICLES = frozenset(("a", "an", "the"))
_VERB_CUES = frozenset(("he", "she", "they", "i", "we", "could", "would", "not", "can", "will"))
# The starts of names that end as an adverb or a verb does.
_LY = frozenset(
    [
        "li",
        "sal",
        "mol",
        "pol",
        "bil",
        "wil",
        "emi",
        "kel",
        "hol",
        "dol",
        "mil",
        "til",
        "el",
        "ol",
        "t",
        "n",
        "fr",
        "jar",
        "moham",
        "ahm",
    ]
)
