"""Finds the words that stand for someone in English narration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from providers.language.characters.english_names import (
    ARTICLES,
    find_names,
    find_talkers,
    gender_of,
    listed_being,
    unlisted_being,
)
from providers.language.characters.english_tokens import STOPS, Tokens
from providers.language.characters.lexicon import Being, Gender
from providers.language.characters.mentions import Mention

_PRONOUNS: dict[str, Gender | None] = {
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("she", "her"), "female"),
    **dict.fromkeys(("they", "them", "it"), None),
}
_TITLES: dict[str, Gender | None] = {
    "male_titles": "male",
    "female_titles": "female",
    "titles": None,
}
_OWNERS = frozenset(("his", "her", "their", "my", "our", "its", "your", "'s", "'"))
_SEVERAL = ("all", "both", "others", "some")
_RANKS = ("first", "second", "third", "eldest", "oldest", "youngest", "elder", "younger")
_UNKNOWN = ("voice", "someone", "somebody")
_MAY_MEAN_SOMEONE = frozenset(
    (*_PRONOUNS, *_SEVERAL, *_RANKS, *_UNKNOWN, "i", "me", "we", "my", "other", "one", "another")
)
_NEW = ("a", "an", "another", "one")
_VERB_CUES = frozenset(
    ("he", "she", "they", "i", "we", "could", "would", "not", "can", "will", "can't", "to")
)
_LONGEST_NAME = 4


class Phrase(NamedTuple):
    """A mention, with the numbers of its tokens."""

    first: int  # of its article, if it has one
    after: int
    mention: Mention


class NounFinder:
    """Names are known by their capitals, and other beings by the lexicon or because they speak."""

    def __init__(self, tokens: Tokens, known: Collection[str]) -> None:
        self._tokens = tokens
        self._listed = {word: being for word in tokens.counts if (being := listed_being(word))}
        talkers = {*known, *find_talkers(tokens)}
        self._beings = {word: unlisted_being(word) for word in talkers} | self._listed
        self._titles = {word: kind for kind in _TITLES for word in tokens.lists[kind]}
        self._names = find_names(tokens) | self._titles.keys()

    def phrases(self) -> list[Phrase]:
        tokens, found, reached = self._tokens, list[Phrase](), 0
        nouns = (self._names | self._beings.keys()) - tokens.grammar - _MAY_MEAN_SOMEONE
        for at in tokens.places(nouns | _MAY_MEAN_SOMEONE):
            if at < reached:
                continue
            is_noun = tokens.words[at] in nouns
            phrase = None if is_noun else self._pronoun(at)
            is_noun = is_noun or (not phrase and tokens.words[at] in _RANKS and self._is_name(at))
            if phrase := self._noun(at) if is_noun else phrase:
                if is_noun and found:
                    earlier = found[-2 if found[-1].mention.is_place and len(found) > 1 else -1]
                    if not earlier.mention.is_place and self._renames(earlier, phrase):
                        phrase.mention.same_as = earlier.mention
                found.append(phrase)
                reached = phrase.after
        self._mark_by_habit(found)
        return found

    def _mark_by_habit(self, phrases: list[Phrase]) -> None:
        """Any word tells two apart if the story keeps to it: the house rat, the bush rat."""
        words = self._tokens.words
        described = [
            (one, (words[one.after - 2], one.mention.key))
            for one in phrases
            if one.mention.kind == "noun" and one.after - one.first == 3 and not one.mention.mark
        ]
        counts = Counter(pair for _, pair in described)
        for phrase, (mark, key) in described:
            if counts[mark, key] > 1 and mark not in self._tokens.grammar and " " not in key:
                phrase.mention.mark = mark
                phrase.mention.start = self._tokens.starts[phrase.after - 2]

    def _is_name(self, at: int) -> bool:
        tokens = self._tokens
        return tokens.words[at] in self._names and (
            tokens.is_careless or tokens.typed[at][0].isupper()
        )

    def _pronoun(self, at: int) -> Phrase | None:
        words, start = self._tokens.words, self._tokens.starts[at]
        word, end = words[at], start + len(words[at])
        if word in ("i", "me", "we", "my"):
            return Phrase(at, at + 1, Mention(start, end, "self", "i"))
        if word in _PRONOUNS:
            mention = Mention(start, end, "pronoun", gender=_PRONOUNS[word], is_animal=word == "it")
            mention.is_plural = word in ("they", "them")
            return Phrase(at, at + 1, mention)
        tokens = self._tokens
        stands_alone = tokens.is_verb(at + 1) or not words[at + 1].isalpha()
        if word in ("other", "latter") and words[at - 1] == "the" and stands_alone:
            return Phrase(at - 1, at + 1, Mention(start, end, "pronoun", is_other=True))
        if word in _UNKNOWN:
            return self._unknown(at)
        if word in _RANKS and words[at - 1] == "the":  # "the youngest said"
            acts = tokens.is_verb(at + 1) and words[at + 1] not in ("was", "is")
            if acts or (stands_alone and tokens.is_speech(at - 2)):
                return Phrase(at - 1, at + 1, Mention(start, end, "noun", word))
        if word == "one" and words[at - 1] in tokens.lists["marks"] and words[at - 2] == "the":
            mention = Mention(tokens.starts[at - 1], end, "noun", words[at - 1])  # "the poor one"
            return Phrase(at - 2, at + 1, mention)
        is_some = word in _SEVERAL and words[at - 1] in (*STOPS, ",", "the")
        if stands_alone and (is_some or (word in ("one", "another") and tokens.is_speech(at - 1))):
            return Phrase(at, at + 1, Mention(start, end, "pronoun", is_plural=True))
        return None

    def _unknown(self, at: int) -> Phrase | None:
        """ "A voice" that speaks is a character until a person says whose it is."""
        tokens, words = self._tokens, self._tokens.words
        start, is_voice = tokens.starts[at], words[at] == "voice"
        first, end = self._opening(at) if is_voice else at, start + len(words[at])
        if is_voice and (words[first] not in ARTICLES or words[first - 1] in ("in", "with")):
            return None
        if not (tokens.is_speech(at + 1) or tokens.is_speech(first - 1)):
            return None
        return Phrase(first, at + 1, Mention(start, end, "noun", words[at]))

    def _noun(self, at: int) -> Phrase | None:
        tokens, words, after = self._tokens, self._tokens.words, at
        while after - at < _LONGEST_NAME and (self._is_name(after) or self._goes_on(at, after)):
            after += 1
        if after == at:
            return None
        first, being = self._opening(at), self._beings.get(words[after - 1])
        if words[first] in ARTICLES and not being and self._listed.get(words[after]):
            return None  # it only describes the next word: "a Buddhist monk"
        end = tokens.starts[after - 1] + len(words[after - 1])
        mention = Mention(tokens.starts[at], end, "noun", is_new=words[first] in _NEW)
        proper = [n for n in range(at, after) if self._is_proper(n)]
        lead, title = self._listed.get(words[at]), self._titles.get(words[at])
        if proper and (not being or proper[-1] == after - 1):
            key = [words[n] for n in ([at] if title else []) + proper]
            mention.kind, mention.key = "name", " ".join(key)
            mention.title = lead.word if lead and proper[0] > at else ""
            if mention.title in tokens.lists["kin"]:
                mention.key = f"{mention.title}-{mention.key}"
            mention.likely_gender = gender_of(words[proper[0]], tokens)
            mention.is_place = not (title or lead or mention.likely_gender) and self._is_place(
                first
            )
            if not tokens.typed[at][0].isupper():
                mention.start = tokens.starts[proper[0]]
        elif being and (first < at or self._is_name(at) or words[at - 1] not in _VERB_CUES):
            self._describe(mention, being, first, at, after)
        else:
            return None
        mention.gender = _TITLES[title] if title else (lead and lead.gender) or mention.gender
        return Phrase(first, after, mention)

    def _is_proper(self, at: int) -> bool:
        word = self._tokens.words[at]
        is_common = word in self._listed or word in self._tokens.lists["marks"]
        return not (is_common or word in self._titles) and self._is_name(at)

    def _describe(self, mention: Mention, being: Being, first: int, at: int, after: int) -> None:
        tokens, words = self._tokens, self._tokens.words
        mention.key, mention.gender = being.word, being.gender
        mention.is_plural, mention.is_animal = being.is_plural, being.is_animal
        mention.is_general = being.is_general and words[first] == "the"
        if after - at > 1 and words[at] not in tokens.lists["marks"]:
            mention.key = " ".join([*words[at : after - 1], being.word])
        marks = [n for n in range(first, after - 1) if words[n] in tokens.lists["marks"]]
        if "-" in words[after - 1]:
            mention.mark = words[after - 1].rpartition("-")[0]
        elif marks:
            mention.mark = words[marks[-1]]
            mention.start = min(mention.start, tokens.starts[marks[-1]])

    def _goes_on(self, at: int, after: int) -> bool:
        """A noun after a name is a word of its own, and may be a verb: "Tom ducks"."""
        if self._tokens.words[after] not in self._beings:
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
            if not word[0].isalpha() or word in tokens.grammar or self._beings.get(words[first]):
                break
            if self._is_name(first) or (tokens.is_verb(first) and words[first - 1] not in ARTICLES):
                break
        if at and words[at - 1] in tokens.lists["marks"]:
            return at - 1
        opens = at and words[at - 2] in STOPS and not tokens.is_verb(at - 1)
        is_adjective = opens and words[at - 1].isalpha() and words[at - 1] not in tokens.grammar
        return at - 1 if is_adjective and not words[at - 1].endswith("ing") else at

    def _is_place(self, first: int) -> bool:
        words = self._tokens.words
        before, goings = words[first - 1], self._tokens.lists["goings"]
        if before in ("to", "for", "over", "into") and words[first] == "the":
            return not self._tokens.is_speech(first - 2)
        return before in ("in", "of", "from", "at", "on", "near", "across", "reached") or (
            before == "to" and words[first - 2] in goings
        )

    def _renames(self, earlier: Phrase, phrase: Phrase) -> bool:
        """As in "a girl called Mia", "her name was Mia", "his sister, Mia," and "Mia the cat"."""
        words, one, other = self._tokens.words, earlier.mention, phrase.mention
        if other.kind == one.kind == "noun":
            return False
        between = words[earlier.after : phrase.first]
        if other.kind == "name" and between[-2:] in (["name", "was"], ["name", "is"]):
            return True
        if other.kind == "name" and between[-1:] in (["named"], ["called"]):
            return len(between) < 5 and (between[-1] == "named" or one.is_new or len(between) > 1)
        if {one.kind, other.kind} != {"name", "noun"} or one.is_plural or other.is_plural:
            return False
        if not between:
            return words[phrase.first] == "the" and words[earlier.first - 1] in STOPS
        return between == [","] and words[phrase.after] in (",", ".", "of")
