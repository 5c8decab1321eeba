"""Tells who does what in English narration, from the order of its words."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache

from providers.language.characters.english_nouns import NounFinder, Phrase
from providers.language.characters.english_tokens import STOPS, Tokens
from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN, Mention, Narration

_SUBJECTS = frozenset(("he", "she", "they", "i", "we"))
_OWNERS = frozenset(("his", "my"))
_BREAKS = frozenset((";", ":", "—", SPOKEN))
_PAUSES = frozenset((",", "(", ")"))
_BE = frozenset(("was", "were", "is", "are", "been", "being", "got"))
# What follows one of these is a noun, though it may look like a verb: "the chase".
_BEFORE_NOUNS = frozenset(("the", "a", "an", "his", "their"))
# A clause that starts so leads up to the main one, with or without a comma.
_LEADS_UP = frozenset(("when", "while", "as", "after", "before", "if"))
# After one of these, "on" has no object: "from that day on".
_TIMES = frozenset(("then", "now", "later", "time", "day", "moment"))
# A verb after one of these comes before its subject: "up came a fox".
_FRONTED = frozenset(("there", "up", "down", "in", "out", "along", "then", "here", "next", "so"))
# Before one of these, "it" is nobody.
_IMPERSONAL = frozenset(("seemed", "seems", "happened", "happens", "chanced", "rained", "snowed"))
_LIKE = ("as", "than", "like")
# These words belong to the verb before them: "was bowed to by the fox".
_PARTICLES = frozenset(("to", "at", "up", "off", "away", "on", "for", "back"))


def read_english(text: str, known: Collection[str] = ()) -> Narration:
    """`known` holds words that are someone's name, in small letters."""
    return _Reader(Tokens(text), known).read()


@cache
def _heeded() -> tuple[frozenset[str], frozenset[str]]:
    """What may start another clause, and words such as "saying"."""
    lists = lexicon("en").words
    turns = STOPS | _BREAKS | _PAUSES | {"who"} | lists["conjunctions"] | lists["subordinators"]
    return turns, frozenset(f"{one}ing" for one in lists["speech"])


class _Reader:
    def __init__(self, tokens: Tokens, known: Collection[str]) -> None:
        self._tokens, self._words, self._lists = tokens, tokens.words, tokens.lists
        self._phrases = NounFinder(tokens, known).phrases()
        self._found = Narration([one.mention for one in self._phrases])
        self._main: Mention | None = None  # the subject of the latest main clause
        self._inner: Mention | None = None  # who has taken over for a part of the sentence
        self._latest: Mention | None = None  # the sentence's last noun, for a "who"
        self._unclaimed: int | None = 0  # where a sentence that has no subject yet starts
        self._clause = 0  # the number of the first token of the clause in hand
        self._has_verb = self._has_subject = self._is_subordinate = False
        self._sets_scene = False  # the main clause tells how things were: "the cat was asleep"

    def read(self) -> Narration:
        words, phrases = self._words, self._phrases
        turns, speaking = _heeded()
        heeded = turns | speaking | self._tokens.verbs
        number, count = 0, len(phrases)
        for at in self._tokens.places(heeded):
            while number < count and phrases[number].after <= at:
                self._phrase(number)
                number += 1
            if number < count and phrases[number].first <= at:
                continue
            if words[at] in turns:
                self._turn(at)
                continue
            self._has_verb |= words[at] not in speaking and words[at - 1] not in _BEFORE_NOUNS
            if words[at] in speaking or self._tokens.is_speech(at):
                self._found.speech_verbs.append(self._tokens.starts[at])
        for rest in range(number, len(phrases)):
            self._phrase(rest)
        return self._found

    def _turn(self, at: int) -> None:
        """A mark or a word that may start another clause."""
        word, tokens = self._words[at], self._tokens
        if word in STOPS or word in _BREAKS:
            self._resume(at)
            self._open(at, is_subordinate=False)
            self._latest = None
            if word != "—":
                self._unclaimed = tokens.starts[at] + len(tokens.typed[at])
        elif word in _PAUSES:
            if self._words[at + 1] != "who":
                self._resume(at)
            self._open(at, is_subordinate=False)
        elif word in self._lists["conjunctions"]:
            following = self._words[tokens.past_adverbs(at + 1)]
            goes_on = following.endswith("ing") and following not in tokens.grammar
            if word == "and" and self._inner and goes_on:
                return  # "saw a girl sitting and spinning"
            if word == "but" or (self._inner and not self._is_subordinate):
                self._resume(at)
            self._open(at, is_subordinate=self._is_subordinate and word != "but")
        elif word == "who" and self._latest:
            self._lend(self._latest, tokens.starts[at])
            self._is_subordinate = True
        elif word in self._lists["subordinators"]:
            self._open(at, is_subordinate=self._unclaimed is None and self._words[at - 1] != ",")

    def _open(self, at: int, *, is_subordinate: bool) -> None:
        self._clause, self._is_subordinate = at + 1, is_subordinate
        self._has_verb = self._has_subject = False

    def _resume(self, at: int) -> None:
        if self._inner and self._main:
            self._found.doers.append((self._tokens.starts[at], self._main))
        self._inner = None

    def _phrase(self, number: int) -> None:
        phrase, words = self._phrases[number], self._words
        mention, word = phrase.mention, words[phrase.after - 1]
        if mention.part != "object" or self._is_partner(mention):
            return
        is_owner = word in _OWNERS or words[phrase.after] in ("'s", "'")
        if word == "her":
            is_owner = (
                words[phrase.after].isalpha() and words[phrase.after] not in self._tokens.grammar
            )
        if is_owner:
            mention.part = "owner"
            following = self._phrases[number + 1] if number + 1 < len(self._phrases) else None
            owns_a_being = following is not None and following.first <= phrase.after
            if following and owns_a_being:
                following.mention.owner = mention
            if not owns_a_being and self._opens_clause(phrase.first) and not self._has_subject:
                self._lend(mention, mention.start)  # "her eyes filled with tears"
                if mention.kind != "pronoun" and self._unclaimed is not None:
                    mention.part, self._main = "subject", mention
            return
        before = words[phrase.first - 1]
        if words[phrase.first] == "no" or before == "not":
            mention.part = "predicate" if mention.kind == "noun" else "object"
        if mention.part == "predicate" or (before in _LIKE and self._is_likeness(phrase)):
            mention.part = "predicate"
            return
        if mention.same_as and self._main is mention.same_as:
            self._has_subject = True
        elif self._is_subject(number):
            self._take(phrase)
        elif self._is_predicate(phrase):
            mention.part = "predicate"
            return
        else:
            self._object(phrase)
        self._latest = mention if not mention.is_place else self._latest

    def _is_likeness(self, phrase: Phrase) -> bool:
        """Nobody is there in "as high as a child" or "like mice"."""
        words, first, mention = self._words, phrase.first, phrase.mention
        is_any = words[first] in ("a", "an", "any") or (
            mention.is_plural and words[first] not in self._tokens.grammar
        )
        if mention.kind != "noun" or not is_any:
            return False
        if words[first - 1] == "as":
            is_time = words[first - 2] == "soon"
            return not is_time and (words[first - 3] in ("as", "so") or words[first - 2] == "way")
        return words[first - 1] == "like" or "sooner" not in words[max(first - 20, 0) : first]

    def _is_predicate(self, phrase: Phrase) -> bool:
        """As the friends in "they were friends"."""
        mention = phrase.mention
        is_noun = mention.is_new or (mention.kind == "noun" and self._words[phrase.first] != "the")
        is_after_copula = self._words[phrase.first - 1] in self._lists["copulas"]
        return is_noun and is_after_copula and self._has_subject

    def _is_partner(self, mention: Mention) -> bool:
        leader = self._inner or self._main
        return leader is not None and mention in leader.partners

    def _start(self, number: int) -> int:
        """The first token of "the old king's daughter" or of "one of the boys"."""
        first, words = self._phrases[number].first, self._words
        if words[first] in ("'s", "'") and number:
            return self._start(number - 1) if self._phrases[number - 1].after == first else first
        if words[first - 1] == "of" and words[first - 2] in self._lists["determiners"]:
            return first - 2
        return first

    def _opens_clause(self, first: int) -> bool:
        return self._tokens.past_adverbs(self._clause) >= first

    def _is_subject(self, number: int) -> bool:
        tokens, words, phrase = self._tokens, self._words, self._phrases[number]
        first, word = self._start(number), words[phrase.after - 1]
        if word in ("him", "them", "me", "her"):  # but "both of them went"
            return first < phrase.first and tokens.is_verb(tokens.past_adverbs(phrase.after))
        partners, after = self._partners(number)
        acts = tokens.is_verb(tokens.past_adverbs(after))
        before = words[first - 1]
        follows_verb = tokens.is_verb(first - 1) and words[first - 2] not in _BEFORE_NOUNS
        if word == "it":
            after = tokens.past_adverbs(after)
            is_nobody = words[after] in self._lists["auxiliaries"] or words[after] in _IMPERSONAL
            return acts and not (is_nobody or self._has_verb)
        if word in _SUBJECTS or (before in ("out", "back") and words[first - 3] == SPOKEN):
            is_subject = True
        elif before in self._lists["prepositions"]:
            return acts and (before == "than" or (before == "on" and words[first - 2] in _TIMES))
        elif follows_verb and not self._has_subject:
            is_subject = self._is_inverted(first - 1)
        elif acts:
            is_subject = not (self._has_verb and words[after] in self._lists["verbs"])
        else:  # "The fox, who was hungry, ..." and "A man in a hat came"
            goes_on = words[after] in (",", "who", "named", "called", "the")
            goes_on = goes_on or words[after] in self._lists["prepositions"]
            is_clause = self._unclaimed is not None or before in ("but", "when", "while")
            is_clause = is_clause or (goes_on and words[first - 2 : first] == [",", "and"])
            is_subject = is_clause and not self._has_verb and not before.endswith("ing")
            is_subject = is_subject and not self._has_subject and before != "for"
        if is_subject:
            phrase.mention.partners = partners
        return is_subject

    def _is_inverted(self, verb: int) -> bool:
        words = self._words
        earlier = words[verb - 1] if words[verb - 1] not in ("once", ",") else words[verb - 2]
        if earlier == SPOKEN:
            return self._tokens.is_speech(verb) or words[verb].endswith("ed")
        if earlier in ("there", "this") or (earlier in _FRONTED and words[verb] == "came"):
            return True
        return self._unclaimed is not None and words[verb] in (
            "lived",
            "dwelt",
            "sat",
            "stood",
            "came",
        )

    def _partners(self, number: int) -> tuple[list[Mention], int]:
        """The others of a list that ends with "and", and the number of the token after it."""
        after = self._phrases[number].after
        if self._has_verb or self._words[after] not in ("and", ","):
            return [], after
        if self._words[self._start(number) - 1] == "and" and self._has_subject:
            return [], after
        partners: list[Mention] = []
        for later in self._phrases[number + 1 : number + 7]:
            if later.mention.kind != "noun" and self._words[later.after - 1] in (
                "his",
                "her",
                "my",
            ):
                continue
            between = self._words[after : later.first]
            if between not in (["and"], [","], [",", "and"]) or later.mention.kind == "pronoun":
                break
            partners.append(later.mention)
            after = later.after
            if between[-1] == "and":
                return partners, after
        return [], self._phrases[number].after

    def _take(self, phrase: Phrase) -> None:
        mention, words, tokens = phrase.mention, self._words, self._tokens
        verbs = (words[phrase.first - 1], words[tokens.past_adverbs(phrase.after)])
        if mention.kind == "pronoun" and not self._lists["replies"].isdisjoint(verbs):
            mention.is_reply = True
        mention.is_listener = verbs[1] in ("heard", "listened", "overheard")
        # In "and thought he was lost", the first verb is that of the subject before.
        is_second = self._has_subject or (
            self._has_verb and verbs[1] in tokens.verbs and words[self._clause - 1] == "and"
        )
        if mention.is_listener and words[phrase.after + 1] in ("this", "these"):
            mention.is_reply = True
        is_reported = is_second and self._has_verb and self._unclaimed is None
        opener = words[self._clause - 1]
        if opener in _LEADS_UP and not tokens.is_verb(phrase.first - 1):
            is_reported = False
        if opener == "when" and mention.is_new and self._sets_scene:  # "... when a dog came in"
            self._is_subordinate = False
        if self._main and (self._is_subordinate or (is_reported and mention.kind != "pronoun")):
            mention.part, self._is_subordinate = "inner", True
            self._lend(mention, mention.start)
        else:
            mention.part, self._main, self._inner = "subject", mention, None
            self._sets_scene = verbs[1] in ("was", "were", "had")
            # What comes before it in its clause, or in a sentence with no subject yet, is its own.
            opening = phrase.first if is_second else min(self._clause, phrase.first)
            starts = (self._unclaimed, tokens.starts[opening], mention.start)
            self._found.doers += [(one, mention) for one in starts if one is not None]
        self._unclaimed, self._has_subject, self._has_verb = None, True, False

    def _lend(self, mention: Mention, position: int) -> None:
        self._inner = mention
        self._found.doers.append((position, mention))

    def _object(self, phrase: Phrase) -> None:
        """An object may do something too, or be the one who feels."""
        words, lists, starts = self._words, self._lists, self._tokens.starts
        mention, before, after = phrase.mention, words[phrase.first - 1], words[phrase.after]
        if mention.is_animal and mention.kind == "pronoun":
            return
        mention.is_addressed = self._tokens.is_speech(phrase.first - 1 - (before in ("to", "at")))
        if before in lists["stirring"]:
            self._lend(mention, starts[phrase.first - 1])
        elif before == "by" and (verb := self._passive_verb(phrase.first - 1)):
            self._lend(mention, starts[verb])
        elif (
            (after.endswith("ing") and after not in ("during", "something", "nothing"))
            or (
                before in lists["causing"]
                and after.isalpha()
                and after not in self._tokens.grammar
                and not (after.endswith("ed") and self._tokens.is_speech(phrase.after))
            )
            or (after == "to" and self._tokens.is_speech(phrase.first - 1))
        ):
            self._lend(mention, mention.start)

    def _passive_verb(self, by: int) -> int | None:
        words = self._words
        verb = by - 1
        while verb > 1 and (words[verb] in _PARTICLES or words[verb].endswith("ly")):
            verb -= 1
        is_passive = not _BE.isdisjoint(words[max(verb - 2, 0) : verb])
        return verb if is_passive and words[verb] not in self._lists["stirring"] else None
